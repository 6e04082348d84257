both <- model_normal_mean_variance
variance_of <- function(n, ...) both(n, estimand = ~ theta[2], ...)
normal_arms <- function(...) model_two_arms(model_normal(4), model_normal(9, sd = 3), ...)
t_test <- ~ abs(mean(x)) / sd(x) * sqrt(n) > qt(0.975, n - 1)

test_that("the t test has the power of the noncentral t, however it is written", {
  tests <- list(
    t_test, ci_exact(), ~ n * mean(x) * mean(x) / var(x) > qf(0.95, 1, n - 1),
    function(x) 2 * pt(-abs(sum(x)) / sqrt(length(x) * var(x)), length(x) - 1) < 0.05
  )
  for (n in c(2, 10, 1e4)) {
    found <- power_curve(both(n), tests, rbind(c(0, 4), c(5 / sqrt(n), 4)), null = 0)
    expect_identical(unique(found$method), "quadrature")
    power <- power.t.test(n, 5 / sqrt(n), 2, type = "one.sample", strict = TRUE)$power
    expect_close(found$power, rep(c(0.05, power), 4), 1e-8)
  }
  expect_close(power_curve(both(30), ~ mean(x) / sd(x) * sqrt(n) > 100, c(0, 1))$power, pt(-100, 29))
})

test_that("sums of squares are read as sufficient, about any single number", {
  rules <- list(~ sum((x - mean(x))^2) / n, function(x) mean((x - 3)^2), ~ mean(x^2) - mean(x)^2)
  found <- risk_curve(variance_of(5), rules, theta = c(3, 2))
  expect_close(found$risk, c(36 / 25, 8 / 5, 36 / 25))
  expect_close(found$bias, c(-0.4, 0, -0.4))
  expect_close(found$variance, c(32 / 25, 8 / 5, 32 / 25))
  others <- list(~ sum((x - 1:5)^2), ~ sum((x - median(x))^2), ~ sum(x^4), local({
    sum <- function(x) max(x)
    ~ sum(x^2)
  }))
  expect_identical(risk_curve(variance_of(5), others, theta = c(3, 2), reps = 500)$method, rep("simulation", 4))
})

test_that("losses with kinks, jumps and heavy growth are integrated", {
  risk <- function(loss) risk_curve(both(5), est_mle(), loss, c(1, 5))$risk
  expect_close(risk(loss_deviation(0.01)), 2 * pnorm(-0.01))
  expect_close(risk(loss_power(0.5)), 2^0.25 * gamma(0.75) / sqrt(pi))
  expect_close(risk(loss_custom(function(theta, estimate) abs(theta - estimate) < 0.01)), 1 - 2 * pnorm(-0.01))
  linex <- risk_curve(variance_of(5), ~ var(x), loss_linex(1), cbind(0, c(1, 1.9, 3)))
  expect_close(linex$risk, c(4 * exp(-1) - 1, 400 * exp(-1.9) - 1, Inf))
})

test_that("a pole makes a risk infinite, and a missing value is refused unless the data never reach it", {
  standardised <- ~ theta[1] / sqrt(theta[2])
  ratio <- function(n) risk_curve(both(n, estimand = standardised), ~ mean(x) / sd(x), theta = c(0, 2))$risk
  expect_close(vapply(2:5, ratio, 0), c(Inf, Inf, 3 / 4, 2 / 5))
  expect_identical(risk_curve(both(5), ~ sd(x) / mean(x), theta = c(300, 2))$risk, Inf)
  mixed <- model_two_arms(model_poisson(100), model_normal(1))
  expect_identical(risk_curve(mixed, ~ x[2] - log(x[1]), theta = c(50, 3))$risk, Inf)
  expect_error(risk_curve(mixed, ~ x[2] * x[1] / x[1], theta = c(50, 3)), "NA or NaN", class = "minimaxr_error")
  expect_error(risk_curve(both(5), ~ log(mean(x)), theta = c(1, 2)), "NA or NaN", class = "minimaxr_error")
  expect_warning(far <- risk_curve(both(5), ~ exp(log(mean(x))), theta = c(10, 2)), class = "minimaxr_omission")
  expect_close(far$risk, 0.4)
})

test_that("narrow regions between two arms are found", {
  sharp <- model_two_arms(model_normal(1e8), model_normal(1))
  band <- diff(pnorm(c(-1e-3, 1e-3), 0.3, sqrt(1 + 1e-8)))
  expect_close(power_curve(sharp, ~ abs(diff(x)) < 1e-3, c(0, 0.3))$power, band)
  even <- model_two_arms(model_normal(1), model_normal(1))
  expect_close(power_curve(even, ~ sum((x - c(1, 0.5))^2) < 0.01, c(0, 0))$power, pchisq(0.01, 2, 1.25), 1e-8)
})

test_that("the built-in intervals are the textbook's", {
  x <- c(1.2, 3, 2.2, 5, -1, 0.4, 2, 2.7, 8, 1)
  ends <- function(model, interval) unlist(estimates(model, interval, x = x)[c("lower", "upper")], use.names = FALSE)
  expect_close(ends(both(10), ci_exact(0.9)), c(t.test(x, conf.level = 0.9)$conf.int))
  inverse_sd <- both(10, estimand = ~ 1 / sqrt(theta[2]))
  expect_close(ends(inverse_sd, ci_exact()), sqrt(qchisq(c(0.025, 0.975), 9) / 9) / sd(x))
  log_likelihood <- function(mean, variance = sum((x - mean)^2) / 10) sum(dnorm(x, mean, sqrt(variance), log = TRUE))
  drop <- log_likelihood(mean(x)) - qchisq(0.95, 1) / 2
  expect_close(vapply(ends(both(10), ci_likelihood()), log_likelihood, 0), drop)
  expect_close(vapply(ends(variance_of(10), ci_likelihood()), log_likelihood, 0, mean = mean(x)), drop)
  score <- function(mean) sum(x - mean)^2 / sum((x - mean)^2)
  expect_close(vapply(ends(both(10), ci_score()), score, 0), qchisq(0.95, 1))
  expect_close(coverage_curve(both(5), ci_wald(), c(1e6, 1))$coverage, 2 * pt(qnorm(0.975) * sqrt(4 / 5), 4) - 1, 1e-8)
  expect_error(coverage_curve(both(5), ~ mean(x) + c(1, -1), c(0, 1)), "wrong order")
})

test_that("invariances carry a search over an unbounded space", {
  cover <- min_coverage(both(5), ci_exact())
  expect_close(cover$coverage, 0.95)
  expect_false(cover$searched)
  expect_close(test_size(both(6), ~ (sum(x) - 30) / sd(x) / sqrt(n) > qt(0.9, n - 1), c(-Inf, 5))$size, 0.1)
  expect_close(test_size(variance_of(6), ~ var(x) > 8, c(0, 4))$size, pchisq(10, 5, lower.tail = FALSE))
  expect_close(test_size(normal_arms(), ~ diff(x) > 3, c(-Inf, 1))$size, pnorm(-2 / sqrt(1.25)))
  expect_supremum(max_risk(both(5), est_mle()), Inf, FALSE)
  expect_supremum(max_risk(both(5, space = space_box(c(-Inf, 0), c(Inf, 4))), est_mle()), 0.8, TRUE)
  regret <- sqrt(1.25) * optimize(function(d) d * pnorm(-d), c(0, 3), maximum = TRUE, tol = 1e-10)$objective
  expect_supremum(max_risk(normal_arms(), est_best_arm(), loss_regret()), regret, TRUE)
  expect_supremum(max_risk(model_two_arms(model_binomial(20), model_normal(4)), est_mle()), 1 / 80 + 1 / 4, TRUE)
  expect_error(max_risk(both(5), ~ mean(x) * (abs(mean(x)) > 1)), "space_box")
})

test_that("a bounded box is searched, along its edges where a stretch allows", {
  box <- space_box(c(-1, 0.5), c(3, 2))
  expect_supremum(max_risk(both(4, space = box), ~ mean(x) / 2), 9 / 4 + 1 / 8, TRUE)
  expect_supremum(max_risk(normal_arms(space = space_box(0, 1)), ~ diff(x) / 2), 1 / 4 + 1.25 / 4, TRUE)
})

test_that("Stein's variance estimator dominates the best multiple of the sample variance", {
  rules <- list(stein = ~ min(var(x) * (n - 1) / (n + 1), sum(x^2) / (n + 2)), scaled = ~ var(x) * (n - 1) / (n + 1))
  found <- compare_risk(variance_of(5), rules)
  expect_identical(found$best, "stein")
  expect_output(print(found), "`stein` dominates `scaled`")
  expect_setequal(compare_risk(both(5), list(plain = est_mle(), shrunk = ~ mean(x) / 2))$best, c("plain", "shrunk"))
})

test_that("random problems agree with brute force", {
  for (seed in 1:2) {
    withr::local_seed(seed)
    judge <- new_judge()
    sweep_nested_pretest(judge)
    sweep_nested_arms(judge)
    expect_identical(vapply(judge$findings, `[[`, "", "verdict"), rep("right", 3))
  }
})

test_that("a rule in one straight combination of two normal means has the risk of a normal number", {
  trial <- model_two_arms(model_normal(4), model_normal(9, sd = 2))
  theta <- rbind(c(0, 0), c(1, -0.5), c(1, 2))
  se <- sqrt(0.7^2 / 4 + 0.9^2 * 4 / 9)
  found <- power_curve(trial, ~ abs(0.9 * x[2] - 0.7 * x[1]) > 1, theta)
  centre <- c(theta %*% c(-0.7, 0.9))
  expect_equal(found$power, pnorm(-1, centre, se) + pnorm(-1, -centre, se), tolerance = 1e-9)
  # Two combinations need both integrals.
  both <- power_curve(trial, ~ x[1] > 0 & x[2] > 0, theta)
  expect_equal(both$power, pnorm(2 * theta[, 1]) * pnorm(1.5 * theta[, 2]), tolerance = 1e-7)
})
