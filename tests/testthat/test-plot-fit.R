test_that("the risk touches its bound at the atoms, beside the rule", {
  fit <- minimax(model_normal(space = c(-2, 2)))
  plot <- autoplot(fit)
  expect_draws(plot)
  circles <- drawn(plot, "GeomPoint")
  expect_close(circles$x, tidy(fit)$theta)
  lines <- drawn(plot, "GeomLine")
  risk <- lines[lines$PANEL == 1, ]
  expect_close(c(max(risk$y), approx(risk$x, risk$y, circles$x)$y), circles$y[1], 1e-7)
  expect_lte(max(abs(lines$y[lines$PANEL == 2 & lines$colour == risk$colour[1]])), 2)
})

test_that("each panel can be drawn alone, for any kind of fit", {
  skip_on_cran()
  for (model in list(model_binomial(5), model_normal(), model_mvnormal(3, space = space_ball(2)))) {
    for (show in c("risk", "rule")) expect_draws(autoplot(minimax(model), show = show))
  }
})

test_that("the circles have room above the bound", {
  fit <- minimax(model_normal(space = c(-3, 3)))
  heights <- ggplot2::ggplot_build(autoplot(fit, show = "risk"))$layout$panel_params[[1]]$y.range
  expect_gt(heights[2] - fit$upper, 0.1 * diff(heights))
})
