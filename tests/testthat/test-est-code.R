test_that("rules of the sufficient statistic are not simulated", {
  found <- risk_curve(model_bernoulli(6), list(mean, ~ sum(x) / length(x), function(x) max(mean(x), 0)), theta = 0.5)
  expect_close(found$risk, 1 / 24)
  expect_setequal(found$method, "exact")
  expect_close(risk_at(model_normal(1e8), list(mean, ~ sum(x) / n), 3), 1e-8)
})

test_that("jumps, cusps, poles and narrow features of a rule are found", {
  rules <- list(
    list(function(x) ifelse(x > exp(1) / 2, x, -x), exp(1) / 2),
    list(function(x) sign(x) * abs(x)^(1 / 3), 0),
    list(function(x) log(abs(x)), 0),
    list(function(x) pmax(0, 1 - 1 / x^2) * x, c(-1, 1)),
    list(function(x) ifelse(abs(x - 1.234) < 1e-3, 100, x), 1.234 + c(-1e-3, 1e-3))
  )
  for (rule in rules) expect_close(risk_at(model_normal(), rule[[1]], 1), normal_risk(rule[[1]], 1, knots = rule[[2]]))
})

test_that("rounding adds Sheppard's correction", {
  expect_close(risk_at(model_normal(), ~ round(x, 1), 0.3), 1 + 0.1^2 / 12)
})

test_that("a rule that outgrows the density has an infinite risk, and one that nearly does has not", {
  rules <- list(~ 1 / x, ~ exp(x^2 / 4), ~ exp(x^2 / 3), ~ exp(x^2 / 5), ~ exp(10 * x))
  expect_close(risk_at(model_normal(), rules, 0), c(Inf, Inf, Inf, sqrt(5), exp(200)))
})

test_that("rules that cannot mean what was intended are refused", {
  theta <- 0.5
  expect_snapshot(error = TRUE, {
    risk_curve(model_binomial(5), ~ mean(x))
    risk_curve(model_bernoulli(5), ~ x / n)
    risk_curve(model_binomial(5), ~theta)
    risk_curve(model_binomial(5), ~ x / x)
    risk_curve(model_binomial(5), est_mle)
  })
})

test_that("a plainly linear rule is solved out to infinity, not sampled", {
  worst <- max_risk(model_normal(49), list(~ sum(x) / n + 1, ~ 0.1 * mean(x) + 0.9 * mean(x), ~ mean(x) * 0.999999))
  expect_close(worst$max_risk, c(1 + 1 / 49, 1 / 49, Inf))
  expect_false(any(worst$searched))
  unbiased <- risk_curve(model_exponential(5), ~ (n - 1) / sum(x), theta = 3)
  expect_close(unbiased$risk, 9 / 3)
  expect_identical(unbiased$method, "exact")
})

test_that("a narrow smooth bump in a rule is not stepped over", {
  rule <- function(x) x + exp(-((x - 1) / 0.001)^2)
  expect_close(risk_at(model_normal(), rule, 0), normal_risk(rule, 0, knots = 1 + c(-0.01, 0, 0.01)))
})

test_that("close steps are located, and not taken for noise", {
  # Sheppard's correction.
  expect_close(expect_silent(risk_at(model_normal(), ~ round(x, 2), 0.3)), 1 + 0.01^2 / 12)
})

test_that("a far pole makes the risk infinite wherever the data can reach it", {
  own <- model_continuous(~ dnorm(x, theta), c(-Inf, Inf), space = c(50, 200))
  expect_identical(risk_at(own, ~ 1 / x, 100), Inf)
  expect_identical(risk_at(model_exponential(100), ~ 1 / (mean(x) - 50), 1), Inf)
  expect_identical(risk_at(model_normal_variance(100), ~ 1 / (var(x) - 50), 1), Inf)
  expect_identical(is.finite(risk_at(model_uniform(1000), ~ 1 / (max(x) - 0.1), c(0.05, 1))), c(TRUE, FALSE))
})

test_that("a share next to 1 keeps its digits, or the error says that it has not", {
  theta <- 1 - 1e-9
  coin <- model_binomial(1e8)
  expect_close(risk_at(coin, ~ x / n, theta), theta * (1 - theta) / 1e8, 1e-12)
  # De Moivre's mean absolute deviation.
  expect_close(risk_at(coin, ~ x / n, theta, loss_absolute()), 2 * (1 - theta) * theta^1e8, 1e-11)
  expect_warning(found <- risk_curve(coin, ~ pmin(x / n, 2), theta = theta), class = "minimaxr_accuracy")
  expect_close(found$risk, theta * (1 - theta) / 1e8, 0, found$error)
})

test_that("a narrow branch is found where no constant of the rule points to it", {
  ends <- sqrt(c(1.99, 2.01))
  gain <- function(x) ((100 - 1.4)^2 - (x - 1.4)^2) * dnorm(x, 1.4)
  expected <- 1 + integrate(gain, ends[1], ends[2])$value + integrate(gain, -ends[2], -ends[1])$value
  rules <- list(
    ~ if (abs(x^2 - 2) < 0.01) 100 else x,
    ~ if ((x^2 - 2)^2 < 1e-4) 100 else x,
    ~ ifelse(x^2 > 1.99 & x^2 < 2.01, 100, x)
  )
  for (rule in rules) expect_equal(risk_curve(model_normal(), rule, theta = 1.4)$risk, expected, tolerance = 1e-9)

  # The rate's MLE is not the statistic that the rule is written in.
  ends <- exp(0.7 + c(-1e-4, 1e-4))
  found <- risk_curve(model_exponential(5), ~ if (abs(log(mean(x)) - 0.7) < 1e-4) 3 else 0.5, theta = 0.5)
  expect_equal(found$risk, 2.5^2 * diff(pgamma(ends, 5, 5 * 0.5)), tolerance = 1e-8)
})

test_that("a periodic condition adds no hints", {
  expect_length(narrow_branches(quote(choose_each(sin(50 * x) > 0.5, x, 0)), "x", model_normal()), 0)
})

test_that("the noise of a solver in a rule is measured, and its jumps are not chased", {
  calls <- 0
  mode <- function(x, tol = .Machine$double.eps^0.25) {
    calls <<- calls + 1
    uniroot(function(t) t + t^3 / 10 - x, c(-100, 100), tol = tol)$root
  }
  # The same risk, as an integral over the estimate.
  exact <- integrate(function(t) (t - 2)^2 * dnorm(t + t^3 / 10, 2) * (1 + 0.3 * t^2), -9, 9, rel.tol = 1e-12)$value
  expect_warning(found <- risk_curve(model_normal(), function(x) mode(x), theta = 2), class = "minimaxr_accuracy")
  expect_close(found$risk, exact, 0, found$error)
  expect_lt(found$error, 3e-4)
  expect_lt(calls, 1e4)
})

test_that("a true jump is located beside a solver's noise, however small it is", {
  for (height in c(1e-5, 1)) {
    rule <- function(x) uniroot(function(t) t - x, c(-1e3, 1e3), tol = 1e-13)$root + height * (exp(x) > 2)
    expected <- 1 + 2 * height * dnorm(log(2)) + height^2 * pnorm(-log(2))
    expect_close(expect_silent(risk_at(model_normal(), rule, 0)), expected)
  }
})
