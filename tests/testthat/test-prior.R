test_that("bad priors are refused", {
  expect_snapshot(error = TRUE, {
    est_bayes(dnorm)
    prior_beta(0, 1)
    prior_normal(0, 0)
    prior_uniform(2, 1)
    prior_discrete(1:2, c(1, -1))
    prior_discrete(1:2, 1:3)
    prior_mixture(prior_flat())
  })
})
