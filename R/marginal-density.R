#' The marginal distribution of the data
#'
#' Which data does a prior lead one to expect?
#'
#' \deqn{m(t) = \int p(t \mid \theta) \, \pi(d\theta)}{m(t) = the prior mean of p(t | theta)}
#'
#' Here \eqn{t} is the sufficient statistic, so for coin tosses this is the probability of a total, not of one
#' sequence of trials. The model must have one parameter.
#'
#' @inheritParams bayes_risk
#' @param statistic Values of the sufficient statistic. The default covers those that are likely.
#' @return A tibble of `statistic` and `density`, which for counts is a probability; then `method`, `error`, `prior`,
#'   `model` and `n`, as in [risk_curve()].
#' @examples
#' marginal_density(model_binomial(4), prior_beta(2, 3))
#' @export
marginal_density <- function(model, prior, statistic = NULL) {
  if (any_list(model, prior)) return(for_each(model, prior))
  model <- check_model(model)
  problem <- new_problem(model, loss_squared())
  prior <- prior_in(check_prior(prior), model)
  spec <- core_prior(prior, problem$call)
  statistic <- given_statistic(model, NULL, statistic) %||%
    typical_statistics(model, solve_problem(problem, core_prior_bulk, spec))
  log_density <- solve_problem(problem, core_log_marginal, spec, statistic, conditioned = TRUE)
  density <- exp(log_density)
  exact <- prior$kind == "discrete"
  columns <- list(
    statistic = statistic, density = density, method = method_of(exact),
    error = density * ((if (exact) 0 else 2e-10) + 8 * .Machine$double.eps * (1 + pmin(abs(log_density), 750))),
    prior = conditioned_label(prior, model)
  )
  new_result(columns, "marginal_density", problem, loss = FALSE, source = list(model = model))
}
