test_that("soft thresholding has its known risk at any scale", {
  theta <- c(0, 0.7, 3, 40, -1e6)
  expected <- c(soft_threshold_risk(theta[1:4], 1.3), 1 + 1.3^2)
  for (unit in c(1, 1e-6)) {
    rules <- list(est_soft_threshold(1.3 * unit), ~ sign(x) * max(abs(x) - 1.3 * unit, 0))
    expect_close(risk_at(model_normal(sd = unit), rules, theta * unit) / unit^2, rep(expected, 2))
  }
})

test_that("hard thresholding keeps a tiny risk", {
  expect_close(risk_at(model_normal(), est_hard_threshold(15), 0), pchisq(15^2, 3, lower.tail = FALSE))
})

test_that("a share that equals the threshold on paper is set to 0", {
  expect_close(estimates(model_binomial(10), est_hard_threshold(0.7 - 0.4), statistic = 3:4)$estimate, c(0, 0.4))
})
