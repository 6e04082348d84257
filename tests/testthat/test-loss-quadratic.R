test_that("a loss is read as a parabola only if its syntax shows one", {
  read <- function(fn) quadratic_form(translate(fn, list(quote(theta), quote(estimate))))
  expect_identical(read(function(theta, estimate) 3 * abs(theta - estimate)^2 + 1), list(1, 0, 3))
  expect_identical(read(function(theta, estimate) (estimate / theta - 1)^2)[1:2], list(0, 0))
  expect_null(read(function(theta, estimate) (estimate - theta)^4))
  expect_null(read(function(theta, estimate) (estimate - theta)^2 / estimate))
  expect_null(read(function(theta, estimate) estimate * theta))
  expect_null(read(function(theta, estimate) ifelse(estimate > theta, 2, 1) * (estimate - theta)^2))
})

test_that("a quadratic loss has a weighted posterior mean as its Bayes action", {
  prior <- prior_gamma(3, rate = 2)
  action <- function(loss, model = model_poisson(1)) estimates(model, est_bayes(prior), x = 4, loss = loss)$estimate
  # The posterior is Gamma(7, 3).
  moment <- function(k) gamma(7 + k) / gamma(7) / 3^k
  expect_equal(action(loss_custom(~ (estimate / theta - 1)^2)), moment(-1) / moment(-2), tolerance = 1e-10)
  expect_equal(action(loss_custom(~ theta * (estimate - theta^2)^2)), moment(3) / moment(1), tolerance = 1e-10)
  expect_equal(action(loss_custom(~ (estimate - theta)^2 + estimate^2)), moment(1) / 2, tolerance = 1e-10)
  expect_equal(action(loss_custom(~ (estimate - theta)^2, actions = c(0, 2))), 2)
  both <- loss_weighted(loss_custom(~ (estimate - theta)^2 / theta + 1), ~theta)
  expect_equal(action(both, model_poisson(1, estimand = ~ theta^2)), moment(1) / moment(-1), tolerance = 1e-10)
})

test_that("minimax fits under quadratic losses agree with the general path", {
  model <- model_binomial(7, space = c(0.1, 0.8))
  for (loss in list(
    loss_custom(~ 3 * (estimate - theta)^2), loss_custom(~ ((estimate - theta)^2 + 0.1) / (1 + theta^2)),
    loss_custom(~ (estimate - theta^2)^2 / theta), loss_custom(~ estimate^2 - 2 * estimate * theta),
    loss_weighted(loss_custom(~ (estimate - theta)^2 + 0.01 * (theta > 0.4)), ~ 1 + theta)
  )) {
    fit <- minimax(model, loss)
    expect_identical(fit$status, "solved")
    withr::with_options(list(minimaxr.shortcuts = FALSE), {
      general <- minimax_bounds(model, fit$estimator, fit$prior, loss)
    })
    expect_equal(c(fit$lower, fit$upper), c(general$lower, general$upper), tolerance = 1e-6)
  }
  # The MLE has constant risk 1 / n here, and is Bayes for the uniform prior.
  expect_equal(minimax(model_binomial(10), loss_custom(~ (estimate - theta)^2 / (theta * (1 - theta))))$upper, 0.1)
  expect_equal(minimax(model, loss_custom(~ (estimate - 3)^2 + theta))$lower, 0.8)
  expect_error(minimax(model, loss_custom(~ (theta - 0.5) * (estimate - theta)^2)), "not convex")
  shifted <- loss_custom(~ 2 * (estimate - theta)^2 + theta)
  excess <- function(loss) minimax(model, loss, relative_to = est_mle())$upper
  expect_equal(excess(shifted), 2 * excess(loss_squared()), tolerance = 1e-6)
})

test_that("a smooth custom loss is solved on a finite space of a continuous model", {
  fit <- minimax(model_normal(space = space_points(c(-0.2, 0.2))), loss_custom(~ cosh(estimate - theta)))
  # By symmetry the prior is even, and its Bayes action is half a difference of logarithms.
  rule <- function(x) (log(cosh(0.2 * (x + 1))) - log(cosh(0.2 * (x - 1)))) / 2
  risk <- integrate(function(x) cosh(rule(x) - 0.2) * dnorm(x, 0.2), -12, 12, rel.tol = 1e-12)$value
  expect_equal(c(fit$lower, fit$upper), c(risk, risk), tolerance = 1e-8)
})

test_that("a custom loss that R can differentiate is solved as its built-in twin is", {
  model <- model_normal(space = c(1, 4))
  fit <- minimax(model, loss_custom(~ estimate / theta - log(estimate / theta) - 1))
  expect_identical(fit$status, "solved")
  expect_equal(fit$upper, minimax(model, loss_stein())$upper, tolerance = 1e-8)
})
