test_that("without data, it tabulates the rule", {
  found <- estimates(model_bernoulli(4), list(share = mean, laplace = est_bayes(prior_flat())))
  expect_identical(names(found)[1:3], c("estimator", "statistic", "estimate"))
  expect_close(found$statistic, c(0:4, 0:4))
  expect_close(found$estimate, c(0:4 / 4, 1:5 / 6))
})

test_that("a rule that needs the whole sample gets it, or asks for it", {
  expect_close(estimates(model_normal(3), median, c(9, 1, 2))$estimate, 2)
  expect_snapshot(error = TRUE, {
    estimates(model_normal(3), median, statistic = 4)
    estimates(model_normal(), mean, 1, statistic = 1)
  })
})

test_that("one draw of a random rule is not called exact", {
  found <- estimates(model_normal(3), list(~ mean(x) + rnorm(1), median), x = c(1, 2, 4))
  expect_identical(found$method, c("simulation", "exact"))
  expect_identical(found$error, c(NA, 0))
})
