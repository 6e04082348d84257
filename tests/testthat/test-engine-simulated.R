test_that("a rule that reads more than the statistic, or is random, is simulated and says so", {
  withr::local_seed(1)
  found <- rbind(
    risk_curve(model_normal(2), max, theta = 0, reps = 4000),
    risk_curve(model_bernoulli(5), ~ x[1], theta = 0.2, reps = 4000),
    risk_curve(model_normal(), ~ x + rnorm(1), theta = 0, reps = 4000)
  )
  expect_setequal(found$method, "simulation")
  expect_close(found$risk, c(1, 0.16, 2), absolute = 4 * found$error)
  expect_close(found$error, c(sqrt(2), 0.24, sqrt(8)) / sqrt(4000), 0.15)
})

test_that("simulation follows the seed, and leaves other rules exact and in order", {
  run <- function() risk_curve(model_normal(3), list(median, est_mle()), theta = 0:1, reps = 50)
  found <- withr::with_seed(2, run())
  expect_identical(withr::with_seed(2, run()), found)
  expect_close(found$risk[3:4], 1 / 3)
})

test_that("large samples are drawn in batches that add up to reps", {
  withr::local_seed(3)
  calls <- 0
  first <- function(x) {
    calls <<- calls + 1
    x[1]
  }
  risk_curve(model_bernoulli(3e5), first, theta = 0.5, reps = 9)
  expect_identical(calls, 9)
})

test_that("an infinite estimate gives an infinite risk and variance", {
  withr::local_seed(4)
  found <- risk_curve(model_bernoulli(2), ~ 1 / x[1], theta = 0.5, reps = 50)
  expect_close(c(found$risk, found$bias, found$variance), Inf)
})
