test_that("rows come estimator by estimator, with the promised columns first", {
  found <- risk_curve(model_binomial(4), list(z = est_mle(), a = est_constant(0)), theta = c(0.5, 0.1))
  expect_s3_class(found, "tbl_df")
  expect_identical(names(found)[1:5], c("estimator", "theta", "risk", "bias", "variance"))
  expect_identical(found$estimator, c("z", "z", "a", "a"))
  expect_identical(found$theta, c(0.5, 0.1, 0.5, 0.1))
})

test_that("bias and variance are those of the estimate, under any loss", {
  found <- risk_curve(model_normal(), ~ exp(x), loss_absolute(), theta = 0)
  expect_close(c(found$bias, found$variance), c(exp(0.5), exp(2) - exp(1)))
})

test_that("the default grid shows a narrow spike", {
  model <- model_normal(1e6, space = c(-5, 5))
  rule <- est_hard_threshold(0.004)
  expect_close(max(risk_curve(model, rule)$risk), max_risk(model, rule)$max_risk, 0.02)
})

test_that("no risk is NA or NaN, whatever the loss", {
  losses <- list(loss_kl(), loss_zero_one(), loss_linex(900), loss_power(0.1), standardised_loss())
  for (loss in losses) {
    expect_false(anyNA(risk_curve(model_binomial(3), list(est_mle(), ~ 1 / x, ~ log(x)), loss)$risk))
  }
})

test_that("an infinite estimate makes the risk infinite, however unlikely it is", {
  expect_close(risk_at(model_normal(), list(~ 1 / x, ~ x + 1 / (x - 7)), c(-1000, 100)), Inf)
  expect_close(risk_at(model_normal(), ~ x + 1 / x, 1e4, loss_deviation(1)), pnorm(-1 + 1e-4) + pnorm(-1 - 1e-4), 1e-7)
  expect_close(risk_at(model_binomial(1e7), ~ if (x == 12345) Inf else x / n, 0.5), Inf)
})
