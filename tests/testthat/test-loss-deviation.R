test_that("an error of exactly c on paper costs nothing", {
  expect_close(loss_value(loss_deviation(0.1), 0.3, c(2, 4, 5) / 10), c(0, 0, 1))
  expect_close(risk_at(model_binomial(20), ~ x / n, 0.7, loss_deviation(0.1)), sum(dbinom(c(0:11, 17:20), 20, 0.7)))
})

test_that("tiny risks keep their digits", {
  expect_close(risk_at(model_binomial(2000), est_mle(), 0.5, loss_deviation(0.2)), 2 * pbinom(599, 2000, 0.5))
  expect_close(risk_at(model_binomial(1e8), est_mle(), 0.5, loss_deviation(1e-3)), 2 * pbinom(499e5 - 1, 1e8, 0.5))
  expect_close(risk_at(model_normal(), list(est_mle(), ~x), 5, loss_deviation(30)), 2 * pnorm(-30))
})

test_that("the Bayes action is the centre of the likeliest window", {
  level <- root_of(function(a) dbeta(a + 0.05, 4, 10) - dbeta(a - 0.05, 4, 10), c(0.1, 0.5))
  expect_close(bayes_action(model_binomial(12), prior_flat(), c(0, 3), loss_deviation(0.05)), c(0.05, level))
})

test_that("a rule that barely crosses the limit is charged for the sliver", {
  # sin(x) passes 1 - 1e-6 on a stretch of this half width around each of its peaks.
  half <- acos(1 - 1e-6)
  peaks <- pi / 2 + pi * (-6:5)
  expect_close(
    risk_at(model_normal(), ~ sin(x), 0, loss_deviation(1 - 1e-6)), sum(pnorm(peaks + half) - pnorm(peaks - half)), 1e-7
  )
})

test_that("a window far narrower than the posterior sits on its mode", {
  squares <- 10^c(10, 16, 40)
  prior <- prior_inverse_gamma(2, 1)
  expect_close(bayes_action(model_normal_variance(21), prior, squares, loss_deviation(3)), (2 + squares) / 26, 1e-7)
  expect_close(bayes_action(model_uniform(20), prior_pareto(0.5, 6), squares, loss_deviation(3)), squares + 3)
})

test_that("the likeliest window may just take in a narrow spike", {
  density <- function(theta) dnorm(theta, 6592, 1408) + dnorm(theta, 5632, 44) / 8
  posterior <- function(theta) density(theta) * dnorm(8704, theta, 3000)
  level <- root_of(function(a) posterior(a + 608) - posterior(a - 608), 5632 + 608 + c(-400, 0))
  expect_close(bayes_action(model_normal(sd = 3000), on_line(density), 8704, loss_deviation(608)), level, 1e-7)
})

test_that("a jump within rounding of a cut is no divergence", {
  rule <- ~ max(x) + 0.0048828125 * exp(-((max(x) - 0.996826171875) / 0.000152587890625)^2)
  risks <- risk_at(model_uniform(583), rule, c(1.0005505086443949, 1.00055050866), loss_deviation(0.00115966796875))
  expect_close(risks[1], risks[2], 1e-6)
})

test_that("the best window under a mixture or a spike beats every window of a fine grid", {
  withr::local_seed(18)
  for (case in 1:12) {
    half <- exp(runif(1, -3, 1))
    means <- c(0, runif(1, 1, 5))
    sds <- c(1, runif(1, 0.1, 0.6))
    spike <- if (case %% 2 == 0) runif(1, -1, 3) else 50
    x <- runif(1, 0, 4)
    parts <- list(prior_normal(means[1], sds[1]), prior_normal(means[2], sds[2]), prior_discrete(spike))
    rule <- est_bayes(prior_mixture(parts, c(1, 1, 0.1)))
    action <- estimates(model_normal(1, sd = 2), rule, x = x, loss = loss_deviation(half))$estimate
    weights <- c(dnorm(x, means, sqrt(sds^2 + 4)), 0.1 * dnorm(x, spike, 2))
    spread <- 1 / sqrt(1 / sds^2 + 1 / 4)
    centre <- (means / sds^2 + x / 4) * spread^2
    held <- function(a) {
      part <- function(i) weights[i] * (pnorm(a + half, centre[i], spread[i]) - pnorm(a - half, centre[i], spread[i]))
      part(1) + part(2) + weights[3] * (abs(a - spike) <= half + 1e-14)
    }
    expect_gte(held(action), max(held(c(seq(-4, 8, by = 1e-3), spike + c(-half, half)))) * (1 - 1e-12))
  }
})

test_that("a window far narrower than a posterior with a spike sits on its mode", {
  prior <- prior_mixture(list(prior_inverse_gamma(4, 2), prior_discrete(2)), c(1, 1))
  found <- estimates(model_normal_variance(21), est_bayes(prior), statistic = 2e11, loss = loss_deviation(0.4))
  expect_equal(found$estimate, (2 + 1e11) / (4 + 10 + 1), tolerance = 1e-9)
})
