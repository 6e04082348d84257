test_that("every rule is listed once", {
  withr::local_seed(1)
  prob <- random_chances(2, 3)
  table <- matrix(runif(6), 2)
  model <- model_finite(prob)
  curves <- risk_curve(model, all_rules(model, loss_table(table)), loss_table(table))
  expect_close(curves$risk, c(t(enumerated_risks(prob, table))))
  guesses <- all_rules(model_binomial(1), loss_predictive(loss_zero_one()))
  expect_named(guesses, c("(0, 0)", "(0, 1)", "(1, 0)", "(1, 1)"))
})

test_that("too many rules, or infinitely many, are refused", {
  expect_error(all_rules(model_binomial(1e9), loss_actions(loss_squared(), 0:1)), class = "minimaxr_limit")
  expect_error(all_rules(model_binomial(2), loss_squared()), "finitely many actions")
  expect_error(all_rules(model_normal(), loss_actions(loss_squared(), 0:1)), "finitely many values")
})
