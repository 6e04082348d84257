test_that("loss values follow their definitions", {
  at <- function(loss) loss_value(loss, 2, c(-1, 2, 2.5))
  expect_close(at(loss_squared()), c(9, 0, 0.25))
  expect_close(at(loss_absolute()), c(3, 0, 0.5))
  expect_close(at(loss_power(4)), c(81, 0, 0.0625))
  expect_close(at(loss_zero_one()), c(1, 0, 1))
  expect_close(at(loss_deviation(0.5)), c(1, 0, 0))
  expect_close(at(loss_linear(under = 2, over = 6)), c(6, 0, 3))
  expect_close(at(loss_weighted(loss_absolute(), ~ theta^2)), c(12, 0, 2))
})

test_that("a loss refers to the estimand, and its weight to theta", {
  expect_close(loss_value(loss_weighted(loss_absolute(), ~theta), 3, 1, model_normal(estimand = ~ theta^2)), 24)
})
