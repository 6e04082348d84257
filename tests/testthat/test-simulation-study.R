median_risk <- function(...) risk_curve(model_normal(5), median, theta = 0, reps = 200, ...)$risk

test_that("results follow the seed and advance the generator", {
  withr::local_seed(1)
  first <- median_risk()
  expect_false(median_risk() == first)
  expect_identical(withr::with_seed(1, median_risk()), first)
})

test_that("the kind of generator is left alone, even by an error", {
  withr::local_seed(1, .rng_kind = "L'Ecuyer-CMRG", .rng_normal_kind = "Ahrens-Dieter")
  kind <- RNGkind()
  median_risk()
  expect_error(risk_curve(model_normal(5), ~ stop(x[1]), theta = 0), class = "minimaxr_code")
  expect_identical(RNGkind(), kind)
})

test_that("thetas and rules share their random numbers", {
  noisy <- ~ x[1] + rnorm(1)
  for (model in list(model_normal(3), model_sampler(~ theta + rexp(3), space = c(0, 9)))) {
    both <- withr::with_seed(1, risk_curve(model, list(median, noisy), theta = c(0, 7), reps = 200))$risk
    expect_equal(both[c(1, 3)], both[c(2, 4)])
    expect_equal(withr::with_seed(1, risk_curve(model, noisy, theta = 7, reps = 200))$risk, both[4])
  }
})

test_that("tallies pooled over batches are the moments of all the replicates", {
  withr::local_seed(1)
  seen <- NULL
  record <- function(x) {
    seen <<- c(seen, x[1])
    x[1]
  }
  result <- risk_curve(model_normal(20000), record, theta = 1e6, reps = 203)
  expect_length(unique(seen), 203)
  expect_equal(result$risk, mean((seen - 1e6)^2))
  losses <- (seen - 1e6)^2
  expect_equal(result$error, sqrt(var(losses) / 203 + (max(abs(losses - mean(losses))) / 203)^2))
  expect_equal(result$variance, var(seen))
})

test_that("the limits are refused before any work", {
  expect_error(risk_curve(model_normal(5), median, reps = 1e9), class = "minimaxr_limit")
  expect_error(max_risk(model_normal(1e12), median), "`n` must be at most", class = "minimaxr_limit")
  expect_error(risk_curve(model_normal(1e5), median, reps = 1e7), "`reps` must be at most", class = "minimaxr_limit")
  expect_error(bayes_risk(model_normal(5), median, prior_normal(0, 1), reps = 1), "`reps`")
  expect_error(max_risk(model_normal(5), median, rep = 20), "no argument `rep`")
})

test_that("a fault names the rule and theta", {
  withr::local_seed(1)
  model <- model_normal(3)
  fails <- list(picky = function(x) if (x[1] > 50) stop("too large") else 0)
  expect_error(risk_curve(model, fails, theta = c(0, 100), reps = 20), "`picky` failed at theta = 100")
  expect_error(bayes_risk(model, fails, prior_discrete(c(0, 100)), reps = 50), "`picky` failed at theta = 100")
  expect_error(risk_curve(model, ~ log(median(x)), theta = c(50, -50), reps = 20), "NA .* theta = -50")
  expect_error(risk_curve(model, ~ range(x), theta = 3, reps = 20), "length 2 at theta = 3")
  expect_error(risk_curve(model, ~ if (x[1] > 99) 1, theta = 3, reps = 20), "length 0")
  expect_error(risk_curve(model, ~ letters[order(x)[1]], theta = 3, reps = 20), "must return a number")
})
