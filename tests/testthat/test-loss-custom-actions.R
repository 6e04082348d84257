coin <- model_binomial(10)
flat <- est_bayes(prior_beta(1, 1))
action_at <- function(loss, count) estimates(coin, flat, statistic = count, loss = loss)$estimate

test_that("actions need not be in the units of theta", {
  tenfold <- loss_custom(~ (10 * theta - estimate)^2)
  fit <- minimax(coin, tenfold)
  expect_equal(c(fit$lower, fit$upper), rep(25 / (1 + sqrt(10))^2, 2), tolerance = 1e-7)
  expect_equal(minimax_bounds(coin, ~x, prior_beta(1, 1), tenfold)$lower, 100 / 72, tolerance = 1e-8)
  expect_equal(action_at(loss_custom(~ (estimate - qlogis(theta))^2), 2), digamma(3) - digamma(9), tolerance = 1e-6)
  expect_equal(action_at(loss_custom(~ abs(estimate - 100 * theta)), 2), 100 * qbeta(0.5, 3, 9), tolerance = 1e-6)
  expect_equal(action_at(loss_custom(~ (estimate - theta - 2)^2), 2), 2.25, tolerance = 1e-6)
  expect_equal(action_at(loss_custom(function(theta, a) (log(a) - 5 * theta)^2), 2), exp(1.25), tolerance = 1e-6)
})

test_that("an interval on another scale is put where it covers most", {
  covered <- function(a) pbeta((a + 5) / 100, 3, 9) - pbeta((a - 5) / 100, 3, 9)
  best <- optimize(covered, c(5, 50), maximum = TRUE, tol = 1e-9)$maximum
  expect_equal(action_at(loss_custom(~ abs(estimate - 100 * theta) > 5), 2), best, tolerance = 1e-5)
})

test_that("the search stops where the loss is undefined or infinite", {
  expect_equal(action_at(loss_custom(~ (estimate - theta)^2 / estimate), 2), sqrt(12 / 156), tolerance = 1e-6)
  guarded <- function(theta, estimate) {
    stopifnot(estimate >= -1)
    (estimate + 10 * theta)^2
  }
  expect_equal(action_at(loss_custom(guarded), 5), -1, tolerance = 1e-6)
  expect_error(action_at(loss_custom(~ estimate - theta), 2), "keeps falling")
})

test_that("a loss is called only at the actions that it allows", {
  seen <- new.env()
  watched <- function(theta, estimate) {
    seen$actions <- union(seen$actions, estimate)
    (10 * theta - estimate)^2
  }
  capped <- loss_custom(watched, actions = c(2, 5))
  expect_equal(action_at(capped, c(0, 2, 9)), c(2, 2.5, 5), tolerance = 1e-6)
  expect_true(all(seen$actions >= 2 & seen$actions <= 5))
  expect_error(risk_curve(coin, ~x, capped, theta = 0.5), "outside the loss's actions")
  seen$actions <- NULL
  expect_identical(action_at(loss_actions(loss_custom(watched), c(1, 3, 8)), c(0, 2, 9)), c(1, 3, 8))
  expect_setequal(seen$actions, c(1, 3, 8))
  expect_error(loss_custom(watched, actions = 1:3), "lower, upper")
})

test_that("a Bayes rule may rest on an end of the actions", {
  prior <- prior_normal(0, sd = 1)
  capped <- loss_custom(~ (estimate - theta)^2, actions = c(-1, 1))
  excess <- 2 * integrate(function(mean) (mean - 1)^2 * dnorm(mean, 0, sqrt(0.5)), 1, Inf)$value
  expect_equal(bayes_risk(model_normal(), est_bayes(prior), prior, capped)$bayes_risk, 0.5 + excess, tolerance = 1e-6)
})

test_that("a loss with steps out to far actions is not refused", {
  stepped <- loss_custom(~ (theta - estimate + floor(estimate - theta + 1.853))^2)
  error <- 0:10 / 10 - 0.33
  expected <- sum(dbinom(0:10, 10, 0.33) * (floor(error + 1.853) - error)^2)
  expect_equal(risk_curve(coin, ~ x / n, stepped, theta = 0.33)$risk, expected)
})
