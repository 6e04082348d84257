test_that("it is a loss of the ratio, and infinite unless that is positive", {
  found <- loss_value(loss_stein(), c(2, -2, 2, 2, 0, 0), c(6, -6, 0, -1, 1, 0))
  expect_close(found, c(2 - log(3), 2 - log(3), Inf, Inf, Inf, 0))
  expect_close(loss_value(loss_stein(), 1, 1 + 2^-40), 2^-81)
})

test_that("its Bayes action is the harmonic mean of the estimand", {
  expect_close(bayes_action(model_binomial(9), prior_beta(2, 3), 4, loss_stein()), 5 / 13)
  lifetime <- model_exponential(3, estimand = ~ 1 / theta)
  expect_close(bayes_action(lifetime, prior_gamma(2, rate = 1), 9, loss_stein()), 2)
  expect_error(bayes_action(model_poisson(), prior_jeffreys(), 0, loss_stein()), "infinite for every action")
})
