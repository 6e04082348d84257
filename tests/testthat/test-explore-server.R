skip_if_not_installed("shiny")

test_that("the code that is shown draws the plot that is shown", {
  skip_on_cran()
  views <- names(explorer_views())
  models <- names(explorer_models())
  # Every view and every model. The posterior is the quickest view.
  cases <- Map(explorer_inputs, models, c(views, "risk", rep("posterior", length(models) - length(views) - 1)), n = 3)
  cases$unticked <- explorer_inputs("binomial", rules = "bayes")
  shiny::testServer(explorer_server, {
    for (case in cases) {
      do.call(session$setInputs, case)
      expect_identical(plot_layers(paste_and_run(output$code)), plot_layers(result()$value))
      expect_match(output$plot$src, "^data:image/png")
      expect_match(output$plot$alt, result()$value$labels$subtitle, fixed = TRUE)
      expect_equal(output$warnings, "")
    }
  })
})

test_that("the plots follow the sliders", {
  skip_on_cran()
  shiny::testServer(explorer_server, {
    do.call(session$setInputs, explorer_inputs("binomial", rules = "mle"))
    session$setInputs(binomial_n = 25L)
    curve <- drawn(result()$value, "GeomLine")
    expect_equal(curve$y, curve$x * (1 - curve$x) / 25)

    # Casella and Strawderman: the two ends alone are least favourable up to a bound of 1.05.
    do.call(session$setInputs, explorer_inputs("normal", "least_favourable", model_space_bounded_bound = 1))
    expect_equal(drawn(result()$value, "GeomPoint")$x, c(-1, 1))
    session$setInputs(normal_model_space_bounded_bound = 1.2)
    expect_equal(drawn(result()$value, "GeomPoint")$x, c(-1.2, 0, 1.2), tolerance = 1e-4)
  })
})

test_that("a bad setting shows its reason, and the next good one draws", {
  bad <- list(
    "Tick at least one" = explorer_inputs("binomial", rules = NULL),
    "not one of those on offer" = explorer_inputs("binomial", n = "q()"),
    'Move "Lower end" below' = explorer_inputs("poisson", model_space_bounded_lower = 5),
    'Move "Observed maximum" below "Upper end"' = explorer_inputs("uniform", "posterior", observed_max = 5),
    'set "Space" to "Bounded". Or untick "Minimax".$' = explorer_inputs("poisson", model_space = "whole"),
    'convex loss.* choose another "Loss".$' = explorer_inputs("binomial", "minimax", loss = "deviation"),
    "No proper prior" = explorer_inputs("normal", "least_favourable", model_space = "whole"),
    'improper.* change the "Prior"' = explorer_inputs("normal", "bayes_risk", model_space = "whole", prior = "flat")
  )
  shiny::testServer(explorer_server, {
    for (reason in names(bad)) {
      do.call(session$setInputs, bad[[reason]])
      expect_error(output$plot, reason, class = "validation")
    }
    session$setInputs(normal_prior = "normal")
    expect_match(output$plot$src, "^data:image/png")
  })
})

test_that("the user's workspace masks nothing", {
  rlang::local_bindings(model_binomial = stop, list = stop, .env = globalenv())
  expect_s3_class(run_lines(explorer_script(explorer_inputs("binomial")))$plot, "ggplot")
})

test_that("an endless computation is stopped, and other errors pass unchanged", {
  expect_error(within_seconds(repeat sqrt(2), 0.1), "more than 0.1 seconds")
  expect_error(within_seconds(stop("Other"), 1000), "Other")
})

test_that("a client cannot ask for a huge image", {
  side <- function(pixels, ratio) plot_side(list(output_plot_width = pixels, pixelratio = ratio), "width")
  expect_equal(side(1500, 2), 1500)
  for (forged in list(list(1e6, 1), list(800, 1e3), list(5000, 5), list("800", 1), list(-1, 1), list(800, NULL))) {
    expect_error(do.call(side, forged), class = "shiny.silent.error")
  }
})
