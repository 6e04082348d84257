test_that("a Bayes rule with constant risk is minimax, and the share is not", {
  for (n in c(10, 49)) {
    prior <- prior_beta(sqrt(n / 4), sqrt(n / 4))
    found <- minimax_bounds(model_bernoulli(n), list(~ (sum(x) + sqrt(n / 4)) / (n + sqrt(n)), mean), prior)
    expect_close(c(found$lower, found$upper), c(rep(n / (4 * (n + sqrt(n))^2), 3), 1 / (4 * n)))
    expect_identical(found$is_minimax, c(TRUE, FALSE))
    expect_identical(found$constant_risk, c(TRUE, FALSE))
  }
})

test_that("ever wider normal priors prove the mean minimax", {
  found <- minimax_bounds(model_normal(5), mean, list(prior_normal(0, 1), prior_normal(0, 10), prior_flat()))
  expect_close(found$lower, 1 / (5 * (1 + 1 / (5 * c(1, 10, Inf)^2))))
  expect_close(found$upper, 1 / 5)
  expect_identical(found$is_minimax, c(NA, NA, TRUE))
})

test_that("two end points are least favourable up to Casella and Strawderman's 1.0567", {
  proved <- function(m) {
    ends <- prior_discrete(c(-m, m))
    minimax_bounds(model_normal(space = c(-m, m)), est_bayes(ends), ends)$is_minimax
  }
  expect_identical(vapply(c(0.5, 1.056, 1.058), proved, NA), c(TRUE, TRUE, NA))
})

test_that("rounding in a fair game rules nothing out", {
  model <- model_finite(matrix(1, 3, 1))
  loss <- loss_table(rbind(c(0, 1, -1), c(-1, 0, 1), c(1, -1, 0)) / 10)
  even <- function(shift) est_random(all_rules(model, loss), 1 / 3 + c(0, shift, -shift))
  rules <- list(a = even(0), b = even(1e-16))
  found <- suppressWarnings(minimax_bounds(model, rules, prior_discrete(1:3, rep(1 / 3, 3)), loss))
  expect_false(any(c(found$is_minimax, found$constant_risk) %in% FALSE))
})
