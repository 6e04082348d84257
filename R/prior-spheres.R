#' A prior on spheres
#'
#' A belief about a mean vector that favours no direction: its norm is one of a few values, and given that, it is
#' uniform on the sphere around 0. Least favourable priors on a ball are of this kind.
#'
#' Under squared or Kullback-Leibler loss and a spherical covariance, the Bayes rule keeps the direction of the sample
#' mean and changes only its length. Other cases are refused. On a ball, the spheres outside it are dropped.
#' [autoplot()] draws the norm of theta.
#'
#' @param radius The radii, at least 0. The weights of repeated ones are added.
#' @inheritParams prior_discrete
#' @inherit prior_beta return
#' @family priors
#' @references Marchand and Perron (2001) study the Bayes rules of priors that favour no direction, among them the
#' uniform prior on the boundary of a ball.
#' @template references
#' @templateVar sources marchand2001
#' @examples
#' shell <- prior_spheres(1.5)
#' minimax_bounds(model_mvnormal(3, space = space_ball(1.5)), est_bayes(shell), shell)
#' @export
prior_spheres <- function(radius, weights = NULL) {
  named <- value_names(radius)
  radius <- check_numbers(radius)
  check_each(radius, radius >= 0, "0 or more", "A radius is a norm of theta.")
  weights <- check_weights(weights, length(radius), "radii", point_names(value_names(weights), radius, named))
  norms <- prior_discrete(radius, weights)
  new_vector_prior("spheres", paste("spheres", norms$label), norms$support[2],
    radius = norms$points, weights = norms$weights
  )
}

#' @export
glance.minimaxr_prior_spheres <- function(x, ...) {
  x <- upgrade(x)
  glance(prior_discrete(x$radius, x$weights), ...)
}

#' @export
bayes_form.minimaxr_prior_spheres <- function(prior, model, loss, call) {
  if (!loss$kind %in% c("squared", "kl") || !is_spherical(model$cov)) {
    refuse(c(
      "The Bayes rule of {prior$label} needs squared or Kullback-Leibler loss and a spherical covariance, not
       {loss$label} loss and {covariance_text(model$cov)}.",
      i = "Give {.fn est_bayes} its own {.arg loss}, or use {.fn prior_mvnormal}."
    ), "problem", call)
  }
  radial_form("spheres", radius = prior$radius, weights = prior$weights)
}

# The spheres that have weight and lie in the space.
spheres_in <- function(prior, space, call) {
  kept <- prior$weights > 0 & is_in_ball(prior$radius, space)
  if (!any(kept)) {
    refuse(c(
      "{.arg prior} must have some mass in {format(space)}, not be {prior$label}.",
      i = "Use smaller radii, or give the model a wider {.arg space}."
    ), "problem", call)
  }
  prior$radius <- prior$radius[kept]
  prior$weights <- prior$weights[kept] / sum(prior$weights[kept])
  prior
}

#' @export
theta_source.minimaxr_prior_spheres <- function(prior, problem) {
  prior <- check_vector_prior(prior, problem$model, problem$call)
  function(count) {
    directions <- normal_noise(count, problem$model$d)
    drawn <- sample.int(length(prior$radius), count, replace = TRUE, prob = prior$weights)
    directions / row_norms(directions) * prior$radius[drawn]
  }
}
