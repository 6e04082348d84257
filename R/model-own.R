# What the models that a user writes have in common. One observation is a model in its own right, with its code in the
# field `written` or its table in `prob`. Several have no known sufficient statistic, so the whole sample is carried
# along.

own_variables <- c("x", "theta")

own_space <- function(space, call = caller_env()) {
  if (missing(space)) {
    refuse(c("{.arg space} must be given.", i = "Say which thetas your code accepts, as in `space = c(0, 1)`."),
      call = call
    )
  }
  check_space(space, c(-Inf, Inf), call)
}

# Checks a pmf or density, and returns the copy that the model keeps.
keep_own_code <- function(fn, what, offered, call = caller_env()) {
  model <- list(offered_n = offered)
  read_code(fn, own_variables, what, call, model)
  keep_code(fn, own_variables, model)
}

# Where a new model's code is tried out.
trial_thetas <- function(range) {
  if (all(is.finite(range))) even_sites(range) else nearest_in(range, nearest_in(range, 0) + (-4:4) / 2)
}

# A name for the user's function, as `written` in the call.
own_label <- function(written, code, variables) {
  if (!is.symbol(written)) {
    return(code_text(code_body(code, variables), 40))
  }
  arguments <- if (is_users_function(code)) required_arguments(code)
  paste0(written, "(", toString(if (length(arguments) == length(variables)) arguments else variables), ")")
}

# The model of `n` independent copies of `observation`.
repeated_model <- function(observation, n) {
  if (n == 1) {
    return(observation)
  }
  fields <- observation[c("label", "offered_n", "natural", "space", "estimand")]
  own <- list(kind = "sample", n = n, statistic = "sample", observation = observation, sample = NULL)
  new_noun(c(fields, own), "model", "sample")
}

#' @export
model_rule.minimaxr_model_own <- function(model, estimator, problem, name) {
  likeliest <- inherits(estimator, "minimaxr_estimator_mle")
  if (likeliest || (inherits(estimator, "minimaxr_estimator_linear") && estimator$slope != 0)) {
    intercept <- if (likeliest) 0 else check_intercept(estimator, problem$call)
    core <- list(kind = "searched_mle", slope = estimator$slope %||% 1, intercept = intercept)
    wide <- if (!likeliest) widest_model(model)
    core$model <- if (is.null(wide)) problem$spec$model[["observation"]] %||% problem$spec$model else core_model(wide)
    core$released <- !is.null(wide)
    shape <- if (likeliest && !is.null(model$space$points)) "steps"
    c(new_rule(if (likeliest) "maximum likelihood" else estimator$label, core), shape = shape)
  }
}

# The model on the widest interval where its code is a distribution; NULL if that adds nothing to its space.
widest_model <- function(model) {
  range <- model$space$range
  between <- if (!is.null(model$space$points)) range[1] + diff(range) * c(0.13, 0.47, 0.89)
  if (is.null(model$written) || (!is.null(between) && !is_distribution(model, between))) {
    return(NULL)
  }
  widest <- c(farthest_end(model, range[1], -1), farthest_end(model, range[2], 1))
  if (!is.null(model$space$points) || any(widest != range)) on_interval(model, widest)
}

on_interval <- function(model, range) replace(model, c("natural", "space"), list(range, space_interval(range)))

# Code stops being a distribution at numbers that it names, such as 0 and 1, so it is tried between those.
farthest_end <- function(model, end, side) {
  hints <- compiled_own_code(model)$hints
  stops <- side * sort(side * unique(c(-1, 0, 1, hints, 1 / hints, side * Inf)))
  for (stop in stops[side * stops > side * end]) {
    way <- if (is.finite(stop)) (stop - end) * c(0.01, 0.5, 0.99) else side * (1 + abs(end)) * c(0.01, 1, 4)
    if (!is_distribution(model, end + way)) break
    end <- stop
  }
  end
}

is_distribution <- function(model, theta) {
  model <- on_interval(model, c(-Inf, Inf))
  listed <- model$kind == "listed"
  !is.null(peek(if (listed) core_model(model)$masses(theta) else density_draws(model, theta, 0 * theta + 0.5)))
}

#' @export
theta_is_mean.minimaxr_model_own <- function(model, of) FALSE

#' @export
jeffreys_prior.minimaxr_model_own <- function(model) {
  space <- model$space
  if (!is.null(space$points) || !all(is.finite(space$range)) || diff(space$range) == 0) {
    refuse(c(
      "The Jeffreys prior of your own model is computed only on a bounded interval, not on {format(space)}.",
      i = "Bound {.arg space}, or give the square root of the Fisher information to {.fn prior_density}."
    ), call = NULL)
  }
  new_prior("information", "Jeffreys", space$range, model = model)
}

#' @export
core_prior.minimaxr_prior_information <- function(prior, call) replace(prior, "model", list(core_model(prior$model)))

#' @export
sufficiency.minimaxr_model_own <- function(model) list(single = TRUE)

#' @export
check_data.minimaxr_model_own <- function(model, x, call) {
  check_statistic(model, check_sample(as_outcomes(x, model, "x", call), 1, call), "x", call)
}

#' @export
statistic_of.minimaxr_model_own <- function(model, x) x
