# What the explorer says. The package's errors and warnings advise in terms of R, so the page keeps the cause that they
# give and names its own controls as the fix.

# An error that is already worded for the page.
advise <- function(text) refuse("{text}", c("advice", "argument"), call = NULL)

# The `value` of some code or its `error`, and its `warnings`, as text for the page.
attempt <- function(code) {
  rlang::local_options(cli.condition_width = Inf)
  warnings <- character()
  keep <- function(warning) {
    warnings <<- union(warnings, paste(stats::na.omit(page_sentences(warning)), collapse = " "))
    invokeRestart("muffleWarning")
  }
  outcome <- tryCatch(
    list(value = withCallingHandlers(code, warning = keep)),
    error = function(error) list(error = cli::ansi_strip(conditionMessage(error)))
  )
  c(outcome, list(warnings = warnings[nzchar(warnings)]))
}

# The sentences of a condition, with NA for each that speaks of R.
page_sentences <- function(condition) {
  lines <- strsplit(cli::ansi_strip(conditionMessage(condition)), "\n")[[1]]
  # Bullets go, and rules are named as in the legend.
  text <- gsub("^\\S | at statistic = [-+.e0-9]*[0-9]", "", lines)
  text <- gsub(sprintf("`(%s)`", paste(rule_boxes(), collapse = "|")), '"\\1"', text)
  sentences <- unlist(strsplit(text, "(?<=[.]) (?=[A-Z`])", perl = TRUE))
  replace(sentences, grepl("`|statistic =|\\b(column|code)\\b", sentences), NA)
}

rule_boxes <- function() {
  groups <- Filter(is_pick_some, unlist(unname(explorer_models()), recursive = FALSE))
  unique(unlist(lapply(groups, function(group) names(group$options))))
}

# Rewords the `error` of the line that makes `failed`, after earlier lines have made the `objects`.
advise_on <- function(error, failed, objects) {
  if (inherits(error, "minimaxr_advice")) stop(error)
  cause <- if (inherits(error, "minimaxr_error")) page_sentences(error)[1] else NA
  unbounded <- !all(is.finite(objects$model$space$range))
  space <- 'set "Space" to "Bounded"'
  loss <- 'choose another "Loss"'
  fixes <- if (failed == "fit") {
    if (unbounded && !isFALSE(objects$loss$convex)) space else loss
  } else {
    c(space[unbounded], 'change the "Prior"'[!is.null(objects$prior)], loss[inherits(error, "minimaxr_infinite")])
  }
  advise(paste0(
    if (is.na(cause)) "This setting has no answer." else cause, " To get a plot, ",
    if (length(fixes) > 0) paste(fixes, collapse = ", or ") else "change a setting", "."
  ))
}

# The solver's `error` is kept from view to view, and only some views have the box that called for it.
with_untick <- function(error, script) {
  if (is.null(error) || is.null(script$rules)) error else paste(error, 'Or untick "Minimax".')
}

# For screen readers: the view, the problem, the legend and the caption.
plot_description <- function(plot, view) {
  defaults <- attr(plot, "defaults")
  series <- if (is.null(defaults$series)) levels(plot$data$panel) else trimws(paste(defaults$series, defaults$notes))
  paste(collapse = " ", c(
    paste0(view$label, " plot: ", plot$labels$subtitle, "."),
    if (any(nzchar(series))) paste0("It shows ", paste(series, collapse = "; "), "."), plot$labels$caption
  ))
}
