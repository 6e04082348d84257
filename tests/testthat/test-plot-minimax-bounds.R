test_that("the band runs from the best lower bound to the best upper one", {
  plot <- autoplot(minimax_bounds(model_binomial(10), two_coin_rules(), prior_beta(1, 1)))
  expect_equal(drawn(plot, "GeomHline")$yintercept, c(1 / 72, 2.5 / 144))
  expect_draws(plot)
})

test_that("bounds that meet are one line, and an infinite one is none", {
  met <- autoplot(minimax_bounds(model_binomial(4), est_minimax(), prior_beta(1, 1)))
  expect_equal(drawn(met, "GeomHline")$yintercept, 1 / 36)
  open <- autoplot(minimax_bounds(model_normal(), est_constant(0), prior_normal(0, 1)))
  expect_equal(drawn(open, "GeomHline")$yintercept, 0.5)
  expect_draws(open)
})

test_that("many priors show the squeeze", {
  plot <- autoplot(minimax_bounds(model_normal(), est_mle(), lapply(1:3, prior_normal, mean = 0)))
  gaps <- drawn(plot, "GeomLinerange")
  expect_equal(gaps$ymin, c(1 / 2, 4 / 5, 9 / 10))
  expect_equal(gaps$ymax, rep(1, 3))
  expect_draws(plot)
})

test_that("stacked bounds plot without their curves", {
  stacked <- stack_sizes(minimax_bounds, c(5, 10), prior_beta(1, 1))
  expect_draws(autoplot(stacked))
  expect_equal(drawn(autoplot(stacked, along = "n"), "GeomLine")$y[5:6], 1 / c(42, 72))
})
