tilted_cov <- rbind(c(2, 0.6, 0), c(0.6, 1, 0.2), c(0, 0.2, 3))

# Points of these norms, in a direction that is no axis.
off_axis <- function(norms, d) outer(norms, c(0.6, 0, -0.8, numeric(d - 3)))

# The mean of f(estimate, theta) for the rule g(|m|) m / |m|, from the part of m along theta and the length of the rest.
plane_mean <- function(f, g, norm, d) {
  across <- function(along) {
    stats::integrate(function(rest) {
      length <- sqrt(along^2 + rest^2)
      f(g(length) * along / length, g(length) * rest / length) * 2 * rest * stats::dchisq(rest^2, d - 1)
    }, 0, Inf, rel.tol = 1e-11)$value
  }
  stats::integrate(function(x) vapply(x, across, 0) * stats::dnorm(x, norm), norm - 9, norm + 9, rel.tol = 1e-10)$value
}
