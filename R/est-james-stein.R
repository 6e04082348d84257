#' The James-Stein estimator
#'
#' Shrinks a vector of sample means towards a centre \eqn{\mu}, by more when they are all close to it. In three or more
#' dimensions that lowers the total squared error at every theta.
#'
#' \deqn{\delta(m) = \mu + \Big( 1 - \frac{c}{n \, (m - \mu)' \Sigma^{-1} (m - \mu)} \Big) (m - \mu)}{
#'   delta(m) = mu + (1 - c / (n (m - mu)' cov^-1 (m - mu))) (m - mu)}
#'
#' The rule dominates `m` for any constant \eqn{c} above 0 and below twice the default. At the centre the estimate is
#' the centre. With a covariance that is not spherical, the gain is certain under [loss_kl()] and not under squared
#' loss.
#'
#' [compare_risk()] takes rules with one centre. The sample mean goes with any.
#'
#' @param positive Whether to replace a negative factor by 0, which lowers the risk further.
#' @param center A point: one number, or one for each coordinate. Or `"mean"`, for the grand mean of `m` in every
#'   coordinate. If the covariance is not spherical, that mean is weighted by its inverse.
#' @param constant The number \eqn{c}. The default is the best one for the plain rule: `d - 2`, or `d - 3` towards the
#'   grand mean.
#' @inherit est_mle return
#' @family estimators
#' @references Stein (1956) proved that the sample mean can be beaten, and James and Stein (1961) gave this rule. The
#' positive part is from Baranchik (1964). Efron and Morris (1973) derive the rule by empirical Bayes.
#' @template references
#' @templateVar sources baranchik1964 efron1973 james1961 stein1956
#' @examples
#' rivals <- list(est_mle(), est_james_stein(), est_james_stein(positive = TRUE))
#' compare_risk(model_mvnormal(10), rivals)
#'
#' # Too much shrinkage towards the grand mean.
#' too_far <- est_james_stein(TRUE, center = "mean", constant = 20)
#' compare_risk(model_mvnormal(10), list(est_mle(), too_far))
#' @export
est_james_stein <- function(positive = FALSE, center = 0, constant = NULL) {
  positive <- check_flag(positive)
  if (!is.null(constant)) constant <- check_number(constant)
  named <- if (length(unlist(center)) > 1) value_names(center)
  if (is.function(center) || (is.character(center) && !identical(center, "mean"))) {
    refuse("{.arg center} must be a vector of numbers or {.val mean}, not {describe(center)}.")
  }
  if (!is.character(center)) center <- check_numbers(center)
  label <- paste0(
    if (positive) "positive-part ", "James-Stein", if (any(center != 0)) paste(" towards", center_text(center)),
    if (!is.null(constant)) paste(", constant", number(constant))
  )
  new_estimator("james_stein", label, positive = positive, center = center, constant = constant, coordinates = named)
}

#' @export
as_rule.minimaxr_estimator_james_stein <- function(estimator, problem, name) refuse_few_means(1, 3, problem$call)

#' @export
as_vector_rule.minimaxr_estimator_james_stein <- function(estimator, problem, name) {
  model <- problem$model
  center <- estimator$center
  if (is.numeric(center)) center <- coordinate_values(center, estimator, "centre", problem)
  # The grand mean uses up one dimension.
  used <- as.numeric(is.character(center))
  least <- used + if (is.null(estimator$constant)) 3 else 2
  if (model$d < least) refuse_few_means(model$d, least, problem$call)
  constant <- estimator$constant %||% (model$d - used - 2)
  form <- radial_form("james_stein", positive = estimator$positive, constant = constant, center = center)
  vector_rule(estimator$label, form, problem, shown = sqrt(abs(constant)) * standard_error(model))
}

refuse_few_means <- function(d, least, call) {
  refuse(c(
    "The James-Stein estimator needs at least {least} means, not {d}.",
    i = "Use {.fn model_mvnormal} with {.arg d} of {least} or more.",
    i = if (d < 3) "With fewer than 3, no rule dominates the sample mean."
  ), "problem", call)
}
