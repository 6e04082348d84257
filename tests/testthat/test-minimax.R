expect_solved <- function(fit, value = fit$upper, tol = 1e-8) {
  testthat::expect_identical(fit$status, "solved")
  expect_close(c(fit$lower, fit$upper), value, 2 * tol)
}

# The data on a grid: the counts, or trapezoid nodes, which are exact to rounding for a smooth rule.
gridded <- function(model) {
  if (model$kind == "binomial") {
    return(list(at = 0:model$n, mass = function(theta) dbinom(0:model$n, model$n, theta)))
  }
  se <- model$sd / sqrt(model$n)
  at <- seq(model$space$range[1] - 9 * se, model$space$range[2] + 9 * se, by = se / 8)
  list(at = at, mass = function(theta) dnorm(at, theta, se) * se / 8)
}

# The Bayes risk of the fit's prior and the maximum risk of its rule, by plain sums.
summed_bounds <- function(fit, cost) {
  data <- gridded(fit$model)
  range <- fit$model$space$range
  prior <- tidy(fit)
  expected <- function(mass, truth, estimate) sum((mass * cost(truth, estimate))[mass > 0])
  joint <- sapply(prior$theta, data$mass) %*% diag(prior$weight, nrow(prior))
  least <- apply(joint, 1, function(mass) {
    at <- function(estimate) expected(mass, prior$theta, estimate)
    min(optimize(at, range, tol = 1e-12)$objective, sapply(prior$theta, at))
  })
  rule <- estimates(fit$model, fit$estimator, statistic = data$at)$estimate
  risk <- function(theta) expected(data$mass(theta), theta, rule)
  cells <- seq(range[1], range[2], length.out = 81)
  top <- function(from, to) optimize(risk, c(from, to), maximum = TRUE, tol = 1e-10)$objective
  tops <- mapply(top, cells[-81], cells[-1])
  c(sum(least), max(tops, sapply(c(cells, prior$theta), risk)))
}

test_that("both bounds hold by independent sums on random problems", {
  withr::local_seed(1)
  smooth <- list(
    list(loss_squared(), function(t, a) (a - t)^2),
    list(loss_linex(1.5), function(t, a) exp(1.5 * (a - t)) - 1.5 * (a - t) - 1),
    list(loss_power(4), function(t, a) (a - t)^4),
    list(loss_weighted(loss_squared(), ~ 2 + theta^2), function(t, a) (2 + t^2) * (a - t)^2),
    list(loss_custom(~ cosh(estimate - theta) - 1), function(t, a) cosh(a - t) - 1)
  )
  for_counts <- list(
    list(loss_kl(), function(t, a) t * log(t / a) + (1 - t) * log((1 - t) / (1 - a))),
    list(loss_linear(3, 1), function(t, a) pmax(3 * (t - a), a - t)),
    list(loss_power(1.5), function(t, a) abs(a - t)^1.5),
    list(loss_custom(~ abs(estimate - theta) + (estimate - theta)^2), function(t, a) abs(a - t) + (a - t)^2)
  )
  check <- function(model, loss) {
    fit <- minimax(model, loss[[1]])
    expect_solved(fit)
    expect_close(summed_bounds(fit, loss[[2]]), c(fit$lower, fit$upper), 5e-9, info = format(fit)[1])
  }
  for (loss in smooth) check(model_normal(sample(3, 1), space = runif(1, -2, 0) + c(0, runif(1, 1, 4))), loss)
  for (loss in c(smooth, for_counts)) {
    check(model_binomial(sample(2:25, 1), space = c(runif(1, 0.01, 0.3), runif(1, 0.5, 0.99))), loss)
  }
})

test_that("a narrow interval has the two-point prior, whose rule is a hyperbolic tangent", {
  fit <- minimax(model_normal(space = c(-0.8, 0.8)))
  expect_solved(fit, normal_risk(function(x) 0.8 * tanh(0.8 * x), 0.8))
  expect_close(unlist(tidy(fit)), c(-0.8, 0.8, 0.5, 0.5))
})

test_that("the prior is clean and symmetric, and a tight tolerance is met", {
  fit <- minimax(model_normal(space = c(-3, 3)), tol = 1e-10)
  # Published by Herrmann and by Firdaus.
  expect_solved(fit, 0.750625442108, 1e-10)
  prior <- tidy(fit)
  expect_identical(nrow(prior), 5L)
  expect_close(c(prior$theta, prior$weight), c(-rev(prior$theta), rev(prior$weight)), absolute = 1e-12)
})

test_that("a wide interval approaches the asymptotic risk from above", {
  fit <- minimax(model_normal(space = c(-50, 50)))
  expect_solved(fit)
  expect_gt(fit$lower, 1 / (1 + pi^2 / 50^2))
  expect_lt(fit$upper, 50^2 / (1 + 50^2))
})

test_that("shifting and rescaling a problem scales its minimax risk", {
  unit <- minimax(model_normal(space = c(-2.5, 2.5)))$upper
  expect_solved(minimax(model_normal(space = 1e6 + c(-2.5, 2.5))), unit)
  expect_solved(minimax(model_normal(100, sd = 1e-5, space = c(0, 5e-6))), 1e-12 * unit)
})

test_that("the solver rediscovers the closed forms", {
  for (n in c(1, 7, 150)) {
    value <- n / (4 * (n + sqrt(n))^2)
    expect_solved(minimax(model_binomial(n), method = "numeric"), value)
    expect_solved(minimax(model_binomial(n)), value)
  }
  expect_solved(minimax(model_binomial(6), standardised_loss()), 1 / 6)
  expect_solved(minimax(model_normal(space = space_points(c(0, 3))), loss_absolute()), 3 * pnorm(-1.5))
})

test_that("an unbounded mean has a closed form and no proper prior", {
  fit <- minimax(model_mvnormal(3, n = 4))
  expect_solved(fit, 3 / 4)
  expect_null(fit$prior)
  expect_identical(nrow(tidy(fit)), 0L)
  expect_solved(minimax(model_normal(), loss_linex(2)), 2)
})

test_that("a ball in one dimension is an interval, and the general verbs confirm the bounds in more", {
  skip_on_cran()
  interval <- minimax(model_normal(4, space = c(-2, 2)))
  expect_solved(minimax(model_mvnormal(1, n = 4, space = space_ball(2))), interval$upper)
  model <- model_mvnormal(6, n = 2, cov = 3 * diag(6), space = space_ball(7))
  fit <- minimax(model)
  expect_solved(fit, max_risk(model, fit$estimator)$max_risk)
  expect_close(average_risk(model, fit$estimator, fit$prior), fit$lower)
  expect_solved(minimax(model, loss_kl()), fit$upper / 6)
  expect_named(tidy(fit), c("radius", "weight"))
})

test_that("est_minimax() works in the verbs, and a fit survives storage", {
  model <- model_binomial(6, space = c(0.1, 0.7))
  fit <- unserialize(serialize(minimax(model, loss_absolute()), NULL))
  worst <- max_risk(model, list(fit$estimator, est_minimax(), est_mle()), loss_absolute())$max_risk
  expect_close(worst[1:2], fit$upper)
  expect_gt(worst[3], fit$upper)
  expect_true(minimax_bounds(model, est_minimax(), fit$prior, loss_absolute())$is_minimax)
})

test_that("a fit that falls short warns and keeps true bounds", {
  model <- model_normal(space = space_points(c(-0.7, 0.7)))
  loss <- loss_power(1.05)
  expect_warning(fit <- minimax(model, loss, tol = 1e-14), class = "minimaxr_accuracy")
  expect_identical(fit$status, "gap not closed")
  expect_close(max_risk(model, fit$estimator, loss)$max_risk, fit$upper)
  expect_lte(fit$lower, fit$upper)
})

test_that("what cannot be solved is refused with the reason", {
  bounded <- model_normal(space = c(-2, 2))
  expect_snapshot(error = TRUE, {
    minimax(bounded, loss_deviation(1))
    minimax(bounded, loss_custom(~ min((estimate - theta)^2, 1)))
    minimax(model_normal(), method = "numeric")
    minimax(model_normal(space = c(0, 500)))
    minimax(model_poisson(150, space = c(1, 20)), loss_absolute())
    minimax(model_mvnormal(2, space = space_ball(1)), loss_absolute())
    minimax(bounded, tol = 0)
  })
})

test_that("bounds that cross by more than rounding are an internal error", {
  crossing <- function(excess) {
    solved <- function(...) list(lower = 1 + excess, upper = 1, estimator = est_mle(), tol = 1e-8)
    registerS3method("solve_game", "crossing_model", solved, asNamespace("minimaxr"))
    model <- model_binomial(4)
    minimax(structure(model, class = c("crossing_model", class(model))), method = "numeric")
  }
  expect_error(crossing(1e-8), class = "minimaxr_internal")
  expect_identical(crossing(1e-15)$lower, 1 + 1e-15)
  expect_identical(glance(crossing(1e-15))$gap, 0)
})

test_that("a fit says whether it rests on samples of a user's code", {
  loss <- loss_weighted(loss_squared(), ~ 2 + sin(theta))
  fit <- minimax(model_normal(space = c(-1, 1)), loss)
  expect_true(fit$searched)
  expect_match(format(fit), "found by a search", all = FALSE)
  expect_false(minimax(model_normal(space = space_points(c(-1, 1))), loss)$searched)
  expect_false(minimax(model_normal(space = c(-1, 1)))$searched)
  expect_false(minimax(model_binomial(3))$searched)
})

test_that("under relative error no rule beats the constant 0", {
  expect_solved(minimax(model_binomial(10), loss_weighted(loss_squared(), ~ 1 / theta^2), tol = 1e-5), 1, 1e-5)
})

test_that("the bounds see the short stretches on which the data give theta away", {
  model <- model_continuous(~ dunif(x, theta - 1, theta + 1), c(-Inf, Inf), space = space_points(c(4, 5) / 32))
  expect_solved(minimax(model), (1 - 1 / 64) / 64^2)
})

test_that("the upper bound covers a shallow peak beside a kink", {
  fit <- minimax(model_binomial(9), loss_power(3))
  rule <- estimates(fit$model, fit$estimator, statistic = 0:9)$estimate
  risks <- outer(0:20000 / 20000, 0:9, function(theta, x) dbinom(x, 9, theta) * abs(rule[x + 1] - theta)^3)
  expect_lte(max(rowSums(risks)), fit$upper * (1 + 1e-11))
})

test_that("the upper bound covers the risk of a rule that is found from a user's loss", {
  huber <- function(error) ifelse(abs(error) < 1, error^2 / 2, abs(error) - 1 / 2)
  points <- c(-27, -13.5, 18) / 32
  fit <- minimax(model_normal(space = space_points(points)), loss_custom(~ huber(estimate - theta)))
  risks <- column_integrals(function(x) {
    rule <- estimates(fit$model, fit$estimator, statistic = x)$estimate
    outer(x, points, dnorm) * huber(outer(rule, points, `-`))
  }, -40:40 / 4, 1e-12)
  expect_lte(max(risks$value), fit$upper * (1 + 5e-10))
  expect_identical(fit$status, "solved")
})

test_that("a prior has no surplus atoms, and takes few steps, at any width", {
  fits <- list(
    minimax(model_normal(space = c(-23.4, 23.4))), minimax(model_normal(space = c(-35.45, 35.45))),
    minimax(model_poisson(88, space = c(0.37, 8.8))), minimax(model_binomial(400, space = c(0, 0.8)), loss_kl()),
    minimax(model_mvnormal(7, space = space_ball(27.6)))
  )
  # Their spaces' widths in standard errors. Atoms are about one apart, or more.
  widths <- c(46.8, 70.9, 2 * sqrt(88) * (sqrt(8.8) - sqrt(0.37)), 40 * asin(sqrt(0.8)), 27.6)
  summary <- do.call(rbind, lapply(fits, glance))
  expect_setequal(summary$status, "solved")
  expect_lt(max(summary$atoms / widths), 0.85)
  expect_lt(max(summary$iterations), 60)
})

test_that("a game of infinite value is refused", {
  expect_error(minimax(model_binomial(5), loss_stein()), "every rule has an infinite risk")
})
