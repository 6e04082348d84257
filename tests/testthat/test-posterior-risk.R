test_that("under squared loss it is the variance plus the squared distance from the mean", {
  found <- posterior_risk(model_normal(), prior_normal(0, 1), 4, c(-1, 2, 1e6))
  expect_close(found$posterior_risk, 0.5 + (c(-1, 2, 1e6) - 2)^2)
})

test_that("the default curve is lowest at the Bayes action", {
  found <- posterior_risk(model_binomial(8), prior_flat(), 2, loss = loss_absolute())
  expect_identical(which(found$bayes), which.min(found$posterior_risk))
  expect_close(found$estimate[found$bayes], qbeta(0.5, 3, 7))
})

test_that("tiny and infinite risks are kept", {
  expect_close(posterior_risk(model_normal(), prior_flat(), 3, 3, loss_deviation(25))$posterior_risk, 2 * pnorm(-25))
  expect_close(posterior_risk(model_binomial(8), prior_flat(), 2, 0:1, loss_kl())$posterior_risk, Inf)
})

test_that("a window that ends at a singular end on paper leaves nothing beyond it", {
  found <- posterior_risk(model_binomial(7), prior_jeffreys(), 7, 0.85, loss_deviation(0.15))
  expect_close(found$posterior_risk, pbeta(0.7, 7.5, 0.5))
})

test_that("the tail beyond a zero of the loss is not dropped", {
  own <- model_discrete(~ dbinom(x, 5, theta), 0:5, space = c(0, 1))
  estimate <- seq(0.94, 0.95, 0.001)
  found <- posterior_risk(own, prior_beta(40.5, 12.5), 3, estimate)$posterior_risk
  expect_close(found, (43.5 / 58 - estimate)^2 + 43.5 * 14.5 / (58^2 * 59), 1e-11)
})
