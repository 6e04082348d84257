test_that("what all rows share is printed once, above them", {
  risks <- bayes_risk(model_binomial(4), two_coin_rules(), prior_discrete(0.5))
  expect_s3_class(risks, "tbl_df")
  expect_snapshot(risks[setdiff(names(risks), c("error", "rule"))])
  stacked <- stack_sizes(risk_curve, c(4, 5), theta = 0.5)
  expect_snapshot(stacked[c("estimator", "risk", "model", "n", "loss")])
})

test_that("printing returns its argument and passes on tibble's options", {
  curves <- risk_curve(model_binomial(4), est_mle())
  expect_output(expect_identical(expect_invisible(print(curves, n = 3)), curves), "198 more rows")
})

test_that("any one column, all but one, and no rows still print", {
  skip_on_cran()
  coin <- model_binomial(4)
  results <- list(
    max_risk(model_normal(), est_constant(0)), compare_risk(coin, two_coin_rules()),
    minimax_bounds(coin, two_coin_rules(), prior_beta(1, 1)), posterior_risk(coin, prior_beta(1, 1), 1),
    estimates(model_normal(), est_bayes(prior_discrete(c(-1, 1))), 0, loss_absolute())
  )
  for (result in results) {
    parts <- c(list(result[0, ]), lapply(c(seq_along(result), -seq_along(result)), function(i) result[i]))
    expect_silent(lapply(parts, format))
  }
})

test_that("simulated rows are named", {
  withr::local_seed(1)
  expect_snapshot(print_notes(risk_curve(model_normal(3), list(mean, median), theta = 0, reps = 10)))
})
