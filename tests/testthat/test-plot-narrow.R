# 450 by 290 pixels, as the explorer draws in RStudio's Viewer.
local_pane <- function(env = parent.frame()) withr::local_pdf(NULL, width = 4.7, height = 3, .local_envir = env)

test_that("on a narrow page the panels are wide, and the legend fits", {
  skip_on_cran()
  plots <- every_plot()
  local_pane()
  inches <- function(width) grid::convertWidth(sum(width), "in", TRUE)
  for (plot in plots) {
    table <- expect_silent(ggplot2::ggplotGrob(plot))
    # The panels get what the fixed widths leave.
    expect_lt(inches(table$widths), 1.8)
    for (box in table$grobs[startsWith(table$layout$name, "guide-box")]) {
      expect_lt(inches(box$widths %||% grid::unit(0, "in")), 4.4)
    }
  }
})

test_that("a narrow page changes neither the plot itself nor what the user set", {
  plot <- autoplot(posterior_dist(model_binomial(4), prior_beta(2, 3), 1))
  look <- function(plot) {
    theme <- ggplot2::ggplot_build(plot)$plot$theme
    list(theme$legend.position, theme$text$size, drawn(plot, "GeomText")$size[1])
  }
  local({
    local_pane()
    expect_equal(look(plot), list("bottom", 10.5, 0.75 * text_size))
    expect_equal(look(plot + ggplot2::theme(legend.position = "right")), list("right", 14, text_size))
    expect_equal(look(plot + ggplot2::theme(text = ggplot2::element_text(size = 12))), list("bottom", 12, text_size))
  })
  withr::local_pdf(NULL, width = 6, height = 4)
  expect_equal(look(plot), list("right", 14, text_size))
})

test_that("two rows of heat maps fill a narrow page", {
  arms <- model_two_arms(model_binomial(2), model_binomial(2))
  intervals <- list(ci_wald(), ci_wald(0.9), ci_score(), ci_score(0.9))
  are_square <- function(count) ggplot2::ggplotGrob(autoplot(coverage_curve(arms, intervals[seq_len(count)])))$respect
  local_pane()
  expect_true(are_square(3))
  expect_false(are_square(4))
})
