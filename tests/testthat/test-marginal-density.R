test_that("a uniform prior makes every total equally likely", {
  expect_close(marginal_density(model_bernoulli(6), prior_flat())$density, rep(1 / 7, 7))
  expect_close(marginal_density(model_binomial(1e8), prior_flat(), c(0, 5e7))$density, 1 / (1e8 + 1))
})

test_that("normal marginals are convolutions, far into the tail", {
  expect_close(marginal_density(model_normal(4), prior_normal(1, 2), c(0, 60))$density, dnorm(c(0, 60), 1, sqrt(4.25)))
  expect_close(marginal_density(model_normal(), laplace_prior(), c(1, 30))$density, rowSums(laplace_halves(c(1, 30))))
})

test_that("an improper prior has no marginal", {
  expect_snapshot(marginal_density(model_binomial(3), haldane_prior()), error = TRUE)
})
