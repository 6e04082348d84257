test_that("the jumps of a custom loss are located for each outcome", {
  z <- qnorm(0.975)
  miss <- function(theta, estimate) abs(estimate - theta) > z * sqrt(estimate * (1 - estimate) / size)
  for (n in c(20, 100)) {
    size <- n + 4
    centers <- (0:n + 2) / size
    half <- z * sqrt(centers * (1 - centers) / size)
    beside <- outer(c(centers - half, centers + half), c(-1e-13, 1e-13), `+`)
    risks <- vapply(beside[beside > 0 & beside < 1], function(t) sum(dbinom(0:n, n, t) * miss(t, centers)), 0)
    found <- max_risk(model_binomial(n), ~ (x + 2) / size, loss_custom(miss))
    expect_equal(found$max_risk, max(risks), tolerance = 1e-9)
  }
})

test_that("a pole of a custom loss at an end of the space gives the limit there", {
  top <- function(loss) {
    as.list(max_risk(model_binomial(26), ~ x / n, loss_custom(loss)))[c("max_risk", "theta", "attained")]
  }
  limit <- function(value, theta) list(max_risk = value, theta = theta, attained = FALSE)
  expect_equal(top(~ (1 - estimate / theta)^2), limit(Inf, 0))
  expect_equal(top(~ (estimate - theta)^2 / theta^2), limit(Inf, 0))
  expect_equal(top(~ (estimate - theta)^2 / (1 - theta)^2), limit(Inf, 1))
  expect_equal(top(~ (estimate - theta)^2 / theta), limit(1 / 26, 0), tolerance = 1e-9)
  expect_true(top(~ (estimate - theta)^2 / (theta * (1 - theta)))$attained)
  expect_lt(top(~ (estimate - theta)^2 / (theta + 1e-20)^2)$max_risk, Inf)
})

test_that("a search reaches the turns of an estimand, however many standard errors away", {
  for (n in c(2000, 1e6)) {
    found <- max_risk(model_normal(n, estimand = ~ cos(theta)), est_mle())
    expect_equal(found$max_risk, -expm1(-2 / n) / 2, tolerance = 1e-8)
    expect_equal(abs(found$theta), pi / 2, tolerance = 1e-4)
  }
  wave <- model_normal(sd = 0.01, estimand = ~ cos(theta))
  shown <- capture.output(print(compare_risk(wave, list(plug = est_mle(), low = est_constant(-1)))))
  expect_no_match(shown, "plug`? dominates")
})

test_that("a risk is seen to grow beyond detail that is too much to follow", {
  expect_equal(suppressWarnings(max_risk(model_normal(), ~ log(1 + exp(x))))$max_risk, Inf)
  expect_equal(max_risk(model_normal(estimand = ~ theta + sin(theta)), ~ 0.9 * x)$max_risk, Inf)
})

test_that("a constant risk is reported at 0", {
  found <- max_risk(model_normal(5), mean)
  expect_identical(found$theta, 0)
  expect_true(found$attained)
})

test_that("a rule that has no loss at all is not followed far out", {
  found <- max_risk(model_normal(space = c(-1, 1)), ~ max(0, min(0, x)), loss_linex(1))
  expect_equal(found$max_risk, exp(1) - 2)
})

test_that("a weight's peak is found, however narrow beside the standard error", {
  loss <- loss_weighted(loss_squared(), ~ 1 + 3 * exp(-((theta - 0.0017453981214016958) / 2.0686071782419708e-05)^2))
  se <- 0.001621273693618389
  expect_equal(max_risk(model_normal(sd = se), ~x, loss)$max_risk, 4 * se^2, tolerance = 1e-9)
})

test_that("a search ends where a wave has too many periods in a standard error", {
  found <- max_risk(model_exponential(400, estimand = ~ cos(theta)), est_mle())
  risk <- function(theta) {
    loss <- function(mean) (cos(1 / mean) - cos(theta))^2 * dgamma(mean, 400, 400 * theta)
    integrate(loss, 0.6 / theta, 1.5 / theta, rel.tol = 1e-11, subdivisions = 1000)$value
  }
  expect_close(found$max_risk, risk(found$theta))
  expect_gte(found$max_risk, max(vapply(pi * 1:40, risk, 0)))
  expect_true(found$searched)
})
