# Names on rows, columns and weights are matched, or a mismatch is refused.

# The positions that put things named `given` into the order of those named `wanted`. Where a side has no names, or only
# some that fit, there is nothing to match. `what` and `of` are the two sides in a message.
match_names <- function(given, wanted, what, of, call = caller_env()) {
  if (length(given) == 0 || length(wanted) == 0) {
    return(TRUE)
  }
  both <- nzchar(given) & nzchar(wanted)
  crossed <- any(given[nzchar(given)] %in% wanted[given != wanted])
  if (all(given[both] == wanted[both]) && (all(both) || !crossed)) {
    return(TRUE)
  }
  position <- match(wanted, given)
  if (anyNA(position) || anyDuplicated(position)) {
    refuse(c(
      "The names of {what} are {listing(given)}, but those of {of} are {listing(wanted)}.",
      i = "Give both the same names, in any order. To go by position, use {.fn unname}."
    ), call = call)
  }
  position
}

# The names that `given` should match among `points`: their own `labels`, unless it names the numbers themselves, as
# table() does. Row numbers name nothing.
point_names <- function(given, points, labels = NULL) {
  numbers <- suppressWarnings(as.numeric(given))
  if (length(given) == 0 || anyNA(numbers) || setequal(given, labels)) {
    return(labels)
  }
  position <- match(signif(points, 14), signif(numbers, 14))
  if (!anyNA(position)) given[position] else if (any(numbers != seq_along(numbers))) number(points)
}

# The names of a list, or else the variables that it was `written` with, if those are the names `given`.
item_names <- function(items, written, given) {
  variables <- if (rlang::is_call(written, "list")) as.character(written)[-1]
  names(items) %||% if (setequal(variables, given)) variables
}

# Names that tell things apart; NULL if these do not.
distinct_names <- function(names) {
  if (!is.null(names) && all(nzchar(names)) && !anyNA(names) && !anyDuplicated(names)) names
}

# Of the values that check_numbers() takes.
value_names <- function(x) names(drop(if (is.data.frame(x)) as.matrix(x) else x))
