#' @export
result_notes.minimaxr_tune_estimator <- function(x) {
  if (any(x[["risk"]] %in% Inf)) {
    return("The risk was infinite at every value that was tried.")
  }
  c(
    if (any(x[["value"]] %in% matching_source(x)$interval)) {
      "The best value is an end of `interval`, so a wider one may hold a better."
    },
    if (any(x[["unique"]] %in% FALSE)) "Other values are just as good."
  )
}
