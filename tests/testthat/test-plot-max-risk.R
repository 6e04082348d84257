test_that("maxima are marked on the curves", {
  plot <- autoplot(max_risk(model_binomial(10), two_coin_rules()))
  expect_equal(drawn_diamonds(plot)$y, c(1 / 40, 2.5 / 144))
  expect_equal(drawn_diamonds(plot)$x, c(0.5, 0.5), tolerance = 1e-5)
  expect_draws(plot)
})

test_that("a supremum at infinity is an open mark on the frame", {
  plot <- autoplot(max_risk(model_normal(), list(est_soft_threshold(2), est_constant(0))))
  marks <- drawn_diamonds(plot)
  expect_equal(marks$fill, c("white", "white"))
  expect_equal(abs(marks$x), c(Inf, Inf))
  expect_equal(marks$y[1], 5)
  expect_gt(marks$y[2], drawn(plot, "GeomRect")$ymin)
  expect_draws(plot)
})

test_that("filtered rows keep their curves, and changed or stacked ones lose them", {
  worst <- max_risk(model_binomial(10), two_coin_rules())
  expect_length(unique(drawn(autoplot(worst[2, ]), "GeomLine")$colour), 1)
  worst$max_risk <- 10 * worst$max_risk
  expect_null(drawn(autoplot(worst), "GeomLine"))
  stacked <- autoplot(stack_sizes(max_risk, c(10, 20)))
  expect_null(drawn(stacked, "GeomLine"))
  expect_equal(panel_names(stacked), c("n = 10", "n = 20"))
  expect_draws(stacked)
})

test_that("a wide range of n gets logarithmic axes", {
  lines <- drawn(autoplot(stack_sizes(max_risk, 10^(1:3)), along = "n"), "GeomLine")
  expect_equal(lines$x[1:3], 1:3)
  expect_equal(lines$y[1:3], log10(0.25) - 1:3)
})
