test_that("the constant 3 beats one normal value between 2 and 4, and nowhere else", {
  found <- compare_risk(model_normal(), list(value = ~x, three = est_constant(3)))
  expect_close(c(found$from, found$to), c(-Inf, 2, 4, 2, 4, Inf), 1e-7)
  expect_identical(found$best, c("value", "three", "value"))
})

test_that("the constant-risk rule beats the share on a window around 1/2 that shrinks with n", {
  for (n in c(10, 400, 1e6)) {
    half <- sqrt(1 + 2 * sqrt(n)) / (2 * (1 + sqrt(n)))
    expect_close(crossings(model_binomial(n), list(est_mle(), est_minimax())), 0.5 + c(-half, half), 1e-7)
  }
})

test_that("crossings move with a shift and a change of scale", {
  rules <- list(est_mle(), est_constant(1e6))
  expect_close(crossings(model_normal(), rules) - 1e6, c(-1, 1), 1e-7)
  expect_close(crossings(model_normal(sd = 1e-6), list(~x, est_constant(0))), c(-1e-6, 1e-6), 1e-7)
})

test_that("the winner on each stretch is the winner by brute force", {
  tables <- list(a = 0:12 / 12, b = (0:12 + 1) / 14, c = (0:12 + 0.3) / 12.3)
  found <- compare_risk(model_binomial(12), lapply(tables, function(table) ~ table[x + 1]), loss_absolute())
  theta <- (1:500 - 0.37) / 500
  best <- names(tables)[max.col(-sapply(tables, binomial_risk, theta, abs), "first")]
  expect_identical(found$best[findInterval(theta, found$from)], best)
})

test_that("a dominating rule holds the whole space, and equal rules share it", {
  expect_identical(compare_risk(model_normal(space = c(0, 2)), list(raw = ~x, cut = est_mle()))$best, "cut")
  expect_identical(compare_risk(model_binomial(5), list(a = est_mle(), b = ~ x / n))$best, "a = b")
})

test_that("a weighted Bayes rule can be compared on the whole line", {
  loss <- loss_weighted(loss_squared(), ~ 1 / (1 + theta^2))
  rules <- list(est_bayes(prior_normal(1, 2)), est_mle())
  at <- crossings(model_normal(), rules, loss)
  expect_close(risk_at(model_normal(), rules[1], at, loss), 1 / (1 + at^2), 1e-7)
})

test_that("one rule is not a comparison", {
  expect_snapshot(compare_risk(model_normal(), est_mle()), error = TRUE)
})

test_that("two crossings beside a cusp are both found", {
  model <- model_binomial(581, space = c(0.17, 0.171), estimand = ~ theta^2)
  level <- 0.025493860244750977
  lead <- function(theta) {
    binomial_risk(pmax(0:581 / 581, 0.1240234375)^2, theta, function(e) sqrt(abs(e)), function(p) p^2) -
      sqrt(abs(level - theta^2))
  }
  found <- crossings(model, list(~ pmax(x / n, 0.1240234375)^2, est_constant(level)), loss_power(0.5))
  ends <- c(98.9, 99, 99.01, 99.2) / 581
  expect_close(found, vapply(1:3, function(i) root_of(lead, ends[i + 0:1]), 0), 1e-7)
})
