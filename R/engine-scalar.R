# Exact sums and quadrature over a one-dimensional sufficient statistic.

core_rules <- function(rules) lapply(rules, `[[`, "core")

#' @export
engine_curves.minimaxr_engine_scalar <- function(engine, problem, rules, theta) {
  curves <- solve_problem(problem, core_risk_curve, core_rules(rules), theta)
  curves$method <- repeat_each(method_of(curves$exact), length(theta))
  check_accuracy(curves$risk, curves$error, names(rules), problem, rule_tolerances(rules))
  curves
}

#' @export
engine_maxima.minimaxr_engine_scalar <- function(engine, problem, rules) {
  found <- solve_problem(problem, core_max_risk, core_rules(rules))
  found$method <- method_of(found$exact)
  check_accuracy(found$risk, found$error, names(rules), problem, rule_tolerances(rules))
  found
}

#' @export
engine_averages.minimaxr_engine_scalar <- function(engine, problem, rules, prior) {
  prior <- core_prior(prior, problem$call)
  cores <- lapply(rules, function(rule) c(rule$core, if (is_own_bayes(rule, prior, problem)) list(least = TRUE)))
  found <- solve_problem(problem, core_bayes_risk, cores, prior)
  found$method <- method_of(found$exact)
  check_accuracy(found$value, found$error, names(rules), problem, rule_tolerances(rules))
  found
}

#' @export
engine_estimates.minimaxr_engine_scalar <- function(engine, problem, rules, statistic, x) {
  stack_columns(lapply(core_rules(rules), function(rule) solve_problem(problem, core_estimates, rule, statistic)))
}

#' @export
engine_comparison.minimaxr_engine_scalar <- function(engine, problem, rules) {
  found <- solve_problem(problem, core_compare_risk, core_rules(rules))
  found$method <- method_of(all(found$exact))
  found$beats <- do.call(rbind, found$beats)
  finite <- !is.null(problem$model$space$points) && !is.null(finite_outcomes(problem$model))
  if (finite) with_hidden_wins(found, problem, rules) else found
}
