test_that("an error of exactly c on paper costs nothing", {
  expect_close(loss_value(loss_deviation(0.1), 0.3, c(2, 4, 5) / 10), c(0, 0, 1))
  expect_close(risk_at(model_binomial(20), ~ x / n, 0.7, loss_deviation(0.1)), sum(dbinom(c(0:11, 17:20), 20, 0.7)))
})

test_that("tiny risks keep their digits", {
  expect_close(risk_at(model_binomial(2000), est_mle(), 0.5, loss_deviation(0.2)), 2 * pbinom(599, 2000, 0.5))
  expect_close(risk_at(model_binomial(1e8), est_mle(), 0.5, loss_deviation(1e-3)), 2 * pbinom(499e5 - 1, 1e8, 0.5))
  expect_close(risk_at(model_normal(), list(est_mle(), ~x), 5, loss_deviation(30)), 2 * pnorm(-30))
})

test_that("the Bayes action is the centre of the likeliest window", {
  level <- root_of(function(a) dbeta(a + 0.05, 4, 10) - dbeta(a - 0.05, 4, 10), c(0.1, 0.5))
  expect_close(bayes_action(model_binomial(12), prior_flat(), c(0, 3), loss_deviation(0.05)), c(0.05, level))
})

test_that("a window far narrower than the posterior sits on its mode", {
  squares <- 10^c(10, 16, 40)
  prior <- prior_inverse_gamma(2, 1)
  expect_close(bayes_action(model_normal_variance(21), prior, squares, loss_deviation(3)), (2 + squares) / 26, 1e-7)
  expect_close(bayes_action(model_uniform(20), prior_pareto(0.5, 6), squares, loss_deviation(3)), squares + 3)
})
