test_that("a whole sample gives the posterior of its sufficient statistic", {
  model <- coded_count(2, n = 5)
  x <- c(0, 2, 1, 2, 2)
  posterior <- posterior_dist(model, prior_beta(2, 1), x)
  expect_close(quantile(posterior, c(0.1, 0.5)), qbeta(c(0.1, 0.5), 9, 4))
  expect_close(glance(posterior_dist(model, posterior, c(0, 0, 0, 0, 1)))$mean, 10 / 23)
  expect_close(posterior_risk(model, prior_beta(2, 1), x, 9 / 13)$posterior_risk, 36 / (13^2 * 14))
  rules <- list(est_mle(), est_bayes(prior_beta(2, 1), loss_absolute()), median, est_constant(0.2))
  expect_close(estimates(model, rules, x)$estimate, c(0.7, qbeta(0.5, 9, 4), 2, 0.2))
  expect_draws(autoplot(posterior))
})

test_that("a large sample keeps its digits", {
  rules <- list(est_mle(), est_bayes(prior_flat()))
  for (ones in c(10, 50000)) {
    x <- rep(0:1, c(1e5 - ones, ones))
    expect_close(estimates(coded_count(1, n = 1e5), rules, x)$estimate, c(ones / 1e5, (ones + 1) / 100002))
  }
})

test_that("its simulated risks agree with the exact ones", {
  withr::local_seed(1)
  rules <- list(est_mle(), est_bayes(prior_beta(2, 2)))
  curve <- risk_curve(coded_count(2, n = 3), rules, theta = 0.3)
  expect_identical(unique(curve$method), "simulation")
  expect_close(curve$risk, risk_curve(model_binomial(6), rules, theta = 0.3)$risk, absolute = 4 * curve$error)
  average <- bayes_risk(coded_count(2, n = 3), ~ mean(x) / 2, prior_flat(), reps = 2000)
  expect_close(average$bayes_risk, 1 / 36, absolute = 4 * average$error)
})

test_that("what needs a sufficient statistic is refused", {
  model <- coded_count(2, n = 3)
  expect_error(minimax(model), "sufficient statistic")
  expect_error(max_risk(model, est_minimax()), "sufficient statistic")
  expect_error(estimates(model, est_mle(), statistic = 1), "whole sample")
  expect_error(posterior_dist(model, prior_flat(), c(0, 1, 7)), "outcomes")
})

test_that("the MLE is the highest of several peaks", {
  withr::local_seed(3)
  densities <- list(
    function(x, theta) dcauchy(x, theta), function(x, theta) dcauchy(x, 2 * theta + 3, 0.2),
    function(x, theta) 0.6 * dnorm(x, theta) + 0.4 * dnorm(x, theta + 5)
  )
  grid <- seq(-16, 12, by = 0.002)
  for (density in densities) {
    model <- model_continuous(density, c(-Inf, Inf), n = 4, space = c(-Inf, Inf))
    for (x in replicate(6, runif(4, -8, 8), simplify = FALSE)) {
      height <- function(theta) colSums(log(outer(x, theta, density)))
      expect_gte(height(estimates(model, est_mle(), x = x)$estimate), max(height(grid)))
    }
  }
})

test_that("the MLE lies exactly at a jump, and at the left end of a level stretch", {
  mle <- function(density, x, space = c(-Inf, Inf)) {
    estimates(model_continuous(density, space, n = length(x), space = space), est_mle(), x = x)$estimate
  }
  expect_close(mle(~ dunif(x, 0, theta), c(0.3, 2.7, 1.1), c(0, Inf)), 2.7, 1e-14)
  expect_close(mle(~ exp(-abs(x - theta)) / 2, c(-1, 0.2, 3, 4)), 0.2, 1e-14)
  expect_close(mle(~ dunif(x, theta - 0.5, theta + 0.5), c(0.2, 0.6)), 0.1, 1e-14)
})

test_that("a simulated MLE agrees with its formula on the same samples", {
  model <- model_continuous(~ dexp(x, theta), c(0, Inf), n = 6, space = c(0, Inf))
  found <- risk_curve(model, list(est_mle(), ~ 1 / mean(x)), loss_absolute(), theta = 3, reps = 500)
  expect_close(found$risk[1], found$risk[2])
})
