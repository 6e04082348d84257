test_that("Bayes risks are levels over the prior", {
  plot <- autoplot(bayes_risk(model_binomial(10), two_coin_rules(), prior_beta(1, 1)))
  expect_equal(drawn(plot, "GeomHline")$yintercept, c(1 / 60, 1 / 72))
  expect_equal(diff(range(drawn(plot, "GeomRibbon")$ymax)), 0)
  expect_draws(plot)
})

test_that("the curves reach a distant prior", {
  plot <- autoplot(bayes_risk(model_normal(), est_mle(), prior_discrete(c(0, 50))))
  expect_gte(max(drawn(plot, "GeomLine")$x), 50)
  expect_equal(drawn(plot, "GeomLinerange")$x, c(0, 50))
})

test_that("stacked Bayes risks run along n", {
  plot <- autoplot(stack_sizes(bayes_risk, c(5, 10), prior_beta(1, 1)), along = "n")
  expect_equal(drawn(plot, "GeomLine")$y, 1 / (6 * c(5, 10, 7, 12)))
})
