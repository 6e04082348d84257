#' A table of chances
#'
#' The smallest kind of decision problem: a few states of nature, and one observation with a few outcomes.
#'
#' `theta` is a state's row number and `x` an outcome's column number, so `~ c(1, 1, 2)[x]` is a rule. It is usually
#' paired with [loss_table()]. The [names][naming] of the rows and columns can stand for those numbers.
#'
#' @param prob A matrix with a row for each state and a column for each outcome. Each row sums to 1.
#' @param space [space_points()] with the rows that theta can be. The default is all of them.
#' @param label What to call it in prints, tables and plots. The default gives its size.
#' @inheritParams model
#' @inherit model return
#' @seealso [all_rules()] and [risk_set()].
#' @examples
#' chances <- rbind(healthy = c(low = 0.7, middle = 0.2, high = 0.1), ill = c(0.1, 0.3, 0.6))
#' screening <- model_finite(chances)
#' posterior_dist(screening, prior_discrete(c("healthy", "ill"), c(9, 1)), x = "high")
#' minimax(screening, loss_zero_one())
#' @export
model_finite <- function(prob, ..., space = NULL, estimand = ~theta, label = NULL) {
  check_named(...)
  prob <- check_table(prob, "outcome")
  check_size(ncol(prob), "`prob`", "outcomes", most_outcomes)
  check_each(prob, prob >= 0 & prob <= 1, "between 0 and 1", "Its entries are chances.")
  totals <- rowSums(prob)
  row <- which.max(abs(totals - 1))
  if (abs(totals[row] - 1) > 1e-9) {
    refuse(c(
      "Each row of {.arg prob} must sum to 1, but row {row} sums to {describe(totals[row])}.",
      i = if (all(abs(colSums(prob) - 1) < 1e-9)) "Rows are states: use `t(prob)`." else "Use `prob / rowSums(prob)`."
    ))
  }
  space <- upgrade(space) %||% space_points(seq_len(nrow(prob)))
  if (!inherits(space, "minimaxr_space_points") || !all(space$points %in% seq_len(nrow(prob)))) {
    shown <- if (inherits(space, "minimaxr_space")) format(space) else describe(space) # nolint: object_usage_linter.
    refuse("{.arg space} must be {.fn space_points} of row numbers from 1 to {nrow(prob)}, not {shown}.")
  }
  states <- rownames(prob)[space$points]
  if (any(space$states != states)) {
    refuse("The names in {.arg space} must be those of its rows of {.arg prob}: {listing(states)}.")
  }
  space$states <- states %||% space$states
  label <- check_label(label) %||% sprintf("Table(%d by %d)", nrow(prob), ncol(prob))
  new_listed(as.double(seq_len(ncol(prob))), label, space, estimand,
    prob = unname(prob), outcomes = distinct_names(colnames(prob)), offered = NULL
  )
}

table_lookup <- function(prob) {
  force(prob)
  function(x, theta) prob[cbind(theta, x)]
}
