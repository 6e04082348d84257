#' @export
result_notes.minimaxr_max_risk <- function(x) {
  if (!has_columns(x, c("estimator", "max_risk", "theta", "attained"))) {
    return(NULL)
  }
  does <- ifelse(x$max_risk == Inf, "grows without bound", paste("only approaches", short_number(x$max_risk)))
  as <- if (is.list(x$theta)) "theta moves away from 0" else paste("theta tends to", number(x$theta))
  notes <- sprintf("%sThe risk of %s %s as %s.", problem_prefix(x), quoted(x$estimator), does, as)
  first_notes(notes[x$attained %in% FALSE])
}
