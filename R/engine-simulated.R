# Monte Carlo risks, for rules that are random or read more than the sufficient statistic.

check_reps <- function(reps, call = caller_env()) {
  check_count(reps, 1e7, "`reps` counts the simulated samples.", 2, call = call)
}

apply_rule <- function(rule, name, samples, call) {
  what <- paste0("The rule `", name, "`")
  run <- with_context(function() lapply(seq_len(ncol(samples)), function(j) rule$fn(samples[, j])), what, call)
  estimates <- one_number_each(run(), what, call, "`x` is the whole sample here. Did you mean `mean(x)` or `sum(x)`?")
  if (anyNA(estimates)) {
    refuse(c(
      "{what} returns NA for data that can occur.",
      i = "It must give an estimate for every possible sample."
    ), "code", call)
  }
  estimates
}

# Samples are drawn a batch at a time, so that memory does not grow with `reps` times n.
simulated_estimates <- function(problem, rule, name, theta, reps) {
  model <- problem$model
  most <- if (sufficiency(model)$single) reps else ceiling(1e6 / model$n)
  sizes <- diff(unique(c(seq(0, reps, by = most), reps)))
  unlist(lapply(sizes, function(size) apply_rule(rule, name, draw_samples(model, theta, size), problem$call)))
}

#' @export
engine_curves.minimaxr_engine_simulated <- function(engine, problem, rules, theta) {
  reps <- problem$reps
  model <- problem$model
  truth <- if (is.null(problem$spec$estimand)) theta else problem$spec$estimand$fn(theta)
  rows <- Map(function(rule, name) {
    vapply(seq_along(theta), function(i) {
      estimates <- simulated_estimates(problem, rule, name, theta[i], reps)
      losses <- loss_value(problem$loss, theta[i], estimates, model)
      error <- if (all(is.finite(losses))) stats::sd(losses) / sqrt(reps) else 0
      bias <- mean(ifelse(estimates == truth[i], 0, estimates - truth[i]))
      variance <- if (all(is.finite(estimates))) stats::var(estimates) else Inf
      c(mean(losses), error, if (is.nan(bias)) NA else bias, variance)
    }, numeric(4))
  }, rules, names(rules))
  rows <- do.call(cbind, rows)
  method <- rep("simulation", ncol(rows))
  list(risk = rows[1, ], error = rows[2, ], bias = rows[3, ], variance = rows[4, ], method = method)
}

#' @export
engine_estimates.minimaxr_engine_simulated <- function(engine, problem, rules, statistic, x) {
  model <- problem$model
  if (is.null(x) && !sufficiency(model)$single) {
    refuse(c(
      "The rule {.code {names(rules)[1]}} is not a function of the sufficient statistic alone.",
      i = "Give the data themselves as {.arg x}."
    ), call = problem$call)
  }
  samples <- if (is.null(x)) matrix(statistic, 1) else matrix(check_data(model, x, problem$call))
  estimate <- unlist(Map(apply_rule, rules, names(rules), list(samples), list(problem$call)), use.names = FALSE)
  list(estimate = estimate, unique = rep(TRUE, length(estimate)), error = numeric(length(estimate)))
}
