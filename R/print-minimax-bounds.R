#' @export
result_notes.minimaxr_minimax_bounds <- function(x) {
  source <- matching_source(x)
  # Rows of different problems bound different numbers, and must not be pooled.
  told_apart <- has_columns(x, c("model", "n", "loss")) || !is.null(source)
  if (!told_apart || !has_columns(x, c("estimator", "prior", "lower", "upper", "is_minimax"))) {
    return(NULL)
  }
  problems <- split(plain_rows(x), in_order(problem_prefix(x)))
  notes <- Map(function(rows, prefix) paste0(prefix, proved(rows, source)), problems, names(problems))
  first_notes(unlist(notes, use.names = FALSE))
}

# What the rows of one problem prove.
proved <- function(rows, source) {
  met <- rows[rows$is_minimax %in% TRUE, ]
  met <- met[!duplicated(met$estimator), ]
  beaten <- unique(rows$estimator[rows$is_minimax %in% FALSE])
  open <- setdiff(rows$estimator, c(met$estimator, beaten))
  simulated <- rep_len(rows[["method"]] %||% "", nrow(rows)) == "simulation"
  bounds <- place_number(c(max(rows$lower), min(rows$upper[!simulated], Inf)))
  constant <- ifelse((met[["constant_risk"]] %||% FALSE) %in% TRUE, "constant", "maximum")
  c(
    if (nrow(met) > 0) {
      c(
        sprintf("The minimax risk is %s.", short_number(met$upper[1])),
        sprintf("%s is minimax: its %s risk equals %s.", quoted(met$estimator), constant, bound_text(met$prior, source))
      )
    } else {
      sprintf("The minimax risk is at least %s and at most %s.", bounds[1], bounds[2])
    },
    sprintf("%s is not minimax: another estimator has a lower maximum risk.", quoted(beaten)),
    sprintf("Whether %s is minimax is not settled by these bounds.", quoted(open))
  )
}

# A flat prior that stands for a limit is not least favourable, and only the source knows which do.
bound_text <- function(prior, source) {
  if (is.null(source)) {
    return(paste("the lower bound from", quoted(prior)))
  }
  ifelse(prior %in% source$limits, "the limit of the Bayes risks of ever wider priors",
    sprintf("the least Bayes risk under %s, so that prior is least favourable", quoted(prior))
  )
}
