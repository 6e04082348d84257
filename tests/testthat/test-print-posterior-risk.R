test_that("the Bayes action is named", {
  risks <- posterior_risk(model_binomial(8), prior_beta(1, 1), statistic = c(1, 4))
  expect_snapshot(print_notes(risks))
})
