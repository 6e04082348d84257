test_that("a game of tables has the value of the game over all its rules", {
  skip_if_not_installed("lpSolve")
  withr::local_seed(1)
  for (states in 2:5) {
    prob <- random_chances(states, 4)
    table <- matrix(runif(3 * states), states)
    risks <- enumerated_risks(prob, table)
    fit <- minimax(model_finite(prob), loss_table(table))
    expect_solved(fit, 1 / lpSolve::lp("max", rep(1, 81), t(risks), rep("<=", states), rep(1, states))$objval)
    expect_close(min(risks[, fit$prior$points, drop = FALSE] %*% fit$prior$weights), fit$lower)
    expect_close(max_risk(model_finite(prob), fit$estimator, loss_table(table))$max_risk, fit$upper)
  }
})

test_that("a minimax test levels its two errors, however small they are", {
  for (n in c(6, 600)) {
    first <- pbinom(-1:n, n, 0.3, lower.tail = FALSE)
    second <- pbinom(-1:n, n, 0.8)
    k <- match(TRUE, second > first) - 1:0
    level <- (first[k[1]] * second[k[2]] - first[k[2]] * second[k[1]]) / (diff(second[k]) - diff(first[k]))
    expect_solved(minimax(model_binomial(n, space = space_points(c(0.3, 0.8))), loss_zero_one()), level)
  }
  expect_solved(minimax(model_normal(space = space_points(c(0, 20))), loss_zero_one()), pnorm(-10))
})

test_that("on normal data the steps need not be between neighbouring actions", {
  model <- model_normal(space = space_points(-1:1))
  cut <- uniroot(function(c) 2 * pnorm(-c) - (pnorm(c - 1) - pnorm(-c - 1)), c(0, 3), tol = 1e-14)$root
  middle_or_not <- loss_table(rbind(c(0, 9, 1), c(1, 9, 0), c(0, 9, 1)))
  expect_solved(minimax(model, middle_or_not), 2 * pnorm(-cut))
})

test_that("on an interval both bounds hold against brute force", {
  actions <- c(0.1, 0.3, 0.6, 0.85)
  fit <- minimax(model_binomial(8), loss_actions(loss_absolute(), actions))
  atoms <- tidy(fit)
  joint <- outer(0:8, atoms$theta, dbinom, size = 8) %*% (atoms$weight * abs(outer(atoms$theta, actions, "-")))
  expect_solved(fit, sum(apply(joint, 1, min)))
  choices <- matrix(estimates(model_binomial(8), fit$estimator)$estimate, 9)
  risk <- function(p) sum((dbinom(0:8, 8, p) %*% abs(choices - p)) * fit$estimator$weights)
  expect_close(max(vapply(0:2000 / 2000, risk, 0)), fit$upper, 1e-5)
  expect_draws(autoplot(fit))
  expect_solved(minimax(model_binomial(5), loss_predictive(loss_zero_one())), 0.5)
  signs <- minimax(model_normal(space = c(-2, 2)), loss_actions(loss_squared(), c(-1, 1)))
  expect_solved(signs, 1 + 8 * pnorm(-2))
})

test_that("a fair game is solved on the scale of its stakes", {
  for (stake in c(1e-9, 1, 1e9)) {
    table <- loss_table(stake * rbind(c(0, 1, -1), c(-1, 0, 1), c(1, -1, 0)))
    fit <- minimax(model_finite(matrix(1, 3, 1)), table)
    expect_identical(fit$status, "solved")
    expect_close(fit$scale, stake)
    expect_lt(max(abs(c(fit$lower, fit$upper)) / stake, glance(fit)$gap), 1e-12)
    expect_match(format(fit)[2], "Minimax risk: 0 (", fixed = TRUE)
  }
})

test_that("a test is randomised where the likelihood ratio is flat", {
  two <- function(density) model_continuous(density, c(-Inf, Inf), space = space_points(0:1))
  fit <- minimax(two(~ dunif(x, theta - 1, theta + 1)), loss_table(rbind(c(0, 1), c(3, 0))))
  expect_close(c(fit$lower, fit$upper), 3 / 8, 2e-8)
  # The second action is taken below 0 with a chance p, and always above it.
  fit <- minimax(two(~ exp(-abs(x - theta)) / 2), loss_table(rbind(c(0, 1), c(9, 0))))
  p <- (9 / exp(1) - 1) / (9 / exp(1) + 1)
  expect_close(c(fit$lower, fit$upper), (1 + p) / 2, 2e-8)
  fit <- minimax(two(~ exp(-abs(x - theta)) / 2), loss_table(rbind(c(0, 1), c(2, 0))))
  cut <- (1 - log(2)) / 2
  expect_close(c(fit$lower, fit$upper), exp(-cut) / 2, 2e-8)
})

test_that("states are told apart by data that begin at theta", {
  model <- model_continuous(~ dexp(x - theta), c(-Inf, Inf), space = space_points(0:5 * 0.4))
  fit <- minimax(model, loss_zero_one())
  expect_identical(fit$status, "solved")
  expect_close(max_risk(model, fit$estimator, loss_zero_one())$max_risk, fit$upper)
  joint <- outer(0:5 * 0.4, fit$prior$points, function(x, theta) dexp(x - theta)) %*% diag(fit$prior$weights)
  expect_close(1 - sum(apply(joint, 1, max) * c(rep(1 - exp(-0.4), 5), 1)), fit$lower, 1e-8)
})

test_that("a rule is solved for under a user's loss that is straight in parts", {
  huber <- function(e) ifelse(e < 1, e^2 / 2, e - 1 / 2)
  theta <- c(0.125, 0.8125, 1)
  fit <- minimax(model_binomial(4, space = space_points(theta)), loss_custom(~ huber(8 * abs(estimate - theta))))
  expect_identical(fit$status, "solved")
  rule <- estimates(fit$model, fit$estimator, statistic = 0:4)$estimate
  risks <- outer(theta, 0:4, function(t, x) dbinom(x, 4, t) * huber(8 * abs(rule[x + 1] - t)))
  expect_close(max(rowSums(risks)), fit$upper)
})

test_that("zero-one loss on many points is solved with true bounds", {
  theta <- (1:60)^1.3 / 60^1.3
  fit <- minimax(model_binomial(6, space = space_points(theta)), loss_weighted(loss_zero_one(), ~ 1 + theta))
  expect_identical(fit$status, "solved")
  prior <- tidy(fit)
  joint <- prior$weight * (1 + prior$theta) * outer(prior$theta, 0:6, function(theta, x) dbinom(x, 6, theta))
  expect_equal(fit$lower, sum(joint) - sum(apply(joint, 2, max)), tolerance = 1e-12)
  expect_equal(max_risk(fit$model, fit$estimator, fit$loss)$max_risk, fit$upper, tolerance = 1e-12)

  for (model in list(model_exponential(4, space = space_points(1:40)), model_uniform(3, space = space_points(1:40)))) {
    fit <- minimax(model, loss_zero_one())
    expect_equal(risk_curve(model, fit$estimator, fit$loss)$risk, rep(fit$upper, 40), tolerance = 1e-9)
    expect_equal(bayes_risk(model, est_bayes(fit$prior), fit$prior, fit$loss)$bayes_risk, fit$lower, tolerance = 1e-8)
  }
  # Point k is named on a stretch of length k times the chance of success, and the stretches fill (0, 40).
  fit <- minimax(model_uniform(1, space = space_points(1:40)), loss_zero_one())
  expect_equal(fit$upper, 1 - 40 / sum(1:40))
})

test_that("a model without a monotone likelihood ratio is solved on many points", {
  model <- model_discrete(~ dbinom(x, 3, sin(theta)^2), 0:3, space = space_points(1:26))
  expect_identical(glance(minimax(model, loss_zero_one()))[c("status", "algorithm")],
    tibble::tibble(status = "solved", algorithm = "double oracle")
  )
})

test_that("finitely many actions on uniform data give a monotone rule and few atoms", {
  loss <- loss_actions(loss_squared(), 1:4)
  fit <- minimax(model_uniform(5, space = c(1, 4)), loss)
  expect_identical(fit$status, "solved")
  expect_lte(nrow(tidy(fit)), 4)
  cuts <- c(0, fit$estimator$from[-1], Inf)
  risk <- function(theta) sum(diff(pmin(cuts / theta, 1)^5) * (fit$estimator$value - theta)^2)
  expect_equal(max(vapply(c(seq(1, 4, 0.001), tidy(fit)$theta), risk, 0)), fit$upper, tolerance = 1e-8)
  expect_equal(bayes_risk(fit$model, est_bayes(fit$prior), fit$prior, loss)$bayes_risk, fit$lower, tolerance = 1e-9)
  on_points <- minimax(model_uniform(5, space = space_points(seq(1, 4, 0.01))), loss)
  expect_identical(on_points$status, "solved")
  expect_equal(on_points$upper, fit$upper, tolerance = 1e-3)
})

test_that("finitely many actions close on an interval where a user's likelihood ratio is flat", {
  model <- model_continuous(~ dunif(x, theta - 1, theta + 1), c(-Inf, Inf), space = c(0, 3))
  fit <- minimax(model, loss_actions(loss_squared(), 0:3))
  expect_identical(fit$status, "solved")
  atoms <- tidy(fit)
  x <- seq(-1, 4, length.out = 50001)
  joint <- outer(x, atoms$theta, function(x, theta) dunif(x, theta - 1, theta + 1)) %*% diag(atoms$weight)
  costs <- joint %*% outer(atoms$theta, 0:3, "-")^2
  expect_equal(sum(do.call(pmin, asplit(costs, 2))) * diff(x[1:2]), fit$lower, tolerance = 1e-3)
  expect_lte(max(risk_curve(model, fit$estimator, fit$loss, theta = 0:30 / 10)$risk), fit$upper * (1 + 1e-9))
})

test_that("a game closes quickly where the prior leaves the rule free on most counts", {
  # The truth can lie halfway between two actions, and then costs half their distance whatever the data.
  fit <- minimax(model_binomial(777), loss_actions(loss_absolute(), 0:6 / 6))
  expect_identical(fit$status, "solved")
  expect_equal(fit$upper, 1 / 12, tolerance = 1e-7)
  expect_lt(fit$iterations, 40)
})
