# What the models share whose theta only rescales the data. Theta is above 0 in all of them, and so is the statistic.

new_scale_model <- function(kind, label, n, space, estimand, ..., call = caller_env()) {
  model <- new_model(c(kind, "scale"), kind, label, n, c(0, Inf), space, estimand, ..., call = call)
  points <- model$space$points
  check_each(points, points > 0, "above 0", "The model has no distribution at theta = 0.", "space", call)
  model$space$positive <- TRUE
  model
}

#' @export
check_data.minimaxr_model_scale <- function(model, x, call) {
  x <- check_sample(x, model$n, call)
  check_each(x, x >= 0, "at least 0", arg = "x", call = call)
  check_spread(model, x, call)
}

check_spread <- function(model, x, call) {
  if (statistic_of(model, x) == 0) {
    refuse(c(
      "The {model$statistic} of {.arg x} must be above 0, not 0.",
      i = "Such data have probability 0 at every theta. Were they rounded?"
    ), call = call)
  }
  x
}

#' @export
check_statistic.minimaxr_model_scale <- function(model, statistic, arg, call) {
  check_each(statistic, statistic > 0, "above 0", paste0("It is the ", model$statistic, " of the sample."), arg, call)
}

#' @export
typical_statistics.minimaxr_model_scale <- function(model, theta) {
  top <- if (max(theta) > 0) max(theta) else 1
  spread <- 1 + 3 * core_resolution(model)
  # Small thetas are left out, since in a rate they would stretch the table without end.
  statistic <- statistic_monomial(model)
  ends <- sort(statistic$slope * c(max(min(theta), top / 10) / spread, top * spread)^statistic$power)
  seq(ends[1], ends[2], length.out = 401)
}

#' @export
jeffreys_prior.minimaxr_model_scale <- function(model) power_prior(-1)

# Positions run over the whole line, and are proportional to theta at one end and to 1 / theta at the other.
#' @export
search_path.minimaxr_model_scale <- function(model) {
  space <- model$space
  if (space$range[1] > 0 && space$range[2] < Inf) {
    return(list(space = space, scale = space$range[1] * core_resolution(model), theta = identity, place = identity))
  }
  theta <- function(position) nearest_in(space$range, exp(asinh(position)))
  list(space = space_interval(sinh(log(space$range))), scale = 1, theta = theta, place = theta)
}
