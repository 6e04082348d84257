test_that("code for one value gives on a batch what R gives value by value", {
  table <- c(5, 3, 8, 1, 9, 2, 7)
  rules <- list(
    function(x) if (x > 2 && x < 5) 1 else if (x == 0 || x == 6) 2 else 3,
    function(x) max(1, min(x, 4), x - 1),
    function(x) sum(x, 1) / prod(2, x + 1),
    function(x) table[x + 1] + table[2],
    function(x) ifelse(x > 3, log(x - 3), -1),
    function(x) switch(x %% 2 + 1, 10, x),
    function(x) {
      x <- x + 1
      y <- x^2
      x <- y - x
      x / y
    },
    function(x) {
      if (x < 2) {
        return(0)
      }
      x
    }
  )
  for (rule in rules) expect_close(estimates(model_binomial(6), rule)$estimate, vapply(0:6, rule, 0))
})

test_that("a masked function keeps the user's meaning", {
  max <- function(a, b) a + b
  expect_close(estimates(model_binomial(3), ~ max(x, 1))$estimate, 1:4)
})

test_that("a density's logarithm survives its underflow", {
  expect_close(bayes_action(model_normal(), on_line(~ 3 * exp(-theta^2 / 2)), c(100, 1e4)), c(50, 5000))
})

test_that("defaults are lazy, and a namespace is kept", {
  b <- 100
  m <- 1000
  qbeta <- function(...) 0.5
  rules <- list(
    function(x, a = b / 2, b = 4) (x + a) / (10 + b),
    function(x, w = m / (m + 1)) {
      m <- 3
      w * x
    },
    function(x) stats::qbeta(0.5, x + 1, 7 - x),
    function(x) pnorm(x, 3, 2, lower.tail = if (x > 3) TRUE else FALSE)
  )
  for (rule in rules) expect_close(estimates(model_binomial(6), rule)$estimate, vapply(0:6, rule, 0))
  expect_close(bayes_action(model_normal(), on_line(~ dnorm(theta, 0, 1, FALSE)), 100), 50)
  expect_close(estimates(model_mvnormal(3), ~ 1 / x, x = c(2, 4, 5))$estimate, c(0.5, 0.25, 0.2))
})

test_that("helpers and early returns are translated, and a translation that disagrees is not used", {
  translation <- function(rule) compile_code(read_code(rule, "x", "The rule"))$expr
  clip <- function(value, least = 0) {
    if (value < least) {
      return(least)
    }
    value
  }
  expect_identical(translation(~ 2 * clip(x)), quote(2 * choose_each(x < 0, 0, x)))
  mean.numeric <- function(x, ...) x + 1 # nolint: object_name_linter.
  expect_null(translation(~ mean(x)))
  expect_identical(risk_curve(model_normal(3), ~ mean(x)[1], theta = 0, reps = 2)$method, "simulation")
})
