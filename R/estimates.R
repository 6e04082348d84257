#' What the estimators say
#'
#' The estimates for data that you have, or a table of each rule against the sufficient statistic.
#'
#' @inheritParams risk_curve
#' @param x The data, as the model describes them. Logical values count as 0 and 1.
#' @param loss The loss that [est_bayes()] and [est_minimax()] are built for, unless they name their own.
#' @param statistic In place of `x`, any number of values of the sufficient statistic: the total for counts, the mean
#'   for normal data, and the rows of a matrix if it is a vector. With neither, the rules are tabulated.
#' @return A tibble with a row for each estimator and statistic:
#'
#'   * `estimator`, `statistic`, `estimate`. A mean vector has a row for each `coordinate`, and its `name` if the
#'     model, a rule or the data give one.
#'   * For [intervals], `lower` and `upper` in place of `estimate`.
#'   * `unique`: `FALSE` where a Bayes rule had several best estimates. See [est_bayes()].
#'   * `method`, `error`, `rule`, `model`, `n` and `loss`, as in [risk_curve()], but `loss` is that which the rules were
#'     built for. A rule that draws random numbers gives one draw:
#'     its `method` is `"simulation"` and its `error` is `NA`.
#' @examples
#' rules <- list(mle = est_mle(), sceptic = est_bayes(prior_beta(50, 50)))
#' estimates(model_binomial(10), rules, x = 4)
#' estimates(model_binomial(3), rules)
#' @export
estimates <- function(model, estimators, x = NULL, loss = loss_squared(), ..., statistic = NULL) {
  check_named(...)
  if (any_list(model)) return(for_each(model))
  model <- check_model(model)
  model <- with_coordinates(model, estimators)
  labelled <- with_coordinates(model, list(list(coordinates = point_labels(x %||% statistic))))
  problem <- c(new_problem(model, loss), applies_only = TRUE)
  problem$applied_to <- given_statistic(model, x, statistic)
  rules <- plain_rules(resolve_rules(estimators, problem, substitute(estimators)))
  statistic <- problem[["applied_to"]] %||%
    typical_statistics(model, default_theta(problem, rules, detailed = FALSE))
  size <- action_count(model, statistic)
  check_rows(length(rules), size)
  found <- rule_actions(problem, rules, statistic, x)
  columns <- list(
    estimator = repeat_each(names(rules), size),
    statistic = if (size == length(statistic)) c(t(statistic)) else core_rows(statistic),
    estimate = found$estimate,
    lower = found$lower, upper = found$upper,
    unique = found$unique, method = replace(method_of(found$error == 0), is.na(found$error), "simulation"),
    error = found$error,
    rule = repeat_each(rule_readings(rules, problem, thorough = TRUE), size)
  )
  columns <- Filter(length, columns)
  if (is.matrix(statistic) && size == length(statistic)) {
    columns <- append(columns, list(coordinate = seq_len(ncol(statistic))), 3)
  }
  problem$loss <- losses_behind(rules, problem)
  problem$model <- labelled
  # An interval owes nothing to the default loss.
  lossless <- is.null(found$estimate) && identical(problem$loss, loss_squared())
  new_result(columns, "estimates", problem, !lossless, source = list(model = model), rules = rules)
}

# A row of the result holds one number of an action.
action_count <- function(model, statistic) NROW(statistic) * estimate_width(model)

# Estimates are judged by no loss, so the one to name is that which the rules were built for, if any. Several are named
# together, and keep the names of their actions only if they agree on them.
losses_behind <- function(rules, problem) {
  given <- if (!identical(problem$loss, loss_squared())) list(problem$loss)
  losses <- unique(c(given, Filter(Negate(is.null), unname(lapply(rules, `[[`, "loss")))))
  agree <- length(unique(lapply(losses, function(loss) action_names(problem$model, loss)))) == 1
  loss <- if (agree) losses[[1]] else loss_squared()
  if (length(losses) > 0) loss$label <- paste(unique(vapply(losses, `[[`, "", "label")), collapse = " and ")
  loss
}

# The columns of rule_estimates(), with `lower` and `upper` for intervals. A mix has NA in the columns that do not
# apply.
rule_actions <- function(problem, rules, statistic, x) {
  interval <- vapply(rules, gives_interval, NA)
  if (!any(interval)) {
    return(rule_estimates(problem, rules, statistic, x))
  }
  columns <- c(if (!all(interval)) "estimate", "lower", "upper", "unique", "error")
  stack_columns(lapply(names(rules), function(name) {
    found <- if (interval[[name]]) {
      interval_estimates(problem, rules[[name]], name, statistic, x)
    } else {
      rule_estimates(problem, rules[name], statistic, x)
    }
    absent <- rep(NA_real_, action_count(problem$model, statistic))
    lapply(rlang::set_names(columns), function(column) found[[column]] %||% absent)
  }))
}

rule_estimates <- function(problem, rules, statistic, x) {
  by_engine(engine_estimates, problem, lapply(rules, applied_rule), statistic, x)
}

applied_rule <- function(rule) rule[["applied"]] %||% rule
