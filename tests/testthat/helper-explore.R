default_setting <- function(control) {
  if (inherits(control, "minimaxr_pick_one")) names(control$options)[1] else control$value
}

# Any option, one or two boxes, and a slider's default or either of its extremes.
random_setting <- function(control) {
  if (inherits(control, "minimaxr_slider")) {
    sample(c(control$min, control$value, control$max), 1)
  } else if (!is.null(control$options)) {
    unique(sample(names(control$options), 1 + is_pick_some(control), replace = TRUE))
  }
}

# The inputs that a page sends for one control and those inside it.
control_inputs <- function(control, id, setting = default_setting) {
  inner <- c(control$controls, control$options)
  own <- setting(control)
  nested <- lapply(names(inner), function(name) control_inputs(inner[[name]], paste(id, name, sep = "_"), setting))
  c(if (!is.null(own)) stats::setNames(list(own), id), unlist(nested, recursive = FALSE))
}

# `...` changes some of the model's inputs, which are named without its prefix.
explorer_inputs <- function(.model, view = "risk", ..., .setting = default_setting) {
  inputs <- control_inputs(list(controls = explorer_models()[[.model]]), .model, .setting)
  inputs[sprintf("%s_%s", .model, names(list(...)))] <- list(...)
  c(inputs, model = .model, view = view)
}

# Runs code as a user would who pasted it, with only the package's exports in reach.
paste_and_run <- function(text) eval(parse(text = text), new.env(parent = globalenv()))

plot_layers <- function(plot) ggplot2::ggplot_build(plot)$data
