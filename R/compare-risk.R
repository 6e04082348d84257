#' Which estimator is best where
#'
#' Splits the whole parameter space into stretches, each with the estimator whose risk is lowest there. Printing the
#' result also says who dominates whom: one estimator dominates another if its risk is nowhere higher and somewhere
#' lower.
#'
#' Risks that agree to within their errors count as equal, except on a finite space in a model that [all_rules()]
#' serves: there rules are compared outcome by outcome. A rule that leads at a single point, as can happen at an
#' end of the space or under zero-one loss, has a row with `from` equal to `to`.
#'
#' @inheritParams risk_curve
#' @param estimators A list of at least two estimators. See [estimators].
#' @return A tibble with a row for each stretch, from left to right:
#'
#'   * `from`, `to`.
#'   * `best`: the estimator's label. Rules that tie throughout are joined by `" = "`, and those that a
#'     [simulation] cannot tell apart by `" or "`.
#'   * `searched`, as in [max_risk()].
#'   * `method`, `model`, `n` and `loss`, as in [risk_curve()].
#'
#' A model of several parameters has regions in place of stretches. There is then a row for each rule that is the best
#' somewhere, with one such `theta` in place of `from` and `to`. [autoplot()] draws the regions.
#' @seealso `relative_to` in [minimax()], to search for a rule that dominates yours.
#' @references Chapter 12 of Wasserman (2004) compares risk curves that cross. Chapter 5 of Lehmann and Casella (1998)
#' treats admissibility.
#' @template references
#' @templateVar sources lehmann1998 wasserman2004
#' @examples
#' compare_risk(model_normal(), list(mle = est_mle(), three = est_constant(3)))
#' compare_risk(model_normal(space = c(-1, 1)), list(raw = est_linear(1), clipped = est_mle()))
#' @export
compare_risk <- function(model, estimators, loss = loss_squared(), ..., reps = 10000, simulate = FALSE) {
  check_named(...)
  if (any_list(model)) return(for_each(model))
  problem <- new_problem(model, loss, reps, simulate = simulate)
  rules <- resolve_rules(estimators, problem, substitute(estimators))
  if (length(rules) < 2) refuse("{.arg estimators} must be a list of at least two estimators to compare.")
  found <- compare_rules(without_multiple(problem), rules)
  tie <- if (identical(found$method, "simulation")) " or " else " = "
  labels <- function(sets) vapply(sets, function(best) paste(names(rules)[best], collapse = tie), "")
  columns <- if (is.null(found$theta)) {
    c(found[c("from", "to")], list(best = labels(found$best)))
  } else {
    leader_columns(found, labels)
  }
  columns <- c(columns, found[c("searched", "method")])
  beats <- matrix(found$beats, length(rules), dimnames = list(names(rules), names(rules)))
  source <- new_source(problem, estimators, rules, beats = beats)
  source$center <- found$center
  new_result(columns, "compare_risk", problem, source = source)
}
