# A problem that is the same in every direction from a centre has a risk that depends on the distance from that alone.
# It is then handed to the kernels for one parameter, with that distance as the parameter.

ray_space <- function(model, center = NULL) space_interval(ray_range(model, center))

ray_range <- function(model, center) {
  offset <- if (is.numeric(center)) center_offset(center, model) else 0
  radius <- model$space$range[2]
  c(max(0, offset - radius), offset + radius)
}

# The normal model only tells the searches the scale of things.
ray_problem <- function(problem, center) {
  space <- list(range = ray_range(problem$model, center), points = NULL)
  model <- list(kind = "normal", n = 1, sd = standard_error(problem$model), space = space)
  loss <- list(kind = "squared")
  spec <- list(model = model, space = space, estimand = NULL, core_loss = loss, weight = NULL, shortcuts = TRUE)
  list(model = model, spec = spec, call = problem$call)
}

# Whether the risk depends on that distance alone. A form that turns with the data has a `ray`. A multiple of the mean
# sees only the covariance's trace, if the loss is squared.
is_invariant <- function(form, problem) {
  power <- length_power(problem$spec$vector_loss)
  !is.null(form$ray) && !is.null(power) &&
    (is_spherical(problem$model$cov) || (power == 2 && form$ray$shape == "multiple"))
}

# The rule as the core reads it along the ray; NULL where one ray does not tell all.
ray_rule <- function(form, problem) {
  loss <- problem$spec$vector_loss
  if (is_invariant(form, problem)) {
    unshrunk <- as.numeric(is.character(form$center))
    c(form$ray, list(
      kind = "ray", d = problem$model$d - unshrunk, unshrunk = unshrunk, se = standard_error(problem$model),
      power = length_power(loss), weight = if (loss$kind == "divergence") 1 / (2 * problem$model$cov) else 1,
      shortcuts = use_shortcuts()
    ))
  }
}

solve_ray <- function(form, problem, entry, ...) {
  found <- solve_problem(ray_problem(problem, form$center), entry, list(ray_rule(form, problem)), ...)
  found$method <- rep.int(method_of(found$exact), length(found$error))
  found
}

ray_average <- function(form, problem, prior) {
  if (!is_invariant(form, problem)) {
    NULL
  } else if (prior$kind == "spheres") {
    each <- sphere_averages(form, problem, prior$radius)
    list(value = sum(prior$weights * each$value), error = sum(prior$weights * each$error), method = each$method[1])
  } else if (is_spherical(prior$cov)) {
    distance <- center_distances(form$center, problem$model, t(prior$mean))
    c(average_along(form, problem, core_ray_average, distance, prior$root), method = "quadrature")
  }
}

average_along <- function(form, problem, entry, ...) {
  solve_problem(ray_problem(problem, form$center), entry, ray_rule(form, problem), ...)
}

# The mean risk on spheres about the origin.
sphere_averages <- function(form, problem, radii) {
  if (is.null(form$center)) {
    curve <- solve_ray(form, problem, core_risk_curve, radii)
    return(c(curve, list(value = curve$risk)))
  }
  offset <- if (is.numeric(form$center)) center_offset(form$center, problem$model) else NA
  c(average_along(form, problem, core_sphere_averages, radii, offset), method = "quadrature")
}

# The centre that all the rules share. A rule of constant risk goes with any.
shared_center <- function(rules, problem) {
  centers <- lapply(Filter(function(rule) !identical(rule$form$excess, 0), rules), function(rule) rule$form$center)
  other <- Position(function(center) !same_center(center, centers[[1]]), centers)
  if (!is.na(other)) {
    refuse(c(
      "{.code {names(centers)[1]}} shrinks towards {center_text(centers[[1]])} and {.code {names(centers)[other]}}
       towards {center_text(centers[[other]])}, so which is better depends on the direction of theta.",
      i = "Compare rules with one centre, or give {.fn risk_curve} the points that matter as the rows of {.arg theta}."
    ), "problem", problem$call)
  }
  if (length(centers) > 0) centers[[1]]
}

refuse_search <- function(name, problem) {
  refuse(c(
    "The risk of {.code {name}} under {problem$loss$label} loss may depend on the direction of theta, so it cannot be
     searched along one ray.",
    i = "Give {.fn risk_curve} the points that matter as the rows of {.arg theta}, or use {.fn bayes_risk}."
  ), "problem", problem$call)
}
