# The explorer's server: one script, which is both run and shown.

explorer_server <- function(input, output, session) {
  script <- shiny::reactive(attempt(explorer_script(input)))
  run <- shiny::reactive(if (is.null(script()$error)) attempt(run_script(script()$value)) else script())

  output$code <- shiny::renderText(script_text(shiny::req(script()$value)))
  output$warnings <- shiny::renderText(run()$warnings, sep = "\n")
  output$plot <- shiny::renderPlot(
    {
      shiny::validate(run()$error)
      run()$value
    },
    res = 96, alt = "The plot that the code below draws.",
    width = function() plot_side(session$clientData, "width"), height = function() plot_side(session$clientData, "height")
  )
}

# The namespace comes first, so that nothing in the user's workspace masks a function.
run_script <- function(script) {
  objects <- new.env(parent = topenv())
  for (line in utils::head(script, -1)) eval(line, objects)
  if (!is.null(objects$fit) && is.null(objects$fit$prior)) {
    refuse("No proper prior is least favourable here. Choose a bounded space.", call = NULL)
  }
  eval(script[[length(script)]], objects)
}

# The `value` of some code or its `error`, and its `warnings`, as plain text.
attempt <- function(code) {
  rlang::local_options(cli.condition_width = Inf)
  text <- function(condition) cli::ansi_strip(conditionMessage(condition))
  warnings <- character()
  keep <- function(warning) {
    warnings <<- union(warnings, text(warning))
    invokeRestart("muffleWarning")
  }
  outcome <- tryCatch(
    list(value = withCallingHandlers(code, warning = keep)),
    error = function(error) list(error = text(error))
  )
  c(outcome, list(warnings = warnings))
}

# The client also says how large an image to allocate.
plot_side <- function(client, side) {
  within <- function(value, most) is.numeric(value) && length(value) == 1 && isTRUE(value > 0 && value <= most)
  pixels <- client[[paste0("output_plot_", side)]]
  shiny::req(within(client$pixelratio, 10), within(pixels, 10000 / client$pixelratio))
  pixels
}
