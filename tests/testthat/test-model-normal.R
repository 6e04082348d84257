test_that("shifting and rescaling change a risk only as the mathematics does", {
  expected <- normal_risk(function(x) pmin(pmax(x, -1), 1), 0.5, abs, knots = c(-1, 0.5, 1))
  for (frame in list(c(1e6, 1, 1), c(0, 1e-6, 1), c(0, 1, 1e8), c(-5, 1e6, 4))) {
    se <- frame[2] / sqrt(frame[3])
    model <- model_normal(frame[3], sd = frame[2], space = frame[1] + c(-se, se))
    expect_close(risk_at(model, est_mle(), frame[1] + se / 2, loss_absolute()) / se, expected)
  }
})

test_that("bad spreads and data are refused", {
  expect_snapshot(error = TRUE, {
    model_normal(sd = -1)
    estimates(model_normal(3), est_mle(), c(1, 2))
    estimates(model_normal(), est_mle(), Inf)
  })
})
