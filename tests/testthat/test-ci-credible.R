credible_ends <- function(model, prior, statistic, ...) {
  unlist(estimates(model, ci_credible(prior, ...), statistic = statistic)[c("lower", "upper")], use.names = FALSE)
}

test_that("equal tails are the posterior's quantiles, for any estimand", {
  expect_close(credible_ends(model_binomial(10), prior_beta(1, 1), 2), qbeta(c(0.025, 0.975), 3, 9))
  zero <- model_poisson(4, estimand = ~ exp(-theta))
  expect_close(credible_ends(zero, prior_gamma(2, rate = 1), 4), exp(-qgamma(c(0.975, 0.025), 6, 5)))
  square <- model_normal(estimand = ~ theta^2)
  expect_close(credible_ends(square, prior_flat(), 1, level = 0.9), qchisq(c(0.05, 0.95), 1, ncp = 1), 1e-8)
})

test_that("a posterior needs no mean", {
  cauchy <- model_continuous(~ dcauchy(x, theta), c(-Inf, Inf), space = c(-Inf, Inf))
  expect_close(credible_ends(cauchy, prior_flat(), 2), qcauchy(c(0.025, 0.975), 2))
})

test_that("the shortest interval has its level, and equal densities at its ends", {
  ends <- credible_ends(model_poisson(), prior_gamma(2, rate = 1), 1, hpd = TRUE)
  expect_close(diff(pgamma(ends, 3, 2)), 0.95)
  expect_close(dgamma(ends[1], 3, 2), dgamma(ends[2], 3, 2), 1e-7)
  expect_close(credible_ends(model_binomial(10), prior_beta(1, 1), 0, hpd = TRUE), c(0, 1 - 0.05^(1 / 11)))
})

test_that("on atoms an interval includes its ends, and the shortest is found by brute force", {
  withr::local_seed(3)
  for (i in 1:10) {
    points <- sort(runif(8))
    mass <- dbinom(3, 6, points) / sum(dbinom(3, 6, points))
    held <- outer(cumsum(mass) - mass, cumsum(mass), function(before, upto) upto - before)
    lengths <- outer(points, points, function(lower, upper) upper - lower)
    ends <- credible_ends(model_binomial(6), prior_discrete(points), 3, level = 0.7, hpd = TRUE)
    expect_close(diff(ends), min(lengths[held >= 0.7]))
  }
})

test_that("on average under its prior, a credible interval has its level", {
  prior <- prior_gamma(2, rate = 1)
  expect_close(bayes_risk(model_poisson(2), ci_credible(prior, 0.8), prior, loss_miss())$bayes_risk, 0.2)
})

test_that("a shortest interval under one peak has equal densities at its ends, and its level", {
  shortest <- ci_credible(prior_gamma(1.5, rate = 2), 0.9, hpd = TRUE)
  found <- estimates(model_poisson(3), shortest, statistic = c(0, 2, 40))
  shape <- 1.5 + c(0, 2, 40)
  expect_equal(dgamma(found$lower, shape, 5), dgamma(found$upper, shape, 5), tolerance = 1e-8)
  expect_equal(pgamma(found$upper, shape, 5) - pgamma(found$lower, shape, 5), rep(0.9, 3), tolerance = 1e-10)
})

test_that("the straight rules of a normal posterior agree with the general path", {
  prior <- prior_normal(1, 2)
  rules <- list(est_bayes(prior, loss_linear(3, 1)), est_bayes(prior, loss_linex(0.7)))
  found <- function() {
    ends <- estimates(model_normal(4), ci_credible(prior, 0.8), statistic = c(-3, 2))
    c(ends$lower, ends$upper, estimates(model_normal(4), rules, statistic = c(-3, 2))$estimate)
  }
  expect_equal(found(), withr::with_options(list(minimaxr.shortcuts = FALSE), found()), tolerance = 1e-10)
})

test_that("the coverage under a discrete prior on a scale jumps at its atoms", {
  interval <- ci_credible(prior_discrete(c(1, 2, 3.3), c(1, 0.91, 1)), 0.89)
  expect_true(all(c(1, 2, 3.3) %in% coverage_curve(model_exponential(10), interval)$theta))
  expect_true(min_coverage(model_exponential(10), interval)$attained)
})

test_that("a heavy tail is measured on its own scale, however small", {
  # The posterior is Pareto with index 1, so theta exceeds k times the maximum with chance 1 / k.
  for (maximum in c(1e-250, 1e-50, 1, 1e50)) {
    posterior <- posterior_dist(model_uniform(2), prior_flat(), statistic = maximum)
    expect_close(prior_probability(posterior, 200 * maximum, Inf), 1 / 200)
  }
  # Under the prior 1 / theta a credible interval is a confidence interval.
  expect_close(coverage_curve(model_uniform(1), ci_credible(prior_jeffreys()), theta = 1)$coverage, 0.95)
})
