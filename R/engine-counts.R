# Exact sums over the outcomes of two arms of counts, or of a multinomial.

#' @export
engine_curves.minimaxr_engine_counts <- function(engine, problem, rules, theta) {
  scoring <- several_scoring(problem)
  curves <- stack_columns(Map(counts_curve, rules, names(rules), MoreArgs = list(problem, scoring, theta)))
  curves$method <- rep("exact", length(curves$risk))
  check_accuracy(curves$risk, curves$error, names(rules), problem, rule_tolerances(rules))
  curves
}

# The `risk`, `error`, `bias` and `variance` of one rule. The tables cover `reach`, a matrix of thetas.
counts_curve <- function(rule, name, problem, scoring, theta, reach = theta) {
  call <- problem$call
  truth <- check_defined(scoring$truth(theta), theta, "the estimand", call)
  weight <- check_defined(scoring$weight(theta), theta, "the weight", call)
  kept <- plain_rules(list(rule = rule))[[1]]$tables
  for (tail in count_tails[count_tails <= (kept$tail %||% 1)]) {
    outcomes <- count_outcomes(problem$model, reach, call, tail)
    found <- unweighted_curve(rule, name, problem, scoring, outcomes, theta, as.matrix(truth))
    kept$tail <- tail
    # A rule may do anything past the end of its table.
    beyond <- tail * (rowSums(theta[, !outcomes$closed, drop = FALSE]) > 0)
    if (all(outcomes$closed) || all(found$error + beyond <= rule$tolerance / 10 * abs(found$risk))) break
  }
  found$risk <- weigh(weight, found$risk)
  found$error <- replace(weigh(abs(weight), found$error), is.infinite(found$risk), 0)
  found$bias <- if (ncol(found$bias) == 1) c(found$bias) else row_norms(found$bias)
  found
}

# `truth` and the `bias` have a column for each coordinate of an estimate, whose losses add up.
unweighted_curve <- function(rule, name, problem, scoring, outcomes, theta, truth) {
  total <- function(parts, field, by = rep(1, length(parts))) {
    sum <- 0
    for (i in seq_along(parts)) sum <- sum + by[[i]] * parts[[i]][[field]]
    sum
  }
  if (is.null(rule$parts)) {
    tables <- scored_tables(rule, name, problem, outcomes)
    parts <- if (!is.null(scoring$spec$core_loss[["ends"]])) {
      end_risks(tables, rule$scale, innermost_loss(problem$loss), outcomes, theta, truth[, 1], problem$call)
    } else {
      lapply(
        seq_along(tables), function(i) table_risks(tables[[i]], outcomes, scoring, theta, truth[, i], problem$call)
      )
    }
    return(list(
      risk = total(parts, "risk"), error = total(parts, "error"), bias = do.call(cbind, lapply(parts, `[[`, "bias")),
      variance = total(parts, "variance")
    ))
  }
  parts <- Map(
    unweighted_curve, rule$parts, names(rule$parts), MoreArgs = list(problem, scoring, outcomes, theta, truth)
  )
  mixed <- lapply(
    c(risk = "risk", error = "error", bias = "bias", variance = "variance"), total, parts = parts, by = rule$chances
  )
  between <- lapply(parts, function(part) list(spread = rowSums((part$bias - mixed$bias)^2)))
  replace(mixed, "variance", list(mixed$variance + total(between, "spread", rule$chances)))
}

# A rule's tables, once its actions are known to be those that the loss scores.
scored_tables <- function(rule, name, problem, outcomes) {
  tables <- action_tables(rule, outcomes, name, problem$call)
  scores <- problem$loss[["scores"]]
  if (!rule$randomised && isTRUE(scores %in% c("test", "arm")) && is.null(tables[[1]]$checked)) {
    check_choices(tables[[1]]$actions, scores, name, problem$call)
    rule$tables$tables[[1]]$checked <- TRUE
  }
  tables
}

# For a loss that `scores` a test or an arm.
check_choices <- function(actions, scores, name, call) {
  odd <- core_odd_action(actions, if (scores == "arm") 1 else 0)
  if (scores == "test") check_decisions(odd, list(what = rule_name(name), call = call))
  if (length(odd) > 0) {
    refuse(c(
      "{rule_name(name)} must return the arm to take, 1 or 2, not {number(odd)}.",
      i = "Write it as in `~ if (x[2] > x[1]) 2 else 1`."
    ), "code", call)
  }
}

#' @export
engine_estimates.minimaxr_engine_counts <- function(engine, problem, rules, statistic, x) {
  stack_columns(Map(function(rule, name) {
    if (!is.null(rule[["solve"]])) {
      return(lapply(rule$solve(statistic), function(values) c(t(values))))
    }
    actions <- as.matrix(suppressWarnings(rule$actions(statistic)))
    if (anyNA(actions)) refuse_no_action(statistic[which.min(stats::complete.cases(actions)), ], name, problem$call)
    applied_estimates(c(t(actions)))
  }, rules, names(rules)))
}

#' @export
engine_comparison.minimaxr_engine_counts <- function(engine, problem, rules) {
  need_bounds(problem$model$space, problem$call)
  surfaces <- Map(risk_surface, rules, names(rules), MoreArgs = list(problem, several_scoring(problem)))
  jumps <- problem$loss$kind %in% c("miss", "deviation") && problem$model$kind == "two_arms"
  box_comparison(surfaces, counts_chart(problem), "exact", if (jumps) leads_in_coverage(rules, problem))
}
