# Arithmetic that fails where the data never are.
mills <- function(x) x + dnorm(x) / pnorm(x)
safe_mills <- function(x) x + exp(dnorm(x, log = TRUE) - pnorm(x, log.p = TRUE))
ratio <- ~ gamma(x + 3) / gamma(x + 2) / 2

with_omission <- function(value, pattern) {
  expect_warning(force(value), pattern, class = "minimaxr_omission")
  value
}

test_that("a stretch of negligible chance is left out, with one warning", {
  half <- model_normal(space = c(0, Inf))
  expect_close(with_omission(risk_at(half, mills, 0.5), "below -3[78]"), normal_risk(safe_mills, 0.5))
  # Katz's rule is minimax on the half line.
  expect_close(with_omission(max_risk(half, mills), "below -3[78]")$max_risk, 1)
  belief <- prior_normal(0, 2)
  average <- function(rule) average_risk(model_normal(), rule, belief)
  expect_close(with_omission(average(mills), "below"), average(safe_mills))
  # The ratio is x / 2 + 1.
  expect_close(with_omission(risk_at(model_poisson(), ratio, 1), "above 168"), 0.5)
  listed <- model_discrete(~ dpois(x, theta), 0:300, space = c(0, 20))
  expect_close(with_omission(risk_at(listed, ratio, 1), "above 168"), 0.5)
  laplace <- ~ beta(x + 2, n - x + 1) / beta(x + 1, n - x + 1)
  expect_close(
    with_omission(risk_at(model_binomial(2000), laplace, 0.01), "between"), binomial_risk((0:2000 + 1) / 2002, 0.01)
  )
  fussy <- function(x) if (mills(x) > -Inf && is.finite(mills(x))) x else stop("Too far out.")
  expect_close(with_omission(risk_at(model_normal(), fussy, 0), "below"), 1)
})

test_that("the noise of subnormal numbers counts only by its chance", {
  # So does pnorm() itself from R 4.5 on.
  gradual <- function(x) x + dnorm(x) / exp(pnorm(x, log.p = TRUE))
  average <- function(rule) average_risk(model_normal(), rule, prior_normal(0, 2))
  expect_close(with_omission(average(gradual), "below -38"), average(safe_mills))
  expect_close(with_omission(risk_at(model_normal(), gradual, -25), "below -38"), normal_risk(safe_mills, -25))
  # An underflow that does no harm leaves a singularity as sharp as it was.
  spike <- function(x) abs(x - 1.3)^-0.25
  expect_close(risk_at(model_normal(), ~ spike(x) + dnorm(100 * x - 5000), 1), risk_at(model_normal(), spike, 1))
})

test_that("one that matters is refused", {
  expect_error(risk_at(model_poisson(), ratio, 200), "above 168, which matters at theta = 200")
  expect_error(average_risk(model_normal(), mills, on_line(~ dcauchy(theta))), "matters under this prior")
  expect_error(max_risk(model_normal(), ~ sqrt(x)), "returns NA")
  expect_error(estimates(model_normal(), mills, x = -50), "returns NA")
  expect_error(risk_at(model_binomial(2000), ~ x / x, 0.9), "statistic = 0")
})

test_that("a search stops short of it, and says so", {
  worst <- with_omission(max_risk(model_poisson(), ratio), "search stops at theta")
  expect_close(worst$max_risk, worst$theta / 4 + (1 - worst$theta / 2)^2)
  expect_identical(c(worst$attained, worst$searched), c(FALSE, TRUE))
  chance <- function(estimand) max_risk(model_normal(estimand = estimand), est_mle())$max_risk
  expect_close(with_omission(chance(~ exp(theta) / (1 + exp(theta))), "stops"), chance(~ plogis(theta)))
  logistic <- loss_weighted(loss_squared(), ~ exp(theta) / (1 + exp(theta))^2)
  expect_close(with_omission(max_risk(model_normal(), est_mle(), logistic), "stops")$max_risk, 1 / 4)
})

test_that("an infinity that is right on paper stays", {
  rules <- list(~ 1 / x, ~ 1 / floor(x), ~ 1 / max(x, 0), ~ if (x > 70) Inf else x)
  expect_identical(risk_at(model_normal(), rules, 20), rep(Inf, 4))
  expect_identical(risk_at(model_binomial(2000), list(~ n / x, ~ 1 / max(x - 3, 0)), 0.9), c(Inf, Inf))
})

test_that("a loss that overflows far out has its finite risk", {
  smooth <- function(error) log(cosh(error))
  expected <- integrate(function(e) smooth(e) * dnorm(e), -40, 40, rel.tol = 1e-12)$value
  expect_close(risk_at(model_normal(), est_mle(), 0, loss_custom(~ smooth(estimate - theta))), expected)
})

test_that("a prior or likelihood is right past its underflow, or says that it has lost its digits", {
  # Far out the logistic density is exp(-theta), which moves the mean by 1.
  expect_close(bayes_action(model_normal(), on_line(~ plogis(theta) * (1 - plogis(theta))), 60), 59)
  many <- model_discrete(~ dbinom(x, 3000, theta), 0:3000, space = c(0, 0.1))
  expect_close(estimates(many, est_mle(), x = 2900)$estimate, 0.1)
  expect_error(bayes_action(model_normal(), on_line(~ prod(dnorm(theta), 1)), 100), "underflows")
  mixed <- model_continuous(~ sum(c(0.9, 0.1) * dnorm(x, theta, c(1, 3))), c(-Inf, Inf), n = 3, space = c(-Inf, Inf))
  for (rule in list(est_mle(), est_bayes(prior_flat()))) {
    expect_error(estimates(mixed, rule, x = c(0, 1, 200)), "underflows for these data")
  }
})

test_that("such a formula is graded by where it works", {
  slab <- function(x) 0.8 * x * dnorm(x, 0, sqrt(5)) / (dnorm(x, 0, sqrt(5)) + dnorm(x))
  key <- key_rule(model_normal(), est_bayes(prior_mixture(list(prior_discrete(0), prior_normal(0, 2)))))
  expect_true(grade_answer(slab, key)$correct)
  expect_false(grade_answer(~ 1.01 * slab(x), key)$correct)
})

test_that("a removable singularity is bridged, and a pole is not", {
  safe <- function(x) ifelse(abs(x) < 1e-3, x / 2 + x^3 / 24, -x / expm1(-x^2 / 2) - 2 / x)
  cancelling <- function(x) if (x == 0) 0 else x / (1 - exp(-x^2 / 2)) - 2 / x
  expect_close(risk_at(model_normal(), cancelling, 1), normal_risk(safe, 1))
  expect_close(risk_at(model_normal(), ~ x / (exp(x) - 1), 1), normal_risk(function(x) x / expm1(x), 1))
  expect_identical(risk_at(model_normal(), ~ 1 / (1 - exp(-x^2)), 1), Inf)
})

test_that("an estimand that fails far out does not spoil an average", {
  # Under this prior, -log(pnorm(theta)) is a standard exponential.
  logged <- model_normal(estimand = ~ log(pnorm(theta)))
  expect_close(with_omission(average_risk(logged, est_constant(-1), prior_normal(0, 1)), "estimand"), 1)
  hazard <- function(theta) -pnorm(theta, lower.tail = FALSE, log.p = TRUE)
  action <- function(estimand) bayes_action(model_normal(estimand = estimand), prior_normal(0, 1), 1)
  expect_close(action(~ -log(1 - pnorm(theta))), action(hazard))
})

test_that("an estimate that only rounds to 0 has a finite loss, and one that is 0 has not", {
  lognormal <- model_normal(estimand = ~ exp(theta))
  expect_close(suppressWarnings(risk_at(lognormal, ~ exp(x), 0, loss_stein())), exp(1 / 2) - 1)
  expect_identical(risk_at(lognormal, ~ max(x, 0), 20, loss_stein()), Inf)
  normal <- loss_custom(~ -log(dnorm(estimate - theta)))
  expect_close(with_omission(risk_at(model_normal(), ~x, 0, normal), "far out"), (1 + log(2 * pi)) / 2)
  expect_error(loss_value(loss_custom(~ log(cosh(estimate - theta))), 0, 1000), "errors outside")
})
