# Games whose least favourable prior has a density.

# The lower bound may be rounded down, but only by a part of the tolerance.
expect_rounded_down <- function(fit, bayes_risk) {
  testthat::expect_lte(fit$lower, bayes_risk + 1e-9 * fit$scale)
  testthat::expect_gte(fit$lower, bayes_risk - 0.3 * fit$tol * fit$scale)
}

test_that("absolute loss closes to 1e-6, and plain integrals confirm both bounds", {
  model <- model_normal(space = c(-1, 1))
  fit <- unserialize(serialize(minimax(model, loss_absolute()), NULL))
  expect_identical(fit[c("status", "tol", "grid")], list(status = "solved", tol = 1e-6, grid = TRUE))
  x <- seq(-8, 8, by = 5e-4)
  rule <- estimates(model, fit$estimator, statistic = x)$estimate
  expect_true(all(abs(rule) <= 1))
  risks <- vapply(seq(-1, 1, by = 0.05), function(theta) 5e-4 * sum(dnorm(x, theta) * abs(rule - theta)), 0)
  expect_close(max(risks), fit$upper, 2e-7)
  prior <- tidy(fit)
  least <- function(x) {
    mass <- prior$weight * dnorm(x, prior$theta)
    sum(mass * abs(prior$theta - prior$theta[which.max(cumsum(mass) >= sum(mass) / 2)]))
  }
  expect_rounded_down(fit, 0.004 * sum(vapply(seq(-8, 8, by = 0.004), least, 0)))
})

test_that("one uniform value on [1, 2] has its known minimax risk", {
  # With atoms at the ends, the rule is a constant d up to 1 and 2 beyond, and (d - 1)^2 = (2 - d)^2 / 2.
  fit <- minimax(model_uniform(1, space = c(1, 2)))
  expect_close(c(fit$lower, fit$upper), (sqrt(2) - 1)^2, 1e-6)
})

test_that("the general verbs confirm the bounds", {
  skip_on_cran()
  laplace <- model_continuous(~ exp(-abs(x - theta)) / 2, c(-Inf, Inf), space = c(-1.5, 1.5))
  games <- list(
    list(model_uniform(8, space = c(1, 1.4)), loss_weighted(loss_squared(), ~ 1 / theta)),
    list(model_uniform(8, space = c(1, 1.6)), loss_absolute()),
    list(model_uniform(3, space = c(0, 2)), loss_squared()),
    list(model_exponential(8, space = c(1, 1.5)), loss_linear(3, 1)),
    list(model_uniform(2, space = c(0.5, 0.51), estimand = ~ exp(-theta)), loss_linear(1, 9)),
    list(model_normal(space = c(-1, 1), estimand = ~ pmax(theta, 0)), loss_absolute()),
    list(model_normal(space = space_points(0:450 / 150)), loss_absolute()),
    list(laplace, loss_squared())
  )
  for (game in games) {
    fit <- minimax(game[[1]], game[[2]])
    expect_identical(fit$status, "solved")
    expect_lte(fit$tol, 1e-4)
    worst <- max_risk(game[[1]], fit$estimator, game[[2]])$max_risk
    expect_lte(worst, fit$upper * (1 + 1e-9))
    # Towards a scale of 0, the search does not visit every ripple.
    expect_close(worst, fit$upper, if (game[[1]]$space$range[1] == 0) fit$tol else 2e-8)
    expect_rounded_down(fit, average_risk(game[[1]], est_bayes(fit$prior), fit$prior, game[[2]]))
  }
})

test_that("the lower bound under a cusp is that of a plain sum", {
  fit <- minimax(model_normal(space = c(-1, 1)), loss_power(1.5))
  prior <- tidy(fit)
  least <- function(x) {
    mass <- prior$weight * dnorm(x, prior$theta)
    optimize(function(estimate) sum(mass * abs(estimate - prior$theta)^1.5), c(-1, 1), tol = 1e-11)$objective
  }
  expect_identical(fit[c("status", "tol")], list(status = "solved", tol = 1e-6))
  expect_rounded_down(fit, 0.01 * sum(vapply(seq(-8, 8, 0.01), least, 0)))
})

test_that("a tolerance of the user's is kept, and bounds at two tolerances overlap", {
  model <- model_continuous(~ exp(-abs(x - theta)) / 2, c(-Inf, Inf), space = c(-1, 1))
  fits <- lapply(c(1e-3, 2e-5), function(tol) minimax(model, loss_absolute(), tol = tol))
  expect_identical(lapply(fits, `[[`, "tol"), list(1e-3, 2e-5))
  expect_identical(lapply(fits, `[[`, "status"), list("solved", "solved"))
  expect_lte(max(fits[[1]]$lower, fits[[2]]$lower), min(fits[[1]]$upper, fits[[2]]$upper))
})

test_that("truths that tie on a stretch of the data do not keep the gap open", {
  model <- model_continuous(~ dunif(x, theta - 1, theta + 1), c(-Inf, Inf), space = space_points(0:1))
  # Half of the data say nothing, and there the best estimate is 1 / 2 on average.
  fit <- minimax(model, loss_absolute())
  expect_close(c(fit$lower, fit$upper, max_risk(model, fit$estimator, loss_absolute())$max_risk), 1 / 4, 1e-8)
})

test_that("a loss that forgives small errors closes, also where it forgives them all", {
  forgiving <- function(size) loss_custom(~ pmax(abs(estimate - theta) - size, 0))
  model <- model_normal(space = c(-1, 1))
  fit <- minimax(model, forgiving(0.3), tol = 1e-3)
  expect_identical(fit$status, "solved")
  expect_close(max_risk(model, fit$estimator, forgiving(0.3))$max_risk, fit$upper, 2e-8)
  expect_identical(minimax(model, forgiving(1.5))[c("upper", "status")], list(upper = 0, status = "solved"))
})

test_that("prints and plots say that the prior is a grid's, unless the fit does not", {
  fit <- minimax(model_normal(space = c(-2, 2)), loss_absolute(), tol = 1e-3)
  expect_match(format(fit), "approximated on a grid", all = FALSE)
  plot <- autoplot(fit, show = "risk")
  expect_match(plot$labels$caption, "approximated on a grid")
  drawn <- ggplot2::ggplot_build(plot)$data
  circles <- Find(function(layer) identical(unique(layer$shape), 21), drawn)
  expect_identical(circles$x, c(-2, 2))
  bars <- Find(function(layer) !is.null(layer$xmin), drawn)
  expect_gt(bars$ymax[20], bars$ymax[3])
  fit$grid <- NULL
  expect_match(format(fit), "atoms at theta", all = FALSE)
  expect_false(minimax(model_normal(space = c(-2, 2)))$grid)
})

test_that("the risk of a Bayes rule with many steps is the mean loss of its estimates", {
  withr::local_seed(1)
  prior <- prior_discrete(sort(runif(101, 1, 2)), runif(101))
  chances <- ppoints(1000)
  games <- list(
    list(model_normal(4), loss_linear(3, 1), qnorm(chances, 1.5, 1 / 2), function(a) pmax(3 * (1.5 - a), a - 1.5)),
    list(model_exponential(2), loss_absolute(), qgamma(chances, 2, 1.5), function(a) abs(a - 1.5)),
    list(
      model_exponential(5, estimand = ~ 1 / theta), loss_linear(1, 4), qgamma(chances, 5, 1.5),
      function(a) pmax(1 / 1.5 - a, 4 * (a - 1 / 1.5))
    ),
    list(model_uniform(3), loss_squared(), 1.5 * chances^(1 / 3), function(a) (a - 1.5)^2)
  )
  for (game in games) {
    rule <- est_bayes(prior, game[[2]])
    estimate <- estimates(game[[1]], rule, statistic = game[[3]])$estimate
    found <- risk_curve(game[[1]], rule, game[[2]], theta = 1.5)
    expect_close(c(found$risk, found$variance), c(mean(game[[4]](estimate)), var(estimate)), 1e-2)
  }
})

test_that("summing many steps agrees with integrating them", {
  prior <- prior_discrete(seq(1, 2, length.out = 101))
  curve <- function() risk_curve(model_uniform(3), est_bayes(prior), theta = c(0.7, 1.5, 2.5))
  general <- withr::with_options(list(minimaxr.shortcuts = FALSE), curve())
  for (column in c("risk", "bias", "variance")) expect_close(curve()[[column]], general[[column]])
})

test_that("the Bayes rule of many atoms heeds the loss's weight", {
  theta <- seq(-2, 2, length.out = 120)
  weighted <- loss_weighted(loss_absolute(), ~ exp(theta / 2))
  risk <- function(rule) risk_curve(model_normal(), rule, loss_absolute(), theta = c(0, 1))$risk
  expect_equal(
    risk(est_bayes(prior_discrete(theta), weighted)), risk(est_bayes(prior_discrete(theta, exp(theta / 2))))
  )
})
