test_that("a table gives Bayes' theorem, the likeliest state and the marginal chances", {
  prior <- prior_discrete(1:2, c(9, 1))
  expect_close(posterior_dist(screening(), prior, 3)$weights, c(0.6, 0.4))
  expect_identical(estimates(screening(), est_mle())$estimate, c(1, 2, 2))
  expect_close(marginal_density(screening(), prior)$density, c(0.64, 0.21, 0.15))
})

test_that("a table that is not one of chances is refused", {
  expect_error(model_finite(cbind(c(0.7, 0.3), c(0.2, 0.8))), "t(prob)", fixed = TRUE)
  expect_error(model_finite(rbind(c(1.5, -0.5))), "between 0 and 1")
  expect_error(model_finite(c(0.5, 0.5)), "matrix")
  expect_error(model_finite(diag(2), space = c(1, 2)), "row numbers")
})
