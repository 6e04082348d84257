test_that("sums over counts agree with dbinom() at every size", {
  theta <- c(0, 1e-200, 1e-7, 0.23, 0.5, 1 - 1e-12, 1)
  for (n in c(1, 23, 24, 25, 1537, 20000)) {
    expected <- binomial_risk(sin(0:n), theta, abs)
    expect_close(risk_at(model_binomial(n), ~ sin(x), theta, loss_absolute()), expected)
  }
})

test_that("bad sizes and data are refused", {
  expect_snapshot(error = TRUE, {
    model_binomial(0.4)
    estimates(model_binomial(5), est_mle(), 6)
    estimates(model_binomial(5), est_mle(), c(1, 0, 1, 1, 0))
    estimates(model_bernoulli(2), est_mle(), c(1, 2))
  })
})
