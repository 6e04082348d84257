test_that("the three families have their textbook summaries", {
  expect_close(summary_of(prior_gamma(3, scale = 2)), c(6, stats::qgamma(0.5, 3, scale = 2), 4, sqrt(12)), 1e-8)
  expect_close(summary_of(prior_inverse_gamma(4, 6)), c(2, 6 / stats::qgamma(0.5, 4), 1.2, sqrt(2)), 1e-8)
  expect_close(summary_of(prior_pareto(3, 2)), c(3, 2 * 2^(1 / 3), 2, sqrt(3)), 1e-8)
  expect_identical(glance(prior_pareto(2, 1))$sd, Inf)
})

test_that("extreme shapes keep their digits", {
  for (shape in c(0.05, 1e10)) {
    expect_close(quantile(prior_gamma(shape, rate = 1e6), c(0.1, 0.9)), stats::qgamma(c(0.1, 0.9), shape, 1e6), 1e-8)
  }
})

test_that("the gamma's second parameter must be named, once", {
  expect_snapshot(error = TRUE, {
    prior_gamma(3, 2)
    prior_gamma(3)
    prior_gamma(3, rate = 2, scale = 0.5)
    prior_pareto(1, 0)
  })
})
