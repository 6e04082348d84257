test_that("the share is unbiased, with risk theta (1 - theta) / n", {
  theta <- seq(0, 1, length.out = 100)
  found <- risk_curve(model_bernoulli(10), list(est_mle(), mean), theta = theta)
  expect_close(c(found$risk, found$variance), rep(theta * (1 - theta) / 10, 4))
  expect_close(found$bias, 0, absolute = 1e-15)
})

test_that("the MLE stays in the space", {
  clip <- function(x) pmin(pmax(x, 0.2), 0.7)
  expect_close(risk_at(model_binomial(9, space = c(0.2, 0.7)), est_mle(), 0.25), binomial_risk(clip(0:9 / 9), 0.25))
  expected <- normal_risk(clip, 0.25, knots = c(0.2, 0.7))
  expect_close(risk_at(model_normal(space = c(0.2, 0.7)), est_mle(), 0.25), expected)
})

test_that("on a finite space it is the likeliest point, not the nearest", {
  points <- c(0.01, 0.3, 0.9)
  likeliest <- points[max.col(outer(0:20, points, function(x, p) dbinom(x, 20, p)), "first")]
  expect_close(estimates(model_binomial(20, space = space_points(points)), est_mle())$estimate, likeliest)
})
