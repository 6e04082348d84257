test_that("tails agree with R's as far as doubles reach", {
  expect_close(quantile(prior_normal(3, 2), c(0, 1e-300, 0.3, 1)), qnorm(c(0, 1e-300, 0.3, 1), 3, 2))
  expect_close(quantile(prior_normal(-3e15, 0.5), 0.8), -3e15, 1e-15)
  expect_close(prior_probability(prior_normal(0, 1e-6), 3e-5), pnorm(-30))
})
