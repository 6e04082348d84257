#' @export
result_notes.minimaxr_compare_risk <- function(x) {
  beats <- matching_source(x, whole = TRUE)$beats
  if (is.null(beats)) {
    return(NULL)
  }
  labels <- quoted(rownames(beats))
  dominates <- beats & !t(beats)
  winners <- which(rowSums(dominates) > 0)
  equal <- which(!beats & !t(beats) & upper.tri(beats), arr.ind = TRUE)
  notes <- c(
    vapply(winners, function(i) paste0(labels[i], " dominates ", toString(labels[dominates[i, ]]), "."), ""),
    sprintf("%s and %s have the same risk everywhere.", labels[equal[, 1]], labels[equal[, 2]])
  )
  first_notes(unname(c(if (length(winners) == 0) "No estimator dominates another.", notes)))
}
