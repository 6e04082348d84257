test_that("a scalar loss with corners is integrated", {
  capped <- loss_custom(function(theta, estimate) min(abs(estimate - theta), 0.8))
  expected <- normal_risk(function(x) x / 2, 1, function(e) pmin(abs(e), 0.8), knots = c(0.4, 2, 3.6))
  expect_close(risk_at(model_normal(), est_linear(0.5), 1, capped), expected)
})

test_that("a loss may jump, be negative or diverge", {
  at <- function(fn) risk_at(model_normal(), est_mle(), 1, loss_custom(fn))
  expect_close(at(~ estimate * theta < 0), pnorm(-1))
  expect_close(at(~ -dnorm(estimate - theta)), -dnorm(0, sd = sqrt(2)))
  expect_close(at(~ exp((estimate - theta)^2 / 2)), Inf)
})

test_that("its Bayes action is found to six digits", {
  expect_close(bayes_action(model_normal(), prior_normal(0, 2), 2, loss_custom(~ abs(estimate - theta)^3)), 1.6, 1e-6)
  # Stein's loss gives the harmonic mean.
  stein <- loss_custom(~ estimate / theta - log(estimate / theta) - 1)
  expect_close(bayes_action(model_binomial(10), prior_flat(), 3, stein), 3 / 11, 1e-6)
})

test_that("a posterior as narrow as the rounding of theta still gives an action", {
  cauchy <- loss_custom(~ log1p((estimate - theta)^2))
  expect_close(bayes_action(model_normal(), prior_uniform(0, 1), 1e7, cauchy), 1 - 1e-7, 1e-12)
})

test_that("a loss that cannot be used is refused", {
  expect_snapshot(error = TRUE, {
    loss_custom(function(error) error^2)
    risk_curve(model_binomial(2), est_mle(), loss_custom(~NA), theta = 0.5)
  })
})

test_that("a custom loss of the error decides ties as on paper", {
  misses <- loss_custom(~ abs(estimate - theta) > 0.1)
  expect_close(risk_at(model_binomial(10), est_mle(), 0.3, misses), 1 - sum(dbinom(2:4, 10, 0.3)))
})

test_that("a Bayes action keeps its digits under a posterior far narrower than the loss's own scale", {
  total <- 10^c(9, 14, 30)
  for (loss in list(loss_custom(~ (estimate - theta)^2), loss_custom(~ log(1 + (estimate - theta)^2)))) {
    expect_close(bayes_action(model_exponential(8), prior_gamma(3, rate = 2), total, loss), 11 / (2 + total), 1e-6)
  }
})

test_that("a valley just before a corner of the posterior risk is found", {
  withr::local_seed(3)
  capped <- loss_custom(~ pmin((estimate - theta)^2, 1))
  atoms <- runif(30, -2, 2)
  weights <- runif(30)
  x <- seq(-3, 3, 0.02)
  found <- estimates(model_normal(), est_bayes(prior_discrete(atoms, weights), capped), statistic = x)$estimate
  joint <- outer(atoms, x, dnorm) * weights
  least <- apply(pmin(outer(seq(-2, 2, 2e-3), atoms, "-")^2, 1) %*% joint, 2, min)
  expect_lt(max(colSums(pmin(outer(atoms, found, "-")^2, 1) * joint) / least), 1 + 1e-9)
})
