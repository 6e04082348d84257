#' A normal mean vector
#'
#' How well can `d` means be estimated together, from `n` normal vectors with a known covariance?
#'
#' \deqn{X_1, \ldots, X_n \sim N_d(\theta, \Sigma)}{X1, ..., Xn ~ N(theta, cov)}
#'
#' The data `x` are a matrix or data frame with `n` rows and `d` columns, or a vector when `n = 1`. The sufficient
#' statistic is the vector of column means, `m`. An estimate has `d` values. If `cov` or a prior names the coordinates,
#' named data, thetas and constants are put in that order.
#'
#' @section Points and results:
#' The default `theta` runs along the first axis. If a rule shrinks to a point other than 0, it runs through that point;
#' and if to the grand mean, at right angles to the line of equal means. A result holds `theta` as a list column, beside
#' its `norm`. `bias` is the norm of the bias and `variance` the trace of the covariance. The stretches of
#' [compare_risk()] are distances from the rules' centre.
#'
#' @section Exact or simulated:
#' | Rule | Exact under | Covariance |
#' | --- | --- | --- |
#' | linear: the mean, constants, the Bayes rule of [prior_mvnormal()] | squared, absolute, power and KL loss | any |
#' | a multiple of the mean, plus a constant | `loss_norm(2)` | spherical |
#' | [est_james_stein()], the MLE on a ball, the Bayes rule of [prior_spheres()] | squared and KL loss | spherical |
#' | thresholds | squared, absolute and power loss; KL loss if uncorrelated | any |
#'
#' A formula counts as linear if it only adds constants to `colMeans(x)` or `colSums(x)` and multiplies or divides by
#' single numbers. When `n = 1`, `x` itself may stand there. Code that multiplies the mean by a function of its sum of
#' squares, such as `~ max(0, 1 - 3 / sum(x^2)) * x`, is as exact as [est_james_stein()]. So is the same about a fixed
#' point or `mean(x)`. All else is simulated and says so, as are custom and weighted losses.
#'
#' [max_risk()] and [compare_risk()] search along one ray only if the rule, the loss and the covariance are the same in
#' every direction from one centre. Exact maxima are found without that for linear rules and thresholds on the whole
#' space, and on a ball for linear rules under a loss of the error's length. Other searches are refused.
#'
#' @param d The number of means, within the [limits][minimaxr-package].
#' @param n The number of vectors observed.
#' @param cov The covariance of one vector: a symmetric positive definite `d` by `d` matrix, or one number for that
#'   multiple of the identity. Neither a number nor the default is ever written out as a matrix.
#' @param space All vectors by default, or [space_ball()].
#' @param estimand Only the default, the whole vector.
#' @inheritParams model
#' @inherit model return
#' @examples
#' means <- model_mvnormal(5, n = 8)
#' risk_curve(means, list(est_mle(), est_james_stein()), theta = c(1, 0, 0, 0, 0))
#' minimax_bounds(means, ~ colMeans(x), prior_flat())
#' @export
model_mvnormal <- function(d, ..., n = 1, cov = diag(d), space = NULL, estimand = ~theta) {
  check_named(...)
  d <- check_count(d, 1e7, "`d` counts the means. The sample size is `n`.")
  size <- check_count(n, 1e15, "`n` is the sample size. The number of means is `d`.")
  covariance <- if (missing(cov)) list(cov = 1, root = 1) else check_covariance(cov, d)
  cov <- covariance$cov
  label <- sprintf("N%.0f(theta, %s)", d, covariance_text(cov))
  model <- new_model("mvnormal", "mvnormal", label, size, c(-Inf, Inf), NULL, estimand,
    statistic = "mean", d = d, cov = cov, root = covariance$root, noise = cov / size, offered = if (!missing(n)) size
  )
  if (!is.null(model$estimand)) {
    refuse(c(
      "{.arg estimand} must be `~ theta` for a mean vector, not {.code {code_text(estimand)}}.",
      i = "A linear function of the means is one normal mean: use {.fn model_normal}."
    ))
  }
  model$space <- check_vector_space(space, d)
  model$coordinates <- covariance$coordinates
  model
}

#' @export
check_data.minimaxr_model_mvnormal <- function(model, x, call) {
  if (model$d == 1 && is.atomic(x) && is.vector(x)) x <- matrix(x)
  x <- check_points(model, x, "x", call)
  if (nrow(x) != model$n) {
    refuse(c(
      "{.arg x} must have the model's n = {number(model$n)} rows, not {nrow(x)}.",
      i = "Give the whole sample as {.arg x}, or its column means as {.arg statistic}."
    ), call = call)
  }
  if (model$n == 1) c(x) else x
}

#' @export
check_points.minimaxr_model_mvnormal <- function(model, points, arg, call, finite = TRUE) {
  check_vectors(points, model$d, paste("d =", number(model$d)), arg, call, finite, model$coordinates)
}

#' @export
check_parameter.minimaxr_model_mvnormal <- function(model, theta, call) {
  check_in_ball(check_points(model, theta, "theta", call), model$space, call)
}

#' @export
statistic_of.minimaxr_model_mvnormal <- function(model, x) matrix(.colMeans(x, model$n, model$d), 1)

#' @export
check_statistic.minimaxr_model_mvnormal <- function(model, statistic, arg, call) statistic

#' @export
typical_statistics.minimaxr_model_mvnormal <- function(model, theta) {
  on_first_axis(model, even_norms(model, max(theta) + 3 * standard_error(model), 41))
}

#' @export
default_theta.minimaxr_model_mvnormal <- function(problem, rules, detailed = TRUE) {
  model <- problem$model
  # A shrinkage rule has lost most of its gain by three times the length of the noise.
  reach <- max((3 * sqrt(model$d) + 2) * standard_error(model), 1.5 * abs(c(0, unlist(lapply(rules, `[[`, "shown")))))
  count <- if (!detailed) 2 else if (any(is_simulated(rules))) 21 else 201
  center <- Find(Negate(is.null), lapply(rules, function(rule) {
    if (inherits(rule$form, "minimaxr_form_radial")) rule$form$center
  }))
  if (is.numeric(center)) reach <- reach + center_offset(center, model)
  on_center_axis(center, model, even_norms(model, model$space$radius %||% max(pretty(c(0, reach), 10)), count))
}

#' @export
sufficiency.minimaxr_model_mvnormal <- function(model) {
  n <- model$n
  sizes <- list(nrow = n, ncol = model$d, length = n * model$d)
  list(single = n == 1, calls = c(sizes, colMeans = quote(.statistic), colSums = call("*", quote(.statistic), n)))
}

#' @export
jeffreys_prior.minimaxr_model_mvnormal <- function(model) prior_flat()

#' @export
core_problem.minimaxr_model_mvnormal <- function(model, loss, call) list(vector_loss = vector_loss(loss, model, call))

#' @export
model_rule.minimaxr_model_mvnormal <- function(model, estimator, problem, name) as_vector_rule(estimator, problem, name)

#' @export
update_belief.minimaxr_model_mvnormal <- function(model, prior, statistic, problem) {
  form <- conjugate_form(model, prior, problem$call)
  prior_mvnormal(rlang::set_names(c(form_estimates(form, model, t(statistic))), model$coordinates), form$cov)
}

# The mean has constant risk, and by Anderson's lemma that is the limit of the Bayes risks of ever wider priors.
#' @export
known_minimax.minimaxr_model_mvnormal <- function(model, loss) {
  if (is_bowl_shaped(loss) && !is_restricted(model)) list(estimator = est_mle(), prior = prior_flat())
}

# A model whose coordinates have no names takes those of the first of the `nouns` that has any.
with_coordinates <- function(model, nouns) {
  if (inherits(model, c("minimaxr_model_mvnormal", "minimaxr_model_multinomial")) && is.null(model$coordinates)) {
    if (is.object(nouns) || !is.list(nouns)) nouns <- list(nouns)
    for (noun in nouns) {
      names <- if (is.list(noun)) noun[["coordinates"]] %||% noun[["prior"]][["coordinates"]]
      if (!is.null(names) && length(names) == parameter_count(model)) {
        model$coordinates <- names
        break
      }
    }
  }
  model
}

# The names that users' points give to the coordinates. A table has them on its columns, unless it is one column.
point_labels <- function(points) {
  if (!rlang::is_bare_list(points)) distinct_names(if (NCOL(points) > 1) colnames(points) else value_names(points))
}

# Of a coordinate of the mean; the root mean square, if they differ.
standard_error <- function(model) {
  noise <- variances(model$noise)
  sqrt(sum(noise) / length(noise))
}

# A norm may be infinite.
on_first_axis <- function(model, norms) {
  theta <- matrix(0, length(norms), model$d)
  theta[, 1] <- norms
  theta
}

# Each point holds d numbers, so in very many dimensions there are fewer.
even_norms <- function(model, reach, count) seq(0, reach, length.out = min(count, max(2, 2e6 %/% model$d)))
