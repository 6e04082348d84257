test_that("risks are the integrals over the chi-square, at any size and scale", {
  for (n in c(2, 3, 8, 1e6)) {
    shape <- (n - 1) / 2
    theta <- c(1e-6, 1, 1e6)
    model <- model_normal_variance(n)
    expect_close(risk_at(model, ~ var(x), theta, loss_stein()), log(shape) - digamma(shape), 1e-8)
    expect_close(
      risk_at(model, est_mle(), theta, loss_absolute()) / theta,
      gamma_mean(function(squares) abs(squares / n - 1), shape, 0.5, knots = n)
    )
  }
})

test_that("a pole at 0 is integrated where it can be", {
  precision <- function(n) risk_at(model_normal_variance(n, estimand = ~ 1 / theta), ~ (n - 3) / (n - 1) / var(x), 1)
  expect_close(c(precision(5), precision(6), precision(9)), c(Inf, 2, 1 / 2))
})

test_that("only an unknown mean makes the sample variance sufficient", {
  method <- function(...) risk_curve(model_normal_variance(5, ...), ~ sd(x)^2, theta = 1, reps = 100)$method
  expect_identical(c(method(), method(mean_known = TRUE)), c("quadrature", "simulation"))
})

test_that("the MLE among points maximises over the mean too", {
  model <- model_normal_variance(3, space = space_points(c(1, 4)))
  border <- 4 * log(4)
  expect_identical(estimates(model, est_mle(), statistic = border + c(-0.01, 0.01))$estimate, c(1, 4))
})

test_that("the marginal density under an inverse gamma prior is an F density", {
  squares <- c(0.01, 3, 500)
  found <- marginal_density(model_normal_variance(6), prior_inverse_gamma(3, 6), squares)$density
  expect_close(found, stats::df(squares / 10, 5, 6) / 10)
})

test_that("a posterior that spans many octaves has the mean of its generalised inverse Gaussian form", {
  squares <- 10^c(-60, -30, -8, 0, 4)
  z <- 2 * sqrt(squares)
  exact <- sqrt(squares) / 2 * besselK(z, 0.5, TRUE) / besselK(z, -0.5, TRUE)
  prior <- prior_gamma(3, rate = 2)
  expect_close(bayes_action(model_normal_variance(8), prior, squares, loss_squared()), exact)
  # The rule is sqrt(S) / 2, and S / theta is chi-squared with 7 degrees of freedom.
  root <- sqrt(2) * gamma(4) / gamma(3.5)
  moment <- function(k) gamma(3 + k) / gamma(3) / 2^k
  expect_close(
    bayes_risk(model_normal_variance(8), est_bayes(prior), prior)$bayes_risk,
    7 / 4 * moment(1) - root * moment(1.5) + moment(2)
  )
})

test_that("a rule is simulated under an unknown mean only if its risk is the same at every mean", {
  withr::local_seed(1)
  model <- model_normal_variance(5)
  # Each is a multiple of a chi-square, with 1, 4 and 3 degrees of freedom.
  invariant <- list(~ (x[1] - x[2])^2 / 2, ~ (mean(x^2) - mean(x)^2) * 5 / 4, ~ var(sample(x, 4)))
  expect_within_noise(risk_curve(model, invariant, theta = 1, reps = 4000), 2 / c(1, 4, 3))
  expect_no_error(risk_curve(model, list(~ mad(x)^2, ~ IQR(x)^2, ~ diff(range(x))^2), theta = 1, reps = 50))
  for (rule in list(~ sum(x^2) / (n + 2), ~ min(var(x), mean(x^2)), ~ var(x) * (abs(mean(x) - 50) > 1))) {
    expect_error(compare_risk(model, list(var, rule)), "unknown\\s+mean")
    expect_error(max_risk(model, rule), "unknown\\s+mean")
    expect_error(risk_curve(model, rule), "unknown\\s+mean")
    expect_error(bayes_risk(model, rule, prior_gamma(2, rate = 2)), "unknown\\s+mean")
  }
  expect_equal(estimates(model, ~ mean(x^2), x = 1:5)$estimate, 11)
  known <- model_normal_variance(5, mean_known = TRUE)
  expect_within_noise(risk_curve(known, ~ mean(x^2), theta = 1, reps = 4000), 2 / 5)
})
