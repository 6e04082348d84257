#' The upper end of a uniform distribution
#'
#' How well can theta be estimated from `n` values that are uniform between 0 and theta?
#'
#' \deqn{p(x \mid \theta) = 1 / \theta, \qquad 0 < x \le \theta.}{p(x | theta) = 1 / theta, 0 < x <= theta.}
#'
#' The sufficient statistic is the maximum. Risks are computed by quadrature for every rule when `n = 1`, and otherwise
#' for rules that read `x` only through `max(x)` and `length(x)`. The conjugate prior is [prior_pareto()].
#'
#' The model has no Fisher information, so [prior_jeffreys()] stands for the prior that rescaling leaves alone,
#' `1 / theta`. [loss_kl()] is `Inf` for any estimate below theta.
#'
#' @inheritParams model_poisson
#' @inherit model return
#' @examples
#' rules <- list(est_mle(), unbiased = ~ max(x) * (n + 1) / n, best = ~ max(x) * (n + 2) / (n + 1))
#' risk_curve(model_uniform(5), rules, theta = 3)
#' posterior_dist(model_uniform(3), prior_pareto(2, 1), x = c(0.4, 2, 1.1))
#' @export
model_uniform <- function(n = 1, ..., space = NULL, estimand = ~theta) {
  check_named(...)
  size <- check_sample_size(n)
  new_scale_model("uniform", "Uniform(0, theta)", size, space, estimand,
    statistic = "maximum", offered = if (!missing(n)) size
  )
}

#' @export
statistic_of.minimaxr_model_uniform <- function(model, x) max(x)

#' @export
statistic_monomial.minimaxr_model_uniform <- function(model) monomial(1)

#' @export
typical_statistics.minimaxr_model_uniform <- function(model, theta) {
  statistics <- NextMethod()
  seq(statistics[1], min(max(statistics), if (max(theta) > 0) max(theta)), length.out = length(statistics))
}

#' @export
sufficiency.minimaxr_model_uniform <- function(model) {
  list(single = model$n == 1, calls = list(max = quote(.statistic), length = model$n))
}

#' @export
draw_samples.minimaxr_model_uniform <- function(model, theta, reps) {
  matrix(stats::runif(model$n * reps) * repeat_each(theta, model$n), model$n)
}

#' @export
theta_is_mean.minimaxr_model_uniform <- function(model, of) FALSE

#' @export
conjugate_posterior.minimaxr_model_uniform <- function(model, prior, statistic) {
  shape <- if (prior$kind == "pareto") prior$shape else -1 - prior_power(prior)
  if (length(shape) == 1) prior_pareto(shape + model$n, max(prior$minimum, statistic))
}
