test_that("a long result is thinned along every curve", {
  curves <- risk_curve(model_binomial(10), list(a = ~ x / n, b = ~0.5, c = ~0))
  table <- knitted_table(curves)
  expect_equal(table$estimator, rep(c("a", "b", "c"), each = 11))
  expect_equal(table$theta, rep(0:10 / 10, 3))
  expect_equal(table$risk[1:11], 0:10 * 10:0 / 1000)
  expect_match(knitted(curves), "Showing 33 of 603 rows", all = FALSE)
  expect_equal(nrow(knitted_table(curves, "rows.print = Inf")), 603)
  expect_equal(nrow(knitted_table(curves, "rows.print = 2")), 2)
  expect_error(report_table(curves, list(rows.print = "all")), "rows.print")
})

test_that("thinning keeps the admissible rules and the Bayes action", {
  coin <- model_binomial(5, space = space_points(c(0.3, 0.7)))
  tests <- risk_set(coin, all_rules(coin, loss_zero_one()), loss_zero_one())
  expect_equal(sum(knitted_table(tests)$admissible), 7)
  table <- knitted_table(posterior_risk(model_binomial(5), prior_beta(1, 1), 1))
  expect_equal(table$estimate[table$bayes], 2 / 7, tolerance = 1e-3)
})

test_that("tiny risks and close places keep their digits", {
  tiny <- risk_curve(model_binomial(1000), est_mle(), loss_deviation(0.3), theta = 0.5)
  expect_equal(knitted_table(tiny)$risk / (2 * pbinom(199, 1000, 0.5)), 1, tolerance = 5e-4)
  far <- risk_curve(model_normal(), mean, theta = 1e6 + c(0.21, 0.22))
  expect_identical(knitted_table(far)$theta, 1e6 + c(0.21, 0.22))
})

test_that("rules move below the table unless a label has several", {
  sizes <- lapply(c(4, 9), function(n) max_risk(model_binomial(n), list(best = est_minimax())))
  expect_match(knitted(sizes[[1]]), "^Rules: `best` is .*Beta[(]1, 1[)]", all = FALSE)
  expect_equal(knitted_table(do.call(rbind, sizes))$rule, c(sizes[[1]]$rule, sizes[[2]]$rule))
})
