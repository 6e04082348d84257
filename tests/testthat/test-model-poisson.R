test_that("risks are the sums over the total, at any size", {
  for (frame in list(c(1, 1e-6), c(4, 0.7), c(3, 900), c(1e6, 2), c(2, 1e6))) {
    n <- frame[1]
    theta <- frame[2]
    expect_close(
      risk_at(model_poisson(n), ~ (sum(x) + 1) / (n + 2), theta, loss_absolute()),
      poisson_mean(function(k) abs((k + 1) / (n + 2) - theta), n * theta)
    )
  }
  expect_identical(risk_at(model_poisson(3), list(est_mle(), est_constant(2)), 0, loss_absolute()), c(0, 2))
})

test_that("a tiny risk keeps its digits", {
  expect_close(risk_at(model_poisson(), est_mle(), 1, loss_deviation(99.5)), stats::ppois(100, 1, lower.tail = FALSE))
})

test_that("a loss or a rule that moves the mass into the tail is followed there", {
  theta <- c(0.5, 40)
  expect_close(risk_at(model_poisson(), est_mle(), theta, loss_linex(2)), expm1(theta * (exp(2) - 3)))
  # The only unbiased rule for exp(-3 theta). It overflows from 1024 on.
  expect_close(risk_at(model_poisson(estimand = ~ exp(-3 * theta)), ~ (-2)^x, theta), exp(3 * theta) - exp(-6 * theta))
  expect_identical(risk_at(model_poisson(), list(~ factorial(x), ~ 1 / x), 2), c(Inf, Inf))
})

test_that("Bayes rules and Bayes risks follow the gamma posterior", {
  prior <- prior_gamma(2.5, rate = 0.5)
  totals <- c(0, 7, 5000)
  medians <- function(k) stats::qgamma(0.5, 2.5 + k, 3.5)
  expect_close(bayes_action(model_poisson(3), prior, totals, loss_absolute()), medians(totals))
  expect_close(bayes_action(model_poisson(3), prior_jeffreys(), totals), (totals + 0.5) / 3)
  # The mean distance of a gamma variable from its median m is 2 m f(m) / rate.
  k <- 0:600
  spread <- 2 * medians(k) * stats::dgamma(medians(k), 2.5 + k, 3.5) / 3.5
  expect_close(
    average_risk(model_poisson(3), est_bayes(prior), prior, loss_absolute()),
    sum(stats::dnbinom(k, 2.5, 0.5 / 3.5) * spread)
  )
})

test_that("a prediction is the best action under the negative binomial", {
  predict <- function(loss) bayes_action(model_poisson(2), prior_gamma(3, rate = 1), c(1, 40), loss_predictive(loss))
  expect_close(predict(loss_absolute()), stats::qnbinom(0.5, c(4, 43), 3 / 4))
  expect_close(predict(loss_linear(9, 1)), stats::qnbinom(0.9, c(4, 43), 3 / 4))
})

test_that("a search reaches the limit at infinity", {
  relative <- loss_weighted(loss_squared(), ~ 1 / (1 + theta))
  expect_supremum(max_risk(model_poisson(4), est_mle(), relative), 1 / 4, FALSE)
  expect_close(suppressWarnings(max_risk(model_poisson(1e8), est_mle(), relative))$max_risk, 1e-8, 1e-4)
  expect_supremum(max_risk(model_poisson(1e4), mean, loss_absolute()), Inf, FALSE)
  expect_close(crossings(model_poisson(), list(est_mle(), est_constant(2))), c(1, 4), 1e-7)
})

test_that("data must be counts", {
  expect_snapshot(error = TRUE, {
    estimates(model_poisson(2), est_mle(), c(1, 2.5))
    estimates(model_poisson(2), est_mle(), statistic = -1)
    risk_curve(model_poisson(), est_mle(), loss_absolute(), 1e15)
  })
})

test_that("suprema at infinity keep their digits in a large sample", {
  expect_supremum(expect_silent(max_risk(model_poisson(100), est_mle(), loss_deviation(0.4))), 1, FALSE)
  damped <- loss_weighted(loss_squared(), ~ 1 / (1 + theta^2))
  expect_supremum(expect_silent(max_risk(model_poisson(2e4), est_constant(0.2), damped)), 1, FALSE)
})

test_that("an exposure only changes the units of theta", {
  plain <- model_poisson(3)
  for (exposure in c(1e-6, 1767.5)) {
    model <- model_poisson(3, exposure = exposure)
    rules <- list(est_mle(), est_bayes(prior_gamma(2, rate = exposure)), ~ (sum(x) + 1) / (4 * exposure))
    same <- list(est_mle(), est_bayes(prior_gamma(2, rate = 1)), ~ (sum(x) + 1) / 4)
    risk <- function(rules, loss) risk_curve(model, rules, loss, theta = 2 / exposure)$risk
    expect_close(risk(rules, loss_squared()) * exposure^2, risk_curve(plain, same, theta = 2)$risk)
    expect_close(risk(rules, loss_kl()), risk_curve(plain, same, loss_kl(), theta = 2)$risk)
    # A prediction is a count.
    next_count <- loss_predictive(loss_squared())
    expect_close(risk(rules[2], next_count), risk_curve(plain, same[2], next_count, theta = 2)$risk)
    expect_close(risk(~ mean(x), loss_predictive(loss_absolute())), {
      sum(outer(0:90, 0:40, function(total, y) dpois(total, 6) * dpois(y, 2) * abs(total / 3 - y)))
    })
    expect_close(compare_risk(model, rules[c(1, 3)])$to * exposure, compare_risk(plain, same[c(1, 3)])$to, 1e-7)
    expect_close(mean(posterior_dist(model, prior_jeffreys(), statistic = 5)), 5.5 / (3 * exposure))
    drawn <- withr::with_seed(1, risk_curve(model, est_mle(), theta = 2 / exposure, simulate = TRUE))
    expect_lt(abs(drawn$risk - 2 / (3 * exposure^2)), 4 * drawn$error)
  }
  expect_error(model_poisson(2, exposure = c(1, 2)), "sum(exposure)", fixed = TRUE)
  expect_error(model_poisson(exposure = 0), "above 0")
  expect_error(model_poisson(1e6, exposure = 1e6), class = "minimaxr_limit")
})

test_that("sums by strides over wide counts agree with sums of every term", {
  theta <- 3e6 + 0.25
  counts <- 3e6 + -2e4:2e4
  rule <- function(k) 0.999 * k + 2000
  for (loss in list(loss_absolute(), loss_power(0.5), loss_deviation(2500))) {
    found <- max_risk(model_poisson(1, space = theta + c(0, 0.01)), est_linear(0.999, 2000), loss)
    by_terms <- sum(dpois(counts, found$theta) * loss_value(loss, found$theta, rule(counts)))
    expect_equal(found$max_risk, by_terms, tolerance = 1e-10)
  }
})

test_that("one odd count of a user's rule is seen, however far out", {
  # Each theta of the prior gives the sample mean a risk of theta.
  found <- bayes_risk(model_poisson(), ~ x + 1e4 * (x == 1000123), prior_gamma(1e4, rate = 0.01))
  posterior_mean <- (1e4 + 1000123) / 1.01
  extra <- dnbinom(1000123, 1e4, 0.01 / 1.01) * (1e8 + 2e4 * (1000123 - posterior_mean))
  expect_equal(found$bayes_risk, 1e6 + extra, tolerance = 1e-9)

  normalised <- loss_weighted(loss_squared(), ~ 1 / theta)
  top <- max_risk(model_poisson(), ~ ifelse(x == 5000, 0, x), normalised)
  expect_equal(top$max_risk, 1 + dpois(5000, top$theta) * 5000 * (2 * top$theta - 5000) / top$theta, tolerance = 1e-9)
  expect_equal(top$theta, 5001, tolerance = 1e-3)
})
