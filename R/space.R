#' A parameter space of finitely many points
#'
#' For a model's `space`, when theta is known to be one of a few values, as in a classification problem or a test of
#' one simple hypothesis against another. An interval is given as `c(lower, upper)` instead.
#'
#' @param values The values that theta can take. They may have [names][naming].
#' @return A space, for the `space` argument of a model.
#' @examples
#' model_normal(space = space_points(c(0, 2)))
#' @export
space_points <- function(values) {
  given <- check_numbers(values)
  points <- sort(unique(given))
  space <- new_noun(list(range = range(points), points = points), "space", "points")
  space$states <- if (length(points) == length(given)) distinct_names(value_names(values))[order(given)]
  space
}

# A scale is above 0, so a space that starts there leaves it out.
excludes_zero <- function(space) isTRUE(space$positive) && space$range[1] == 0

space_interval <- function(range) new_noun(list(range = range, points = NULL), "space", "interval")

#' @export
format.minimaxr_space <- function(x, ...) {
  x <- upgrade(x)
  if (is.null(x$points)) {
    return(interval_text(x$range, excludes_zero(x)))
  }
  paste0("{", listing(point_texts(x$points, x$states)), "}")
}

check_space <- function(space, natural, call = caller_env()) {
  if (is.null(space)) {
    return(space_interval(natural))
  }
  space <- upgrade(space, call)
  if (inherits(space, "minimaxr_space_ball")) {
    refuse(c(
      "{.arg space} must be an interval or points for one parameter, not {format(space)}.",
      i = "Use `c(-radius, radius)`, or {.fn model_mvnormal}."
    ), call = call)
  }
  if (inherits(space, "minimaxr_space_box")) {
    if (length(space$lower) > 1) refuse("{.arg space} must bound one parameter, not be {format(space)}.", call = call)
    space <- c(space$lower, space$upper)
  }
  if (!inherits(space, "minimaxr_space")) {
    if (is.numeric(space) && length(space) != 2) {
      refuse(c(
        "{.arg space} must be `c(lower, upper)`, not {describe(space)}.",
        i = "For finitely many values, use {.fn space_points}."
      ), call = call)
    }
    space <- space_interval(check_interval(space, call = call))
  }
  if (space$range[1] < natural[1] || space$range[2] > natural[2]) {
    refuse("{.arg space} must lie within {interval_text(natural)}, not be {format(space)}.", call = call)
  }
  space
}

# Whether each is one of the points, up to rounding.
is_among <- function(x, points) signif(x, 14) %in% signif(points, 14)

nearest_in <- function(range, x) pmin.int(pmax.int(x, range[1]), range[2])

# A theta that misses the space only by rounding, as seq() can make it, is moved onto it.
check_theta <- function(theta, space, call) {
  theta <- check_numbers(theta, arg = "theta", call = call)
  if (excludes_zero(space)) {
    check_each(theta, theta > 0, paste("in the model's space", format(space)), "Start above 0.", "theta", call)
  }
  if (is.null(space$points) && min(theta) >= space$range[1] && max(theta) <= space$range[2]) {
    return(theta)
  }
  nearest <- if (is.null(space$points)) {
    nearest_in(space$range, theta)
  } else {
    points <- space$points
    points[findInterval(theta, (points[-1] + points[-length(points)]) / 2) + 1]
  }
  slack <- 4 * .Machine$double.eps * max(abs(theta))
  check_each(theta, abs(nearest - theta) <= slack, paste("in the model's space", format(space)),
    "Choose other values, or give the model a wider `space`.", "theta", call
  )
  nearest
}
