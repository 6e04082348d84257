#' A normal mean and variance
#'
#' What can `n` normal values tell, when neither their mean nor their variance is known?
#'
#' \deqn{X_1, \ldots, X_n \sim N(\theta_1, \theta_2)}{X1, ..., Xn ~ N(theta[1], theta[2])}
#'
#' The data `x` are the `n` values, and `theta` is `c(mean, variance)`. The sufficient statistic is the sample mean and
#' the sum of squares about it.
#'
#' A rule that is arithmetic in `mean(x)`, `sum(x)`, `var(x)`, `sd(x)`, `sum(x^2)` and `sum((x - a)^2)` has its risk
#' integrated, to a relative 1e-7. It may branch, and call `pnorm()`, `pt()`, `qt()` or `pchisq()`. Any other, such as
#' one that calls `median()` or `t.test()`, is [simulated][simulation].
#'
#' For a monotone function of the mean or of the variance, [ci_exact()] is the t or the chi-squared interval. Given a
#' `null`, [power_curve()] and [test_size()] read it as the two-sided test. [prior_normal_inverse_gamma()] is the
#' conjugate prior.
#'
#' [max_risk()] and the other searches cover the whole space if the code shows that shifting or rescaling the data
#' leaves only one parameter that matters. Otherwise they ask for a bounded `space`.
#'
#' @param n The sample size, at least 2.
#' @param space All means and variances by default, or a [space_box()].
#' @param estimand One number, as a formula in the vector `theta`.
#' @inheritParams model
#' @inherit model return
#' @examples
#' power_curve(model_normal_mean_variance(10), ci_exact(), theta = cbind(0:2, 4), null = 0)
#'
#' # The normal quantile is too small when the variance is estimated.
#' min_coverage(model_normal_mean_variance(5), ~ mean(x) + c(-1.96, 1.96) * sd(x) / sqrt(n))
#'
#' stein <- ~ min(var(x) * (n - 1) / (n + 1), sum(x^2) / (n + 2))
#' risk_curve(model_normal_mean_variance(5, estimand = ~ theta[2]), stein, theta = cbind(0:2, 1))
#' @export
model_normal_mean_variance <- function(n, ..., space = NULL, estimand = ~ theta[1]) {
  check_named(...)
  n <- check_sample_size(n, least = 2)
  natural <- new_box(c(-Inf, 0), c(Inf, Inf), open = c(FALSE, TRUE))
  new_several_model("normal_mean_variance", "N(theta1, theta2)", n, natural, space, estimand, quote(theta[1]),
    statistic = "mean and sum of squares", data_length = n
  )
}

#' @export
check_data.minimaxr_model_normal_mean_variance <- function(model, x, call) check_sample(x, model$n, call)

#' @export
statistic_of.minimaxr_model_normal_mean_variance <- function(model, x) cbind(mean(x), sum((x - mean(x))^2))

#' @export
check_statistic.minimaxr_model_normal_mean_variance <- function(model, statistic, arg, call) {
  check_each(statistic[, 2], statistic[, 2] >= 0, "a mean and a sum of squares of at least 0", NULL, arg, call)
  statistic
}

#' @export
sufficiency.minimaxr_model_normal_mean_variance <- function(model) {
  n <- model$n
  mean <- quote(.statistic[[1]])
  squares <- quote(.statistic[[2]])
  variance <- call("/", squares, n - 1)
  calls <- list(
    mean = mean, sum = call("*", mean, n), var = variance, sd = call("sqrt", variance), squares = squares, length = n
  )
  list(single = FALSE, calls = calls)
}

#' @export
typical_statistics.minimaxr_model_normal_mean_variance <- function(model, theta) {
  means <- range(theta[, 1]) + c(-3, 3) * sqrt(max(theta[, 2]) / model$n)
  squares <- range(theta[, 2]) * stats::qchisq(c(0.001, 0.999), model$n - 1)
  all_pairs(seq(means[1], means[2], length.out = 101), seq(squares[1], squares[2], length.out = 101))
}

#' @export
model_rule.minimaxr_model_normal_mean_variance <- function(model, estimator, problem, name) {
  as_nested_rule(estimator, problem, name)
}

#' @export
default_theta.minimaxr_model_normal_mean_variance <- function(problem, rules, detailed = TRUE) {
  box <- problem$model$space
  count <- if (!detailed) 2 else if (any(is_simulated(rules))) 11 else 31
  top <- if (is.finite(box$upper[2])) box$upper[2] else max(4, 4 * box$lower[2])
  # Four standard errors at the largest variance.
  reach <- signif(4 * sqrt(top / problem$model$n), 1)
  means <- c(box$lower[1], box$upper[1])
  means <- ifelse(is.finite(means), means, nearest_in(means, 0) + c(-reach, reach))
  variances <- c(if (box$lower[2] > 0) box$lower[2] else top / 16, top)
  across <- function(ends) unique(seq(ends[1], ends[2], length.out = count))
  all_pairs(across(means), across(variances))
}
