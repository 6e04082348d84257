# A rule `gives` an estimate, an interval or a test's decision, and a loss `scores` one of these. Either field is absent
# for an estimate. This file fits the one to the other.

# The weights of a loss, on a loss for estimates.
with_base_loss <- function(loss, base) {
  if (loss$kind != "weighted") {
    return(base)
  }
  replace(loss, c("loss", "scores", "convex"), list(with_base_loss(loss$loss, base), NULL, base$convex))
}

need_estimate_loss <- function(loss, what, call = caller_env()) {
  if (!is.null(loss[["scores"]])) {
    refuse("{what} needs a loss for estimates, and {loss$label} loss is one for {loss$scores}s.", call = call)
  }
  loss
}

refuse_interval_loss <- function(problem, what) {
  if (identical(problem$loss[["scores"]], "interval")) need_estimate_loss(problem$loss, what, problem$call)
}

need_one_parameter <- function(model, call) {
  if (parameter_count(model) > 1 || is_vector_model(model)) {
    refuse("Intervals and tests need a model of one parameter, not {format(model)}.", "problem", call)
  }
}

# What a loss compares the action with, as the core reads it. That is the estimand, unless the loss has a truth of its
# own. Such a truth is 0 on the stretches `zeros` and 1 elsewhere, and keeps the estimand as `of`.
core_truth <- function(loss, spec, call) UseMethod("core_truth")

#' @export
core_truth.default <- function(loss, spec, call) spec$estimand

zero_truth <- function(spec) {
  list(fn = function(theta) numeric(length(theta)), zeros = list(lower = -Inf, upper = Inf), of = spec$estimand)
}

# The problem with its estimand in place of such a truth, which is what an interval is built for.
plain_problem <- function(problem) {
  if ("of" %in% names(problem$spec$estimand)) problem$spec["estimand"] <- list(problem$spec$estimand$of)
  problem
}

# The rule as the problem's loss scores it. A lottery's parts have been through this already.
fitted_to_loss <- function(rule, problem, name) {
  interval <- gives_interval(rule)
  if (interval && is_counts_rule(rule) && is.null(rule[["ends"]])) {
    rule <- c(counts_interval(rule, name, problem), rule[intersect(c("loss", "estimator"), names(rule))])
  }
  if (isTRUE(problem$applies_only) || !is.null(rule[["parts"]])) {
    return(rule)
  }
  misfit <- if (interval) interval_misfit(problem$loss) else other_misfit(rule, problem$loss)
  if (!is.null(misfit)) refuse(c(paste("{rule_name(name)}", misfit[1]), misfit[-1]), call = problem$call)
  if (interval) scored_interval(rule, problem, name) else rule
}

gives_interval <- function(rule) identical(rule$gives, "interval")

# What is wrong, and the advice; NULL if the loss can score the rule.
interval_misfit <- function(loss) {
  if (!isTRUE(loss[["scores"]] %in% c("interval", "test"))) {
    c("gives an interval, which {problem$loss$label} loss does not score.", i = interval_advice)
  } else if (loss$scores == "test" && is.null(innermost_loss(loss)$null)) {
    c("gives an interval, not a decision.", i = "Give {.arg null}, and it will reject where it misses that.")
  }
}

other_misfit <- function(rule, loss) {
  scores <- loss[["scores"]] %||% "estimate"
  if (scores == "interval") {
    c("must give an interval of two numbers.", i = "Use one such as `ci_score()` or `~ mean(x) + c(-1, 1)`.")
  } else if (scores == "test" && !is_test(rule)) {
    c("must be a test, which returns TRUE to reject.", i = "Use one such as `~ sum(x) >= 15` or {.fn test_ump}.")
  }
}

# For a Bayes or a minimax rule.
loss_to_build_for <- function(estimator, problem, name) {
  if (is.null(estimator$loss) && problem$loss$kind == "rejection") {
    refuse(c(
      "{rule_name(name)} needs a loss of its own to be a test.",
      i = "Give it one, as in {.code est_bayes(prior, loss_test(null, type1 = 19))}."
    ), call = problem$call)
  }
  estimator$loss %||% problem$loss
}

interval_advice <- "For an interval, use `coverage_curve()`, or a loss such as `loss_miss()` or `loss_interval()`."

is_test <- function(rule) {
  identical(rule$gives %||% rule[["loss"]][["scores"]], "test") ||
    (is_constant_estimator(rule$estimator) && all(rule$estimator$intercept %in% 0:1))
}

# What typed code gives. Where the loss leaves that open, the code is tried on a few data sets.
code_gives <- function(code, reduced, problem, results = peek(trial_results(code, reduced, problem))) {
  wanted <- problem$loss[["scores"]]
  if (!isTRUE(problem$applies_only) && !identical(wanted, "test")) {
    return(wanted)
  }
  results <- Filter(length, lapply(results, unlist))
  if (length(results) > 0 && all(lengths(results) == 2) && estimate_width(problem$model) != 2) {
    return("interval")
  }
  if (!isTRUE(problem$applies_only)) check_decisions(unlist(results), code)
  wanted
}

trial_results <- function(code, reduced, problem, count = 5) {
  model <- problem$model
  withr::local_preserve_seed()
  start_stream(pilot_seed)
  off_centre <- function(values, count) values[ceiling(length(values) * (seq_len(count) - 0.4) / count)]
  theta <- off_centre(sparse_theta(model), 1)
  inputs <- if (!is.null(reduced)) {
    off_centre(typical_statistics(model, theta), count)
  } else if (!isTRUE(model$n > most_sample_size)) {
    split_samples(model, draw_samples(model, theta, if (isTRUE(model$n > most_trial_values)) 1 else count))
  }
  call_each((reduced %||% code)$fn, list(inputs), NULL)
}

check_decisions <- function(values, code) {
  if (!is.numeric(values) && "p.value" %in% names(values)) {
    refuse(c(
      "{code$what} must return TRUE to reject and FALSE to accept, not the whole result of a test.",
      i = "Compare its p-value with the level, as in {.code t.test(x)$p.value <= 0.05}."
    ), "code", code$call)
  }
  odd <- if (is.numeric(values)) values[!values %in% c(0, 1, NA, NaN)]
  if (length(odd) > 0) {
    refuse(c(
      "{code$what} must return TRUE to reject and FALSE to accept, not {number(odd[[1]])}.",
      i = if (all(odd > 0 & odd < 1)) "If that is a p-value, compare it with the level, as in `p.value <= 0.05`.",
      i = if (all(odd > 0 & odd < 1)) "For a randomised test, use {.fn est_random} or {.fn test_ump}.",
      i = if (!all(odd > 0 & odd < 1)) "Compare a test statistic with its critical value, as in `abs(z) > 1.96`."
    ), "code", code$call)
  }
}
