#' Losses for intervals
#'
#' These score a rule that gives an interval \eqn{[l, u]}, in [risk_curve()], [max_risk()], [bayes_risk()] and
#' [compare_risk()].
#'
#' * `loss_miss()` is 1 if the truth lies outside, so its risk is 1 less the coverage. The ends belong to the interval.
#' * `loss_length()` is \eqn{u - l}.
#' * `loss_interval()` is the interval score: the length, plus `2 / (1 - level)` times the distance by which the
#'   interval misses. Its Bayes rule is the credible interval with equal tails.
#'
#' The first two have no Bayes rule worth the name, and none of the three has a minimax solver.
#'
#' @param level The coverage that the score rewards, between 0 and 1.
#' @return A loss.
#' @seealso [coverage_curve()], [intervals]
#' @templateVar sources gneiting2007
#' @template references
#' @export
#' @family losses
#' @examples
#' coin <- model_binomial(15)
#' bayes_risk(coin, list(ci_wald(), ci_score(), ci_exact()), prior_uniform(0, 1), loss_miss())
#' compare_risk(coin, list(ci_wald(), ci_score()), loss_interval(0.95))
#' loss_value(loss_interval(0.9), theta = 0.7, estimate = c(0.2, 0.6))
loss_miss <- function() {
  interval_loss("miss", "miss", "1 if the truth is outside the interval", list(one_sided_loss(1), one_sided_loss(-1)))
}

#' @rdname loss_miss
#' @export
loss_length <- function() interval_loss("length", "length", "upper - lower")

#' @rdname loss_miss
#' @export
loss_interval <- function(level = 0.95) {
  level <- check_level(level)
  penalty <- 2 / (1 - level)
  interval_loss("interval", paste(per_cent(level), "interval"),
    paste("length +", number(penalty), "times the distance of a miss"),
    list(loss_linear(1, penalty - 1), loss_linear(penalty - 1, 1)),
    level = level
  )
}

# The loss is the sum of the losses `ends`, of the lower and the upper end, times their `factors`.
interval_loss <- function(kind, label, formula, ends = NULL, factors = c(1, 1), ...) {
  new_loss(kind, label,
    formula = formula, scores = "interval", ends = ends, factors = factors, convex = FALSE, of_error = FALSE, ...,
    class = c(kind, "of_ends")
  )
}

# 1 if the estimate is above the truth (`side` 1) or below it (-1), or with `ties` equal to it.
one_sided_loss <- function(side, ties = FALSE) new_loss("one_sided", "one-sided", side = side, ties = ties)

# Searches read the kinks of one end's loss, which are those of the other.
#' @export
core_loss.minimaxr_loss_of_ends <- function(loss, model, call) c(loss$ends[[1]], loss["ends"])

# A length is the absolute error of an estimate of 0.
#' @export
core_loss.minimaxr_loss_length <- function(loss, model, call) loss_absolute()

#' @export
core_truth.minimaxr_loss_length <- function(loss, spec, call) zero_truth(spec)

# The Bayes rule takes each end by its own loss.
bayes_interval <- function(prior, loss, problem, name) {
  base <- innermost_loss(loss)
  need_interval_score(base, problem$call)
  ends <- lapply(base$ends, function(end) as_rule(est_bayes(prior, with_base_loss(loss, end)), problem, name))
  interval_rule(paste("Bayes interval,", conditioned_label(prior, problem$model)), ends, base$level)
}

need_interval_score <- function(loss, call) {
  if (loss$kind != "interval") {
    refuse(c(
      "There is no Bayes rule worth having under {loss$label} loss alone.",
      i = "Use {.fn ci_credible}, or {.code est_bayes(prior, loss_interval())}."
    ), "problem", call)
  }
}

# The `estimate` of loss_value() as a matrix with a row for each interval.
check_intervals <- function(estimate, call) {
  named <- c("lower", "upper")
  ends <- if (all(named %in% names(estimate))) estimate[named] else estimate
  ends <- if (is.null(dim(ends))) rbind(unlist(ends)) else as.matrix(ends)
  if (!is.numeric(ends) || ncol(ends) != 2) {
    refuse(c(
      "{.arg estimate} must be an interval `c(lower, upper)`, not {describe(estimate)}.",
      i = "For several, give a matrix or data frame of two columns."
    ), call = call)
  }
  check_ends(matrix(check_numbers(c(ends), FALSE, "estimate", call), ncol = 2), "`estimate`", call)
}
