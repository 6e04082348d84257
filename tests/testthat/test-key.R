test_that("a number is right to three significant digits", {
  key <- key_number(3 / 7, slips = c("That is {the} MLE." = 0.4))
  expect_right(6 / 14, key)
  expect_right(0.429, key)
  expect_wrong(0.43, key, "keep 3 significant digits")
  expect_wrong(0.4, key, "That is {the} MLE.")
  expect_wrong(42.9, key, "percentage")
  expect_wrong(0 / 0, key, "NA or NaN")
  expect_wrong(c(1, 2), key, "should be one number")
  expect_wrong(max_risk(model_binomial(10), est_mle()), key, "take one column")
  expect_wrong(0, key_number(1e-60), "too small")
  expect_right(c(0, Inf), key_number(c(0, Inf)))
  expect_wrong(1e300, key_number(Inf), "too small")
  expect_wrong(c(5, 2), key_number(c(2, 5)), "another order")
  expect_wrong(c(2, 6), key_number(c(2, 5)), "Your 6 is too large")
  roots <- key_number(c(5, 2), slips = list("Those are the turning points." = c(4, 3)), ordered = FALSE)
  expect_right(c(2, 5), roots)
  expect_right(c(5, 2), roots)
  expect_wrong(c(6, 2), roots, "Your 6 is too large")
  expect_wrong(c(3, 4), roots, "turning points")
})

test_that("a rule of a sample is judged by its estimates, however it reads the data", {
  key <- key_rule(model_bernoulli(200), est_mle())
  expect_right(mean, key)
  expect_right(~ sum(x == 1) / n, key)
  expect_wrong(~ if (sum(x) == 77) 0 else mean(x), key, "too small where the total is 77")
  expect_wrong(~ x / n, key, "length 200")
  expect_right(~ sort(x)[3], key_rule(model_normal(5), median))
  expect_wrong(mean, key_rule(model_normal(5), median), "differs at")
  expect_right(max, key_rule(model_uniform(4), est_mle()))
  expect_right(~ (x + 2) / 2, key_rule(model_poisson(), est_bayes(prior_gamma(2, rate = 1))))
})

test_that("it does not matter which side of a jump holds its point", {
  key <- key_rule(model_normal(), est_hard_threshold(1))
  expect_right(~ x * (abs(x) > 1), key)
  expect_right(~ x * (abs(x) >= 1), key)
})

test_that("a problem far from 0 is graded as strictly", {
  key <- key_rule(model_normal(space = 1e7 + c(-3, 3)), ~x)
  expect_right(~ x / 3 + 2 * x / 3, key)
  expect_wrong(~ x + 1, key, "too large everywhere")
})

test_that("vectors are tried off the axes", {
  means <- model_mvnormal(5)
  expect_right(~ (d + sum(theta^2)) / 4, key_risk(means, est_linear(0.5)))
  expect_wrong(~ (d + theta[1]^2) / 4, key_risk(means, est_linear(0.5)), "too small")
  expect_right(~ x - (d - 2) * x / sum(x^2), key_rule(means, est_james_stein()))
  expect_wrong(est_james_stein(TRUE), key_rule(means, est_james_stein()), "different where the norm of x is below 1.7")
  expect_right(~ (x[1, ] + x[2, ]) / 2, key_rule(model_mvnormal(3, n = 2), est_mle()))
})

test_that("any function can be a key", {
  worst <- key_function(function(n) max_risk(model_binomial(n), est_mle())$max_risk, space_points(1:20))
  expect_right(1 / (4 * n), worst)
  expect_wrong(~ 1 / (n + 3), worst, "right where n is 1; too large where n is 2 to 20")
  expect_right(~ 2 * c^2 - 2 * c + 1, key_function(function(c) c^2 + (1 - c)^2, c(0, 1)))
})

test_that("every least favourable prior passes", {
  key <- key_least_favourable(model_binomial(1))
  # For one toss, any prior with mean 1/2 and variance 1/8.
  expect_right(prior_beta(0.5, 0.5), key)
  expect_right(prior_discrete(c(0, 0.5, 1), c(1, 2, 1)), key)
  expect_wrong(prior_beta(1, 1), key, "Bayes risk of 0.05556. That is 11% below")
  expect_wrong(0.5, key, "should be a prior")
  expect_right(prior_beta(1.58, 1.58), key_least_favourable(model_binomial(10)))
  expect_wrong(prior_beta(1.5, 1.5), key_least_favourable(model_binomial(10)), "below")
})

test_that("a faulty key is the lecturer's error", {
  expect_snapshot(error = TRUE, {
    grade_answer(0.4, 0.4)
    key_number(1, slips = 2)
    key_number(1, digits = 0)
    key_risk(model_normal(5), median)
    key_rule(model_binomial(10), list(est_mle()))
    key_rule(model_normal(1e6), est_mle())
    key_function(~a, c(0, 1))
    key_function(function(a) a, c(0, Inf))
    key_least_favourable(model_normal())
  })
  expect_error(key_rule(model_binomial(10), ~ x / x), class = "minimaxr_error")
  expect_error(key_rule(model_binomial(10), est_random(list(est_mle(), est_constant(0.5)))), "at random")
  expect_error(key_risk(model_binomial(10), ~ x / x), class = "minimaxr_error")
})
