is_quick <- function(rule) resolve_rules(rule, new_problem(model_normal(5), loss_squared()))[[1]]$quick

test_that("batch statistics agree with R's own", {
  cut <- 0.3
  rules <- list(
    median, min, max, var, sd, function(x) mean(x, trim = 0.1), function(x) mean(x, cut), function(x) mean(x, 0.5),
    function(x) sum(x) - min(x) * length(x), function(x) quantile(x, 0), function(x) quantile(x, 1),
    function(x) quantile(x, probs = 1 - cut, names = FALSE), function(x) diff(quantile(x, c(0.1, 0.75))),
    function(x) quantile(x, c(0.25, 0.5))[["25%"]], function(x) if (sd(x) > 0.5) median(x) else mean(x)
  )
  models <- list(
    model_normal(2), model_normal(7, sd = 3), model_normal(10), model_bernoulli(10),
    model_sampler(~ rpois(6, 5 * theta), space = c(0, 1))
  )
  for (model in models) {
    run <- function(rules) {
      result <- withr::with_seed(1, risk_curve(model, rules, theta = c(0.3, 0.8), reps = 40))
      as.list(result)[c("risk", "bias", "variance")]
    }
    expect_equal(run(rules), run(lapply(rules, opaque)), tolerance = 1e-12)
  }
})

test_that("rules of the usual statistics run no R code for each sample", {
  expect_true(is_quick(median))
  expect_true(is_quick(~ max(mean(x, trim = 0.2), stats::quantile(x, 0.1)) / sd(x)))
})

test_that("anything unusual is left to R", {
  expect_false(is_quick(~ quantile(x, 0.3, type = 1)))
  expect_false(is_quick(~ mean(x, trim = runif(1))))
  expect_false(is_quick(~ median(x) + x[1]))
  expect_false(is_quick(function(x) {
    x <- abs(x)
    median(x)
  }))
  median <- function(x) x[1]
  expect_false(is_quick(~ median(x)))
})

test_that("a local hides a global of the same name", {
  share <- 0
  rule <- function(x) {
    share <- 0.4
    mean(x, trim = share)
  }
  expect_equal(estimates(model_normal(5), rule, x = c(1, 2, 3, 4, 100))$estimate, 3)
})

test_that("the data are followed into helpers and inner defaults", {
  x <- 1:5
  centre <- function(values, weight = 1) weight * mean(values, na.rm = TRUE)
  inner <- function(x) {
    total <- function(data = x) sum(data)
    total() / 5
  }
  found <- withr::with_seed(1, risk_curve(model_normal(5), list(~ centre(weight = 1, x), inner), theta = 0))
  expect_identical(found$method, c("exact", "simulation"))
  expect_close(found$risk, 0.2, c(1e-9, 0.05))
  expect_true(is_quick(~ centre(x) + median(x)))
})
