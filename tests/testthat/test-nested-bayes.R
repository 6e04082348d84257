prior <- prior_normal_inverse_gamma(mean = 1, n = 2, shape = 3, scale = 4)
values <- c(1.2, 3, 2.2, 5, -1)

# A posterior mean by brute force, on a grid in the standardised mean and the log of the variance.
posterior_mean <- local({
  grid <- expand.grid(z = seq(-12, 12, by = 0.1), variance = exp(seq(-3, 12, by = 0.05)))
  mean <- 2 + grid$z * sqrt(grid$variance / 7)
  likelihood <- Reduce(`*`, lapply(values, dnorm, mean, sqrt(grid$variance)))
  weight <- likelihood * dnorm(mean, 1, sqrt(grid$variance / 2)) * grid$variance^-2.5 * exp(-4 / grid$variance)
  function(f) sum(weight * f(mean, grid$variance)) / sum(weight)
})

test_that("Bayes estimates agree with the posterior on a grid", {
  bayes <- function(estimand, loss = NULL) {
    estimates(model_normal_mean_variance(5, estimand = estimand), est_bayes(prior, loss), x = values)$estimate
  }
  expect_close(bayes(~ theta[1]), posterior_mean(function(m, v) m))
  expect_close(bayes(~ sqrt(theta[2])), posterior_mean(function(m, v) sqrt(v)))
  expect_close(bayes(~ theta[1] / sqrt(theta[2]) - 2 * theta[2]), posterior_mean(function(m, v) m / sqrt(v) - 2 * v))
  expect_close(bayes(~ theta[2], loss_stein()), 1 / posterior_mean(function(m, v) 1 / v))
  scaled <- loss_weighted(loss_squared(), ~ 1 / theta[2]^2)
  expect_close(bayes(~ theta[2], scaled), posterior_mean(function(m, v) 1 / v) / posterior_mean(function(m, v) 1 / v^2))
})

test_that("the Jeffreys prior's credible intervals are the exact ones", {
  for (estimand in list(~ 3 - theta[1], ~ theta[2], ~ 1 / sqrt(theta[2]))) {
    model <- model_normal_mean_variance(5, estimand = estimand)
    found <- estimates(model, list(ci_credible(prior_jeffreys()), ci_exact()), x = values)
    expect_close(c(found$lower[1], found$upper[1]), c(found$lower[2], found$upper[2]))
  }
  one_sided <- function(estimand, null, theta) {
    test <- est_bayes(prior_jeffreys(), loss_test(null, 19))
    power_curve(model_normal_mean_variance(5, estimand = estimand), test, theta)$power
  }
  expect_close(c(one_sided(~ theta[1], c(-Inf, 2), c(2, 3)), one_sided(~ 1 / theta[2], c(0, 2), c(2, 0.5))), 0.05, 1e-8)
})

test_that("a Bayes rule's Bayes risk is the mean of the posterior variance", {
  risk <- function(estimand, prior) {
    bayes_risk(model_normal_mean_variance(5, estimand = estimand), est_bayes(prior), prior)$bayes_risk
  }
  expect_close(risk(~ theta[1], prior), 2 / 7, 1e-7)
  # Given the data the variance has shape 5.5, and so a variance of its second moment over 4.5.
  expect_close(risk(~ theta[2], prior), 8 / 4.5, 1e-7)
  expect_identical(risk(~ theta[2], prior_normal_inverse_gamma(1, 2, 1.5, 4)), Inf)
  arms <- model_two_arms(model_binomial(10), model_normal(4))
  pair <- prior_independent(prior_beta(1, 1), prior_normal(3, 1))
  found <- bayes_risk(arms, list(est_bayes(pair), est_mle()), pair)
  expect_close(found$bayes_risk, c(1 / 72 + 1 / 5, 1 / 60 + 1 / 4), 1e-7)
})

test_that("other Bayes risks follow one parameter where they can", {
  model <- model_normal_mean_variance(5)
  withr::local_seed(1)
  missed <- bayes_risk(model, list(ci_exact(0.9), ci_credible(prior, 0.9)), prior, loss_miss())
  expect_identical(missed$method, c("quadrature", "simulation"))
  expect_close(missed$bayes_risk, 0.1, absolute = 4 * missed$error)
  tail <- bayes_risk(model, est_mle(), prior, loss_deviation(1))$bayes_risk
  expect_close(tail, 2 * pt(-sqrt(5 * 3 / 4), 6), 1e-7)
  arms <- model_two_arms(model_normal(2), model_normal(2))
  pair <- prior_independent(prior_normal(0, 1), prior_normal(0, 1))
  # The mean of the better arm, less that of the one that looks better.
  expect_close(bayes_risk(arms, est_best_arm(), pair, loss_regret())$bayes_risk, (1 - sqrt(2 / 3)) / sqrt(pi), 1e-7)
})

test_that("a mixture of conjugate priors gives the mean and the quantiles of its posterior", {
  mixture <- prior_mixture(list(prior, prior_normal_inverse_gamma(-2, 1, 2, 9)))
  model <- model_normal_mean_variance(5)
  summary <- glance(posterior_dist(model, mixture, x = values))
  found <- estimates(model, list(est_bayes(mixture), est_bayes(mixture, loss_absolute())), x = values)
  expect_close(found$estimate, c(summary$mean[1], summary$median[1]))
})

test_that("a t posterior has no LINEX rule", {
  expect_error(estimates(model_normal_mean_variance(5), est_bayes(prior, loss_linex(0.5)), x = values), "infinite")
})

test_that("a user's loss of the error shifts the posterior mean of normal arms", {
  arms <- model_two_arms(model_normal(4), model_normal(4))
  rule <- est_bayes(prior_flat(), loss_custom(~ pmax(3 * (theta - estimate), estimate - theta)))
  expect_equal(risk_curve(arms, rule, theta = c(1, 2))$bias, qnorm(0.75) * sqrt(0.5), tolerance = 1e-6)
})
