box <- model_sampler(function(theta) theta + runif(7, -1, 1), space = c(-2, 2))

test_that("a sampler works in every verb that simulates", {
  withr::local_seed(1)
  rules <- list(mean, midrange = ~ (min(x) + max(x)) / 2)
  want <- c(1 / 21, 1 / 36)
  expect_within_noise(risk_curve(box, rules, theta = 1, reps = 2000), want)
  expect_within_noise(bayes_risk(box, rules, prior_flat(), reps = 2000), want, "bayes_risk")
  expect_within_noise(max_risk(box, rules, reps = 500), want, "max_risk")
  expect_equal(compare_risk(box, rules, reps = 500)$best, "midrange")
  expect_equal(estimates(box, rules, x = c(0, 0, 3))$estimate, c(1, 1.5))
  expect_equal(risk_curve(box, list(est_constant(1), ~1), theta = -2, reps = 2)$risk, c(9, 9))
  expect_equal(range(risk_curve(box, mean, reps = 10)$theta), c(-2, 2))
})

test_that("the data may be any object, of any length", {
  withr::local_seed(2)
  line <- model_sampler(~ list(t = 1:3, y = theta * 1:3 + rnorm(3)), space = c(-Inf, Inf))
  expect_within_noise(risk_curve(line, ~ sum(x$t * x$y) / 14, theta = 2, reps = 2000), 1 / 14)
  ragged <- model_sampler(~ rnorm(sample(c(1, 4), 1), theta), space = c(0, 1))
  expect_within_noise(risk_curve(ragged, mean, theta = 1, reps = 2000), 5 / 8)
  gaps <- model_sampler(~ c(NA, rnorm(1, theta)), space = c(0, 1))
  expect_within_noise(risk_curve(gaps, ~ median(x, na.rm = TRUE), theta = 1, reps = 2000), 1)
})

test_that("`n` is the model's if it has one, and otherwise the user's", {
  n <- 3
  risk <- function(...) risk_curve(model_sampler(~ rep(theta, n), space = 0:1, ...), sum, theta = 1, reps = 2)$bias
  expect_equal(c(risk(), risk(n = 5)), c(2, 4))
})

test_that("whatever needs a likelihood is refused for that reason", {
  refused <- function(code) expect_error(code, class = "minimaxr_likelihood")
  for (rule in list(est_mle(), est_bayes(prior_flat()), est_minimax(), est_linear(2), est_soft_threshold(1))) {
    refused(risk_curve(box, rule))
  }
  refused(risk_curve(box, mean, loss_kl()))
  refused(risk_curve(box, mean, loss_predictive(loss_squared())))
  refused(bayes_risk(box, mean, prior_jeffreys()))
  refused(posterior_dist(box, prior_flat(), x = 1))
  refused(posterior_risk(box, prior_flat(), x = 1))
  refused(marginal_density(box, prior_flat()))
  refused(estimates(box, mean))
  refused(minimax_bounds(box, mean, prior_flat()))
  refused(minimax_bounds(model_sampler(identity, space = c(-Inf, Inf)), mean, prior_flat()))
})

test_that("bad samplers are named", {
  expect_error(model_sampler(identity), "`space` must be given")
  expect_error(model_sampler(3, space = 0:1), "`sampler` must be")
  expect_error(risk_curve(model_sampler(~ stop("no"), space = 0:1), mean, theta = 1), "sampler failed at theta = 1")
})

test_that("results plot with a band", {
  withr::local_seed(3)
  rules <- list(mean, median)
  results <- list(
    risk_curve(box, rules, reps = 50), max_risk(box, rules, reps = 50), compare_risk(box, rules, reps = 50),
    bayes_risk(box, rules, prior_normal(0, 1), reps = 50)
  )
  for (result in results) {
    layers <- ggplot2::ggplot_build(autoplot(result))$data
    expect_true(any(vapply(layers, function(layer) any(layer$ymin > 0 & layer$ymax > layer$ymin), NA)))
  }
})
