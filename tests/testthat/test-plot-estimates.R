test_that("a rule of a count is drawn as points", {
  plot <- autoplot(estimates(model_binomial(20), est_mle()))
  expect_null(drawn(plot, "GeomLine"))
  expect_equal(drawn(plot, "GeomPoint")$y, 0:20 / 20)
})

test_that("a rule is broken at a jump but not at a corner", {
  pieces <- function(rule) length(unique(drawn(autoplot(estimates(model_normal(), rule)), "GeomLine")$group))
  expect_equal(pieces(est_hard_threshold(1)), 3)
  expect_equal(pieces(est_soft_threshold(1)), 1)
})

test_that("one sample gives the estimates side by side", {
  plot <- autoplot(estimates(model_binomial(10), two_coin_rules(), x = 4))
  expect_equal(drawn(plot, "GeomPoint")$y, c(4 / 10, 5 / 12))
  expect_draws(plot)
})

test_that("an action that is not unique is open, and infinite ones have a band on each side", {
  tied <- estimates(model_normal(), est_bayes(prior_discrete(c(-1, 1))), loss = loss_absolute(), statistic = -1:1)
  points <- drawn(autoplot(tied), "GeomPoint")
  expect_equal(points$x[points$fill == "white"], 0)
  plot <- autoplot(estimates(model_binomial(4), ~ log(x / (n - x))))
  expect_setequal(drawn(plot, "GeomRect")$ymax, c(-Inf, Inf))
  expect_draws(plot)
})
