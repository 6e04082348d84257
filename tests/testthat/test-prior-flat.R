test_that("flat and Jeffreys priors take their meaning from the model", {
  expect_close(bayes_action(model_binomial(6), prior_flat(), 1), 2 / 8)
  expect_close(bayes_action(model_binomial(6), prior_jeffreys(), 1), 1.5 / 7)
  expect_close(bayes_action(model_normal(), prior_jeffreys(), 1e6), 1e6)
  expect_close(bayes_action(model_normal(space = space_points(c(-1, 1))), prior_flat(), 0.3), tanh(0.3))
  expect_close(average_risk(model_normal(space = c(0, 3)), est_constant(0), prior_flat()), 3)
})
