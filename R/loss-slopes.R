# The derivatives of a user's loss in the estimate. Without them, the solver finds each Bayes action by comparing
# values, which gives only half the digits that its bounds need.

# The core's problem, whose loss gains a `slope` and a `curvature` if R can differentiate it and they are finite on the
# whole of a bounded space. The core has its own slopes for a loss of the error alone.
with_slopes <- function(spec) {
  loss <- spec$core_loss
  if (!identical(loss$kind, "custom") || is.null(loss$expr) || loss$of_error || !use_shortcuts()) {
    return(spec)
  }
  derivatives <- peek(checked_derivatives(loss, (spec$estimand$fn %||% identity)(thetas_at_all_scales(spec$space))))
  replace(spec, "core_loss", list(c(loss, derivatives)))
}

checked_derivatives <- function(loss, truths) {
  slope <- derivative_in_estimate(loss$expr)
  derivatives <- lapply(list(slope = slope, curvature = derivative_in_estimate(slope)), function(expr) {
    list(fn = batch_function(expr, loss_variables), formula = core_formula(expr, loss_variables))
  })
  places <- stats::quantile(unique(truths), 0:16 / 16, names = FALSE, type = 1)
  theta <- rep(places, length(places))
  estimate <- rep(nearest_in(loss$allowed, places), each = length(places))
  values <- lapply(derivatives, function(derivative) derivative$fn(theta, estimate))
  if (all(is.finite(unlist(values)))) derivatives
}

# D() adds brackets, which a translation does not have. It adds them to its argument too, and so is given a copy.
derivative_in_estimate <- function(expr) without_brackets(stats::D(without_brackets(expr), "estimate"))
