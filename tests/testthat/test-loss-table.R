test_that("rows follow the points of any finite space", {
  expect_identical(loss_value(screening_costs(), 2:1, 1:2), c(3, 2))
  model <- model_normal(space = space_points(c(4, -1)))
  expect_close(risk_curve(model, ~ if (x > 1) 2 else 1, screening_costs())$risk, c(2 * pnorm(-2), 3 * pnorm(-3)))
  cut <- 1.5 + log(2 / 3) / 5
  expect_close(
    risk_curve(model, est_bayes(prior_flat()), screening_costs())$risk, c(2 * pnorm(-1 - cut), 3 * pnorm(cut - 4))
  )
})

test_that("a table must fit the model, and an estimate must be a column", {
  expect_error(max_risk(model_binomial(3), est_constant(1), screening_costs()), "as many states")
  expect_error(max_risk(screening(), est_constant(3), screening_costs()), "not one of the loss's actions")
  expect_error(max_risk(model_normal(space = space_points(1:2)), ~x, screening_costs()), "not one of")
  expect_error(loss_value(screening_costs(), 3, 1), "no row")
})
