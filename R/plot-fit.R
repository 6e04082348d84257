#' Plot a minimax fit
#'
#' Why is the rule minimax, and what does it say? The risk curve touches its bound at every atom of the least
#' favourable prior and exceeds it nowhere. The rule is drawn against the data, beside the unrestricted maximum
#' likelihood estimate. For a mean vector both run along the first axis.
#'
#' A prior that is approximated on a grid is drawn as a histogram, with circles for its atoms at the ends of the space.
#'
#' A fit with `relative_to` shows the risks of both rules, and their difference, which is what touches the bound. If
#' no better rule was found, it shows the given one.
#'
#' For two arms or three cells the risk, or its excess, is a heat map with the prior's atoms on it, and only
#' `show = "rule"` draws the rule, over the outcomes. For four cells each atom is a line across the cells.
#'
#' @param object A fit from [minimax()].
#' @param ... Must be empty.
#' @param show Which of the two to draw.
#' @inherit plot_risk return
#' @examples
#' fit <- minimax(model_normal(space = c(-3, 3)))
#' autoplot(fit)
#' autoplot(fit, show = "risk")
#' @name plot_fit
#' @export
autoplot.minimaxr_fit <- function(object, ..., show = c("both", "risk", "rule")) {
  rlang::check_dots_empty()
  object <- upgrade(object)
  show <- rlang::arg_match(show)
  if (has_several_parameters(object$model)) return(several_fit_plot(object, show))
  parts <- fit_parts(object, show)
  panels <- names(parts)
  proof <- if (improves(object)) "excess" else "risk"
  named <- fit_names(object, parts)
  if (!is.null(parts$rule)) parts$rule$x <- parts$rule$x + named$shift
  about <- glance(object)
  words <- fit_words(object, named, panels)
  in_panel <- function(rows, panel) cbind(rows, panel = factor(rep(panel, nrow(rows)), panels, words$titles[panels]))
  rows <- do.call(rbind, Map(in_panel, parts, panels))
  rows$series <- in_order(rows$series)
  rows <- with_pieces(with_drawing_defaults(rows, "series"), "x", "y", "series", coarse = TRUE)
  scale <- function(make, axis, margin) {
    make(
      breaks = fit_breaks(lapply(parts, `[[`, axis), named[[axis]], margin), expand = ggplot2::expansion(margin),
      labels = function(breaks) names(breaks) %||% linear_labels(breaks)
    )
  }
  scales <- list(scale(x_axis, "x", if (length(unlist(named$x)) > 0) 0.15 else 0.05), scale(y_axis, "y", 0.05))
  new_plot(rows, ggplot2::aes(.data$x, .data$y, colour = .data$series), scales, levels(rows$series)) +
    (if ("risk" %in% panels) bound_layers(object, parts[[proof]], function(rows) in_panel(rows, proof))) +
    line_layers(rows[!rows$apart, ], "series") +
    dot_layers(rows[rows$apart, ], "series") +
    (if (length(panels) > 1) ggplot2::facet_wrap("panel", nrow = 1, scales = "free")) +
    ggplot2::labs(
      x = words$x, y = words$y,
      subtitle = own_text(describe_rows(about, c("model", "n", "loss"))),
      caption = own_text(c(value_caption(object), if ("risk" %in% panels) prior_caption(object)))
    ) +
    slide_theme(2)
}

# The rows of each panel.
fit_parts <- function(fit, show, call = caller_env()) {
  parts <- c(if (show != "rule") fit_risk_parts(fit), if (show != "risk") list(rule = fit_rule_rows(fit)))
  parts <- Filter(length, parts)
  if (length(parts) == 0) {
    refuse(c(
      "The rule reads single observations, so it cannot be drawn against the {fit$model$statistic}.",
      i = 'Use {.code show = "risk"}.'
    ), call = call)
  }
  parts
}

# The panels' `titles`, and those of the axes `x` and `y` if the panels share them.
fit_words <- function(fit, named, panels) {
  vector <- is_vector_model(fit$model)
  parameter <- if (!is.null(named$x$risk)) "State" else if (vector) norm_label else quote(theta)
  said <- if (is.null(named$y$rule)) "Estimate" else "Action"
  titles <- c(
    risk = if (vector) "Risk against ||theta||" else paste("Risk against", tolower(parameter)),
    excess = "Excess risk",
    rule = if (vector) "Estimate along the mean" else paste(said, "against", fit$model$statistic)
  )
  axes <- switch(paste(panels, collapse = " "),
    risk = list(x = parameter, y = risk_label),
    `risk excess` = list(x = parameter),
    rule = list(x = statistic_label(fit$model$statistic), y = said)
  )
  c(list(titles = titles), axes)
}

# A panel of whole numbers, such as states or actions, gets no ticks between them. A scale sees only its limits.
fit_breaks <- function(panels, named, margin) {
  whole <- Filter(function(values) all(values == round(values)) && diff(range(values)) > 0, panels)
  function(limits) {
    shows <- function(values) all(abs(range(values) - limits) <= diff(limits) * (margin + 0.05))
    own <- Find(function(panel) !is.null(named[[panel]]) && shows(panels[[panel]]), names(panels))
    if (!is.null(own)) named[[own]] else if (any(vapply(whole, shows, NA))) whole_breaks(limits) else pretty(limits, 4)
  }
}

# For each axis, the names in each panel. A scale tells its panels apart by their limits alone, so a few outcomes are
# moved clear of the states, by `shift`.
fit_names <- function(fit, parts) {
  x <- list(risk = axis_names(state_names(fit$model)), rule = axis_names(outcome_names(fit$model)))
  shift <- 0
  if (all(c("risk", "rule") %in% names(parts)) && length(unlist(x)) > 0 && all(parts$rule$apart)) {
    shift <- ceiling(max(parts$risk$x) - min(parts$rule$x)) + 1
    outcomes <- sort(unique(parts$rule$x))
    x$rule <- shift + (x$rule %||% named_numbers(outcomes, number(outcomes)))
  }
  list(x = x, y = list(rule = axis_names(action_names(fit$model, fit$loss))), shift = shift)
}

first_coordinate <- function(points) if (is.list(points)) vapply(points, `[`, 0, 1) else points

# The fit's rule, and the one that it is held against, if that is another.
fit_rules <- function(fit) {
  if (!is_relative(fit)) {
    list(`minimax rule` = fit$estimator)
  } else {
    c(if (improves(fit)) rlang::set_names(list(fit$estimator), fit$estimator$label), fit$relative_to)
  }
}

# The rows of the `risk` panel, and of the `excess` panel of a fit that is relative to a rule.
fit_risk_parts <- function(fit) {
  curve <- risk_curve(fit$model, fit_rules(fit), fit$loss)
  risk <- data.frame(
    x = first_coordinate(curve$theta), y = curve$risk, series = curve$estimator,
    apart = !is.null(fit$model$space$points)
  )
  if (!improves(fit)) {
    return(list(risk = risk))
  }
  own <- risk$series == risk$series[1]
  list(risk = risk, excess = replace(risk[own, ], "y", risk$y[own] - risk$y[!own]))
}

fit_rule_rows <- function(fit) {
  rules <- fit_rules(fit)
  # Actions that are numbered or named are not on the scale of theta.
  if (!is_relative(fit) && !has_numbered_actions(fit$model, fit$loss) && is.null(action_names(fit$model, fit$loss))) {
    rules[[if (is_restricted(fit$model)) "unrestricted MLE" else "MLE"]] <- est_linear(1)
  }
  loss <- if (is_relative(fit)) fit$loss else loss_squared()
  # A rule that reads single observations has no one estimate for a statistic.
  rules <- rules[!is_summed(resolve_rules(rules, new_problem(fit$model, loss)))]
  if (length(rules) == 0) {
    return(NULL)
  }
  table <- estimates(fit$model, rlang::set_names(rules, seq_along(rules)), loss = loss)
  table <- plain_rows(table)[(table[["coordinate"]] %||% rep(1, nrow(table))) == 1 & is.finite(table$estimate), ]
  table$panel <- 1
  # The parts of a randomised rule have their chances after its number.
  series <- names(rules)[as.integer(substr(table$estimator, 1, 1))]
  rows <- unique(data.frame(x = table$statistic, y = table$estimate, series = series, apart = few_counts(table, 30)))
  own <- rows$series == names(rules)[1]
  random <- own & rows$x %in% rows$x[own][duplicated(rows$x[own])]
  rows$series[random] <- "chosen at random"
  rows$apart <- rows$apart | random
  rows[order(random), ]
}

value_caption <- function(fit) {
  if (!is_relative(fit)) {
    sprintf("The minimax risk is %s.", short_number(fit$upper))
  } else if (improves(fit)) {
    sprintf("The risk is lower by at least %s everywhere.", rounded_margin(-fit$upper, floor, 3))
  } else {
    sprintf("No rule gains more than %s everywhere.", greatest_gain(fit, 1))
  }
}

prior_caption <- function(fit) {
  if (on_grid(fit)) {
    "Grey bars and circles show the least favourable prior as approximated on a grid, not to scale."
  } else if (nrow(tidy(fit)) > 0) {
    "Circles are the least favourable prior, with area by weight."
  } else if (!is.null(fit$prior)) {
    paste0("The grey shape is the least favourable prior, ", fit$prior$label, ", not to scale.")
  }
}

bound_layers <- function(fit, curve, in_panel) {
  atoms <- tidy(fit)
  # A rule that was not improved on is its own bound.
  flat <- has_new_rule(fit)
  top <- if (flat) fit$upper else max(curve$y)
  # A constant risk would otherwise fill the panel with its rounding.
  level <- diff(range(curve$y)) < 1e-6 * abs(top)
  above <- max(0.002 * top, 0.08 * diff(range(curve$y)))
  room <- in_panel(data.frame(y = if (level || improves(fit)) top * c(0, 1.1) else c(0.99 * top, top + above)))
  bars <- NULL
  if (on_grid(fit)) {
    ends <- atoms$theta %in% fit$model$space$range
    bars <- grid_bars(atoms[!ends, ], range(curve$x), range(curve$y, room$y), in_panel)
    atoms <- atoms[ends, ]
  }
  on_curve <- function(theta) curve$y[which.min(abs(curve$x - theta))]
  heights <- if (flat) rep(top, nrow(atoms)) else vapply(atoms[[1]], on_curve, 0)
  circles <- in_panel(data.frame(x = atoms[[1]], y = heights, weight = atoms$weight))
  list(
    bars,
    if (flat) {
      ggplot2::geom_hline(ggplot2::aes(yintercept = .data$y), in_panel(data.frame(y = top)),
        colour = "grey50", linewidth = 0.4
      )
    },
    if (nrow(atoms) == 0 && !is.null(fit$prior)) {
      prior_shadow(fit$prior, fit$model$space, range(curve$x), 0.6 * fit$upper, in_panel)
    },
    ggplot2::geom_blank(ggplot2::aes(y = .data$y), room, inherit.aes = FALSE),
    ggplot2::geom_point(ggplot2::aes(.data$x, .data$y, size = .data$weight), circles,
      shape = 21, fill = "grey85", colour = "grey20", inherit.aes = FALSE
    ),
    unclipped(),
    ggplot2::scale_size_area(max_size = if (nrow(atoms) > 15) 3 else 7, guide = "none")
  )
}

# A histogram of a grid's atoms, in the lower part of a panel that spans `heights`. Each atom's weight is spread
# halfway to its neighbours, so that the bars do not beat against the grid.
grid_bars <- function(atoms, window, heights, in_panel, count = 40) {
  if (nrow(atoms) == 0) return(NULL)
  edges <- seq(window[1], window[2], length.out = count + 1)
  gaps <- diff(c(window[1], atoms$theta, window[2]))
  reach <- pmin(gaps[-1], gaps[-length(gaps)]) / 2
  below <- function(edge) sum(atoms$weight * stats::punif(edge, atoms$theta - reach, atoms$theta + reach))
  mass <- diff(vapply(edges, below, 0))
  top <- heights[1] + 0.5 * diff(heights) * mass / max(mass)
  bars <- data.frame(from = edges[-(count + 1)], to = edges[-1], top = top)
  ggplot2::geom_rect(
    ggplot2::aes(xmin = .data$from, xmax = .data$to, ymax = .data$top), in_panel(bars),
    ymin = heights[1], fill = "grey86", inherit.aes = FALSE
  )
}
