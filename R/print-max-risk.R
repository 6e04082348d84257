#' @export
result_notes.minimaxr_max_risk <- function(x) {
  if (!has_columns(x, c("estimator", "max_risk", "theta", "attained"))) {
    return(NULL)
  }
  does <- ifelse(x$max_risk == Inf, "grows without bound", paste("only approaches", short_number(x$max_risk)))
  notes <- sprintf(
    "%sThe risk of %s %s as theta tends to %s.", problem_prefix(x), quoted(x$estimator), does, number(x$theta)
  )
  first_notes(notes[x$attained %in% FALSE])
}
