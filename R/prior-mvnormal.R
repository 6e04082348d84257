#' A normal prior for a mean vector
#'
#' A belief that the vector theta is near `mean`, with covariance `cov`. It is conjugate for [model_mvnormal()].
#'
#' With \eqn{T} this covariance, \eqn{S} that of the sample mean \eqn{m}, and \eqn{A = T (T + S)^{-1}}{A = T (T +
#' S)^-1}, the posterior is
#'
#' \deqn{N(\mu + A (m - \mu), \; A S).}{N(mean + A (m - mean), A S).}
#'
#' Its mean is the Bayes rule under squared, absolute, power, norm and Kullback-Leibler loss. [autoplot()] draws the
#' first 30 coordinates, with two standard deviations on either side. The prior cannot be used on a ball.
#'
#' @param mean The mean vector, or one number for every coordinate.
#' @param cov A symmetric positive definite matrix, or one number for that multiple of the identity. It holds
#'   variances, not standard deviations. If `mean` too is one number, the prior serves any dimension.
#' @inherit prior_beta return
#' @family priors
#' @examples
#' belief <- prior_mvnormal(c(1, -1), rbind(c(1, -0.5), c(-0.5, 3)))
#' after <- posterior_dist(model_mvnormal(2, n = 3), belief, x = rbind(c(1, 0), c(3, 2), c(2, 1)))
#' glance(after)
#' autoplot(after)
#' @export
prior_mvnormal <- function(mean, cov) {
  named <- if (length(mean) > 1) value_names(mean)
  mean <- check_numbers(mean)
  d <- if (length(mean) > 1) length(mean) else if (is.matrix(cov)) nrow(cov)
  covariance <- check_covariance(cov, d %||% 1)
  mean <- mean[match_names(named, covariance$coordinates, "`mean`", "`cov`")]
  label <- sprintf("N(%s, %s)", vector_text(mean), covariance_text(covariance$cov))
  prior <- new_vector_prior("mvnormal", label, Inf,
    mean = rep_len(mean, d %||% 1), cov = covariance$cov, root = covariance$root, dimension = d
  )
  prior$coordinates <- covariance$coordinates %||% named
  prior
}

#' @export
glance.minimaxr_prior_mvnormal <- function(x, ...) {
  rlang::check_dots_empty()
  x <- upgrade(x)
  tibble::tibble(
    mean = x$mean, median = x$mean, mode = x$mean, sd = sqrt(variances(x$cov)), coordinate = seq_along(x$mean)
  )
}

# A prior that suits any dimension takes that of the points.
mvnormal_density <- function(prior, at, call) {
  model <- model_mvnormal(prior$dimension %||% if (is.null(dim(at))) max(1, length(at)) else ncol(at))
  model$coordinates <- prior[["coordinates"]]
  centred <- t(check_points(model, at, "at", call)) - prior$mean
  root <- prior$root
  standard <- if (is.matrix(root)) forwardsolve(root, centred) else centred / root
  exp(colSums(stats::dnorm(standard, log = TRUE)) - sum(log(rep_len(variances(root), model$d))))
}

# The posterior mean as a linear form, with the posterior's `cov`.
conjugate_form <- function(model, prior, call) {
  prior <- check_vector_prior(prior, model, call, improper = TRUE)
  if (prior$kind == "spheres") {
    refuse(c(
      "The posterior of {prior$label} is not uniform on spheres, and cannot be held as a prior.",
      i = "For its mean, use {.fn estimates} with {.fn est_bayes}."
    ), "problem", call)
  }
  if (prior$kind == "flat") {
    return(linear_form(1, cov = model$noise))
  }
  update <- core_update_normal(prior$cov, model$noise)
  linear_form(update$slope, prior$mean, prior$mean, update$excess, cov = update$cov)
}

#' @export
theta_source.minimaxr_prior_mvnormal <- function(prior, problem) {
  prior <- check_vector_prior(prior, problem$model, problem$call)
  function(count) t(normal_vectors(prior$root, problem$model$d, count) + prior$mean)
}
