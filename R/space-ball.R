#' A ball of mean vectors
#'
#' For the `space` of [model_mvnormal()], when the Euclidean norm of theta is known to be at most `radius`.
#'
#' [est_mle()] then moves a sample mean that lies outside onto the ball: straight towards 0 if the covariance is
#' spherical, and otherwise to the likeliest point. The prior for a ball is [prior_spheres()].
#'
#' @param radius A finite number above 0, in the units of the data.
#' @inherit space_points return
#' @references Marchand and Perron (2001) give rules that dominate the MLE on a ball under squared loss. For one
#' observation with unit variance and a radius of at most \eqn{\sqrt{d}}{sqrt(d)}, the Bayes rule of the uniform prior
#' on the boundary is one.
#' @template references
#' @templateVar sources marchand2001
#' @examples
#' max_risk(model_mvnormal(3, space = space_ball(2)), list(raw = est_linear(1), projected = est_mle()))
#' @export
space_ball <- function(radius) {
  radius <- check_positive(radius, "For all vectors, leave `space` out.")
  new_noun(list(range = c(-radius, radius), points = NULL, radius = radius), "space", "ball")
}

#' @export
format.minimaxr_space_ball <- function(x, ...) paste("the ball of radius", number(upgrade(x)$radius))

#' @export
format.minimaxr_space_vectors <- function(x, ...) sprintf("R^%.0f", upgrade(x)$d)

check_vector_space <- function(space, d, call = caller_env()) {
  if (!is.null(space) && !inherits(space, "minimaxr_space_ball")) {
    refuse(c(
      "{.arg space} must be a ball for a mean vector, not {describe(space)}.",
      i = "Use {.fn space_ball}, or leave {.arg space} out for all vectors."
    ), call = call)
  }
  upgrade(space, call) %||% new_noun(list(range = c(-Inf, Inf), points = NULL, d = d), "space", "vectors")
}

# Allows for the rounding of a point on the boundary.
is_in_ball <- function(norms, space) norms <= space$range[2] * (1 + 1e-13)

check_in_ball <- function(theta, space, call) {
  if (!is.null(space$radius)) {
    norms <- row_norms(theta)
    check_each(norms, is_in_ball(norms, space), paste("of norm at most", number(space$radius)),
      "Choose other values, or give the model a wider `space`.", "theta", call
    )
  }
  theta
}

row_norms <- function(points) core_lengths(t.default(points), ncol(points))
