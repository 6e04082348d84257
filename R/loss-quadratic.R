# A user's loss that is quadratic in the estimate is weight * (estimate - center)^2 + floor, where all three depend on
# theta alone. Its Bayes and minimax rules are those of squared loss, with that weight and the center as the estimand.

# The core's problem in that form, with the field `floor` unless that is 0. A weight that is a number is left out, and
# returned as `unit`. NULL for any other loss.
as_squared_problem <- function(spec, call) {
  form <- if (identical(spec$core_loss$kind, "custom") && use_shortcuts()) vertex_form(spec)
  if (is.null(form)) {
    return(NULL)
  }
  compiled <- function(expr) list(fn = batch_function(expr, "theta"), expr = expr, hints = hints)
  hints <- c(numeric(), spec$core_loss$hints, spec$estimand$hints)
  spec$unit <- if (is.language(form$weight)) 1 else form$weight
  if (!identical(form$floor, 0)) {
    least <- compiled(simplified("/", form$floor, spec$unit))$fn
    outer <- spec$weight$fn %||% function(theta) 1
    spec$floor <- list(fn = function(theta) least(theta) * outer(theta), hints = hints)
  }
  if (is.language(form$weight)) {
    code <- list(variables = "theta", what = "The loss's curvature", call = call)
    weight <- compile_positive(code, compiled(form$weight))
    spec$weight <- weight_product(c(list(weight), if (!is.null(spec$weight)) list(spec$weight)))
  }
  if (form$shifted) spec$estimand <- compiled(form$center)
  spec$core_loss <- list(kind = "squared")
  spec
}

# The three expressions, and whether the center is `shifted` from the estimand.
vertex_form <- function(spec) {
  loss <- spec$core_loss
  truth <- if (is.null(spec$estimand)) quote(theta) else spec$estimand$expr
  coefficients <- if (!is.null(truth)) quadratic_form(loss$expr)
  if (is.null(coefficients)) {
    return(NULL)
  }
  in_theta <- function(expr, ...) do.call(substitute, list(expr, list(theta = truth, ...)))
  form <- list(
    weight = in_theta(coefficients[[3]]), center = truth, floor = in_theta(coefficients[[1]]),
    shifted = !identical(coefficients[[2]], 0)
  )
  if (form$shifted) {
    # Taken about 0, since a center that is far smaller than theta would lose its digits as a distance from it.
    slope <- in_theta(quadratic_form(loss$expr, 0)[[2]])
    form$center <- simplified("/", slope, simplified("*", -2, form$weight))
    form$floor <- in_theta(loss$expr, estimate = form$center)
  }
  if (isTRUE(peek(is_sound_form(form, truth, spec)))) form
}

# Whether, all over the space, the parabola opens upwards and has its vertex at an allowed action, and whether it is the
# loss. Only at an end may the weight be infinite.
is_sound_form <- function(form, truth, spec) {
  loss <- spec$core_loss
  theta <- thetas_at_all_scales(spec$space, loss$hints)
  parts <- c(form[c("weight", "center", "floor")], truth = truth)
  at <- lapply(parts, function(expr) batch_function(expr, "theta")(theta))
  inner <- length(spec$space$points) > 0 | !theta %in% spec$space$range
  usable <- at$weight >= 0 & (at$weight < Inf | !inner) & is.finite(at$center + at$floor) &
    at$center == nearest_in(loss$allowed, at$center)
  # The values of an unbounded space span too many orders of magnitude to be compared at once.
  tried <- lapply(at, `[`, utils::head(which(inner)[order(abs(abs(theta[inner]) - 1))], length(trial_values[[2]])))
  estimate <- nearest_in(loss$allowed, tried$center + (trial_values[[2]] - 1)[seq_along(tried$center)])
  values <- tried$weight * (estimate - tried$center)^2 + tried$floor
  all(usable) && any(at$weight > 0) && matches_reference(values, loss$fn, list(tried$truth, estimate))
}

# Thetas on every scale, at the numbers in the code, and evenly over a bounded space.
thetas_at_all_scales <- function(space, hints = NULL) {
  if (length(space$points) > 0) {
    return(space$points)
  }
  range <- space$range
  even <- if (all(is.finite(range))) seq(range[1], range[2], length.out = 101)
  unique(nearest_in(range, c(0, outer(c(-1, 1), 2^(-30:30)), hints, even)))
}
