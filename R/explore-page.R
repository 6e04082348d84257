# The explorer's page. Every model has controls of its own, which the browser shows and hides, so a change of model
# keeps the other models' settings and never pairs a new model with an old range. All controls are the browser's own,
# which work by keyboard and with screen readers.

explorer_page <- function() {
  tags <- shiny::tags
  models <- explorer_models()
  asset <- function(name) system.file("explorer", name, package = "minimaxr")
  button <- function(id, label) tags$button(id = id, type = "button", class = "btn btn-default btn-sm", label)
  shiny::bootstrapPage(
    title = "minimaxr: explore risk", lang = "en",
    shiny::includeCSS(asset("explorer.css")),
    tags$main(
      class = "explorer",
      view_tabs(models),
      tags$div(
        class = "picture", shiny::plotOutput("plot", height = "100%"), shiny::textOutput("warnings"),
        tags$div(id = "working", role = "status")
      ),
      tags$div(
        class = "settings",
        tags$div(
          class = "controls", menu_input("model", "Model", lapply(models, `[[`, "model")),
          group_panels(c("n", "model", "loss", "level", "null", "alpha"), models)
        ),
        tags$div(class = "controls", group_panels(c("rules", "intervals", "tests", "prior", "observed"), models)),
        tags$div(
          class = "script", tags$div(class = "buttons", button("copy", "Copy code"), button("link", "Copy link")),
          tags$pre(id = "code", class = "shiny-text-output", tabindex = 0, role = "region", `aria-label` = "R code")
        )
      )
    ),
    # These run before Shiny reads the controls.
    lapply(asset(c("controls.js", "address.js", "explorer.js")), shiny::includeScript)
  )
}

# Radio buttons that look like tabs. Each lists the models that have its view.
view_tabs <- function(models) {
  tags <- shiny::tags
  views <- explorer_views()
  offers <- lapply(models, function(choices) names(model_views(choices)))
  tabs <- lapply(names(views), function(name) {
    having <- names(Filter(function(offered) name %in% offered, offers))
    radio <- tags$input(
      type = "radio", name = "view", value = name, checked = if (name == names(views)[1]) NA,
      `data-models` = paste(having, collapse = " ")
    )
    tags$label(radio, tags$span(views[[name]]$label))
  })
  tags$div(id = "view", class = "shiny-input-radiogroup", role = "radiogroup", `aria-label` = "View", tabs)
}

group_panels <- function(groups, models) {
  lapply(groups, function(group) {
    lapply(names(models), function(name) {
      shown <- sprintf("%s && (%s)", is_set_to("model", name), is_in_use(group, models[[name]], name))
      shiny::conditionalPanel(shown, control_ui(models[[name]][[group]], control_id(name, group)))
    })
  })
}

# A condition in JavaScript: the view uses the group, or has a ticked rule that does, as a Bayes rule uses the prior.
is_in_use <- function(group, choices, name) {
  views <- explorer_views()
  in_view <- function(group) {
    is_set_to("view", names(Filter(function(view) group %in% c("n", "model", view$uses), views)))
  }
  by_rule <- lapply(if (group == "prior") names(Filter(is_pick_some, choices)), function(boxes) {
    using <- Filter(function(rule) group %in% variables_in(rule$code), choices[[boxes]]$options)
    paste(in_view(boxes), "&&", is_set_to(control_id(name, boxes), names(using)))
  })
  paste(c(in_view(group), by_rule), collapse = " || ")
}

is_set_to <- function(id, values) {
  sprintf("[].concat(input.%s).some(value => [%s].includes(value))", id, toString(sQuote(values, q = FALSE)))
}

option_labels <- function(options) stats::setNames(names(options), vapply(options, `[[`, "", "label"))

menu_input <- function(id, label, options) shiny::selectInput(id, label, option_labels(options), selectize = FALSE)

option_panel <- function(name, control, id) {
  shiny::conditionalPanel(is_set_to(id, name), control_ui(control$options[[name]], control_id(id, name)))
}

control_ui <- function(control, id) UseMethod("control_ui")

#' @export
control_ui.minimaxr_slider <- function(control, id) {
  tags <- shiny::tags
  tags$div(
    class = "slider", tags$label(`for` = id, control$label), tags$span(`aria-hidden` = "true"),
    tags$input(id = id, type = "range", !!!unclass(control)[c("min", "max", "step", "value")])
  )
}

#' @export
control_ui.minimaxr_recipe <- function(control, id) {
  lapply(names(control$controls), function(name) control_ui(control$controls[[name]], control_id(id, name)))
}

#' @export
control_ui.minimaxr_pick_one <- function(control, id) {
  list(menu_input(id, control$label, control$options), lapply(names(control$options), option_panel, control, id))
}

#' @export
control_ui.minimaxr_pick_some <- function(control, id) {
  list(
    shiny::checkboxGroupInput(id, control$label, option_labels(control$options), control$value),
    lapply(names(control$options), option_panel, control, id)
  )
}
