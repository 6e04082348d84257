#' Confidence intervals for any model
#'
#' Four standard ways to an interval for the model's estimand. Each is a rule: [estimates()] applies it to data, and
#' [coverage_curve()] and [min_coverage()] say how well it keeps its level.
#'
#' With \eqn{z} the normal quantile of the level, \eqn{\ell} the log likelihood and \eqn{I} the Fisher information:
#'
#' * `ci_wald()` is \eqn{\hat\theta \pm z / \sqrt{I(\hat\theta)}}, around the MLE. For an estimand it uses the delta
#'   method.
#' * `ci_score()` holds the thetas with \eqn{|\ell'(\theta)| \le z \sqrt{I(\theta)}}. For a chance, it is Wilson's
#'   interval.
#' * `ci_likelihood()` holds those with \eqn{2 (\ell(\hat\theta) - \ell(\theta)) \le z^2}.
#' * `ci_exact()` holds those at which both one-sided p-values of the statistic are at least `(1 - level) / 2`. That
#'   gives the intervals of Clopper and Pearson and of Garwood, and the z and chi-squared intervals.
#'
#' The last three are found for theta, and then mapped to the estimand. All are cut to the estimand's range.
#'
#' The first two need a regular model, as [cramer_rao()] does. In your own model, `ci_exact()` needs `n = 1` and data
#' that rise or fall with theta, and the score interval is the stretch around the MLE.
#'
#' Two arms of counts have `ci_wald()` for any estimand. It is the whole line where the estimate or its standard error
#' is not finite, and is cut to the range only for the default estimand. For that difference they also have
#' `ci_score()`, which is Mee's interval, and the profile `ci_likelihood()`. Both are found on the whole space,
#' and then cut. [model_normal_mean_variance()] has the t interval.
#'
#' @param level The nominal coverage, between 0 and 1.
#' @return An estimator that gives an interval.
#' @seealso [ci_credible()], and [intervals] for typing your own.
#' @templateVar sources brown2001 wilson1927 clopper1934 mee1984
#' @template references
#' @export
#' @examples
#' intervals <- list(ci_wald(), ci_score(), ci_likelihood(), ci_exact())
#' estimates(model_binomial(20), intervals, x = 3)
#' estimates(model_poisson(3, estimand = ~ exp(-theta)), ci_exact(0.9), x = c(2, 0, 5))
ci_wald <- function(level = 0.95) confidence_estimator("wald", "Wald", level)

#' @rdname ci_wald
#' @export
ci_score <- function(level = 0.95) confidence_estimator("score", "score", level)

#' @rdname ci_wald
#' @export
ci_likelihood <- function(level = 0.95) confidence_estimator("likelihood", "likelihood", level)

#' @rdname ci_wald
#' @export
ci_exact <- function(level = 0.95) confidence_estimator("exact", "exact", level)

confidence_estimator <- function(method, name, level, call = caller_env()) {
  level <- check_level(level, call)
  new_estimator("confidence", paste(per_cent(level), name), method = method, level = level)
}

#' @export
as_rule.minimaxr_estimator_confidence <- function(estimator, problem, name) {
  need_one_parameter(problem$model, problem$call)
  tail <- (1 - estimator$level) / 2
  bound <- list(kind = "confidence", method = estimator$method, tail = tail, z = stats::qnorm(tail, lower.tail = FALSE))
  ends <- lapply(c(-1, 1), function(side) new_rule(estimator$label, c(bound, side = side)))
  interval_rule(estimator$label, ends, estimator$level)
}
