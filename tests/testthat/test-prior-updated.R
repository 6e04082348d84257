test_that("updating twice is updating once with all the data", {
  twice <- posterior_dist(model_normal(), posterior_dist(model_normal(), laplace_prior(), -1), 4)
  density <- function(t) exp(-abs(t)) * dnorm(-1, t) * dnorm(4, t)
  expect_close(glance(twice)$mean, average_of(identity, density, c(-9, 0, 12)))
  expect_close(summary_of(twice), summary_of(posterior_dist(model_normal(2), laplace_prior(), c(-1, 4))))
})
