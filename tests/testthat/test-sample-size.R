test_that("a smooth risk gives the textbook's n", {
  expect_identical(sample_size(model_binomial, est_mle(), 1 / 400)$n, 100)
  short <- sample_size(~ model_normal(n, sd = 30), ci_exact(), 1, loss_length())
  expect_identical(short$n, ceiling((60 * qnorm(0.975))^2))
  flat <- prior_beta(1, 1)
  expect_identical(sample_size(model_binomial, est_bayes(flat), 0.002, prior = flat)$n, ceiling(1 / 0.012 - 2))
})

test_that("the least n is found where the risk is a saw-tooth", {
  withr::local_seed(5)
  for (i in 1:4) {
    theta <- runif(1, 0.05, 0.3) + c(0, 0.15)
    n <- 1:300
    met <- pbinom(qbinom(0.95, n, theta[1]), n, theta[2]) <= 0.2
    family <- function(n) model_binomial(n, space = space_points(theta))
    null <- theta[1]
    found <- sample_size(family, ~ x > qbinom(0.95, n, null), 0.2, loss_test(null))
    expect_equal(found$n, which.max(met))
    expect_false(found$searched)
  }
})

test_that("a model may refuse the smallest sizes, and each rule gets its own", {
  family <- function(n) model_normal_variance(n, space = c(0.5, 1))
  found <- sample_size(family, list(~ var(x), ~ var(x) * (n - 1) / n), 0.1)
  expect_identical(found$n, c(21, 20))
})

test_that("a target that a tiny sample meets by accident gets a warning, whose advice works", {
  expect_warning(found <- sample_size(model_binomial, ci_wald(), 0.3, loss_length()), "risk is 0.5 at n = 2")
  expect_identical(found$n, 1)
  length_at_half <- function(n) {
    p <- 0:n / n
    margin <- qnorm(0.975) * sqrt(p * (1 - p) / n)
    sum(dbinom(0:n, n, 0.5) * (pmin(p + margin, 1) - pmax(p - margin, 0)))
  }
  later <- sample_size(function(n) model_binomial(max(n, 2)), ci_wald(), 0.3, loss_length())
  expect_identical(later$n, 1 + which.max(vapply(2:60, length_at_half, 0) <= 0.3))
})

test_that("a target that cannot be met is refused", {
  expect_error(sample_size(model_binomial, ci_wald(), 0.05, loss_miss()), "least was 1")
  expect_error(sample_size(model_binomial(10), est_mle(), 0.01), "function from n")
})
