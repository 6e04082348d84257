test_that("conjugate priors stay in their family", {
  expect_identical(format(posterior_dist(model_binomial(9), prior_beta(1, 2), 3)), format(prior_beta(4, 8)))
  expect_close(summary_of(posterior_dist(model_normal(3), prior_normal(0, 1), c(1, 2, 9))), c(3, 3, 3, 0.5))
})

test_that("a restricted space truncates the posterior", {
  posterior <- posterior_dist(model_normal(space = c(0, Inf)), prior_flat(), -2)
  expect_close(quantile(posterior, c(0.1, 0.9)), qnorm(c(0.9, 0.1) * pnorm(-2), -2, lower.tail = FALSE))
})

test_that("a posterior that does not exist is an error", {
  expect_snapshot(error = TRUE, {
    posterior_dist(model_binomial(4), haldane_prior(), 0)
    posterior_dist(model_binomial(4), prior_discrete(0:1), 2)
    posterior_dist(model_binomial(4), prior_flat())
  })
})

test_that("a narrow posterior far from 0 keeps the digits of its probabilities", {
  posterior <- posterior_dist(model_normal(sd = 2^-14), prior_normal(1e6, 2^-13), 1e6 + 2^-13)
  expect_close(prior_probability(posterior, -Inf, 1e6), pnorm(0, 1.6, sqrt(0.8)))
})
