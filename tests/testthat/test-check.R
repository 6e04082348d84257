test_that("data are read as people hold them", {
  tosses <- c(1, 0, 0, 1, 1)
  held <- list(tosses == 1, as.integer(tosses), data.frame(tosses), cbind(tosses), ts(tosses), setNames(tosses, 5:1))
  for (x in held) expect_close(estimates(model_bernoulli(5), est_mle(), x)$estimate, 0.6)
})

test_that("a count may carry rounding, but no fraction", {
  expect_identical(model_binomial(0.07 * 100)$n, 7)
  expect_error(model_binomial(7.0001), class = "minimaxr_argument")
})

test_that("errors name the argument, the value and the fix", {
  coin <- model_bernoulli(2)
  expect_snapshot(error = TRUE, {
    estimates(coin, est_mle(), c("H", "T"))
    estimates(coin, est_mle(), factor(c(1, 0)))
    estimates(coin, est_mle(), c(1, NA))
    estimates(coin, est_mle(), list(1, 0))
    risk_curve(coin, est_mle(), loss_absolute)
    risk_curve(coin, est_mle(), thetas = 0.5)
    model_normal(3, 2)
  })
})
