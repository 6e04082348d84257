# A minimax rule that is straight in the unrestricted MLE between the places `from`, and starts each piece at its
# `value`. Its risk is level but for ripples too fine for a search, so it keeps the theta of their `peak`.
lines_estimator <- function(branch, peak, loss) {
  new_estimator(
    "lines", "piecewise linear function",
    from = branch$from, value = branch$value, slope = branch$slope, peak = peak[!is.na(peak)], loss = loss
  )
}

#' @export
as_rule.minimaxr_estimator_lines <- function(estimator, problem, name) {
  pivot <- replace(estimator$from, 1, 0)
  text <- sprintf("function of %d straight pieces", length(pivot))
  rule <- straight_rule(text, segment(estimator$from, pivot, estimator$value, estimator$slope))
  rule$core$peak <- estimator$peak
  rule
}
