test_that("the Bayes action is a posterior quantile, far in a tail too", {
  found <- bayes_action(model_binomial(15), prior_beta(0.1, 2), c(0, 6), loss_linear(1, 4))
  expect_close(found, qbeta(0.2, c(0.1, 6.1), c(17, 11)))
  expect_close(bayes_action(model_normal(), prior_flat(), 0, loss_linear(1, 1e9 - 1)), qnorm(1e-9))
})

test_that("an unbiased normal estimate pays the average of the two costs", {
  expect_close(risk_at(model_normal(), est_mle(), 1e6, loss_linear(7, 1)), 4 * sqrt(2 / pi))
})

test_that("a quantile rule has a Bayes risk under a heavy-tailed prior", {
  prior <- on_line(dcauchy)
  found <- average_risk(model_normal(4), list(est_bayes(prior), est_minimax()), prior, loss_linear(4, 1))
  expect_close(found[2], 5 * dnorm(qnorm(0.8)) / 2)
  expect_lt(found[1], found[2])
})
