# The inputs that a fresh page sends for one control.
control_inputs <- function(control, id) {
  inner <- c(control$controls, control$options)
  own <- if (inherits(control, "minimaxr_pick_one")) names(inner)[1] else control$value
  nested <- lapply(names(inner), function(name) control_inputs(inner[[name]], paste(id, name, sep = "_")))
  c(if (!is.null(own)) stats::setNames(list(own), id), unlist(nested, recursive = FALSE))
}

# `...` changes some of the model's inputs, which are named without its prefix.
explorer_inputs <- function(.model, view = "risk", ...) {
  inputs <- control_inputs(list(controls = explorer_models()[[.model]]), .model)
  inputs[sprintf("%s_%s", .model, names(list(...)))] <- list(...)
  c(inputs, model = .model, view = view)
}

# Runs code as a user would who pasted it, with only the package's exports in reach.
paste_and_run <- function(text) eval(parse(text = text), new.env(parent = globalenv()))

plot_layers <- function(plot) ggplot2::ggplot_build(plot)$data
