test_that("under squared loss the Bayes rule takes the action nearest the posterior mean", {
  actions <- c(0.1, 0.25, 0.8)
  nearest <- vapply((0:6 + 2) / 9, function(mean) actions[which.min(abs(actions - mean))], 0)
  found <- estimates(model_binomial(6), est_bayes(prior_beta(2, 1)), loss = loss_actions(loss_squared(), actions))
  expect_identical(found$estimate, nearest)
})

test_that("the actions may be named inside or outside a prediction", {
  inside <- minimax(model_binomial(3), loss_predictive(loss_actions(loss_squared(), c(0.2, 0.7))))
  expect_solved(inside, minimax(model_binomial(3), loss_actions(loss_predictive(loss_squared()), c(0.2, 0.7)))$upper)
})

test_that("other estimates are refused", {
  expect_error(max_risk(model_binomial(4), est_mle(), loss_actions(loss_squared(), 0:1)), "0.25 is not one of")
})

test_that("zero-one loss takes the truth's own values as its actions", {
  curve <- posterior_risk(model_normal(space = space_points(0:1)), prior_flat(), 0.3, loss = loss_zero_one())
  expect_identical(curve$estimate, c(0, 1))
  expect_close(curve$posterior_risk, plogis(c(-0.2, 0.2)))
  sign <- posterior_risk(model_normal(estimand = ~ theta > 0), prior_flat(), 1, loss = loss_zero_one())
  expect_close(sign$posterior_risk, pnorm(c(1, -1)))
})
