#' The posterior distribution
#'
#' What should one believe about theta after seeing the data?
#'
#' \deqn{\pi(\theta \mid x) \propto p(x \mid \theta) \, \pi(\theta)}{posterior(theta) = constant * p(x | theta) *
#'   prior(theta)}
#'
#' The result is itself a prior, so it can be updated again or used in [est_bayes()]. It stays in the prior's family
#' where that is conjugate, and is held numerically otherwise. An improper posterior is an error, as are data that the
#' prior makes impossible.
#'
#' @inheritParams estimates
#' @param prior A prior, which may be improper, or a list of them. It is conditioned on the model's space.
#' @param statistic In place of `x`, the sufficient statistic.
#' @return A prior. See [prior_summaries] for its mean, quantiles and probabilities, and [ci_credible()] for
#'   its interval as a rule.
#' @examples
#' first <- posterior_dist(model_binomial(10), prior_beta(2, 3), x = 4)
#' posterior_dist(model_binomial(5), first, x = 5)
#' glance(posterior_dist(model_normal(space = c(0, Inf)), prior_flat(), x = -1))
#' @export
posterior_dist <- function(model, prior, x = NULL, ..., statistic = NULL) {
  check_named(...)
  if (any_list(model, prior)) return(for_each(model, prior))
  model <- check_model(model)
  model <- given_sample(with_coordinates(model, prior), x)
  problem <- new_problem(model, loss_squared())
  prior <- prior_in(check_prior(prior), model)
  statistic <- need_statistic(model, x, statistic)
  if (NROW(statistic) != 1) {
    refuse(c(
      "{.arg statistic} must be one value, not {NROW(statistic)}.",
      i = "For several samples, update once for each."
    ))
  }
  prior$source <- NULL
  posterior <- update_belief(model, prior, statistic, problem)
  # For the plot of prior, likelihood and posterior.
  posterior$source <- list(model = model, prior = prior, statistic = statistic)
  posterior
}

update_belief <- function(model, prior, statistic, problem) UseMethod("update_belief")

#' @export
update_belief.default <- function(model, prior, statistic, problem) {
  solve_problem(problem, core_check_posterior, core_prior(prior, problem$call), statistic)
  named <- if (use_shortcuts()) update_prior(prior, problem, statistic)
  named %||% updated_prior(prior, model, statistic)
}
