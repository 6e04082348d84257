# Code that reads a short vector, such as two arms' counts or their thetas, on every row of a matrix.

# Returns `fn`, which takes a matrix with a row for each value of the code's variable. It gives a vector, or with a
# `width` above 1 a matrix with a row for each. If the code translates and agrees on the rows of `trial`, `expr` is that
# translation in the `variables` `x1`, `x2` and so on, or a list of `width` of them. With `lenient`, a row at which the
# code fails is NaN. `advice` goes with a result of the wrong length.
compile_on_rows <- function(code, trial, width = 1, lenient = FALSE, advice = NULL) {
  found <- translate_on_rows(code$fn, code$variables, ncol(trial), width)
  if (!is.null(found) && matches_reference(row_by_row(found$fn(trial)), code$fn, list(core_rows(trial)))) {
    return(found)
  }
  calling <- calling_function(code, lenient, advice, width)
  list(fn = function(rows) calling(core_rows(rows)))
}

# The translation alone, of a function whose `variable` has `count` elements; NULL if there is none.
translate_on_rows <- function(fn, variable, count, width = 1) {
  variables <- paste0(variable, seq_len(count))
  expr <- if (count <= most_translated_elements) translate(fn, list(lapply(variables, as.name)))
  if (!is.null(expr) && translated_width(expr) == width) {
    parts <- lapply(if (is.language(expr)) list(expr) else expr, batch_function, variables)
    on_rows <- function(rows) {
      columns <- lapply(seq_len(count), function(i) rows[, i])
      if (width == 1) do.call(parts[[1]], columns) else do.call(cbind, unname(lapply(parts, do.call, columns)))
    }
    list(fn = on_rows, expr = expr, variables = variables)
  }
}
