test_that("weights are normalised and repeated points merged", {
  expect_close(prior_probability(prior_discrete(c(2, 1, 2), c(1, 2, 5)), 2, 2), 0.75)
})

test_that("a weight that underflows can be revived by later data", {
  doubt <- posterior_dist(model_normal(), prior_discrete(c(-1, 1)), 1000)
  expect_close(glance(posterior_dist(model_normal(), doubt, -1000.5))$mean, tanh(-0.5))
})
