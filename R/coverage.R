#' The coverage and length of intervals
#'
#' `coverage_curve()` gives, at each theta, the chance that an interval holds the truth, and its expected length.
#' `min_coverage()` gives the least of that chance over the whole space, which is the level that the interval truly has.
#'
#' On counts the coverage jumps at each end of each possible interval, and is least just outside one. A grid misses
#' those places, so `min_coverage()` visits them all. The infimum is then a limit from one side, with `attained =
#' FALSE`.
#'
#' On two arms of counts the jumps lie along curves, and each is followed on both sides. That needs a bounded space, a
#' continuous estimand, and arms of up to about 1,000 each.
#'
#' The two are views of [risk_curve()] and [max_risk()] under [loss_miss()] and [loss_length()]. For averages under a
#' prior, use [bayes_risk()] with those.
#'
#' @inheritParams risk_curve
#' @param estimators An interval or a list of them: see [intervals].
#' @param theta Where to evaluate. The default takes both sides of every jump, or of some thousands of them.
#' @return A tibble with a row for each interval, and for `coverage_curve()` each theta:
#'
#' * `estimator`, `theta`, `coverage`, and the expected `length`;
#' * for `min_coverage()`, whether the infimum is `attained` at `theta` or only approached there, and whether it was
#'   only `searched` for, as in [max_risk()];
#' * `method`, and the `error` of the coverage;
#' * the nominal `level`, which is `NA` for a typed interval, and `rule`, `model` and `n`.
#' @seealso [autoplot.minimaxr_coverage_curve()]
#' @templateVar sources brown2001 agresti1998
#' @template references
#' @export
#' @examples
#' coin <- model_binomial(50)
#' coverage_curve(coin, list(ci_wald(), ci_score()), theta = c(0.05, 0.5))
#' min_coverage(coin, list(ci_wald(), ci_score(), ci_exact()))
coverage_curve <- function(model, estimators, theta = NULL, ..., reps = 10000, simulate = FALSE) {
  check_named(...)
  if (any_list(model)) return(for_each(model))
  problem <- new_problem(model, loss_miss(), reps, simulate = simulate)
  rules <- resolve_rules(estimators, problem, substitute(estimators))
  theta <- if (is.null(theta)) default_theta(problem, rules) else check_parameter(problem$model, theta, problem$call)
  check_rows(length(rules), NROW(theta))
  # A simulation takes the coverage and the length from the same samples.
  lengths <- withr::with_preserve_seed(curves_under(loss_length(), problem, rules, theta)$risk)
  found <- coverages(problem, rules, theta)
  columns <- list(
    estimator = repeat_each(names(rules), NROW(theta)), theta = theta_column(theta), coverage = found$coverage,
    length = lengths, method = found$method, error = found$error,
    level = repeat_each(rule_levels(rules), NROW(theta)), rule = repeat_each(rule_texts(rules), NROW(theta))
  )
  new_result(columns, "coverage_curve", problem, loss = FALSE, source = line_source(problem, estimators, rules))
}

#' @rdname coverage_curve
#' @export
min_coverage <- function(model, estimators, ..., reps = 10000, simulate = FALSE) {
  check_named(...)
  if (any_list(model)) return(for_each(model))
  problem <- new_problem(model, loss_miss(), reps, simulate = simulate)
  rules <- resolve_rules(estimators, problem, substitute(estimators))
  found <- by_engine(engine_maxima, replace(problem, "slack", least_complement * 1e-9), rules)
  found$coverage <- unless_rounding(1 - found$risk, found)
  for (i in which(found$coverage < least_complement & found$attained & !is_simulated(rules) & !is.list(found$theta))) {
    # The miss is level there to within rounding, and the coverage may fall on to an end of the space.
    theta <- Filter(is.finite, c(found$theta[i], if (!excludes_zero(problem$model$space)) problem$model$space$range))
    near <- c(coverages(problem, rules[i], theta), list(theta = theta))
    for (name in c("coverage", "theta", "error")) found[[name]][i] <- near[[name]][which.min(near$coverage)]
  }
  columns <- c(
    list(estimator = names(rules)), found[c("coverage", "theta", "attained", "searched", "method", "error")],
    list(level = rule_levels(rules), rule = rule_texts(rules))
  )
  new_result(columns, "min_coverage", problem, loss = FALSE, source = new_source(problem, estimators, rules))
}

rule_levels <- function(rules) vapply(rules, function(rule) rule[["level"]] %||% NA_real_, 0, USE.NAMES = FALSE)

# The same intervals' curves under another loss.
curves_under <- function(loss, problem, rules, theta) {
  problem$loss <- loss
  if (!has_several_parameters(problem$model)) {
    problem$spec$core_loss <- core_loss(loss, problem$model, problem$call)
    problem$spec["estimand"] <- list(core_truth(loss, problem$spec, problem$call))
  }
  rescored <- Map(function(rule, name) {
    if (is.null(rule[["parts"]])) {
      return(scored_interval(rule, problem, name))
    }
    resolve_rules(rlang::set_names(list(rule$estimator), name), problem)[[1]]
  }, rules, names(rules))
  by_engine(engine_curves, problem, rescored, theta)
}

# A smaller coverage would lose too many digits as 1 less the chance of a miss.
least_complement <- 0.01

# The `coverage`, `method` and `error` of each rule at each theta. A small coverage is the difference of two small
# chances: that the lower end is not too high, less that the upper is too low, or the mirror image of that.
coverages <- function(problem, rules, theta) {
  unchecked <- replace(problem, "slack", Inf)
  found <- by_engine(engine_curves, unchecked, rules, theta)
  found$coverage <- 1 - found$risk
  small <- matrix(found$coverage < least_complement & found$method != "simulation", NROW(theta))
  for (i in which(colSums(small) > 0)) {
    rows <- (i - 1) * nrow(small) + which(small[, i])
    at <- if (is.matrix(theta)) theta[small[, i], , drop = FALSE] else theta[small[, i]]
    for (side in c(-1, 1)) {
      hit <- curves_under(hit_loss(side), unchecked, rules[i], at)
      closer <- hit$error < found$error[rows] | side < 0
      found$coverage[rows[closer]] <- hit$risk[closer]
      found$error[rows[closer]] <- hit$error[closer]
    }
  }
  found$coverage <- unless_rounding(found$coverage, found)
  exact <- found$method != "simulation" & found$coverage > 0
  check_accuracy(found$coverage, found$error * exact, names(rules), problem, rule_tolerances(rules))
  found
}

# 1 if the interval holds the truth, as the difference of two events on one `side` of it.
hit_loss <- function(side) {
  ends <- list(one_sided_loss(side, ties = side < 0), one_sided_loss(side, ties = side > 0))
  interval_loss("hit", "hit", NULL, ends, factors = c(-side, side))
}

unless_rounding <- function(coverage, found) {
  replace(coverage, coverage <= found$error & found$method != "simulation", 0)
}
