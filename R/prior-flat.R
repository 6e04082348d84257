#' Uniform, flat and Jeffreys priors
#'
#' Priors that favour no value.
#'
#' * `prior_uniform()` is uniform between two numbers.
#' * `prior_flat()` is constant on the model's space: uniform if that is bounded or finite, and improper otherwise.
#' * `prior_jeffreys()` is proportional to the square root of the model's Fisher information: Beta(1/2, 1/2) for coin
#'   tosses, flat for a normal mean, `1 / sqrt(theta)` for Poisson counts, and `1 / theta` for a rate, a variance or the
#'   end of a uniform distribution. For [model_discrete()] and [model_continuous()] it is computed from your code, on a
#'   bounded interval. That code must not jump as theta moves.
#'
#' An improper prior can have a posterior and a Bayes rule, but has no Bayes risk and no marginal density.
#'
#' @param min,max Finite numbers, `min` below `max`.
#' @inherit prior_beta return
#' @family priors
#' @references Jeffreys (1946) proposed his prior because it does not depend on how the model is parameterised.
#' @template references
#' @templateVar sources jeffreys1946
#' @examples
#' bayes_risk(model_binomial(10), est_mle(), prior_uniform(0.2, 0.7))
#' posterior_dist(model_binomial(10), prior_jeffreys(), x = 3)
#' @export
prior_uniform <- function(min, max) {
  min <- check_number(min, hint = "For the whole line, use `prior_flat()`.")
  max <- check_number(max, paste("a finite number above `min` =", number(min)), function(x) x > min && x < Inf)
  new_prior("flat", term("Uniform", min, max), c(min, max), class = "uniform")
}

#' @rdname prior_uniform
#' @export
prior_flat <- function() new_prior("flat", "flat", c(-Inf, Inf))

#' @export
prior_in.minimaxr_prior_flat <- function(prior, model) {
  space <- model$space
  if (model$kind == "multinomial") {
    return(prior_dirichlet(rep(1, model$k)))
  }
  if (has_several_parameters(model)) {
    return(if (model$kind == "two_arms") prior_in(prior_independent(prior, prior), model) else prior)
  }
  if (!is.null(space$points)) {
    return(prior_on_states(space$points, NULL, model))
  }
  if (all(is.finite(space$range))) {
    return(prior_uniform(space$range[1], space$range[2]))
  }
  prior
}

#' @rdname prior_uniform
#' @export
prior_jeffreys <- function() new_prior("jeffreys", "Jeffreys", c(-Inf, Inf))

#' @export
prior_in.minimaxr_prior_jeffreys <- function(prior, model) prior_in(jeffreys_prior(model), model)

#' @export
core_prior.minimaxr_prior_jeffreys <- function(prior, call) {
  refuse(c(
    "The Jeffreys prior depends on a model.",
    i = "Use it in a verb that takes one, such as {.fn posterior_dist}."
  ), call = call)
}
