#' Credible intervals
#'
#' The interval that holds the estimand with posterior probability `level`. It is a rule like any other, so
#' [coverage_curve()] gives its frequentist coverage.
#'
#' By default it leaves `(1 - level) / 2` in each tail. With `hpd = TRUE` it is the shortest such interval, which is the
#' region of highest density if the posterior has one peak. Where the posterior has atoms, the interval includes its
#' ends and may hold more than `level`.
#'
#' @param prior A prior. It may be improper if the posteriors are proper.
#' @param level The posterior probability, between 0 and 1.
#' @param hpd Whether to take the shortest interval.
#' @inherit ci_wald return
#' @export
#' @examples
#' coin <- model_binomial(10)
#' intervals <- list(ci_credible(prior_jeffreys()), ci_credible(prior_jeffreys(), hpd = TRUE))
#' estimates(coin, intervals, x = 2)
#' min_coverage(coin, ci_credible(prior_jeffreys()))
ci_credible <- function(prior, level = 0.95, hpd = FALSE) {
  prior <- check_prior(prior)
  level <- check_level(level)
  label <- credible_label(level, check_flag(hpd), prior$label)
  new_estimator("credible", label, prior = prior, level = level, hpd = hpd)
}

credible_label <- function(level, hpd, prior) paste0(per_cent(level), if (hpd) " HPD, " else " credible, ", prior)

#' @export
as_rule.minimaxr_estimator_credible <- function(estimator, problem, name) {
  model <- problem$model
  need_one_parameter(model, problem$call)
  prior <- prior_in(estimator$prior, model)
  text <- credible_label(estimator$level, estimator$hpd, conditioned_label(prior, model))
  bound <- list(
    kind = "bayes", prior = core_prior(prior, problem$call), excluded = 1 - estimator$level, shortest = estimator$hpd,
    problem = core_problem(model, loss_absolute(), problem$call)
  )
  tails <- (1 + c(-1, 1) * estimator$level) / 2
  # A normal posterior's shortest interval has equal tails.
  straight <- is_plain(model) && (!estimator$hpd || model$kind == "normal")
  ends <- lapply(c(-1, 1), function(side) {
    costs <- if (side < 0) tails else rev(tails)
    line <- if (straight) conjugate_rule(model, prior, loss_linear(costs[1], costs[2]))
    if (!is.null(line)) {
      return(straight_rule(text, line, shown = prior_landmarks(prior)))
    }
    core <- c(bound, list(side = side, memory = new_memory()))
    new_rule(text, core, shown = prior_landmarks(prior), tolerance = if (estimator$hpd) 1e-7 else 1e-9)
  })
  interval_rule(text, ends, estimator$level)
}
