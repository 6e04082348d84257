test_that("faults in a user's code say whose code it is", {
  coin <- model_binomial(3)
  expect_snapshot(error = TRUE, {
    risk_curve(coin, ~"half", theta = 0.5)
    risk_curve(coin, ~ c(x, x), theta = 0.5)
    risk_curve(coin, est_mle(), loss_weighted(loss_squared(), ~ theta - 1), theta = 0.5)
  })
  expect_error(risk_curve(coin, list(broken = function(x) stop("no")), theta = 0.5), "broken", class = "minimaxr_code")
})
