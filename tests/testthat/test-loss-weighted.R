test_that("where the weight is infinite, the risk is its limit", {
  expect_close(risk_at(model_binomial(8), est_mle(), c(0, 0.4, 1), standardised_loss()), 1 / 8)
  expect_close(risk_at(model_binomial(8), est_constant(0.5), 0:1, standardised_loss()), Inf)
  at_zero <- function(weight) risk_at(model_binomial(8), est_mle(), 0, loss_weighted(loss_absolute(), weight))
  expect_close(at_zero(~ 1 / theta), 2)
  expect_close(expect_no_warning(at_zero(~ 1 / sqrt(theta))), 0)
})

test_that("a weight tilts the posterior", {
  expect_close(bayes_action(model_normal(), prior_flat(), 1, loss_weighted(loss_squared(), ~ exp(2 * theta))), 3)
  expect_close(bayes_action(model_binomial(5), prior_flat(), 0:5, standardised_loss()), 0:5 / 5)
})
