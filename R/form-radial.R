# Rules that change only the length of the sample mean. `shape` names one in the core.
radial_form <- function(shape, ...) new_form("radial", ray = list(shape = shape, ...))

#' @export
form_estimates.minimaxr_form_radial <- function(form, model, means) {
  means * repeat_each(core_radial_factors(model, form$ray, means), model$d)
}

#' @export
form_reduces.minimaxr_form_radial <- function(form, problem) {
  is_invariant(form, problem) && length_power(problem$spec$vector_loss) == 2
}

#' @export
form_curve.minimaxr_form_radial <- function(form, problem, theta) {
  solve_ray(form, problem, core_risk_curve, row_norms(theta))
}

#' @export
form_maximum.minimaxr_form_radial <- function(form, problem) {
  found <- solve_ray(form, problem, core_max_risk)
  found$theta <- theta_column(on_first_axis(problem$model, found$theta))
  found
}

#' @export
form_average.minimaxr_form_radial <- function(form, problem, prior) ray_average(form, problem, prior)
