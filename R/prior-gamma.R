#' Gamma, inverse gamma and Pareto priors
#'
#' Beliefs about a positive parameter. With shape \eqn{a}, the densities are proportional to
#'
#' | prior | density | conjugate to |
#' | --- | --- | --- |
#' | `prior_gamma()` | `theta^(a - 1) exp(-rate theta)` | [model_poisson()], [model_exponential()] |
#' | `prior_inverse_gamma()` | `theta^(-a - 1) exp(-scale / theta)` | [model_normal_variance()] |
#' | `prior_pareto()` | `theta^(-a - 1)`, from `minimum` on | [model_uniform()] |
#'
#' Books differ on the gamma's second parameter, so it must be named.
#'
#' @param shape Above 0.
#' @param ... Must be empty.
#' @param rate,scale Above 0. `prior_gamma()` takes exactly one of them; each is the reciprocal of the other.
#' @param minimum The least value of theta, above 0.
#' @inherit prior_beta return
#' @family priors
#' @examples
#' posterior_dist(model_poisson(4), prior_gamma(3, rate = 2), x = c(2, 0, 3, 1))
#' glance(prior_inverse_gamma(3, 6))
#' @export
prior_gamma <- function(shape, ..., rate = NULL, scale = NULL) {
  check_named(...)
  shape <- check_positive(shape)
  if (is.null(rate) == is.null(scale)) {
    refuse(c(
      "Give exactly one of {.arg rate} and {.arg scale}, not {if (is.null(rate)) 'neither' else 'both'}.",
      i = "The mean is `shape / rate`, or `shape * scale`."
    ))
  }
  second <- if (is.null(rate)) c(scale = check_positive(scale)) else c(rate = check_positive(rate))
  label <- paste0("Gamma(", number(shape), ", ", names(second), " ", number(second), ")")
  new_prior("gamma", label, c(0, Inf), shape = shape, rate = as.double(rate %||% (1 / scale)))
}

#' @rdname prior_gamma
#' @export
prior_inverse_gamma <- function(shape, scale) {
  shape <- check_positive(shape)
  scale <- check_positive(scale)
  new_prior("inverse_gamma", term("InvGamma", shape, scale), c(0, Inf), shape = shape, scale = scale)
}

#' @rdname prior_gamma
#' @export
prior_pareto <- function(shape, minimum) {
  shape <- check_positive(shape)
  minimum <- check_positive(minimum)
  new_prior("pareto", term("Pareto", shape, minimum), c(minimum, Inf), shape = shape, minimum = minimum)
}

# The improper density theta^power, as a Jeffreys prior can be.
power_prior <- function(power) new_prior("power", paste0("Jeffreys, theta^", power), c(0, Inf), power = power)

#' @export
prior_landmarks.minimaxr_prior_gamma <- function(prior) prior$shape / prior$rate

#' @export
prior_landmarks.minimaxr_prior_inverse_gamma <- function(prior) prior$scale / prior$shape

#' @export
prior_landmarks.minimaxr_prior_power <- function(prior) numeric()

# NULL unless the density is a power of theta for all positive theta.
prior_power <- function(prior) {
  if (prior$kind == "power") prior$power else if (prior$kind == "flat" && all(is.infinite(prior$support))) 0
}

# The shape and the second parameter, with a power of theta as their limit; NULL for a prior of another family.
gamma_parameters <- function(prior) {
  if (prior$kind == "gamma") c(prior$shape, prior$rate) else if (!is.null(power <- prior_power(prior))) c(power + 1, 0)
}

inverse_gamma_parameters <- function(prior) {
  if (prior$kind == "inverse_gamma") {
    c(prior$shape, prior$scale)
  } else if (!is.null(power <- prior_power(prior))) {
    c(-1 - power, 0)
  }
}

#' @export
draw_prior.minimaxr_prior_gamma <- function(prior, count, problem) stats::rgamma(count, prior$shape, prior$rate)

# The core inverts a distribution function by quadrature, which is slow over the hundreds of decades of a vague prior.
#' @export
theta_source.minimaxr_prior_gamma <- function(prior, problem) {
  space <- problem$model$space
  if (!is.null(space$points) || !identical(space$range, c(0, Inf))) {
    return(NextMethod())
  }
  function(count) stats::qgamma(stats::runif(count), prior$shape, prior$rate)
}
