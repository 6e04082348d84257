# The data that a verb is given, as a sample or as its sufficient statistic.

check_sample <- function(x, n, call) {
  x <- check_numbers(x, arg = "x", call = call)
  if (length(x) != n) {
    refuse(c(
      "{.arg x} must have the model's length n = {number(n)}, not {length(x)}.",
      i = "Give the whole sample as {.arg x}, or its sufficient statistic as {.arg statistic}."
    ), call = call)
  }
  x
}

# The statistics that a verb was given, as data or directly; NULL if neither.
given_statistic <- function(model, x, statistic, call = caller_env()) {
  if (!is.null(x) && !is.null(statistic)) refuse("Give {.arg x} or {.arg statistic}, not both.", call = call)
  if (!is.null(x)) {
    statistic_of(model, check_data(model, x, call))
  } else if (!is.null(statistic)) {
    statistic <- as_outcomes(statistic, model, "statistic", call)
    check_statistic(model, check_points(model, statistic, "statistic", call), "statistic", call)
  }
}

need_statistic <- function(model, x, statistic, call = caller_env()) {
  given_statistic(model, x, statistic, call) %||%
    refuse("Give the data as {.arg x}, or their sufficient statistic as {.arg statistic}.", call = call)
}

# The data that a posterior rests on.
seen_text <- function(model, statistic) {
  sample <- model[["sample"]]
  named <- name_of(sample %||% statistic, outcome_names(model))
  if (!anyNA(named)) {
    return(paste("x =", listing(named)))
  }
  if (is.null(sample)) paste(model$statistic, "=", number(statistic)) else paste("x =", vector_text(sample))
}

# A data frame, a list of vectors or a single column as a matrix. Anything else stays as it is.
vectors_in_rows <- function(points, count) {
  listed <- is.list(points) && !is.data.frame(points) && all(lengths(points) == count)
  table <- if (is.data.frame(points)) as.matrix(points) else if (listed) do.call(rbind, points) else points
  if (count > 1 && is.matrix(table) && all(dim(table) == c(count, 1))) t(table) else table
}

# Vectors of `count` values, as a matrix with a row for each. `size` is that count in a message.
check_vectors <- function(points, count, size, arg, call, finite = TRUE, coordinates = NULL) {
  table <- vectors_in_rows(points, count)
  shape <- if (is.matrix(table)) dim(table) else c(1, length(table))
  values <- check_numbers(if (is.matrix(table)) c(table) else table, finite, arg, call)
  if (shape[2] != count) {
    refuse(c(
      "{.arg {arg}} must have the model's {size} {if (is.matrix(table)) 'columns' else 'values'},
       not {shape[2]}.",
      i = "Give one vector, or a matrix with a row for each."
    ), call = call)
  }
  dim(values) <- shape
  given <- if (is.matrix(table)) dimnames(table)[[2]] else names(table)
  if (is.null(given)) {
    return(values)
  }
  values[, match_names(given, coordinates, paste0("`", arg, "`"), "the coordinates", call), drop = FALSE]
}
