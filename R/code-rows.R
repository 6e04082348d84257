# Code that reads a short vector, such as two arms' counts or their thetas, on every row of a matrix.

# Returns `fn`, which takes a matrix with a row for each value of the code's variable. It gives a vector, or with a
# `width` above 1 a matrix with a row for each. If the code translates and agrees on the rows of `trial`, `expr` is that
# translation in the `variables` `x1`, `x2` and so on, or a list of `width` of them. With `lenient`, a row at which the
# code fails is NaN. `advice` goes with a result of the wrong length.
compile_on_rows <- function(code, trial, width = 1, lenient = FALSE, advice = NULL) {
  variables <- paste0(code$variables, seq_len(ncol(trial)))
  expr <- if (ncol(trial) <= most_translated_elements) translate(code$fn, list(lapply(variables, as.name)))
  if (!is.null(expr) && translated_width(expr) == width) {
    parts <- lapply(if (is.language(expr)) list(expr) else expr, batch_function, variables)
    fn <- function(rows) {
      columns <- lapply(seq_len(ncol(rows)), function(i) rows[, i])
      values <- lapply(parts, do.call, columns)
      if (width == 1) values[[1]] else do.call(cbind, unname(values))
    }
    if (matches_reference(row_by_row(fn(trial)), code$fn, list(core_rows(trial)))) {
      return(list(fn = fn, expr = expr, variables = variables))
    }
  }
  calling <- calling_function(code, lenient, advice, width)
  list(fn = function(rows) calling(core_rows(rows)))
}
