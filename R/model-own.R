# What the models that a user writes have in common. One observation is a model in its own right, with the field
# `log_likelihood`. Several have no known sufficient statistic, so the whole sample is carried along.
#
# The field `written` keeps the code as it was given, which is where worker_needs() looks for the globals that it uses.

own_space <- function(space, call = caller_env()) {
  if (missing(space)) {
    refuse(c("{.arg space} must be given.", i = "Say which thetas your code accepts, as in `space = c(0, 1)`."),
      call = call
    )
  }
  check_space(space, c(-Inf, Inf), call)
}

# The code as it was `written` is a copy that the model can keep.
read_own_code <- function(fn, what, offered, call = caller_env()) {
  model <- list(n = offered)
  variables <- c("x", "theta")
  # What is wrong with it is told of the original.
  read_code(fn, variables, what, call, model)
  read_code(keep_code(fn, variables, model), variables, what, NULL, model)
}

# Adds `far_log`, which gives the logarithm where the value `underflows`, and both as the core's formulas.
compile_own_code <- function(code) {
  compiled <- compile_code(code)
  log_expr <- log_form(compiled, code$variables)
  far_formula <- core_formula(log_expr, code$variables)
  # The core needs both formulas, or calls R for both.
  formula <- if (is.null(log_expr) || !is.null(far_formula)) core_formula(compiled$expr, code$variables)
  far_log <- if (!is.null(log_expr)) batch_function(log_expr, code$variables)
  c(compiled, list(far_log = far_log, formula = formula, far_formula = far_formula, underflows = is.null(log_expr)))
}

# The logarithms of the code's `values`. Those below 1e-300 have begun to lose digits.
with_far_logs <- function(values, far_log, x, theta) {
  logs <- log(values)
  far <- which(!(values > 1e-300) | is.na(values))
  if (length(far) > 0) logs[far] <- if (is.null(far_log)) -Inf else far_log(x[far], theta[far])
  replace(logs, is.na(logs), -Inf)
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

# A function from a sample to its log-likelihood, a function of theta. `log_density(x, theta)` works pair by pair.
sample_log_likelihood <- function(log_density) {
  force(log_density)
  function(sample) {
    values <- unique(sample)
    counts <- tabulate(match(sample, values))
    function(theta) {
      logs <- log_density(rep.int(values, length(theta)), repeat_each(theta, length(values)))
      .colSums(counts * logs, length(values), length(theta))
    }
  }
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
    intercept <- if (likeliest) 0 else check_intercept(estimator, 1, problem$call)
    core <- list(kind = "searched_mle", slope = estimator$slope %||% 1, intercept = intercept)
    if (!likeliest) core$wide <- widest_model(model)
    new_rule(if (likeliest) "maximum likelihood" else estimator$label, core)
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
  stops <- side * sort(side * unique(c(-1, 0, 1, model$hints, 1 / model$hints, side * Inf)))
  for (stop in stops[side * stops > side * end]) {
    way <- if (is.finite(stop)) (stop - end) * c(0.01, 0.5, 0.99) else side * (1 + abs(end)) * c(0.01, 1, 4)
    if (!is_distribution(model, end + way)) break
    end <- stop
  }
  end
}

is_distribution <- function(model, theta) {
  model <- on_interval(model, c(-Inf, Inf))
  !is.null(peek(if (model$kind == "listed") model$masses(theta) else density_draws(model, theta, 0 * theta + 0.5)))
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
sufficiency.minimaxr_model_own <- function(model) list(single = TRUE)

#' @export
check_data.minimaxr_model_own <- function(model, x, call) check_statistic(model, check_sample(x, 1, call), "x", call)

#' @export
statistic_of.minimaxr_model_own <- function(model, x) x
