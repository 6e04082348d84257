#' @export
result_notes.minimaxr_estimates <- function(x) {
  tied <- x[["unique"]] %in% FALSE
  where <- if (has_columns(x, "statistic")) paste(" at statistic", listing(number(unique(x$statistic[tied]))))
  flag_note(x, tied, paste0(
    "The Bayes action is not unique%s", where, ". Shown is the midpoint of the best estimates, or the smallest if ",
    "they are separate."
  ))
}
