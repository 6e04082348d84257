test_that("a probability includes both end points", {
  expect_close(prior_probability(prior_discrete(1:4), 2, 3), 0.5)
})

test_that("of several modes the smallest is given, and moments may not exist", {
  expect_close(glance(prior_discrete(c(7, 3, 5), c(2, 2, 1)))$mode, 3)
  expect_identical(summary_of(on_line(dcauchy))[c(1, 4)], c(NA, Inf))
})

test_that("the outer quantiles are where the mass ends", {
  expect_close(quantile(on_line(~ dunif(theta, 2, 3)), 0:1), c(2, 3))
  expect_close(quantile(on_line(dexp), 0:1), c(0, Inf))
})

test_that("bad requests are refused", {
  expect_snapshot(error = TRUE, {
    quantile(prior_beta(1, 1), 95)
    prior_probability(prior_beta(1, 1), 0.6, 0.4)
    glance(prior_jeffreys())
  })
})
