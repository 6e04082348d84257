#' Intervals and tests as rules
#'
#' An **interval** is a rule that returns two numbers, its lower and upper end, and includes both. A **test** is a rule
#' that returns `TRUE` to reject. Both are written as any other rule is (see [estimators]), and work on every model of
#' one parameter or of several, and for any estimand that is one number.
#'
#' | | Interval | Test |
#' | --- | --- | --- |
#' | Built in | [ci_wald()] and its kin, [ci_credible()] | [test_ump()], [est_bayes()], [minimax()] |
#' | Typed | `~ mean(x) + c(-1, 1)` | `~ sum(x) >= 15` |
#' | Verbs | [coverage_curve()], [min_coverage()] | [power_curve()], [test_size()] |
#' | Losses | [loss_miss()], [loss_length()], [loss_interval()] | [loss_test()] |
#'
#' * R's own functions serve, as in `function(x) binom.test(x, 20)$conf.int` or
#'   `function(x) binom.test(x, 20)$p.value <= 0.05`. A p-value alone is not a test.
#' * A one-sided interval has an infinite end. [est_random()] makes a randomised test.
#' * Given a `null`, an interval serves as the test that rejects where it misses every value of the null.
#' * An interval that reads more than the sufficient statistic is [simulated][simulation]. A test is exact wherever an
#'   estimator is.
#'
#' @name intervals
#' @examples
#' min_coverage(model_binomial(20), list(~ x / n + c(-0.2, 0.2), ci_score()))
#' test_size(model_binomial(20), ~ x >= 15, null = c(0, 0.5))
NULL

# `ends` are two ordinary rules, and `level` the nominal one. A typed interval that must be simulated has no such ends,
# and is `whole` instead: one simulated rule that gives both.
interval_rule <- function(text, ends = NULL, level = NULL, whole = NULL) {
  rule <- whole %||% new_rule(text,
    shown = unlist(lapply(ends, `[[`, "shown")), tolerance = max(rule_tolerances(ends)),
    engine = if (any(is_simulated(ends))) "simulated" else "scalar"
  )
  if (is.null(whole)) rule$quick <- all(vapply(ends, function(end) end$quick %||% !is_simulated(list(end)), NA))
  c(rule, list(gives = "interval", ends = ends, whole = whole, level = level))
}

# The rule whose risk the engines compute, under the problem's loss.
scored_interval <- function(rule, problem, name) {
  loss <- innermost_loss(problem$loss)
  both <- ends_on_batch(rule, problem, name)
  rule$width <- if (is.null(loss$ends)) 1 else 2
  rule$on_batch <- function(batch) {
    ends <- both(batch)
    if (!is.null(loss$ends)) {
      ends
    } else if (loss$scores == "interval") {
      interval_lengths(ends)
    } else {
      as.double(misses(ends[, 1], ends[, 2], loss$null))
    }
  }
  if (is_counts_rule(rule$ends[[1]]) && !isTRUE(problem$simulate)) {
    return(scored_counts(rule, loss, problem))
  }
  ends <- core_rules(named_ends(rule, name))
  if (any(lengths(ends) > 0)) rule$core <- c(scored_core(ends, loss, problem), name = name)
  rule
}

scored_core <- function(ends, loss, problem) {
  if (!is.null(loss$ends)) {
    parts <- Map(function(end, its) c(end, list(scored_by = its)), ends, loss$ends)
    return(list(kind = "mixed", parts = parts, chances = loss$factors))
  }
  list(
    kind = "of_interval", lower = ends[[1]], upper = ends[[2]],
    null = loss[["null"]], problem = plain_problem(problem)$spec
  )
}

named_ends <- function(rule, name) {
  lapply(rule$ends, function(end) if (is.null(end$core)) end else `[[<-`(end, c("core", "name"), name))
}

# A function from a batch of samples to a matrix of their intervals.
ends_on_batch <- function(rule, problem, name) {
  force(rule)
  force(problem)
  force(name)
  function(batch) {
    if (!is.null(rule$whole)) {
      return(check_ends(batch_estimates(rule$whole, name, batch, problem$call), rule_name(name), problem$call))
    }
    of_end <- function(end) {
      batch_estimates(engine_on_batch(end$engine, plain_problem(problem), end), name, batch, problem$call)
    }
    do.call(cbind, lapply(named_ends(rule, name), of_end))
  }
}

interval_lengths <- function(ends) ifelse(ends[, 1] == ends[, 2], 0, ends[, 2] - ends[, 1])

# Whether `a` is above `b` by more than rounding, as the core decides it.
clearly_above <- function(a, b) a > b & (a - b > 4 * .Machine$double.eps * pmax(abs(a), abs(b)) | a - b == Inf)

misses <- function(lower, upper, null) clearly_above(lower, null[2]) | clearly_above(null[1], upper)

refuse_ends <- function(given, what, call) {
  refuse(c(
    "{what} must return an interval of two numbers, not a result of length {given}.",
    i = "Return `c(lower, upper)`. From a test such as {.fn binom.test}, take {.code $conf.int}."
  ), "code", call)
}

check_ends <- function(ends, what, call, statistic = NULL) {
  wrong <- which(ends[, 1] > ends[, 2])
  wrong <- wrong[clearly_above(ends[wrong, 1], ends[wrong, 2])][1]
  if (!is.na(wrong)) {
    seen <- if (is.matrix(statistic)) point_text(statistic[wrong, ]) else number(as.double(statistic[wrong]))
    refuse(c(
      paste0(
        "{what} gives its ends in the wrong order: {vector_text(ends[wrong, ])}",
        if (!is.null(statistic)) paste(" at statistic", seen), "."
      ),
      i = "Return the lower end first, as in `estimate + c(-1, 1) * margin`."
    ), "code", call)
  }
  ends
}

# The `lower` and `upper` ends at each statistic, with the other columns of engine_estimates().
interval_estimates <- function(problem, rule, name, statistic, x) {
  rules <- if (is.null(rule$whole)) named_ends(rule, name) else list(rule$whole)
  found <- rule_estimates(plain_problem(problem), rlang::set_names(rules, rep(name, length(rules))), statistic, x)
  pairs <- lapply(found, matrix, ncol = 2, byrow = !is.null(rule$whole))
  ends <- check_ends(pairs$estimate, rule_name(name), problem$call)
  list(
    lower = ends[, 1], upper = ends[, 2], unique = pairs$unique[, 1] & pairs$unique[, 2],
    error = pmax(pairs$error[, 1], pairs$error[, 2])
  )
}

check_level <- function(level, call = caller_env()) {
  hint <- if (is.numeric(level) && isTRUE(level > 1 & level < 100)) {
    paste0("For ", number(level), "%, write ", number(level / 100), ".")
  }
  check_number(level, "a number between 0 and 1", function(value) value > 0 && value < 1, hint, "level", call)
}

per_cent <- function(level) sprintf("%.12g%%", 100 * level)
