test_that("risks are averaged, and the variance counts the lottery", {
  lottery <- est_random(list(est_mle(), est_constant(1)), c(3, 1))
  curve <- risk_curve(model_normal(), lottery, theta = 3)
  expect_close(unlist(curve[c("risk", "bias", "variance")]), c(1.75, -0.5, 1.5))
  expect_close(bayes_risk(model_normal(), lottery, prior_normal(0, 2))$bayes_risk, 0.75 + 5 / 4)
})

test_that("the maximum is that of the average", {
  lottery <- est_random(list(est_constant(0.2), est_constant(0.8)))
  expect_close(max_risk(model_binomial(3), lottery)$max_risk, 0.34)
  expect_supremum(max_risk(model_binomial(3), lottery, loss_deviation(0.25)), 1, TRUE)
})

test_that("a simulated part makes the whole simulated", {
  withr::local_seed(1)
  found <- risk_curve(model_normal(4), est_random(list(~ x[1], est_mle())), theta = 0)
  expect_identical(found$method, "simulation")
  expect_close(found$risk, 5 / 8, absolute = 4 * found$error)
})

test_that("estimates() lists the parts with their chances", {
  nested <- est_random(list(est_mle(), est_random(list(est_constant(0), est_constant(1)), c(1, 4))))
  found <- estimates(model_binomial(4), list(rule = nested), 1)
  expect_identical(found$estimator, paste0("rule, chance ", c(0.5, 0.1, 0.4)))
  expect_identical(found$estimate, c(0.25, 0, 1))
  expect_error(est_random(list(mean, median), c(1, -1)), "negative")
})
