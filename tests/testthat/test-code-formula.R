# Without its formula, a model's code is called in R.
called_in_r <- function(model, use) {
  own_code_cache$entries <- NULL
  withr::defer(own_code_cache$entries <- NULL)
  compiled_own_code(model)
  own_code_cache$entries[[1]]$compiled[c("formula", "far_formula")] <- list(NULL)
  stopifnot(is.null(core_model(model)$formula))
  use(model)
}

test_that("the core gives R's values for each function that it knows, and does not call R for them", {
  model <- core_model(model_discrete(~ 1 / 3, 1:3, space = c(0, 1)))
  terms <- alist(
    -x + theta * 2 - x / theta, theta^x + x^2 + (+theta), sqrt(theta) + exp(x) + expm1(theta), log(theta) + log1p(x),
    sin(theta) + cos(x) + atan(theta), sinh(theta) + cosh(theta) - tanh(theta), gamma(theta) + lgamma(theta),
    factorial(theta) + lfactorial(theta), beta(x, theta) + lbeta(x, theta), choose(theta, x) + lchoose(theta + 3, x),
    abs(theta - 0.5) + sign(theta - 0.5), max(theta, 0.4) + 2 * min(theta, 0.6),
    (theta < 0.5) + 2 * (theta <= 0.5) + 4 * (theta > 0.5) + 8 * (theta >= 0.5), (theta == 0.5) - (theta != 0.9),
    (theta < 0.3 || theta > 0.8) + 2 * (theta > 0.3 && !(theta > 0.8)), if (theta > 0.3) x else theta,
    dnorm(x, sd = theta), dcauchy(x, 1, theta), dlogis(x, theta, 3), dt(x, theta), dunif(theta, 0.3, x),
    dbeta(theta, x, 3), dexp(x, theta), dgamma(x, 3, theta), dgamma(x, scale = theta, shape = 3), dchisq(x, theta),
    dlnorm(x, theta), dweibull(x, theta, 3), dbinom(x, 5, theta), dpois(x, theta, log = TRUE), dgeom(x, theta),
    dnbinom(x, 3, theta), pnorm(x, theta, 2), plogis(x, theta, 2), pnorm(x, theta, 2, FALSE, TRUE)
  )
  theta <- c(0.1, 0.5, 0.9)
  model$log_likelihood <- function(sample) stop("R was called.")
  for (term in terms) {
    code <- read_code(rlang::new_formula(NULL, call("+", 50, term)), c("x", "theta"), "The code", needs = NULL)
    model$formula <- core_formula(compile_code(code)$expr, code$variables)
    expected <- vapply(theta, function(theta) eval(term, list(x = 2, theta = theta)), 0)
    expect_close(core_log_likelihood(model, 2, theta), log(50 + expected), 1e-14)
  }
})

test_that("functions and arguments that the core does not know are left to R", {
  skip_on_cran()
  spread <- function(density, support = c(-Inf, Inf)) {
    risk_curve(model_continuous(density, support, space = c(0, 1)), ~x, theta = 0.5)
  }
  expect_close(spread(~ dchisq(x, 3, ncp = theta), c(0, 200))$variance, 8)
  expect_close(spread(~ dnorm(x, asin(theta)))$bias, pi / 6 - 0.5)
  expect_close(spread(function(theta2, mu) dnorm(theta2, mu, log(4, base = 2)))$variance, 4)
})

test_that("masses along a run of counts keep their digits, far into the tails", {
  far <- function(model, theta) risk_curve(model, ~ if (x > 700 || x < 3) 1 else 0, theta = theta)$risk
  coins <- model_discrete(~ dbinom(x, 1000, theta), 0:1000, space = c(0, 1), estimand = ~ 0 * theta)
  theta <- c(0, 1e-9, 0.2, 0.5, 1 - 1e-9, 1)
  expect_close(far(coins, theta), pbinom(700, 1000, theta, lower.tail = FALSE) + pbinom(2, 1000, theta), 1e-12)
  counts <- model_discrete(~ dpois(x, theta), 0:1500, space = c(0, 800), estimand = ~ 0 * theta)
  theta <- c(0, 3, 300, 800)
  expect_close(far(counts, theta), ppois(700, theta, lower.tail = FALSE) + ppois(2, theta), 1e-12)
})

test_that("a model gives the same answers with and without its formula", {
  window <- model_continuous(~ pmax(0, 1 - abs(x - theta)), c(-Inf, Inf), space = c(0, 3))
  mixed <- model_continuous(~ (dnorm(x, theta) + dnorm(x, -theta, 2)) / 2, c(-Inf, Inf), space = c(0, 3))
  answers <- function(model) {
    c(estimates(model, est_bayes(prior_normal(1, 1)), statistic = c(0.3, 3.5, 90))$estimate, risk_at(model, ~x, 1))
  }
  for (model in list(window, mixed)) expect_close(answers(model), called_in_r(model, answers))
})

test_that("the core takes no argument by its place that was given by name", {
  expect_false(is.null(core_formula(quote(choose(7, x)), "x")))
  expect_length(core_formula_values(placed_formula(quote(choose(k = x, n = 7)), "x"), 2, 0), 0)
})
