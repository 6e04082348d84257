test_that("a Bayes action that is not unique is said to be so", {
  rule <- list(sign = est_bayes(prior_discrete(c(-1, 1))))
  tied <- estimates(model_normal(), rule, loss = loss_absolute(), statistic = 0:1)
  expect_snapshot(print_notes(tied))
})
