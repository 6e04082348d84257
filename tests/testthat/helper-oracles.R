# Brute force in plain R. Nothing here calls the package.

integral <- function(f, knots) {
  knots <- sort(unique(knots))
  piece <- function(from, to) {
    stats::integrate(f, from, to, rel.tol = 1e-12, abs.tol = 0, subdivisions = 1000, stop.on.error = FALSE)$value
  }
  sum(mapply(piece, knots[-length(knots)], knots[-1]))
}

# `estimates` are a rule's values at 0, ..., n, and `cost` is a function of the error.
binomial_risk <- function(estimates, theta, cost = function(e) e^2, truth = identity) {
  n <- length(estimates) - 1
  vapply(theta, function(p) sum(cost(estimates - truth(p)) * stats::dbinom(0:n, n, p)), 0)
}

normal_risk <- function(rule, theta, cost = function(e) e^2, knots = NULL, se = 1) {
  at <- function(mean) {
    integral(function(x) cost(rule(x) - mean) * stats::dnorm(x, mean, se), c(knots, mean + se * seq(-30, 30, 6)))
  }
  vapply(theta, at, 0)
}

# The mean of `f` under a density that need not be normalised.
average_of <- function(f, density, knots) integral(function(t) f(t) * density(t), knots) / integral(density, knots)

root_of <- function(f, range) stats::uniroot(f, range, tol = 1e-14)$root

# Donoho and Johnstone's formula for the squared-error risk of soft thresholding one N(theta, 1) value.
soft_threshold_risk <- function(theta, lambda) {
  inside <- stats::pnorm(lambda - theta) - stats::pnorm(-lambda - theta)
  1 + lambda^2 + (theta^2 - lambda^2 - 1) * inside -
    (lambda - theta) * stats::dnorm(lambda + theta) - (lambda + theta) * stats::dnorm(lambda - theta)
}

# Under the density exp(-abs(theta)) / 2, the posterior of one N(theta, 1) value is two truncated normals.
laplace_halves <- function(x) cbind(exp(x) * stats::pnorm(-x - 1), exp(-x) * stats::pnorm(x - 1)) * exp(0.5) / 2
laplace_mean <- function(x) x + drop(laplace_halves(x) %*% c(1, -1)) / rowSums(laplace_halves(x))

# The mean of `f` over a Poisson count, whose tail beyond `last` is left out.
poisson_mean <- function(f, mean, last = ceiling(mean + 30 * sqrt(mean) + 100)) {
  sum(f(0:last) * stats::dpois(0:last, mean))
}

# The mean of `f` over a gamma variable.
gamma_mean <- function(f, shape, rate, knots = NULL) {
  tails <- 10^-c(30, 12, 6, 2, 0.4)
  knots <- c(knots, 0, stats::qgamma(tails, shape, rate), stats::qgamma(tails, shape, rate, lower.tail = FALSE))
  integral(function(x) f(x) * stats::dgamma(x, shape, rate), knots)
}
