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

test_that("a long curve is as right as its points taken alone", {
  withr::local_seed(6)
  check <- function(model, rule, loss, theta) {
    together <- risk_curve(model, rule, loss, theta)
    alone <- withr::with_options(list(minimaxr.shortcuts = FALSE), risk_curve(model, rule, loss, theta))
    expect_true(all(abs(together$risk - alone$risk) <= together$error + alone$error))
    expect_close(together$risk, alone$risk, 1e-10)
    expect_close(together$variance, alone$variance, 1e-10)
    expect_close(together$bias, alone$bias, absolute = 1e-10 * sqrt(alone$variance))
  }
  wide <- sample(seq(-30, 30, by = 0.05))
  check(model_normal(), est_hard_threshold(12), loss_absolute(), wide)
  check(model_normal(4), ~ if (abs(mean(x) - 7) < 0.01) 0 else mean(x), loss_squared(), wide)
  check(model_normal(), est_linear(0.5), loss_deviation(8), wide)
  check(model_normal(), est_mle(), loss_weighted(loss_linex(1), ~ 1 + (theta == 1)), wide + 1e6)
  positive <- c(runif(400, 0.1, 5), 2, 2)
  check(model_uniform(3), ~ max(max(x), 2), loss_absolute(), positive)
  check(model_uniform(3000), est_linear(1.001, -0.001), loss_absolute(), positive)
  check(model_exponential(5, estimand = ~ exp(-theta)), est_mle(), loss_power(1.5), positive)
  check(model_normal_variance(9), est_random(list(est_mle(), est_constant(2))), loss_stein(), positive)
})

test_that("a long curve keeps detail that is narrower than the standard error", {
  theta <- seq(-2, 2, by = 1 / 256)
  notch <- risk_curve(model_normal(), est_linear(1e-4), loss_deviation(1e-3), theta)
  expect_close(notch$risk, pnorm(theta * 9999 - 10) + pnorm(-theta * 9999 - 10))
  exception <- risk_curve(model_normal(estimand = ~ theta + (theta == 0.5)), ~x, loss_power(4), theta)
  expect_close(exception$risk, ifelse(theta == 0.5, 10, 3))
})

test_that("a bias within its own rounding is 0, and a tiny real one is kept", {
  theta <- seq(0, 1, 0.01)
  expect_identical(unique(risk_curve(model_binomial(10), ~ x / n, theta = theta)$bias), 0)
  expect_identical(unique(risk_curve(model_poisson(7), mean, loss_absolute(), 9 * theta)$bias), 0)
  expect_identical(unique(risk_curve(model_normal(), ~x, loss_absolute(), theta)$bias), 0)
  expect_identical(unique(risk_curve(model_uniform(6), ~ max(x) * 7 / 6, theta = 1 + theta)$bias), 0)
  expect_close(risk_curve(model_binomial(10), ~ 2 * x / n, theta = 1e-40)$bias, 1e-40)
})

test_that("a long curve keeps its digits where it dips to 0", {
  theta <- seq(-3, 1, length.out = 401) + 1e-5
  found <- expect_silent(risk_at(model_normal(), est_constant(-1.5), theta, loss_linex(0.5)))
  expect_close(found, exp_remainder((-1.5 - theta) / 2))
})
