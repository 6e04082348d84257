#' Exponential waiting times
#'
#' How well can a rate be estimated from `n` waiting times?
#'
#' \deqn{p(x \mid \theta) = \theta e^{-\theta x}, \qquad \theta > 0.}{p(x | theta) = theta exp(-theta x), theta > 0.}
#'
#' Theta is the rate. For the mean waiting time, use `estimand = ~ 1 / theta`.
#'
#' The sufficient statistic is the total. Risks are computed by quadrature for every rule when `n = 1`, and otherwise
#' for rules that read `x` only through `sum(x)`, `mean(x)` and `length(x)`. The MLE, `1 / mean(x)`, has only `n - 1`
#' moments, so its risk under squared loss is `Inf` unless `n` is at least 3. The conjugate prior is [prior_gamma()].
#'
#' @inheritParams model_poisson
#' @inherit model return
#' @examples
#' risk_curve(model_exponential(2), est_mle(), theta = 1.5)
#' risk_curve(model_exponential(7), list(est_mle(), ~ (n - 2) / sum(x)), theta = 2)
#' mean_wait <- model_exponential(3, estimand = ~ 1 / theta)
#' estimates(mean_wait, est_bayes(prior_gamma(2, rate = 1)), x = c(0.5, 2, 1.5))
#' @export
model_exponential <- function(n = 1, ..., space = NULL, estimand = ~theta) {
  check_named(...)
  size <- check_sample_size(n)
  new_scale_model("exponential", "Exponential(rate theta)", size, space, estimand,
    statistic = "total", offered = if (!missing(n)) size
  )
}

#' @export
statistic_of.minimaxr_model_exponential <- function(model, x) sum(x)

#' @export
statistic_monomial.minimaxr_model_exponential <- function(model) monomial(model$n, -1)

#' @export
sufficiency.minimaxr_model_exponential <- function(model) total_sufficiency(model$n)

# A constant in a rule may be a rate or a mean.
#' @export
mle_hints.minimaxr_model_exponential <- function(model, constants) c(constants, 1 / constants)

#' @export
draw_samples.minimaxr_model_exponential <- function(model, theta, reps) {
  matrix(stats::rexp(model$n * reps) / repeat_each(theta, model$n), model$n)
}

#' @export
theta_is_mean.minimaxr_model_exponential <- function(model, of) FALSE

#' @export
conjugate_posterior.minimaxr_model_exponential <- function(model, prior, statistic) {
  gamma <- gamma_parameters(prior)
  if (!is.null(gamma)) prior_gamma(gamma[1] + model$n, rate = gamma[2] + statistic)
}
