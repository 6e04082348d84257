#' A normal-inverse-gamma prior
#'
#' What is believed about a normal mean and its variance together? This is the conjugate prior for
#' [model_normal_mean_variance()].
#'
#' \deqn{\theta_2 \sim \mathrm{InvGamma}(a, b), \qquad \theta_1 \mid \theta_2 \sim N(m, \theta_2 / k)}{
#' theta[2] ~ InvGamma(a, b), and given that, theta[1] ~ N(m, theta[2] / k)}
#'
#' The mean alone has a t distribution with \eqn{2a} degrees of freedom, centre \eqn{m} and scale
#' \eqn{\sqrt{b / (a k)}}{sqrt(b / (a k))}.
#'
#' [est_bayes()] and [ci_credible()] have closed forms, and so integrated risks, for an estimand that is linear in the
#' mean or a power of the variance. Under squared loss that extends to sums of such terms and of their products. The
#' loss may be weighted by a power of the variance. Other Bayes rules are solved for each sample, and their risks are
#' simulated.
#'
#' In this model [prior_jeffreys()] is the density `1 / theta[2]`, whose credible intervals are those of [ci_exact()].
#'
#' @param mean The centre \eqn{m} of the mean.
#' @param n The number \eqn{k} of observations that this centre is worth. It need not be whole.
#' @param shape,scale \eqn{a} and \eqn{b}, as in [prior_inverse_gamma()].
#' @inherit prior_beta return
#' @family priors
#' @examples
#' prior <- prior_normal_inverse_gamma(mean = 0, n = 2, shape = 3, scale = 4)
#' summary(posterior_dist(model_normal_mean_variance(5), prior, x = 1:5))
#' @export
prior_normal_inverse_gamma <- function(mean, n, shape, scale) {
  mean <- check_number(mean)
  n <- check_positive(n, "`n` is the number of observations that the prior mean is worth.")
  shape <- check_positive(shape)
  scale <- check_positive(scale)
  new_prior("normal_inverse_gamma", term("NIG", mean, n, shape, scale), c(-Inf, Inf),
    mean = mean, n = n, shape = shape, scale = scale, dimension = 2,
    class = c("normal_inverse_gamma", "joint", "vector")
  )
}

# Jeffreys took a mean and a scale to be independent, which gives this density and not that of his general rule.
#' @export
jeffreys_prior.minimaxr_model_normal_mean_variance <- function(model) {
  new_prior("reference", "Jeffreys", c(-Inf, Inf), class = c("reference", "vector"))
}

# The four parameters of a prior of this family, or of one of its improper limits; NULL for any other.
conjugate_normal_parameters <- function(prior) {
  if (prior$kind == "normal_inverse_gamma") {
    unclass(prior)[c("mean", "n", "shape", "scale")]
  } else if (prior$kind %in% c("jeffreys", "reference") || inherits(prior, "minimaxr_prior_flat")) {
    list(mean = 0, n = 0, shape = if (prior$kind == "flat") -3 / 2 else -1 / 2, scale = 0)
  }
}

# The posterior's parameters. The `mean` and the `scale` are expressions in the statistics `x1` and `x2`.
normal_inverse_gamma_update <- function(prior, model, call) {
  given <- conjugate_normal_parameters(prior)
  problem <- if (is.null(given)) {
    c("{.arg prior} must be on a mean and a variance, not {prior$label}.", i = "Use {.fn prior_normal_inverse_gamma}.")
  } else if (is_restricted(model)) {
    c("{prior$label} cannot be conditioned on {format(model$space)}.", i = "Leave the model its default space.")
  } else if (given$shape + model$n / 2 <= 0) {
    c("The posterior of the {prior$label} prior is improper for n = {number(model$n)}.", i = "Use a proper prior.")
  }
  if (!is.null(problem)) refuse(problem, "problem", call)
  n <- given$n + model$n
  step <- call("-", quote(x1), given$mean)
  list(
    mean = bquote(.(given$mean) + .(model$n / n) * .(step)), n = n, shape = given$shape + model$n / 2,
    scale = bquote(.(given$scale) + x2 / 2 + .(given$n * model$n / (2 * n)) * .(step)^2)
  )
}

# Their values at each row of `statistic`.
normal_inverse_gamma_at <- function(prior, model, statistic, call) {
  statistic <- matrix(statistic, ncol = 2)
  lapply(normal_inverse_gamma_update(prior, model, call), eval, list(x1 = statistic[, 1], x2 = statistic[, 2]))
}

#' @export
update_belief.minimaxr_model_normal_mean_variance <- function(model, prior, statistic, problem) {
  if (is_joint_prior(prior)) {
    return(NextMethod())
  }
  update_joint.minimaxr_prior_normal_inverse_gamma(prior, model, statistic, problem$call)
}

#' @export
update_joint.minimaxr_prior_normal_inverse_gamma <- function(prior, model, statistic, call) {
  found <- normal_inverse_gamma_at(prior, model, statistic, call)
  if (found$scale == 0) {
    refuse("The posterior of the {prior$label} prior is improper when all the values are equal.", "problem", call)
  }
  do.call(prior_normal_inverse_gamma, found)
}

mean_scale <- function(prior) sqrt(prior$scale / prior$shape / prior$n)

# Of the mean and of the variance.
normal_inverse_gamma_quantiles <- function(prior, p, upper = FALSE) {
  c(
    prior$mean + mean_scale(prior) * stats::qt(p, 2 * prior$shape, lower.tail = !upper),
    prior$scale / stats::qgamma(p, prior$shape, lower.tail = upper)
  )
}

#' @export
coordinate_tails.minimaxr_prior_normal_inverse_gamma <- function(prior, tail) {
  cbind(normal_inverse_gamma_quantiles(prior, tail), normal_inverse_gamma_quantiles(prior, tail, upper = TRUE))
}

#' @export
coordinate_summary.minimaxr_prior_normal_inverse_gamma <- function(prior) {
  shape <- prior$shape
  variance <- if (shape > 1) prior$scale / (shape - 1) else Inf
  tibble::tibble(
    mean = c(if (shape > 1 / 2) prior$mean else NA, variance), median = normal_inverse_gamma_quantiles(prior, 0.5),
    mode = c(prior$mean, prior$scale / (shape + 1)),
    sd = c(sqrt(variance / prior$n), if (shape > 2) variance / sqrt(shape - 2) else Inf), coordinate = 1:2
  )
}

#' @export
joint_density.minimaxr_prior_normal_inverse_gamma <- function(prior, at) {
  variance <- pmax(at[, 2], .Machine$double.xmin)
  log_density <- stats::dnorm(at[, 1], prior$mean, sqrt(variance / prior$n), log = TRUE) +
    stats::dgamma(1 / variance, prior$shape, prior$scale, log = TRUE) - 2 * log(variance)
  exp(log_density) * (at[, 2] > 0)
}

#' @export
theta_source.minimaxr_prior_normal_inverse_gamma <- function(prior, problem) {
  normal_inverse_gamma_update(prior, problem$model, problem$call)
  function(count) {
    variance <- prior$scale / stats::rgamma(count, prior$shape)
    cbind(prior$mean + stats::rnorm(count) * sqrt(variance / prior$n), variance, deparse.level = 0)
  }
}

#' @export
prior_in.minimaxr_prior_normal_inverse_gamma <- function(prior, model) {
  if (model$kind != "normal_mean_variance") {
    refuse("{prior$label} is a prior for {.fn model_normal_mean_variance}, not for {format(model)}.", "problem", NULL)
  }
  prior
}

#' @export
log_evidence.minimaxr_prior_normal_inverse_gamma <- function(prior, model, statistic, call) {
  log_constant <- function(of) lgamma(of$shape) - of$shape * log(of$scale) - log(of$n) / 2
  log_constant(normal_inverse_gamma_at(prior, model, statistic, call)) - log_constant(prior) -
    model$n / 2 * log(2 * pi)
}

#' @export
coordinate_priors.minimaxr_prior_normal_inverse_gamma <- function(prior) {
  student <- bquote(dt((theta - .(prior$mean)) / .(mean_scale(prior)), .(2 * prior$shape)))
  mean <- prior_density(rlang::new_formula(NULL, student, environment(stats::dt)), c(-Inf, Inf))
  list(mean, prior_inverse_gamma(prior$shape, prior$scale))
}

# The mean is a standard normal number, scaled by the variance, unless just one of the two is read.
#' @export
as_pair.minimaxr_prior_normal_inverse_gamma <- function(prior, of, call) {
  read <- if (is.language(of$expr)) which(of$variables %in% all.vars(of$expr))
  if (length(read) == 1) {
    return(list(priors = list(prior_discrete(0), coordinate_priors(prior)[[read]]), theta = pair_variables[c(2, 2)]))
  }
  list(
    priors = list(prior_inverse_gamma(prior$shape, prior$scale), prior_normal(0, 1)),
    theta = list(bquote(.(prior$mean) + sqrt(first / .(prior$n)) * second), quote(first))
  )
}
