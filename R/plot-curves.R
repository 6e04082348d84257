# The drawing of values against one variable, a series at a time, on which the plots of all results are built.

# `rows` come from plot_rows(), and `x`, `y` and `series` name its columns. It may have the logical columns `dot`, for
# rows drawn as points, `apart`, for those not joined, and `open`; and `margin`, the half-width of a band.
# `axes` are the two labels, `marks` rows to highlight and `behind` a list of layers. `zero` puts 0 on the
# vertical axis, and `y_scale` makes that axis of its `limits` and `breaks`.
curve_plot <- function(rows, x, y, axes, series = "estimator", marks = NULL, behind = NULL, notes = NULL,
                       caption = NULL, zero = TRUE, coarse = FALSE, y_scale = y_axis,
                       x_scale = x_axis(n.breaks = if (nlevels(rows$panel) > 2) 3)) {
  subtitle <- own_text(attr(rows, "subtitle"))
  rows <- with_pieces(with_drawing_defaults(rows, series), x, y, series, coarse)
  if (any(rows$margin > 0)) caption <- c(caption, "Simulated risks are shown with two standard errors.")
  both <- function(name) c(rows[[name]], marks[[name]])
  bands <- infinite_bands(both(y), both(series), both("panel"), zero, shares_y(rows))
  rows <- into_lanes(rows, y, series, bands)
  scales <- list(x_scale, y_scale(limits = if (zero) function(limits) range(0, limits), breaks = finite_breaks(bands)))
  mapping <- ggplot2::aes(.data[[x]], .data[[y]], colour = .data[[series]])
  new_plot(rows, mapping, scales, levels(rows[[series]]), notes) +
    behind +
    band_layers(bands) +
    margin_layers(rows[rows$margin > 0, ], y) +
    line_layers(rows[!rows$apart, ], series) +
    dot_layers(rows[rows$dot, ], series) +
    (if (NROW(marks) > 0) mark_layers(into_lanes(marks, y, series, bands), x)) +
    panel_facets(rows) +
    ggplot2::labs(x = axes[[1]], y = axes[[2]], subtitle = subtitle, caption = own_text(caption)) +
    slide_theme(nlevels(rows$panel))
}

# A line through a handful of points would claim values that nobody computed.
with_drawing_defaults <- function(rows, series) {
  curve <- in_order(row_keys(rows, c("panel", series)))
  few <- tabulate(curve)[curve] <= 10
  rows$apart <- rows[["apart"]] %||% few
  rows$dot <- rows$apart | rows[["dot"]] %||% few
  rows$open <- rows[["open"]] %||% FALSE
  rows$margin <- rows[["margin"]] %||% 0
  rows
}

# Points filled with their series' colour, or with white where `open`.
point_layers <- function(rows, mapping = ggplot2::aes(), ..., legend = FALSE) {
  list(
    if (any(rows$open)) ggplot2::geom_point(mapping, rows[rows$open, ], fill = "white", ..., show.legend = legend),
    if (!all(rows$open)) ggplot2::geom_point(same_fill(mapping), rows[!rows$open, ], ..., show.legend = legend)
  )
}

line_layers <- function(rows, series) {
  joined <- rows[rows$piece %in% rows$piece[duplicated(rows$piece)], ]
  ends <- rows[!is.na(rows$end) & !rows$dot, ]
  ends$open <- ends$end == "open"
  list(
    if (nrow(joined) > 0) {
      ggplot2::geom_line(ggplot2::aes(linetype = .data[[series]], group = .data$piece), joined, linewidth = 0.9)
    },
    point_layers(ends, shape = 21, size = if (nrow(ends) > 150) 0.6 else 2)
  )
}

dot_layers <- function(rows, series, legend = NA) {
  point_layers(rows, ggplot2::aes(shape = .data[[series]]), size = 2.6, stroke = 0.7, legend = legend)
}

# A mark at an infinite x sits on the frame, which must then not cut it in half.
mark_layers <- function(marks, x) {
  marks$open <- marks[["open"]] %||% FALSE
  list(
    point_layers(marks, shape = 23, size = 3.6, stroke = 1),
    if (any(is.infinite(marks[[x]]))) unclipped()
  )
}

unclipped <- function() ggplot2::coord_cartesian(clip = "off", default = TRUE)

margin_layers <- function(rows, y) {
  extent <- function(...) ggplot2::aes(ymin = .data[[y]] - .data$margin, ymax = .data[[y]] + .data$margin, ...)
  list(
    if (!all(rows$dot)) {
      ggplot2::geom_ribbon(same_fill(extent(group = .data$piece)), rows[!rows$dot, ],
        linetype = "blank", alpha = 0.25, show.legend = FALSE
      )
    },
    if (any(rows$dot)) ggplot2::geom_linerange(extent(), rows[rows$dot, ], show.legend = FALSE)
  )
}

# One value for each estimator, side by side. Small panels have no room for names, so there the legend gives them.
estimator_plot <- function(rows, value, label, ...) {
  rows$position <- as.integer(rows$estimator)
  rows$apart <- TRUE
  rows$shown <- ifelse(is.finite(rows[[value]]), paste0("   ", place_number(rows[[value]])), "")
  if (value == "estimate" && !is.null(row_names_of(rows, value))) rows$shown <- ""
  draw <- function(x_scale) curve_plot(rows, "position", value, list(NULL, label), x_scale = x_scale, ...)
  if (nlevels(rows$panel) > 1) {
    return(draw(x_axis(breaks = NULL, expand = ggplot2::expansion(add = 0.5))))
  }
  draw(label_axis(levels(rows$estimator))) +
    ggplot2::geom_text(ggplot2::aes(label = .data$shown), hjust = 0, size = text_size) +
    unclipped() +
    no_legend()
}

sample_size_label <- quote("Sample size" ~ italic(n))

# Values against the sample size. Over a wide range a rate is easier to read from logarithmic axes.
sample_size_plot <- function(rows, value, label, ...) {
  rows$apart <- FALSE
  rows$dot <- length(unique(rows$n)) <= 25 | rows[["open"]] %||% FALSE
  draw <- function(...) curve_plot(rows, "n", value, list(sample_size_label, label), ...)
  if (max(rows$n) >= 50 * min(rows$n) && all(is.finite(rows[[value]]) & rows[[value]] > rows[["margin"]] %||% 0)) {
    logarithmic <- function(...) ggplot2::scale_y_log10(labels = tick_labels)
    draw(..., x_scale = ggplot2::scale_x_log10(labels = tick_labels), y_scale = logarithmic)
  } else {
    draw(...)
  }
}

# The one place that decides how the parameter becomes a horizontal axis. `level` and `null` serve only a surface.
theta_plot <- function(rows, value = "risk", label = risk_label, ..., x_scale = NULL, level = NULL, null = NULL) {
  if (is.list(rows$theta)) {
    return(surface_plot(rows, value, label, ..., level = level, null = null))
  }
  finite <- rows_have(rows, "finite_space")
  if (any(finite)) rows$apart <- finite
  states <- unique(rows$theta)
  # A few states are named on the axis, and nothing between them.
  if (is.null(x_scale) && all(finite) && length(states) <= 8) {
    x_scale <- x_axis(place_number, breaks = states, expand = ggplot2::expansion(0.15))
  }
  along <- column_axis(rows, "theta", theta_label(rows), x_scale)
  draw <- function(...) curve_plot(rows, "theta", value, list(along$title, label), ...)
  if (is.null(along$scale)) draw(...) else draw(..., x_scale = along$scale)
}

# A thin line across the plot at each estimator's finite value.
level_layer <- function(rows, value) {
  rows <- rows[is.finite(rows[[value]]), ]
  if (nrow(rows) > 0) {
    mapping <- ggplot2::aes(yintercept = .data[[value]], colour = .data$estimator, linetype = .data$estimator)
    ggplot2::geom_hline(mapping, rows, linewidth = 0.35, show.legend = FALSE)
  }
}
