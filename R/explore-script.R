# From the explorer's inputs to the script that it runs and shows. A client can send any input, so an input only ever
# picks from what is on offer, and never enters a call itself.

# A list of calls, each named for the object that it makes. The last makes the plot.
explorer_script <- function(input) {
  models <- explorer_models()
  name <- offered(input[["model"]], names(models), "Model")
  views <- model_views(models[[name]])
  view <- views[[offered(input[["view"]], names(views), "View")]]
  groups <- replace(models[[name]], names(view$defines), view$defines)
  # Each group's code is made when it is first asked for, so a control that has no part in the view is never read.
  codes <- new.env(parent = baseenv())
  lapply(names(groups), function(group) {
    delayedAssign(group, control_code(groups[[group]], control_id(name, group), input, codes), assign.env = codes)
  })
  script <- list(plot = view$code)
  # Last to first, so that only what a later line needs is defined.
  for (object in rev(script_objects)) {
    if (object %in% unlist(lapply(script, variables_in))) {
      script <- c(stats::setNames(list(call("<-", as.symbol(object), codes[[object]])), object), script)
    }
  }
  for (group in intersect(names(script), names(Filter(is_pick_some, groups)))) {
    scales <- steady_scales(names(codes[[group]])[-1], names(groups[[group]]$options), view$looks)
    script$plot <- Reduce(function(plot, scale) call("+", plot, scale), scales, script$plot)
  }
  script
}

script_objects <- c(
  "model", "loss", "fit", "prior", "null", "alpha", "level", "rules", "intervals", "tests", "grid", "observed"
)

# A plot deals out its colours and line types in order. If a box is skipped, these calls give each ticked rule those of
# its own box.
steady_scales <- function(ticked, boxes, aesthetics) {
  places <- match(ticked, boxes)
  lapply(if (any(places != seq_along(places))) aesthetics, function(aesthetic) {
    values <- rlang::set_names(rep_len(series_looks[[aesthetic]], length(boxes))[places], ticked)
    rlang::call2(sprintf("scale_%s_manual", aesthetic), values = values, .ns = "ggplot2")
  })
}

# Unlike all.vars(), this leaves out the `prior` of `fit$prior`.
variables_in <- function(code) {
  if (!is.call(code)) {
    return(all.vars(code))
  }
  unlist(lapply(if (rlang::is_call(code, "$")) list(code[[2]]) else as.list(code)[-1], variables_in))
}

script_text <- function(script) {
  lines <- gsub(" + ggplot2::", " +\n  ggplot2::", vapply(script, deparse1, "", width.cutoff = 500), fixed = TRUE)
  paste(c("library(minimaxr)", lines), collapse = "\n")
}

offered <- function(value, choices, label, size = 1) {
  plain <- is.atomic(value) && !is.object(value) && mode(value) == mode(choices) && length(value) %in% size
  places <- if (plain) match(if (is.numeric(value)) round(value, 8) else value, choices) else NA
  if (anyNA(places)) advise(sprintf('The setting of "%s" is not one of those on offer.', label))
  choices[places]
}

control_code <- function(control, id, input, codes) UseMethod("control_code")

#' @export
control_code.minimaxr_slider <- function(control, id, input, codes) {
  stops <- round(seq(control$min, control$max, control$step), 8)
  offered(input[[id]], stops, control$label)
}

#' @export
control_code.minimaxr_recipe <- function(control, id, input, codes) {
  values <- new.env(parent = codes)
  for (name in names(control$controls)) {
    values[[name]] <- control_code(control$controls[[name]], control_id(id, name), input, codes)
  }
  for (advice in names(control$needs)) if (!eval(control$needs[[advice]], values)) advise(advice)
  code <- do.call(bquote, list(control$code, values))
  # An argument that is NULL is left to its default.
  if (is.call(code)) as.call(Filter(Negate(is.null), as.list(code))) else code
}

#' @export
control_code.minimaxr_pick_one <- function(control, id, input, codes) {
  name <- offered(input[[id]], names(control$options), control$label)
  control_code(control$options[[name]], control_id(id, name), input, codes)
}

#' @export
control_code.minimaxr_pick_some <- function(control, id, input, codes) {
  if (is.null(input[[id]])) advise(sprintf('Tick at least one box under "%s".', control$label))
  all <- names(control$options)
  ticked <- rlang::set_names(intersect(all, offered(input[[id]], all, control$label, seq_along(all))))
  rules <- lapply(ticked, function(name) control_code(control$options[[name]], control_id(id, name), input, codes))
  as.call(c(quote(list), rules))
}
