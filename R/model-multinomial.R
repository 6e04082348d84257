#' Counts in several cells
#'
#' How well can the chances of `k` categories, or a number such as their entropy, be estimated from `n` draws?
#'
#' \deqn{X \sim \mathrm{Multinomial}(n, \theta)}{X ~ Multinomial(n, theta)}
#'
#' The data `x` are the `k` counts, and each theta sums to 1. By default [risk_curve()] covers the triangle of three
#' cells. With any other number, the first chance runs from 0 to 1 and the others share the rest equally.
#'
#' Where an estimand is NaN at a chance of 0 but has a limit, as `-sum(theta * log(theta))` has, it takes that. A rule
#' must itself say what an empty cell adds, as in `sum(x[x > 0] * log(x[x > 0]))`.
#'
#' @section Exact or simulated:
#' | Rule | Exact under | Size |
#' | --- | --- | --- |
#' | each chance from its own count | squared, absolute and power loss; [loss_kl()] if it is straight | any `k` |
#' | a total over the cells, such as the entropy of `x / n` | squared loss | `n * sqrt(k)` up to 2 million |
#' | any other | those losses, and any loss of one number | 2 million outcomes, and `k` times that up to 20 million |
#'
#' There are `choose(n + k - 1, n)` outcomes. The first kind includes [est_mle()], the Bayes rules of
#' [prior_dirichlet()], and code such as `~ (x + 1) / sum(x + 1)` or `~ pmax(x - 0.5, 0) / n`. All else is simulated and
#' says so, as are [loss_norm()] and [loss_custom()] of all the chances.
#'
#' [max_risk()] and [compare_risk()] serve the first kind for any `k`, and the others for a few cells, or very few
#' draws: 6 cells with 30 draws, say, or 12 with 6. See the [limits][minimaxr-package]. Only the answers for straight
#' rules under squared loss are proved; the rest are marked `searched`.
#'
#' Under squared loss the minimax rule is \eqn{(x + \sqrt{n} / k) / (n + \sqrt{n})}{(x + sqrt(n) / k) / (n + sqrt(n))}
#' for any `k`.
#'
#' @param n The number of draws.
#' @param k The number of cells.
#' @param space All chances that sum to 1 by default, or those in a [space_box()].
#' @param estimand All of `theta`, or one number as a formula in it.
#' @inheritParams model
#' @inherit model return
#' @examples
#' rules <- list(half = ~ (x + 0.5) / sum(x + 0.5), one = ~ (x + 1) / sum(x + 1))
#' max_risk(model_multinomial(100, 1000), rules, loss_kl())
#'
#' entropy <- function(p) -sum(p[p > 0] * log(p[p > 0]))
#' words <- model_multinomial(100, 50, estimand = ~ entropy(theta))
#' risk_curve(words, ~ entropy(x / n), theta = proportions(1 / 1:50))
#' @export
model_multinomial <- function(n, k, ..., space = NULL, estimand = ~theta) {
  check_named(...)
  n <- check_count(n, 1e10, "`n` counts the draws. The number of cells is `k`.")
  k <- check_count(k, 1e6, "`k` counts the cells. Their chances are `theta`.", least = 2)
  natural <- new_box(numeric(k), rep(1, k), simplex = TRUE)
  new_several_model("multinomial", sprintf("Multinomial(n, theta) on %.0f cells", k), n, natural, space, estimand,
    quote(theta),
    statistic = "counts", k = k, data_length = k
  )
}

#' @export
data_text.minimaxr_model_multinomial <- function(model) {
  sprintf("X ~ Multinomial(%.0f, theta) on %.0f cells", model$n, model$k)
}

#' @export
check_statistic.minimaxr_model_multinomial <- function(model, statistic, arg, call) {
  whole <- is_whole(statistic) & statistic >= 0
  check_each(statistic, whole, "whole numbers of at least 0", "They count the draws.", arg, call)
  totals <- rowSums(round(statistic))
  check_each(totals, totals == model$n, sprintf("counts that sum to n = %.0f", model$n), NULL, arg, call)
  round(statistic)
}

# Every outcome if they are few, and else those along the default thetas.
#' @export
typical_statistics.minimaxr_model_multinomial <- function(model, theta) {
  few <- outcome_count(model) * model$k <= 3e4
  if (few) all_counts(model) else unique(nearest_counts(first_cell_line(model, 21), model$n))
}

outcome_count <- function(model) choose(model$n + model$k - 1, model$n)

all_counts <- function(model) core_outcome_counts(count_outcomes(model, NULL, NULL), 0, outcome_count(model))

# `n` draws in about the proportions of each row.
nearest_counts <- function(shares, n) {
  t(apply(shares, 1, function(share) diff(c(0, round(n * cumsum(share) / sum(share))))))
}

# A triangle for three cells. For any other number, the first chance runs from 0 to 1 and the others share the rest.
#' @export
default_theta.minimaxr_model_multinomial <- function(problem, rules, detailed = TRUE) {
  model <- problem$model
  few <- !detailed || any(is_simulated(rules)) || any(vapply(rules, function(rule) isTRUE(rule$slow), NA))
  theta <- if (model$k == 3) {
    proportions(all_counts(model_multinomial(if (few) 9 else 42, 3)), 1)
  } else {
    first_cell_line(model, if (few) 11 else 101)
  }
  if (is_restricted(model)) into_box(theta, model$space) else theta
}

# Each point holds k numbers, so for very many cells there are fewer.
first_cell_line <- function(model, count) {
  first <- sort(unique(c(seq(0, 1, length.out = min(count, max(2, 2e6 %/% model$k))), 1 / model$k)))
  unname(cbind(first, matrix((1 - first) / (model$k - 1), length(first), model$k - 1)))
}

# The points of the simplex that lie in a box, once they are shrunk to its lower bounds. One is sure to be among them.
into_box <- function(theta, box) {
  left <- 1 - sum(box$lower)
  room <- box$upper - box$lower
  points <- box$lower + left * cbind(t(theta), if (any(room > 0)) room / sum(room))
  unique(t(pmin(points[, colSums(points > box$upper + simplex_slack^2) == 0, drop = FALSE], box$upper)))
}

#' @export
core_problem.minimaxr_model_multinomial <- function(model, loss, call) {
  spec <- NextMethod()
  if (model$width > 1 && is.null(loss[["scores"]])) spec$vector_loss <- vector_loss(loss, model, call)
  spec
}

#' @export
jeffreys_prior.minimaxr_model_multinomial <- function(model) prior_dirichlet(rep(0.5, model$k))

# This prior's Bayes rule has constant risk.
#' @export
known_minimax.minimaxr_model_multinomial <- function(model, loss) {
  if (loss$kind == "squared" && !is_restricted(model)) {
    prior <- prior_dirichlet(rep(sqrt(model$n) / model$k, model$k))
    list(estimator = est_bayes(prior, loss), prior = prior)
  }
}
