coin <- model_binomial(8)

test_that("a formula, and a function without an n of its own, see the model's", {
  share <- function(count) count / n
  rules <- list(
    function(x) x / n, function(x, n) x / n, function(n, x) x / n, function(x, n = 8) x / n, function(x, n = n) x / n,
    function(...) sum(...) / n, Vectorize(function(x, n) x / n), Vectorize(function(x) x / n), ~ share(x),
    function(x, n, how = c("raw", "none")) if (match.arg(how) == "raw") x / n else 0
  )
  expect_close(risk_at(coin, rules, 0.5), 1 / 32)
  n <- function() stop("This is dplyr's.")
  expect_close(risk_at(coin, rules, 0.5), 1 / 32)
  n <- 1000
  expect_close(risk_at(coin, list(~ x / n, function(x, n) x / n), 0.5), 1 / 32)
})

test_that("a function with another n of its own is refused, with both values", {
  n <- 100
  share <- function(count) count / n
  stale <- list(
    function(x) x / n, function(x, n = 100) x / n, Vectorize(function(x) x / n), ~ share(x),
    (function(n) function(x) x / n)(100), function(x) (function(count, n) count / n)(x, n),
    function(x) {
      n <- n + 2
      x / n
    }
  )
  for (rule in stale) expect_error(risk_at(coin, rule, 0.5), "own, 100, .* is 8", class = "minimaxr_code")
  expect_error(risk_at(coin, ~ x / 8, 0.5, loss_custom(function(t, a) abs(t - a)^n)), "own, 100")
  expect_error(model_binomial(8, estimand = function(p) n * p), "own, 100")
})

test_that("an n that is local, or a helper's private one, is left alone", {
  n <- 100
  pad <- (function(n) function(total) total + n)(0)
  counted <- function(x) {
    n <- length(x)
    sum(x) / n
  }
  expect_close(risk_at(model_bernoulli(8), list(counted, function(x, n = length(x)) sum(x) / n), 0.5), 1 / 32)
  expect_close(risk_at(coin, ~ pad(x) / n, 0.5), 1 / 32)
})

test_that("a model that was given no n offers none", {
  expect_close(risk_at(model_normal(), list(~ x / n, function(x) x / n, function(x, n) x / n), 3), 1)
  n <- 25
  rules <- list(~ n * x / (n + 1), function(m) n * m / (n + 1))
  expect_close(risk_at(model_normal(sd = 0.2), rules, 1), 1 / 26)
  expect_error(risk_at(model_normal(sd = 0.2), function(m, n) n * m / (n + 1), 1), "given no `n`")
  n <- 4
  # The minimax risk of n tosses is 1 / (2 + 2 sqrt(n))^2.
  expect_close(minimax(model_discrete(function(x, p) dbinom(x, n, p), 0:n, space = c(0, 1)))$upper, 1 / 36, 2e-8)
})

test_that("arguments go by place unless a name says otherwise", {
  excess <- list(
    function(a, b) max(b - a, 0), function(a, theta) max(a - theta, 0), function(p_hat, p) max(p_hat - p, 0),
    function(est, true) max(est - true, 0), function(a, b, theta = 0) max(b - a, theta),
    function(...) max(diff(c(...)), 0)
  )
  for (fn in excess) expect_equal(loss_value(loss_custom(fn), c(1, 5), 3), c(2, 0))
  shifted <- model_continuous(function(mu, x) dexp(x - mu), c(-Inf, Inf), space = c(-1, 1))
  expect_close(risk_at(shifted, ~ x - 1, 0), 1)
  ramp <- model_sampler(function(n, theta = 0) theta + seq_len(n), n = 3, space = c(0, 9))
  expect_equal(risk_curve(ramp, max, theta = 5, reps = 2)$bias, 3)
})

test_that("nothing is read from the workspace in place of an argument or a variable", {
  size <- 1000
  p <- 0.5
  expect_snapshot(error = TRUE, {
    risk_at(coin, function(y, size) y / size, 0.3)
    risk_at(coin, function(n) n / 8, 0.3)
    risk_at(coin, ~ size / n, 0.3)
    prior_density(~ p * (1 - p), c(0, 1))
    loss_weighted(loss_squared(), ~ 1 / p)
    risk_curve(coin, ~ x / n, function(theta, a) abs(theta - a))
    risk_curve(coin, c(est_mle(), est_minimax()))
  })
})

test_that("only a rule may draw random numbers, and no sampler may set the seed", {
  set.seed(1)
  noisy <- function(value) value * stats::rexp(1)
  expect_error(risk_at(coin, ~ x / n, 0.5, loss_custom(~ noisy((estimate - theta)^2))), "loss draws random")
  expect_error(risk_at(coin, ~ x / n, 0.5, loss_weighted(loss_squared(), noisy)), "weight draws random")
  expect_error(prior_density(noisy, c(0, 1)), "density draws random")
  seeded <- function(theta) {
    set.seed(1)
    rnorm(5, theta)
  }
  for (sampler in list(seeded, ~ withr::with_seed(1, rnorm(5, theta)))) {
    expect_error(risk_at(model_sampler(sampler, space = c(0, 1)), mean, 0), "sets the seed")
  }
  family <- list(mean = function(x) x / 8, draw = function(count) rbinom(count, 8, 0.5))
  expect_identical(risk_curve(coin, ~ family$mean(x), theta = 0.5)$method, "exact")
})

test_that("helpers, defaults and other argument names work", {
  clip <- function(value, least) if (value < least) least else value
  rules <- list(~ clip(x / n, 0.2), function(heads, least = 0.2) clip(heads / n, least))
  expect_close(risk_at(model_binomial(9), rules, 0.3), binomial_risk(pmax(0:9 / 9, 0.2), 0.3))
})
