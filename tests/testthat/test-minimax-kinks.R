# Counts under convex losses with corners or straight parts.

huber_loss <- function(k) {
  loss_custom(~ ifelse(abs(estimate - theta) < k, (estimate - theta)^2 / 2, k * abs(estimate - theta) - k^2 / 2))
}

test_that("absolute loss on one toss has its known minimax rule and prior", {
  fit <- minimax(model_binomial(1), loss_absolute())
  expect_close(c(fit$lower, fit$upper), 1 / 4, 1e-8)
  expect_close(estimates(model_binomial(1), fit$estimator, statistic = 0:1)$estimate, c(1, 3) / 4, 1e-6)
  expect_close(tidy(fit)$theta, c(0, 0.5, 1), absolute = 1e-4)
})

test_that("plain sums confirm both bounds under linear loss, and the prior has no surplus atoms", {
  for (n in c(7, 100, 339)) {
    fit <- minimax(model_binomial(n), loss_linear(3, 1))
    expect_identical(fit$status, "solved")
    prior <- tidy(fit)
    expect_lte(nrow(prior), n + 2)
    loss <- function(theta, estimate) pmax(3 * (theta - estimate), estimate - theta)
    mass <- function(theta) outer(0:n, theta, function(x, p) dbinom(x, n, p))
    # Some atom is always a Bayes action.
    posterior_risks <- mass(prior$theta) %*% (prior$weight * outer(prior$theta, prior$theta, loss))
    expect_close(sum(apply(posterior_risks, 1, min)), fit$lower, 1e-10)
    rule <- estimates(model_binomial(n), fit$estimator, statistic = 0:n)$estimate
    theta <- c(prior$theta, 0:2000 / 2000)
    expect_close(max(colSums(mass(theta) * t(outer(theta, rule, loss)))), fit$upper, 1e-8)
  }
})

test_that("a finite space gives the value of its linear program", {
  skip_if_not_installed("lpSolve")
  theta <- c(0.1, 0.15, 0.4, 0.5, 0.85)
  n <- 9
  # The variables are the chance of each action at each count, and then the maximum risk.
  risks <- t(vapply(theta, function(p) outer(abs(theta - p), dbinom(0:n, n, p)), numeric(5 * (n + 1))))
  rows <- rbind(cbind(risks, -1), cbind(diag(n + 1) %x% t(rep(1, 5)), 0))
  sides <- rep(0:1, c(5, n + 1))
  program <- lpSolve::lp("min", c(numeric(ncol(risks)), 1), rows, c("<=", "=")[sides + 1], sides)
  model <- model_binomial(n, space = space_points(theta))
  for (loss in list(loss_absolute(), loss_custom(~ abs(estimate - theta)))) {
    fit <- minimax(model, loss)
    expect_close(c(fit$lower, fit$upper), program$objval, 1e-8)
  }
})

test_that("states that are far apart give a tiny risk to all its digits, or 0", {
  fit <- minimax(model_binomial(201, space = space_points(c(0.1, 0.9))), loss_absolute())
  expect_close(c(fit$lower, fit$upper), 0.8 * pbinom(100, 201, 0.9), 1e-8)
  expect_identical(minimax(model_binomial(3, space = space_points(0:1)), loss_absolute())$upper, 0)
  forgiving <- loss_custom(~ pmax(abs(estimate - theta) - 0.1, 0))
  for (space in list(c(0.5, 0.52), c(0.4, 0.55))) {
    fit <- minimax(model_binomial(5, space = space), forgiving)
    expect_close(c(fit$lower, fit$upper), 0, absolute = 1e-15)
  }
})

test_that("the general verbs confirm the bounds for other estimands, weights and losses", {
  games <- list(
    list(model_poisson(20, space = c(0, 3)), loss_absolute()),
    list(model_poisson(5, space = c(0, 3), estimand = ~ exp(-theta)), loss_linear(3.6, 1)),
    list(model_binomial(6, estimand = ~ theta * (1 - theta)), loss_absolute()),
    list(model_binomial(10, estimand = ~ abs(theta - 0.5)), loss_absolute()),
    list(model_binomial(10, estimand = ~ abs(theta - 0.5)), loss_squared()),
    list(model_binomial(12), loss_weighted(loss_absolute(), ~ 1 + abs(theta - 0.3))),
    list(model_binomial(15), loss_power(1.2)),
    list(model_binomial(8), loss_custom(~ pmax(abs(estimate - theta) - 0.03, 0))),
    list(model_poisson(2, space = c(0, 4)), loss_predictive(loss_absolute())),
    list(model_poisson(space = c(1, 5)), huber_loss(0.3)),
    list(model_binomial(8, space = space_points(1:4 / 5)), huber_loss(0.005))
  )
  for (game in games) {
    fit <- minimax(game[[1]], game[[2]])
    expect_identical(fit$status, "solved")
    expect_close(max_risk(game[[1]], fit$estimator, game[[2]])$max_risk, fit$upper, 1e-8)
    expect_close(average_risk(game[[1]], est_bayes(fit$prior), fit$prior, game[[2]]), fit$lower, 1e-8)
  }
})
