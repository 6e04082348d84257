#' Maximum risk
#'
#' How bad can each estimator be, and where?
#'
#' \deqn{\sup_\theta R(\theta, \delta)}{sup R(theta, delta) over theta}
#'
#' The maximum is global over the model's space. It counts end points, one-sided limits at jumps, and limits at
#' infinity. The maximum of a simulated risk is searched for at a few dozen thetas: see [simulation].
#'
#' @inheritParams risk_curve
#' @return A tibble with a row for each estimator:
#'
#'   * `estimator`, `max_risk`.
#'   * `theta`: where the maximum lies or is approached. Of several places, the one nearest 0.
#'   * `attained`: `FALSE` if the value is only approached. An infinite maximum is attained only if the risk is
#'     infinite at some theta.
#'   * `searched`: `TRUE` if the answer rests on samples of your own code, or if the risk has too many kinks to visit
#'     them all.
#'   * `method`, `error`, `rule`, `model`, `n` and `loss`, as in [risk_curve()].
#' @seealso [tune_estimator()] and [sample_size()] to bring it down, and [minimax()] for the least of all.
#' @references Chapter 12 of Wasserman (2004) sets the maximum risk beside the Bayes risk as a summary of a risk curve.
#' @template references
#' @templateVar sources wasserman2004
#' @examples
#' max_risk(model_binomial(10), list(est_mle(), est_minimax()))
#' max_risk(model_normal(), est_soft_threshold(1.5))
#' @export
max_risk <- function(model, estimators, loss = loss_squared(), ..., reps = 10000, simulate = FALSE) {
  check_named(...)
  if (any_list(model)) return(for_each(model))
  problem <- new_problem(model, loss, reps, simulate = simulate)
  rules <- resolve_rules(estimators, problem, substitute(estimators))
  found <- by_engine(engine_maxima, problem, rules)
  columns <- list(
    estimator = names(rules), max_risk = found$risk, theta = found$theta, attained = found$attained,
    searched = found$searched, method = found$method, error = found$error, rule = rule_readings(rules, problem)
  )
  columns <- append(columns, norm_column(found$theta), 4)
  new_result(columns, "max_risk", problem, source = new_source(problem, estimators, rules), rules = rules)
}
