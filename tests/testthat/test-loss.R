test_that("bad losses and pairs are refused", {
  expect_snapshot(error = TRUE, {
    loss_value(loss_squared(), 1:2, 1:3)
    loss_value(loss_weighted(loss_squared(), ~ theta / theta), 0, 1)
    loss_power(0)
    loss_deviation(0)
    loss_linear(1, -1)
    loss_linex(0)
  })
})
