test_that("risks follow the moment generating function, however small or large", {
  for (a in c(1e-8, 1, -30)) {
    expect_close(risk_at(model_normal(), list(est_mle(), ~x), 2, loss_linex(a)), expm1(a^2 / 2))
  }
  expected <- exp(800 * log(0.6 + 0.4 * exp(1400 / 800)) - 1400 * 0.4) - 1
  expect_close(risk_at(model_binomial(800), est_mle(), 0.4, loss_linex(1400)), expected)
})

test_that("rounding far out does not pass for a maximum", {
  expect_supremum(max_risk(model_normal(), ~ x + 1.1, loss_linex(6)), expm1(6.6 + 18) - 6.6, TRUE)
})

test_that("a normal posterior's action is its mean less a times half its variance", {
  for (a in c(1e-6, -3, 100)) expect_close(bayes_action(model_normal(), prior_flat(), 1, loss_linex(a)), 1 - a / 2)
})

test_that("a peak of the integrand a thousand standard errors out is found", {
  steep <- loss_linex(1000)
  expect_close(risk_at(model_normal(), est_bayes(prior_flat()), 0, steep), 1000^2 / 2)
  expect_close(posterior_risk(model_normal(), prior_flat(), 1, -499, steep)$posterior_risk, 1000^2 / 2)
  expect_close(bayes_action(model_normal(estimand = ~ 2 * theta), prior_flat(), 1, steep), 2 - 1000 * 4 / 2)
})

test_that("a maximum sees a bump from where the loss tilts the data to", {
  bump <- function(x) exp(-((x - 1e4) / 0.1)^2)
  found <- max_risk(model_normal(sd = 10), ~ x - 300 + exp(-((x - 1e4) / 0.1)^2), loss_linex(6))
  extra <- integral(function(x) expm1(6 * bump(x)) * dnorm(x, 1e4, 10), 1e4 + c(-1, 0, 1))
  expect_close(c(found$max_risk, found$theta), c(1800 + extra, 9400), 1e-8)
})

test_that("a sum over very many counts keeps the far stretch that an exponential loss favours", {
  theta <- c(2e4, 1e5)
  for (a in c(-0.5, 0.5)) {
    # From the moment generating function of a Poisson total.
    exact <- expm1(100 * theta * (expm1(a / 100) - a / 100))
    expect_close(risk_at(model_poisson(100), est_mle(), theta, loss_linex(a)), exact)
  }
})

test_that("sums over far counts follow the moment generating function", {
  theta <- c(3e4, 1e6)
  for (a in c(0.05, -0.02)) {
    found <- risk_curve(model_poisson(20), est_linear(0.999, 2), loss_linex(a), theta = theta)
    bias <- 2 - 0.001 * theta
    expect_close(found$risk, exp(20 * theta * expm1(a * 0.999 / 20) + a * (2 - theta)) - a * bias - 1, 1e-8)
    expect_close(found$bias, bias)
  }
  count <- 0:2e5
  error <- 4 / (4 + count) - 0.002
  expected <- sum(dnbinom(count, 4, 0.002) * (expm1(30 * error) - 30 * error))
  expect_close(risk_at(model_negative_binomial(4), est_mle(), 0.002, loss_linex(30)), expected)
})

test_that("a Bayes risk on Poisson counts needs no sum where the prior has vanished", {
  for (rate in c(1, 0.001)) {
    prior <- prior_gamma(2 * rate, rate = rate)
    # The posterior risk of the Bayes action is a times its distance from the posterior mean.
    expected <- (2 * rate + 25 * 2) * (3 / (25 + rate) - log1p(3 / (25 + rate)))
    expect_close(bayes_risk(model_poisson(25), est_bayes(prior), prior, loss_linex(3))$bayes_risk, expected)
  }
})
