test_that("warnings and errors become plain text", {
  withr::local_options(cli.num_colors = 256)
  outcome <- attempt({
    cli::cli_warn("{.strong Rough}")
    refuse("{.strong No}")
  })
  expect_equal(outcome, list(error = "No", warnings = "Rough"))
})

test_that("sentences about R are dropped", {
  text <- c("The rule `bayes` is rough.", i = "It is 1% off. See the error column. Use `tol`.")
  outcome <- attempt(cli::cli_warn(text))
  expect_equal(outcome$warnings, 'The rule "bayes" is rough. It is 1% off.')
  for (line in expression(loss_linex(0), stop("subscript out of bounds"))) {
    expect_error(run_lines(list(plot = line)), "^This setting has no answer")
  }
})

test_that("every message names controls that the page has, and nothing of R", {
  skip_on_cran()
  withr::local_seed(1)
  labels <- function(control) c(control[["label"]], unlist(lapply(c(control$controls, control$options), labels)))
  models <- explorer_models()
  messages <- character()
  for (name in rep(names(models), 15)) {
    view <- sample(names(model_views(models[[name]])), 1)
    outcome <- attempt({
      script <- explorer_script(explorer_inputs(name, view, .setting = random_setting))
      # The solver takes long on a bounded space, and refuses little there. Several parameters take long too.
      quick <- is.null(attr(models[[name]], "views")) && is.null(script$model[[3]]$space)
      if (quick || view == "posterior") explorer_plot(script["plot"], run_lines(utils::head(script, -1)), seconds = 1)
    })
    texts <- c(outcome$error, outcome$warnings)
    expect_false(any(grepl("`|[a-z]_[a-z]|[(][)]| = |column", texts)), label = toString(texts))
    if (!is.null(outcome$error) && !startsWith(outcome$error, "This takes more")) {
      quoted <- gsub('"', "", regmatches(outcome$error, gregexpr('"[^"]+"', outcome$error))[[1]])
      on_page <- labels(list(controls = models[[name]]))
      expect_true(length(quoted) > 0 && all(quoted %in% on_page), label = outcome$error)
    }
    messages <- union(messages, texts)
  }
  expect_gt(length(messages), 8)
})
