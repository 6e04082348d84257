#' Posterior risk
#'
#' Given the data, how much does one expect to lose by reporting each estimate?
#'
#' \deqn{r(a \mid x) = \int L(\theta, a) \, \pi(d\theta \mid x)}{r(a | x) = the posterior mean of L(theta, a)}
#'
#' The Bayes rule reports the estimate that minimises this. Averaged over [marginal_density()], a rule's posterior
#' risk is its [bayes_risk()]. The model must have one parameter.
#'
#' @inheritParams posterior_dist
#' @inheritParams risk_curve
#' @param estimate The estimates to assess. The default is a curve around the Bayes action.
#' @param statistic In place of `x`, any number of values of the sufficient statistic.
#' @return A tibble with a row for each statistic and estimate: `statistic`, `estimate` and `posterior_risk`; `bayes`,
#'   which marks the Bayes action on a default curve; then `method`, `error`, `prior`, `model`, `n` and `loss`, as in
#'   [risk_curve()].
#' @references Theorem 12.7 of Wasserman (2004) writes the Bayes risk as the average of the posterior risk.
#' @template references
#' @templateVar sources wasserman2004
#' @examples
#' posterior_risk(model_binomial(10), prior_beta(1, 1), x = 4, estimate = c(0.4, 5 / 12))
#' @export
posterior_risk <- function(model, prior, x = NULL, estimate = NULL, loss = loss_squared(), ..., statistic = NULL) {
  check_named(...)
  if (any_list(model, prior)) return(for_each(model, prior))
  model <- check_model(model)
  model <- given_sample(model, x)
  problem <- new_problem(model, loss)
  refuse_interval_loss(problem, "`posterior_risk()`")
  prior <- prior_in(check_prior(prior), model)
  statistic <- need_statistic(model, x, statistic)
  estimate <- as_actions(estimate, model, problem$loss, "`estimate`", problem$call)
  estimate <- if (is.null(estimate)) numeric() else check_numbers(estimate)
  check_rows(length(statistic), length(estimate))
  spec <- core_prior(prior, problem$call)
  curves <- lapply(statistic, function(value) solve_problem(problem, core_posterior_risk, spec, value, estimate))
  curves <- lapply(curves, in_loss_units, problem$loss, c("value", "error"))
  field <- function(name) unlist(lapply(curves, function(curve) rep_len(curve[[name]], length(curve$estimate))))
  label <- conditioned_label(prior, model)
  check_accuracy(field("value"), field("error"), label, problem)
  columns <- list(
    statistic = rep(statistic, lengths(lapply(curves, `[[`, "estimate"))), estimate = field("estimate"),
    posterior_risk = field("value"), bayes = (field("estimate") == field("best")) %in% TRUE,
    method = method_of(field("exact")), error = field("error"), prior = label
  )
  new_result(columns, "posterior_risk", problem, source = list(model = model))
}
