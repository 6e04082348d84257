shifted_model <- function(density, ...) model_continuous(density, c(-Inf, Inf), ..., space = c(-50, 50))

test_that("a normal density written by hand agrees with the built-in model", {
  own <- shifted_model(function(x, theta) dnorm(x, theta, 2))
  built <- model_normal(sd = 2, space = c(-50, 50))
  prior <- prior_normal(1, 3)
  agree <- function(rule, loss) expect_close(risk_at(own, rule, 3, loss), risk_at(built, rule, 3, loss), 1e-8)
  agree(est_bayes(prior), loss_absolute())
  agree(~ pmax(x, 0), loss_linex(0.5))
  agree(~ 4 * tanh(x / 4), loss_kl())
  expect_close(marginal_density(own, prior, 2)$density, stats::dnorm(2, 1, sqrt(13)))
  expect_close(estimates(own, est_mle(), 4.2)$estimate, 4.2, 1e-7)
})

test_that("kinks, jumps, poles, second peaks and heavy tails are integrated", {
  expect_close(risk_at(shifted_model(~ exp(-abs(x - 2 * theta)) / 2), ~ x / 2, c(0, 20.3)), 1 / 2)
  expect_close(risk_at(shifted_model(~ dunif(x, theta - 1, theta + 1)), ~x, c(0, 7.7)), 1 / 3)
  expect_close(risk_at(shifted_model(~ (dnorm(x, theta - 30) + dnorm(x, theta + 30)) / 2), ~x, 3), 901)
  poles <- model_continuous(~ dbeta(x, theta, 0.5), c(0, 1), space = c(0.2, 5))
  expect_close(risk_curve(poles, ~x, theta = 0.5)$variance, 1 / 8)
  expect_identical(risk_at(shifted_model(~ dcauchy(x, theta)), ~x, 1, loss_absolute()), Inf)
})

test_that("posterior means that share their nodes miss no narrow or second peak", {
  x <- seq(-3, 6, by = 0.7)
  means <- function(model) estimates(model, est_bayes(prior_normal(1, 2)), statistic = x)$estimate
  for (spike in list(c(0, 0.5), c(0, 0.005), c(1.3, 0.02))) {
    shift <- spike[1]
    sd <- spike[2]
    model <- shifted_model(~ 0.99 * dnorm(x, theta) + 0.01 * dnorm(x, theta + shift, sd))
    weight <- cbind(0.99 * dnorm(x, 1, sqrt(5)), 0.01 * dnorm(x - shift, 1, sqrt(4 + sd^2)))
    centre <- cbind((4 * x + 1) / 5, (4 * (x - shift) + sd^2) / (4 + sd^2))
    expect_close(means(model), rowSums(weight * centre) / rowSums(weight))
  }
  folded <- model_continuous(~ dnorm(x, 30 * (theta^2 - 1)), c(-Inf, Inf), space = c(-3, 3))
  expect_close(means(folded), withr::with_options(list(minimaxr.shortcuts = FALSE), means(folded)))
})

test_that("a sample has an exact posterior and a simulated risk", {
  withr::local_seed(1)
  model <- model_continuous(~ dexp(x, theta), c(0, Inf), n = 4, space = c(0, Inf))
  x <- c(0.5, 2, 1.5, 0.1)
  found <- estimates(model, list(est_mle(), est_bayes(prior_gamma(2, rate = 1))), x)
  expect_close(found$estimate, c(4 / 4.1, 6 / 5.1), 1e-8)
  found <- risk_curve(model, ~ mean(x), theta = 2)
  expect_identical(found$method, "simulation")
  expect_lt(abs(found$risk - (1.5^2 + 1 / 16)), 5 * found$error)
})

test_that("minimax() serves a bell-shaped density", {
  fit <- minimax(model_continuous(~ dnorm(x, theta), c(-Inf, Inf), space = c(-2, 2)))
  expect_close(c(fit$lower, fit$upper), minimax(model_normal(space = c(-2, 2)))$upper, 3e-8)
})

test_that("minimax() has true bounds for heavy tails, two lumps and breaks that move", {
  densities <- list(
    function(x, theta) dcauchy(x, theta), function(x, theta) (dnorm(x, theta - 3) + dnorm(x, theta + 3, 0.5)) / 2,
    function(x, theta) exp(-abs(x - theta)) / 2, function(x, theta) pmax(0, 1 - abs(x - theta))
  )
  for (i in seq_along(densities)) {
    f <- densities[[i]]
    fit <- minimax(model_continuous(f, c(-Inf, Inf), space = c(-1.5, 1.5)))
    expect_identical(fit$status, "solved")
    expect_lte(fit$tol, if (i <= 2) 1e-8 else 1e-4)
    prior <- tidy(fit)
    risk <- function(theta) {
      term <- function(x) {
        joint <- outer(x, prior$theta, f) + 1e-300
        drop(joint %*% (prior$weight * prior$theta) / joint %*% prior$weight - theta)^2 * f(x, theta)
      }
      cuts <- c(-Inf, sort(unique(round(outer(c(prior$theta, theta), -1:1, "+"), 12))), Inf)
      sum(mapply(function(a, b) integrate(term, a, b, rel.tol = 1e-10)$value, head(cuts, -1), cuts[-1]))
    }
    expect_close(sum(prior$weight * vapply(prior$theta, risk, 0)), fit$lower, 1e-8)
    expect_lte(max(vapply(seq(-1.5, 1.5, length.out = 8), risk, 0)), fit$upper * (1 + 1e-8))
  }
})

test_that("a function that is no density is refused, with the place", {
  expect_snapshot(error = TRUE, {
    model_continuous(~ exp(-theta * x), c(0, Inf), space = c(1, 3))
    model_continuous(~ theta * x, c(-1, 1), space = c(1, 3))
    risk_curve(model_continuous(~ dunif(x, 0, theta), c(0, 10), space = c(1, Inf)), ~x, theta = 20)
    estimates(model_continuous(~ dexp(x, theta), c(0, Inf), space = c(1, 3)), est_mle(), -1)
  })
})

test_that("a narrow spike off the centre is part of the density", {
  spiked <- model_continuous(~ 0.99 * dnorm(x, theta) + 0.01 * dnorm(x - theta, 1.3, 0.005), c(-Inf, Inf),
    space = c(-2, 2)
  )
  expect_close(risk_at(spiked, ~x, c(0, 1.2)), 0.99 + 0.01 * (1.3^2 + 0.005^2))
})

test_that("a jump of the density in theta shows in curves, maxima and averages", {
  jumpy <- model_continuous(~ dnorm(x, theta, if (theta > 0.3 && theta < 0.31) 2 else 1), c(-Inf, Inf),
    space = c(-2, 2)
  )
  theta <- seq(-2, 2, length.out = 1000)
  expect_close(risk_at(jumpy, ~x, theta), ifelse(theta > 0.3 & theta < 0.31, 4, 1))
  expect_close(max_risk(jumpy, ~x)$max_risk, 4)
  expect_close(average_risk(jumpy, ~x, prior_flat()), 1 + 3 * 0.01 / 4)
})

test_that("a maximum is found where a spike of the density meets a bump of the rule", {
  density <- ~ 0.99 * dnorm(x, theta) + 0.01 * dnorm(x, theta + 1.25, 0.02)
  spiked <- model_continuous(density, c(-Inf, Inf), space = c(-3, 3))
  bumped <- ~ x + exp(-((x - 0.8) / 0.015)^2)
  expect_gte(max_risk(spiked, bumped)$max_risk, max(risk_at(spiked, bumped, seq(-0.48, -0.42, by = 0.002))))
})

test_that("a linear rule uses the unrestricted MLE, as far as the code is a distribution", {
  shift <- function(...) model_continuous(~ dnorm(x, theta), c(-Inf, Inf), ...)
  expect_equal(risk_curve(shift(space = c(-1, 1)), est_linear(1), theta = 0)$risk, 1, tolerance = 1e-7)
  expect_equal(estimates(shift(space = c(-1, 1), n = 2), est_linear(0.5), c(3, 5))$estimate, 2, tolerance = 1e-7)
  expect_equal(estimates(shift(space = space_points(0:2)), est_linear(1), 0.7)$estimate, 0.7, tolerance = 1e-7)
  narrow <- model_continuous(~ dnorm(x, theta, 1 / 7), c(-Inf, Inf), space = c(0.25, 0.88))
  x <- seq(-1, 2, by = 0.0137)
  expect_equal(estimates(narrow, est_linear(1), statistic = x)$estimate, x, tolerance = 1e-7)
  coin <- model_discrete(~ ifelse(x == 1, theta, 1 - theta), 0:1, space = c(0.3, 0.6))
  expect_equal(estimates(coin, est_linear(1), statistic = 0:1)$estimate, 0:1)
})

test_that("a Bayes rule changes wherever an atom's density ends", {
  points <- c(0.125, 0.15625)
  model <- model_continuous(~ dunif(x, theta - 1, theta + 1), c(-Inf, Inf), space = space_points(points))
  gap <- diff(points)
  found <- risk_curve(model, est_bayes(prior_discrete(points)), theta = points)
  expect_equal(found$risk, rep((1 - gap / 2) * gap^2 / 4, 2), tolerance = 1e-9)
})

test_that("two cuts within rounding of each other do not make a risk infinite", {
  density <- ~ 0.99 * dnorm(x - theta) + 0.01 * dnorm(x - theta, 1.25, 0.02)
  model <- model_continuous(density, c(-Inf, Inf), space = c(-3.96875, 1.890625))
  spike <- integrate(function(z) (1.25 + 0.02 * z)^2.88 * dnorm(z), -12, 12, rel.tol = 1e-12)$value
  moment <- 0.99 * 2^1.44 * gamma(1.94) / sqrt(pi) + 0.01 * spike
  expect_equal(risk_curve(model, ~x, loss_power(2.88), theta = -0.15577253517072431)$risk, moment, tolerance = 1e-9)
})

test_that("the MLE leaves an end of the space at which the likelihood is level", {
  model <- model_continuous(~ (dnorm(x, theta) + dnorm(x, -theta)) / 2, c(-Inf, Inf), space = c(0, 5))
  score <- function(theta) 1.00001 * tanh(1.00001 * theta) / theta - 1
  found <- estimates(model, est_mle(), statistic = c(0.99, 1.00001))$estimate
  expect_close(found, c(0, uniroot(score, c(1e-9, 1), tol = 1e-14)$root), 1e-6)
})
