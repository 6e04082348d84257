test_that("densities of known families give their known summaries", {
  positive <- function(density) prior_density(density, c(0, Inf))
  expect_close(summary_of(positive(dlnorm)), c(exp(0.5), 1, exp(-1), sqrt(exp(2) - exp(1))))
  expect_close(summary_of(positive(~ theta^-3 * exp(-1 / theta))), c(1, 1 / qgamma(0.5, 2), 1 / 3, Inf))
  expect_close(summary_of(on_line(~ dt(theta - 1, 3))), c(1, 1, 1, sqrt(3)))
  expect_close(summary_of(on_line(~ -(theta - 1234.5)^2 / 2e-6, log = TRUE)), c(1234.5, 1234.5, 1234.5, 1e-3))
  expect_close(summary_of(prior_density(function(theta) 7, c(2, 5))), c(3.5, 3.5, 2, sqrt(0.75)))
})

test_that("a pole that can be integrated is not taken for an improper prior", {
  for (rate in c(1, 1e6)) {
    found <- summary_of(prior_density(~ dgamma(theta, 0.3, rate), c(0, Inf)))
    expect_close(found * rate, c(0.3, qgamma(0.5, 0.3), 0, sqrt(0.3)))
  }
  expect_close(glance(prior_density(~ -log(theta), 0:1))$mean, 0.25)
  expect_close(summary_of(prior_density(~ 1 / sqrt(theta * (1 - theta)), 0:1)), c(0.5, 0.5, 0, sqrt(1 / 8)))
  expect_close(prior_probability(on_line(~ log1p(1 / theta^2)), 0, 1), (log(2) + pi / 2) / (2 * pi))
})

test_that("narrow humps far apart are all found", {
  expect_close(glance(on_line(~ dnorm(theta, -50, 0.1) + 3 * dnorm(theta, 70, 0.01)))$mean, 40)
})

test_that("what is not a density is refused", {
  expect_snapshot(error = TRUE, {
    prior_density(~theta, c(-1, 1))
    prior_density(~ sqrt(theta), c(-1, 1))
    prior_density(dnorm, c(1, 0))
    glance(prior_density(~ 1 / theta, c(1, Inf)))
  })
})

test_that("a density whose integral diverges more slowly than a logarithm is refused", {
  expect_error(glance(prior_density(~ 1 / (theta * log(theta)), c(2, Inf))), "proper")
})

test_that("a spike that only a probe finds is fitted in full", {
  spiked <- on_line(~ 0.99 * dnorm(theta, 1.2) + 0.01 * dnorm(theta - 1.2, 1.3, 0.005))
  expect_close(glance(spiked)$mean, 0.99 * 1.2 + 0.01 * 2.5)
})

test_that("a spiked density keeps its digits at a tiny scale and far from 0", {
  tail_of <- function(shift, scale) {
    at <- shift + c(0, -scale)
    prior_probability(on_line(eval(bquote(
      ~ dnorm(theta, .(at[1]), .(scale)) + dnorm(theta, .(at[2]), .(scale / 64)) / 8
    ))), shift + scale, Inf)
  }
  expect_close(c(tail_of(0, 2^-20), tail_of(1e5, 2^-13)), pnorm(-1) * 8 / 9, 1e-10)
  # This spike's standard deviation is 16,000 doubles.
  expect_close(tail_of(2^17, 2^-15), pnorm(-1) * 8 / 9, 1e-7)
})

test_that("the rounding of a far tail does not reach a narrow peak", {
  expect_close(prior_probability(on_line(~ exp(-abs(theta) / 1e-10)), 3e-10, Inf), exp(-3) / 2, 1e-11)
})

test_that("a density that cancels in its tails gives the posterior of its exact form", {
  mean_under <- function(density) {
    part <- function(k, ends) integrate(function(t) t^k * dnorm(2 - t) * density(t), ends[1], ends[2], rel.tol = 1e-12)
    whole <- function(k) part(k, c(-12, 0))$value + part(k, c(0, 16))$value
    whole(1) / whole(0)
  }
  densities <- list(
    function(t) log(1 + 2 / t^2), function(t) (1 - exp(-t^2 / 2)) / t^2, function(t) 1 - abs(t) / sqrt(1 + t^2),
    function(t) log((t^2 + 2) / t^2)
  )
  for (density in densities) {
    found <- estimates(model_normal(), est_bayes(prior_density(density, c(-Inf, Inf))), x = 2)
    expect_close(found$estimate, mean_under(density))
  }
})
