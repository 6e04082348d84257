test_that("n is the model's, whatever is in scope", {
  n <- 1000
  rules <- list(~ x / n, function(x) x / n, function(x, n) x / n, function(x, n = 2) x / n)
  expect_close(risk_at(model_binomial(8), rules, 0.5), 1 / 32)
})

test_that("helpers, defaults and other argument names work", {
  clip <- function(value, least) if (value < least) least else value
  rules <- list(~ clip(x / n, 0.2), function(heads, least = 0.2) clip(heads / n, least))
  expect_close(risk_at(model_binomial(9), rules, 0.3), binomial_risk(pmax(0:9 / 9, 0.2), 0.3))
})
