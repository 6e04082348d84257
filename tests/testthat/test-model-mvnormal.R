test_that("a model prints in textbook notation and never writes out a spherical covariance", {
  expect_identical(format(model_mvnormal(5, n = 8)), "X1, ..., X8 ~ N5(theta, I), theta in R^5")
  expect_identical(model_mvnormal(3, cov = 4 * diag(3)), model_mvnormal(3, cov = 4))
  expect_lt(object.size(model_mvnormal(1e7)), 1e4)
})

test_that("bad models and data are refused", {
  expect_error(model_mvnormal(1e8), "`d` must be at most")
  expect_error(model_mvnormal(2, 5), "no name")
  expect_error(model_mvnormal(2, cov = matrix(1, 2, 2)), "positive definite")
  expect_error(model_mvnormal(2, cov = rbind(1:2, 3:4)), "symmetric, but has 3 at [2, 1]", fixed = TRUE)
  expect_error(model_mvnormal(2, cov = rbind(c(1, NA), 0:1)), "finite")
  expect_error(model_mvnormal(2, estimand = ~ sum(theta)), "`estimand`")
  model <- model_mvnormal(2, n = 3)
  expect_error(estimates(model, est_mle(), x = matrix(1:6, 2)), "d = 2 columns, not 3")
  expect_error(estimates(model, est_mle(), x = diag(2)), "n = 3 rows, not 2")
  expect_error(estimates(model, est_mle(), x = data.frame(a = 1:3, b = letters[1:3])), "numeric")
  expect_error(risk_curve(model, est_constant(1:3)), "2 values, not 3")
  expect_error(risk_curve(model_normal(), est_constant(1:3)), "1 value, not 3")
  expect_error(risk_curve(model_mvnormal(1e4, n = 1e4), ~ x[1, ], theta = 1:1e4), "`n` times `d`")
  expect_error(risk_curve(model, mean), "2 numbers")
  expect_error(posterior_risk(model, prior_flat(), statistic = 1:2), "one parameter")
})

test_that("formulas are exact only if their syntax is linear, and then say what R says", {
  model <- model_mvnormal(3, n = 4, cov = tilted_cov)
  centre <- c(1, 0, -1)
  linear <- list(
    colMeans, ~ (colSums(x) + centre) / (n + 1), ~ centre - 0.5 * (centre - colMeans(x)), ~ -colMeans(x),
    function(x) centre
  )
  other <- list(~ centre * colMeans(x), ~ colMeans(x)^2, ~ x[1, ], ~ colMeans(x) + rnorm(3), ~ 1 / (9 + colMeans(x)))
  methods <- risk_curve(model, c(linear, other), theta = 1:3, reps = 20)$method
  expect_identical(methods, rep(c("exact", "simulation"), each = 5))
  x <- matrix(sin(1:12), 4)
  m <- colMeans(x)
  expect_equal(estimates(model, linear, x = x)$estimate, c(m, (4 * m + centre) / 5, (centre + m) / 2, -m, centre))
  expect_equal(estimates(model, ~ x[2, ], x = x)$estimate, x[2, ])
})

test_that("exact risks agree with simulations of the same rules", {
  set.seed(1)
  model <- model_mvnormal(3, n = 4, cov = tilted_cov)
  exact <- list(est_linear(0.6, 1:3), est_hard_threshold(0.8))
  written <- list(function(x) 0.6 * colMeans(x[, ]) + 1:3, function(x) colMeans(x) * (abs(colMeans(x)) > 0.8))
  for (loss in list(loss_squared(), loss_power(3))) {
    want <- risk_curve(model, exact, loss, theta = c(0, 1, -2))
    got <- risk_curve(model, written, loss, theta = c(0, 1, -2), reps = 4000)
    expect_within_noise(got, want$risk)
    expect_equal(c(got$bias, got$variance), c(want$bias, want$variance), tolerance = 0.05)
  }
})

test_that("thresholds add up the risks of their coordinates", {
  model <- model_mvnormal(3, n = 4, cov = tilted_cov)
  rule <- est_hard_threshold(1)
  each <- function(verb) do.call(rbind, lapply(1:3, function(j) verb(model_normal(4, sd = sqrt(tilted_cov[j, j])), j)))
  parts <- each(function(one, j) risk_curve(one, rule, theta = j - 1))
  got <- risk_curve(model, rule, theta = 0:2)
  expect_equal(c(got$risk, got$bias^2, got$variance), c(sum(parts$risk), sum(parts$bias^2), sum(parts$variance)))
  worst <- max_risk(model, rule)
  expect_equal(worst$max_risk, sum(each(function(one, j) max_risk(one, rule))$max_risk))
  expect_equal(risk_curve(model, rule, theta = worst$theta)$risk, worst$max_risk)
  averages <- each(function(one, j) bayes_risk(one, rule, prior_normal(j, 2)))
  expect_equal(bayes_risk(model, rule, prior_mvnormal(1:3, 4))$bayes_risk, sum(averages$bayes_risk))
  expect_error(compare_risk(model, list(est_mle(), rule)), "direction")
})

test_that("a halved mean leads up to the norm at which its bias eats its gain", {
  found <- compare_risk(model_mvnormal(3, n = 2, cov = tilted_cov), list(half = est_linear(0.5), whole = est_mle()))
  expect_identical(found$best, c("half", "whole"))
  expect_equal(found$to, c(3, Inf), tolerance = 1e-7)
})
