test_that("an inner maximum agrees with the exact engine", {
  withr::local_seed(1)
  want <- max_risk(model_normal(2), est_hard_threshold(1.5))
  got <- max_risk(model_normal(2), ~ if (abs(median(x)) > 1.5) median(x) else 0)
  expect_within_noise(got, want$max_risk, "max_risk")
  expect_equal(abs(got$theta), abs(want$theta), tolerance = 0.15)
  expect_true(got$searched && got$attained)
})

test_that("constant, levelling and growing risks are told apart", {
  withr::local_seed(2)
  rules <- list(median, ~ sign(median(x)) * max(abs(median(x)) - 1, 0), ~ 0.999 * median(x))
  got <- max_risk(model_normal(3), rules)
  expect_within_noise(got[1:2, ], median_of_three + 0:1, "max_risk")
  expect_equal(got$max_risk[3], Inf)
  expect_equal(abs(got$theta), c(0, Inf, Inf))
  expect_equal(got$attained, c(TRUE, FALSE, FALSE))
})

test_that("growth is seen through overflow, and with few samples", {
  withr::local_seed(5)
  overflowing <- max_risk(model_normal(5, estimand = ~ exp(theta)), ~ exp(median(x)), reps = 500)
  noisy <- max_risk(model_sampler(~ theta * rexp(1), space = c(0, Inf)), ~x, reps = 10)
  for (got in list(overflowing, noisy)) expect_equal(c(got$max_risk, got$theta, got$attained), c(Inf, Inf, FALSE))
})

test_that("ends, finite spaces and far features are visited", {
  withr::local_seed(3)
  expect_equal(max_risk(model_normal(3, space = c(-1, 4)), ~ median(x) / 2, reps = 500)$theta, 4)
  expect_equal(max_risk(model_normal(3, space = space_points(c(-3, 1))), ~ median(x) / 2, reps = 500)$theta, -3)
  expect_equal(max_risk(model_normal(3), ~ median(x) + 5 * (abs(median(x) - 700) < 1), reps = 500)$theta, 700,
    tolerance = 0.01
  )
})

test_that("choosing the highest of many noisy values does not bias the maximum", {
  skip_on_cran()
  withr::local_seed(4)
  # The risk is 1 everywhere, but each theta reads different draws.
  model <- model_sampler(~ theta + rnorm(10)[theta], space = space_points(1:10))
  maxima <- replicate(60, max_risk(model, ~x, reps = 50)$max_risk)
  expect_lt(abs(mean(maxima) - 1), 4 * sqrt(2 / 50 / 60))
})
