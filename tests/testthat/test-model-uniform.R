test_that("risks follow the maximum's distribution, at any size and scale", {
  theta <- c(1e-6, 1, 1e6)
  for (n in c(1, 4, 200, 1e8)) {
    expect_close(risk_at(model_uniform(n), est_mle(), theta) / theta^2, 2 / ((n + 1) * (n + 2)))
    expect_close(risk_at(model_uniform(n), list(est_mle(), ~ max(x)), theta, loss_absolute()) / theta, 1 / (n + 1))
  }
  expect_close(risk_at(model_uniform(900), ~ max(x), 2, loss_deviation(1)), 2^-900)
})

test_that("an estimate below theta has infinite Kullback-Leibler loss", {
  expect_close(risk_at(model_uniform(3), list(est_linear(2), est_constant(4)), 3, loss_kl()), c(Inf, log(4 / 3)))
  expect_close(bayes_action(model_uniform(3), prior_uniform(1, 5), 2, loss_kl()), 5)
})

test_that("a Bayes rule breaks where the data pass the prior's edge", {
  prior <- prior_pareto(3, 2)
  expect_close(bayes_action(model_uniform(2), prior, c(0.5, 2, 7)), 5 / 4 * c(2, 2, 7))
  expect_close(
    risk_at(model_uniform(2), est_bayes(prior), c(1, 3)),
    c(1.5^2, integral(function(m) (1.25 * pmax(m, 2) - 3)^2 * 2 * m / 9, c(0, 2, 3)))
  )
})

test_that("the minimax risk of two points is that of one doubtful cell", {
  # Below 1, which has chance 1 / 4 at theta = 2, the estimate 4 / 3 levels the risks.
  fit <- minimax(model_uniform(2, space = space_points(1:2)))
  expect_close(c(fit$lower, fit$upper), 1 / 9, 2e-8)
  test <- minimax(model_uniform(2, space = space_points(1:2)), loss_zero_one())
  expect_close(c(test$lower, test$upper), 1 / 5, 2e-8)
})

test_that("a Bayes risk is cut where the estimate at the largest possible maximum meets a jump of the loss", {
  miss <- 0.017578125
  intercept <- 0.4052734375
  corner <- 2 * (intercept + miss)
  risk <- function(theta) {
    chance_below <- function(estimate) pmin(2 * (estimate - intercept) / theta, 1)^11
    1 - chance_below(theta + miss) + chance_below(theta - miss)
  }
  for (lower in seq(0.79, 0.84, by = 0.01)) {
    parts <- c(integrate(risk, lower, corner)$value, integrate(risk, corner, 0.89)$value)
    prior <- prior_uniform(lower, 0.89)
    found <- bayes_risk(model_uniform(11), est_linear(0.5, intercept), prior, loss = loss_deviation(miss))
    expect_equal(found$bayes_risk, sum(parts) / (0.89 - lower), tolerance = 1e-13)
  }
})

test_that("a posterior that falls from the largest observation within its rounding is a point there", {
  prior <- prior_mixture(list(prior_pareto(5.46, 1.29), prior_normal(2.6, 0.26)), c(1, 1.17))
  x <- 2.648912213e10 * c(1, 1.7, 40)
  found <- estimates(model_uniform(97), est_bayes(prior), statistic = x, loss = loss_absolute())
  expect_equal(found$estimate, x * 2^(1 / 102.46), tolerance = 1e-9)
})
