# A problem that is the same in every direction has a risk that depends on the norm of theta alone. It is then handed
# to the kernels for one parameter, with that norm as the parameter.

ray_space <- function(model) space_interval(c(0, model$space$range[2]))

# The normal model only tells the searches the scale of things.
ray_problem <- function(problem) {
  model <- list(kind = "normal", n = 1, sd = standard_error(problem$model), space = ray_space(problem$model))
  spec <- list(model = model, estimand = NULL, core_loss = loss_squared(), weight = NULL, shortcuts = TRUE)
  list(model = model, spec = spec, call = problem$call)
}

# Whether the risk depends on the norm alone. A form that turns with the data has a `ray`. A multiple of the mean sees
# only the covariance's trace, if the loss is squared.
is_invariant <- function(form, problem) {
  power <- length_power(problem$spec$vector_loss)
  !is.null(form$ray) && !is.null(power) &&
    (is_spherical(problem$model$cov) || (power == 2 && form$ray$shape == "multiple"))
}

# The rule as the core reads it along the ray; NULL where one ray does not tell all.
ray_rule <- function(form, problem) {
  loss <- problem$spec$vector_loss
  if (is_invariant(form, problem)) {
    c(form$ray, list(
      kind = "ray", d = problem$model$d, se = standard_error(problem$model), power = length_power(loss),
      weight = if (loss$kind == "divergence") 1 / (2 * problem$model$cov) else 1, shortcuts = use_shortcuts()
    ))
  }
}

solve_ray <- function(form, problem, entry, ...) {
  found <- solve_problem(ray_problem(problem), entry, list(ray_rule(form, problem)), ...)
  found$method <- rep(method_of(found$exact), length(found$error))
  found
}

ray_average <- function(form, problem, prior) {
  if (!is_invariant(form, problem)) {
    NULL
  } else if (prior$kind == "spheres") {
    curve <- solve_ray(form, problem, core_risk_curve, prior$radius)
    list(value = sum(prior$weights * curve$risk), error = sum(prior$weights * curve$error), method = curve$method[1])
  } else if (is_spherical(prior$cov)) {
    found <- solve_problem(
      ray_problem(problem), core_ray_average, ray_rule(form, problem), row_norms(t(prior$mean)), prior$root
    )
    c(found, method = "quadrature")
  }
}

refuse_search <- function(name, problem) {
  refuse(c(
    "The risk of {.code {name}} under {problem$loss$label} loss may depend on the direction of theta, so it cannot be
     searched along one ray.",
    i = "Give {.fn risk_curve} the points that matter as the rows of {.arg theta}, or use {.fn bayes_risk}."
  ), "problem", problem$call)
}
