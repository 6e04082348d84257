# The maximum risk of a rule that moves a normal estimate to a point when it is within `width` of it.
pretest_maximum <- function(se, width) {
  risk <- function(theta) {
    inside <- function(m) (theta^2 - (m - theta)^2) * dnorm(m, theta, se)
    se^2 + integrate(inside, -width, width)$value
  }
  optimize(risk, c(0, width + 3 * se), maximum = TRUE)$objective
}

test_that("a bump is found however far away and however wide", {
  skip_on_cran()
  withr::local_seed(1)
  for (centre in c(5, -12345.6)) {
    for (width in c(0.1, 2)) {
      rule <- ~ if (abs(median(x) - centre) < width) centre else median(x)
      found <- max_risk(model_normal(2, sd = 0.1), rule, reps = 2000)
      expect_within_noise(found, pretest_maximum(0.1 / sqrt(2), width), "max_risk")
      expect_lt(found$error, found$max_risk / 20)
    }
  }
  sampler <- model_sampler(~ rnorm(n, theta, 15), n = 25, space = c(-Inf, Inf))
  pretest <- ~ if (abs(mean(x) - 100) < 6) 100 else mean(x)
  expect_within_noise(max_risk(sampler, pretest, reps = 2000), pretest_maximum(3, 6), "max_risk")
  expect_gt(max(risk_curve(sampler, pretest, reps = 500)$risk), 0.8 * pretest_maximum(3, 6))
})

test_that("a bump is found where theta is not in the units of the rule's numbers", {
  skip_on_cran()
  withr::local_seed(2)
  squared <- max_risk(model_normal(100), ~ median(x) + (abs(median(x)^2 - 2000) < 30), reps = 200)
  expect_close(abs(squared$theta), sqrt(2000), 0.01)
  rate <- model_sampler(~ rexp(400, theta), space = c(1e-6, 100))
  relative <- loss_custom(~ (estimate / theta - 1)^2)
  found <- max_risk(rate, ~ if (abs(mean(x) - 700) < 70) 0 else 1 / mean(x), relative, reps = 200)
  expect_close(found$theta, 1 / 700, 0.1)
})

test_that("a shrinkage rule wins at its target, though no number names that", {
  withr::local_seed(3)
  for (rule in list(~ 0.9 * median(x) + 1e5, ~ 0.9999 * median(x) + 100)) {
    found <- compare_risk(model_normal(9), list(plain = median, shrunk = rule), reps = 500)
    won <- found[found$best == "shrunk", ]
    expect_close(c(won$from, won$to), 1e6, 0.01)
    expect_equal(nrow(won), 1)
  }
})
