test_that("one normal value has risk 1, and the constant 3 a parabola", {
  theta <- seq(0, 5, 0.25)
  found <- risk_at(model_normal(), list(~x, est_linear(1), est_constant(3)), theta)
  expect_close(found, c(rep(1, 42), (3 - theta)^2))
})

test_that("a linear rule ignores the space", {
  found <- risk_at(model_binomial(6, space = c(0.4, 0.6)), est_linear(1.2, -0.3), 0.5, loss_absolute())
  expect_close(found, binomial_risk(1.2 * 0:6 / 6 - 0.3, 0.5, abs))
})

test_that("a line far from 0 keeps its digits, and its error covers the rounding of its slope", {
  theta <- 1e6 + 3e-6
  model <- model_normal(sd = 1e-6)
  expect_close(expect_silent(risk_at(model, est_linear(0.375, 625000), theta)), 0.375e-6^2 + (0.625 * (theta - 1e6))^2)
  expect_warning(found <- risk_curve(model, est_linear(0.3, 7e5), theta = theta), class = "minimaxr_accuracy")
  expect_close(found$risk, 0.3e-6^2 + (0.7 * (theta - 1e6))^2)
  # The double nearest 0.3 is 1.11e-17 less.
  expect_close(found$risk, 0.3e-6^2 + (0.7 * (theta - 1e6) + 1.11e-11)^2, 0, 2 * found$error)
})
