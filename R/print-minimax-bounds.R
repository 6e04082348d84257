#' @export
result_notes.minimaxr_minimax_bounds <- function(x) {
  # Rows of different problems bound different numbers, so without these columns they can be pooled only at the source.
  told_apart <- has_columns(x, c("model", "n", "loss")) || !is.null(matching_source(x))
  if (!told_apart || !has_columns(x, c("estimator", "prior", "lower", "upper", "is_minimax"))) {
    return(NULL)
  }
  problems <- split(plain_rows(x), in_order(problem_prefix(x)))
  first_notes(unlist(Map(function(rows, prefix) paste0(prefix, proved(rows)), problems, names(problems)), FALSE, FALSE))
}

# What the rows of one problem prove.
proved <- function(rows) {
  met <- rows[rows$is_minimax %in% TRUE, ]
  met <- met[!duplicated(met$estimator), ]
  beaten <- unique(rows$estimator[rows$is_minimax %in% FALSE])
  open <- setdiff(rows$estimator, c(met$estimator, beaten))
  bounds <- place_number(c(max(rows$lower), min(rows$upper)))
  constant <- ifelse((met[["constant_risk"]] %||% FALSE) %in% TRUE, "constant", "maximum")
  c(
    if (nrow(met) > 0) {
      c(
        sprintf("The minimax risk is %s.", short_number(met$upper[1])),
        sprintf("%s is minimax: its %s risk equals %s.", quoted(met$estimator), constant, lower_bound_text(met$prior))
      )
    } else {
      sprintf("The minimax risk is at least %s and at most %s.", bounds[1], bounds[2])
    },
    sprintf("%s is not minimax: another estimator has a lower maximum risk.", quoted(beaten)),
    sprintf("Whether %s is minimax is not settled by these bounds.", quoted(open))
  )
}

# On an unbounded space no prior attains the flat limit, so none is called least favourable.
lower_bound_text <- function(prior) {
  ifelse(startsWith(prior, "flat"), "the limit of the Bayes risks of ever wider priors",
    sprintf("the least Bayes risk under %s, so that prior is least favourable", quoted(prior))
  )
}
