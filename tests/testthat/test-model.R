test_that("risk and bias refer to the estimand", {
  found <- risk_curve(model_normal(estimand = ~ theta^2), est_mle(), theta = 3)
  expect_close(c(found$bias, found$variance, found$risk), c(1, 38, 39))
  expected <- binomial_risk(sqrt(0:9 / 9), 0.2, truth = sqrt)
  expect_close(risk_at(model_binomial(9, estimand = sqrt), est_mle(), 0.2), expected)
})

test_that("an estimand may be infinite at an end", {
  expect_close(risk_at(model_binomial(9, estimand = ~ qlogis(theta)), est_mle(), c(0, 0.4, 1)), c(0, Inf, 0))
})

test_that("an estimand must be code that is defined on the space", {
  expect_snapshot(error = TRUE, {
    model_normal(estimand = "theta^2")
    risk_curve(model_normal(estimand = ~ sqrt(theta)), est_constant(1), theta = -1)
  })
})
