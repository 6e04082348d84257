#' What the estimators say
#'
#' The estimates for data that you have, or a table of each rule against the sufficient statistic.
#'
#' @inheritParams risk_curve
#' @param x The data, as the model describes them. Logical values count as 0 and 1.
#' @param loss The loss that [est_bayes()] and [est_minimax()] are built for, unless they name their own.
#' @param statistic In place of `x`, any number of values of the sufficient statistic: the total for counts, the mean
#'   for normal data. With neither, the rules are tabulated.
#' @return A tibble with a row for each estimator and statistic:
#'
#'   * `estimator`, `statistic`, `estimate`.
#'   * `unique`: `FALSE` where a Bayes rule had several best estimates. See [est_bayes()].
#'   * `method`, `error`, `rule`, `model`, `n` and `loss`, as in [risk_curve()].
#' @examples
#' rules <- list(mle = est_mle(), sceptic = est_bayes(prior_beta(50, 50)))
#' estimates(model_binomial(10), rules, x = 4)
#' estimates(model_binomial(3), rules)
#' @export
estimates <- function(model, estimators, x = NULL, loss = loss_squared(), ..., statistic = NULL) {
  check_named(...)
  problem <- new_problem(model, loss)
  rules <- resolve_rules(estimators, problem, substitute(estimators))
  statistic <- given_statistic(model, x, statistic) %||% tabulated_statistics(problem, rules)
  rows <- Map(function(rule, name) rule_estimates(problem, rule, name, x, statistic), rules, names(rules))
  field <- function(name) unlist(lapply(rows, `[[`, name), use.names = FALSE)
  each <- function(values) rep(values, each = length(statistic))
  columns <- list(
    estimator = each(names(rules)), statistic = statistic, estimate = field("estimate"), unique = field("unique"),
    method = method_of(field("error") == 0), error = field("error"), rule = each(rule_texts(rules))
  )
  new_result(columns, "estimates", problem, source = list(model = model))
}

rule_estimates <- function(problem, rule, name, x, statistic) {
  model <- problem$model
  if (!is.null(rule$core)) {
    return(solve_problem(problem, core_estimates, rule$core, statistic))
  }
  if (is.null(x) && !sufficiency(model)$single) {
    refuse(c(
      "The rule {.code {name}} is not a function of the sufficient statistic alone.",
      i = "Give the data themselves as {.arg x}."
    ), call = problem$call)
  }
  samples <- if (is.null(x)) matrix(statistic, 1) else matrix(check_data(model, x, problem$call))
  estimate <- apply_rule(rule, name, samples, problem$call)
  list(estimate = estimate, error = numeric(length(estimate)), unique = rep(TRUE, length(estimate)))
}

tabulated_statistics <- function(problem, rules) {
  shown <- unlist(lapply(rules, `[[`, "shown")) %||% numeric()
  theta <- solve_problem(problem, core_display_range, core_rules(rules[!is_simulated(rules)]), shown)
  typical_statistics(problem$model, theta)
}
