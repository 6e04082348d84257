test_that("one normal value has risk 1, and the constant 3 a parabola", {
  theta <- seq(0, 5, 0.25)
  found <- risk_at(model_normal(), list(~x, est_linear(1), est_constant(3)), theta)
  expect_close(found, c(rep(1, 42), (3 - theta)^2))
})

test_that("a linear rule ignores the space", {
  found <- risk_at(model_binomial(6, space = c(0.4, 0.6)), est_linear(1.2, -0.3), 0.5, loss_absolute())
  expect_close(found, binomial_risk(1.2 * 0:6 / 6 - 0.3, 0.5, abs))
})
