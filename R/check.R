# Checks of arguments. Each returns the value in the plain form that the rest of the package relies on.

refuse <- function(message, class = "argument", call = caller_env(), ..., .envir = parent.frame()) {
  cli::cli_abort(message, ..., class = c(paste0("minimaxr_", class), "minimaxr_error"), call = call, .envir = .envir)
}

# A value as an error message names it.
describe <- function(x) {
  if (is.null(x)) {
    "`NULL`"
  } else if (is.factor(x)) {
    "a factor"
  } else if (is.function(x)) {
    "a function"
  } else if (is.atomic(x) && !is.object(x)) {
    describe_values(as.vector(x))
  } else {
    sprintf("an object of class <%s>", class(x)[1])
  }
}

describe_values <- function(x) {
  if (!length(x) %in% 1:4) {
    sprintf("%d values of type %s", length(x), typeof(x))
  } else if (is.numeric(x) && length(x) == 1) {
    format(x, digits = 15)
  } else {
    deparse1(x)
  }
}

check_number <- function(x, must = "a finite number", holds = is.finite, hint = NULL, arg = caller_arg(x),
                         call = caller_env()) {
  if (!(is.numeric(x) && length(x) == 1 && !is.na(x) && holds(x))) {
    refuse(c("{.arg {arg}} must be {must}, not {describe(x)}.", i = hint), call = call)
  }
  as.double(x)
}

check_positive <- function(x, hint = NULL, arg = caller_arg(x), call = caller_env()) {
  check_number(x, "a finite number above 0", function(value) value > 0 && value < Inf, hint, arg, call)
}

check_count <- function(x, limit, hint = NULL, least = 1, arg = caller_arg(x), call = caller_env()) {
  whole <- function(value) value >= least && is_whole(value)
  count <- round(check_number(x, paste("a whole number of at least", least), whole, hint, arg, call))
  if (count > limit) {
    refuse("{.arg {arg}} must be at most {number(limit)}, not {describe(x)}.", "limit", call)
  }
  count
}

# Comes before any work on the items: `1:1e9` takes no memory until it is read.
check_size <- function(size, what, items, most = 1e8, call = caller_env()) {
  if (size > most) refuse("{what} must have at most {number(most)} {items}, not {number(size)}.", "limit", call)
}

# Allows for the rounding in, say, 0.07 * 100.
is_whole <- function(x) is.finite(x) & abs(x - round(x)) <= 4 * .Machine$double.eps * abs(x)

check_flag <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (!is.logical(x) || length(x) != 1 || is.na(x)) {
    refuse("{.arg {arg}} must be `TRUE` or `FALSE`, not {describe(x)}.", call = call)
  }
  as.vector(x)
}

# Numbers as people hold them: logical, integer, named, or the one column of a data frame or matrix.
check_numbers <- function(x, finite = TRUE, arg = caller_arg(x), call = caller_env()) {
  values <- if (length(x) == 1 && is.data.frame(x)) x[[1]] else x
  if (!is_number_vector(values)) {
    check_not_text(values, arg, call)
    refuse("{.arg {arg}} must be a vector of numbers, not {describe(x)}.", call = call)
  }
  check_size(length(values), paste0("`", arg, "`"), "values", call = call)
  if (anyNA(values)) {
    refuse(c(
      "{.arg {arg}} must have no missing values, but element {which(is.na(values))[1]} is NA.",
      i = "Drop or replace the missing values first."
    ), call = call)
  }
  values <- as.double(values)
  if (finite && !is.finite(sum(values))) check_each(values, is.finite(values), "finite", arg = arg, call = call)
  values
}

is_number_vector <- function(x) (is.numeric(x) || is.logical(x)) && length(x) > 0 && sum(dim(x) > 1) <= 1

check_not_text <- function(x, arg, call) {
  if (is.character(x) || is.factor(x)) {
    refuse(c(
      "{.arg {arg}} must be numeric or logical, not {if (is.factor(x)) 'a factor' else 'text'}.",
      i = "Say which value counts as 1, as in `{arg} == {deparse1(as.character(x[1]))}`.",
      i = "For numbers that are held as text, use `as.numeric(as.character({arg}))`."
    ), call = call)
  }
}

check_each <- function(x, holds, must, hint = NULL, arg = caller_arg(x), call = caller_env()) {
  if (!all(holds)) {
    refuse(c("{.arg {arg}} must be {must}, not {describe(x[!holds][1])}.", i = hint), call = call)
  }
  invisible(x)
}

check_interval <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (!(is.numeric(x) && length(x) == 2 && !anyNA(x) && x[1] < x[2])) {
    refuse("{.arg {arg}} must be `c(lower, upper)` with lower below upper, not {describe(x)}.", call = call)
  }
  as.double(x)
}

# Returns them normalised, and in the order of the `labels` if both are named. Equal weights are the default.
check_weights <- function(weights, count, of, labels = NULL, call = caller_env()) {
  force(labels)
  given <- value_names(weights)
  weights <- check_numbers(weights %||% rep(1, count), arg = "weights", call = call)
  if (length(weights) != count) {
    refuse("{.arg weights} must have one value for each of the {count} {of}, not {length(weights)}.", call = call)
  }
  weights <- weights[match_names(given, labels, "`weights`", paste("the", of), call)]
  check_each(weights, weights >= 0, "0 or more", "A weight cannot be negative.", "weights", call)
  if (max(weights) == 0) refuse("{.arg weights} must have at least one positive value.", call = call)
  weights / max(weights) / sum(weights / max(weights))
}

# Arguments after `...` must be named in full.
check_named <- function(..., .call = caller_env()) {
  if (...length() == 0) {
    return(invisible())
  }
  force(.call)
  given <- rlang::names2(rlang::enexprs(...))[1]
  refuse(c(
    if (nzchar(given)) "There is no argument {.arg {given}}." else "An argument after the first ones has no name.",
    i = "These are named in full: {.arg {after_dots(.call)}}."
  ), call = .call)
}

after_dots <- function(frame) {
  arguments <- names(formals(rlang::frame_fn(frame)))
  arguments[-seq_len(match("...", arguments))]
}

# Two named vectors, recycled to one length. Only a single value is recycled.
check_paired <- function(..., call = caller_env()) {
  pair <- list(...)
  sizes <- lengths(pair)
  if (!all(sizes %in% c(1, max(sizes)))) {
    refuse("{.arg {names(pair)}} must have the same length, not {sizes[[1]]} and {sizes[[2]]}.", call = call)
  }
  lapply(pair, rep_len, max(sizes))
}

# A plain numeric matrix with a row for each state.
check_table <- function(x, column, arg = caller_arg(x), call = caller_env()) {
  values <- if (is.data.frame(x)) as.matrix(x) else x
  if (!is.matrix(values) || !(is.numeric(values) || is.logical(values)) || length(values) == 0) {
    refuse(c(
      "{.arg {arg}} must be a matrix of numbers, not {describe(x)}.",
      i = "Give a row for each state and a column for each {column}, as {.fn rbind} does."
    ), call = call)
  }
  matrix(check_numbers(c(values), arg = arg, call = call), nrow(values), dimnames = unname(dimnames(values)))
}
