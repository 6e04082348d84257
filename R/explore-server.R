# The explorer's server: one script, which is both run and shown.

explorer_server <- function(input, output, session) {
  script <- shiny::reactive(attempt(explorer_script(input)))
  is_slow <- shiny::reactive(names(script()$value) %in% c("model", "loss", "fit"))
  # A new prior, estimator or view does not solve for the minimax rule again.
  problem <- shiny::reactive(attempt(run_lines(script()$value[is_slow()])))
  problem <- shiny::bindCache(problem, script()$value[is_slow()], cache = "session")
  result <- shiny::reactive({
    shiny::validate(script()$error)
    shiny::validate(with_untick(problem()$error, script()$value))
    attempt(explorer_plot(script()$value[!is_slow()], problem()$value))
  })

  output$code <- shiny::renderText(script_text(shiny::req(script()$value)))
  output$warnings <- shiny::renderText(sep = "\n", {
    shiny::req(script()$value, problem()$value)
    c(problem()$warnings, result()$warnings)
  })
  output$plot <- shiny::renderPlot(
    {
      shiny::validate(result()$error)
      result()$value
    },
    width = function() plot_side(session$clientData, "width"),
    height = function() plot_side(session$clientData, "height"),
    alt = function() plot_description(result()$value, explorer_views()[[input$view]]),
    # Text is wrapped, and the legend placed, for the size at which the plot is built.
    res = 96, execOnResize = TRUE
  )
}

# Adds what the lines make to `objects`. Functions come from the namespace, so that a user's workspace masks none.
run_lines <- function(lines, objects = list(), seconds = 10) {
  force(objects)
  for (name in names(lines)) {
    objects[[name]] <- tryCatch(
      within_seconds(eval(lines[[name]], objects, topenv()), seconds),
      error = function(error) advise_on(error, name, objects)
    )
  }
  objects
}

# No control answers while R is busy, so a slow setting must not hold the page for long.
within_seconds <- function(code, seconds) {
  deadline <- Sys.time() + seconds
  on.exit(setTimeLimit())
  setTimeLimit(elapsed = seconds + 0.01, transient = TRUE)
  # R's error for a time limit has no class of its own.
  withCallingHandlers(code, error = function(error) {
    if (Sys.time() >= deadline) {
      advise(paste("This takes more than", seconds, "seconds. Change a setting, or run the code below yourself."))
    }
  })
}

explorer_plot <- function(lines, objects, ...) {
  if (identical(lines$plot, explorer_views()$least_favourable$code) && is.null(objects$fit$prior)) {
    advise('No proper prior is least favourable here. To get a plot, set "Space" to "Bounded".')
  }
  run_lines(lines, objects, ...)$plot
}

# The client also says how large an image to allocate.
plot_side <- function(client, side) {
  within <- function(value, most) is.numeric(value) && length(value) == 1 && isTRUE(value > 0 && value <= most)
  pixels <- client[[paste0("output_plot_", side)]]
  shiny::req(within(client$pixelratio, 10), within(pixels, 10000 / client$pixelratio))
  pixels
}
