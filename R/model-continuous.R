#' Your own continuous model
#'
#' How do estimators fare when each observation has a density that you can write down?
#'
#' The density must integrate to 1 over `support`, to within 1e-9. That is checked at a few thetas at once, and again at
#' each theta where a risk is computed. It may have kinks, jumps, poles and heavy tails, and they may move with theta.
#'
#' With `n = 1`, risks are computed by quadrature. What [model_discrete()] says of `n > 1`, of searches and of speed
#' holds here too.
#'
#' [prior_jeffreys()] and [cramer_rao()] refuse a density with a jump or an end that moves with theta. There, and at a
#' moving kink, [minimax()] has a wider default `tol`.
#'
#' @param density A function `density(x, theta)`, or a formula in those two names. It may be written for one pair at a
#'   time, with `if`.
#' @param support `c(lower, upper)`: a range that holds the data at every theta. Its ends may be infinite.
#' @param space The values that theta can take: `c(lower, upper)` or [space_points()]. [max_risk()] and the plots visit
#'   its finite ends, so leave out an end at which there is no density.
#' @inheritParams model_discrete
#' @inherit model return
#' @examples
#' cauchy <- model_continuous(function(x, theta) dcauchy(x, theta), c(-Inf, Inf), space = c(-10, 10))
#' risk_curve(cauchy, list(~x, est_constant(0)), theta = 1)
#'
#' three <- model_continuous(~ theta * x^(theta - 1), c(0, 1), n = 3, space = c(0, Inf))
#' estimates(three, est_bayes(prior_gamma(2, scale = 2)), x = c(0.5, 0.8, 0.25))
#' @export
model_continuous <- function(density, support, ..., n = 1, space, estimand = ~theta, label = NULL) {
  check_named(...)
  size <- check_sample_size(n, most_sample_size)
  offered <- if (!missing(n)) size
  written <- keep_own_code(density, "`density`", offered)
  support <- check_interval(support)
  space <- own_space(space)
  label <- check_label(label) %||% own_label(substitute(density), density, own_variables)
  model <- new_model(c("density", "own"), "density", label, 1, space$range, space, estimand,
    statistic = "observation", support = support, written = written, offered = offered
  )
  inside <- Filter(function(theta) theta > space$range[1] && theta < space$range[2], trial_thetas(space$range))
  for (theta in space$points %||% inside[c(TRUE, FALSE, FALSE)]) density_draws(model, theta, 0.5, environment())
  repeated_model(model, size)
}

# `theta` has one value, or one for each `x`. Far out the logarithm is taken term by term, where the code allows.
log_density_function <- function(fn, far_log, support) {
  force(fn)
  force(far_log)
  force(support)
  function(x, theta) {
    theta <- rep_len(theta, length(x))
    outside <- x < support[1] | x > support[2]
    x <- nearest_in(support, x)
    values <- fn(x, theta)
    i <- match(TRUE, values < 0)
    if (!is.na(i)) {
      refuse(c(
        "{.arg density} must not be negative, but is {number(values[i])} at x = {number(x[i])},
         theta = {number(theta[i])}.",
        i = "Mend it, or narrow {.arg support} or {.arg space} to where it holds."
      ), "code", NULL)
    }
    replace(logs_past_underflow(values, far_log, x, theta), outside, -Inf)
  }
}

density_draws <- function(model, theta, uniforms, call = NULL) {
  run_core(core_density_draws, core_model(model), theta, uniforms, call = call)
}

#' @export
check_statistic.minimaxr_model_density <- function(model, statistic, arg, call) {
  inside <- statistic >= model$support[1] & statistic <= model$support[2]
  check_each(statistic, inside, paste("in the model's support", interval_text(model$support)), arg = arg, call = call)
}

# Heavy tails are cut short, and an end of the space is avoided, since it may have no density.
#' @export
typical_statistics.minimaxr_model_density <- function(model, theta) {
  range <- model$space$range
  inset <- if (is.null(model$space$points)) min(diff(range) / 50, 0.25) else 0
  theta <- nearest_in(range + c(inset, -inset), range(theta))
  ends <- range(density_draws(model, repeat_each(theta, 2), c(0.02, 0.98, 0.02, 0.98)))
  seq(ends[1], ends[2], length.out = 401)
}

#' @export
draw_samples.minimaxr_model_density <- function(model, theta, reps) {
  matrix(density_draws(model, theta, stats::runif(reps)), 1)
}
