# A plot is finished when it is drawn, since only then are the user's scales, theme and device known.

# A ggplot whose colour, line type and shape all tell the `series` apart, by the values in `looks`. `notes` add a line
# to each entry of the legend. `scales` are defaults, which give way to the user's without a message.
new_plot <- function(rows, mapping, scales, series = NULL, notes = NULL, looks = series_looks) {
  plot <- ggplot2::ggplot(rows, mapping) + ggplot2::labs(colour = NULL, linetype = NULL, shape = NULL)
  attr(plot, "defaults") <- list(scales = scales, series = series, notes = notes, looks = looks)
  class(plot) <- c("minimaxr_plot", class(plot))
  plot
}

#' @importFrom ggplot2 ggplot_build
#' @export
ggplot_build.minimaxr_plot <- function(plot, ...) {
  defaults <- attr(plot, "defaults")
  class(plot) <- setdiff(class(plot), "minimaxr_plot")
  plot <- fit_to_page(plot)
  page <- page_of(plot$theme)
  plot <- plot + Filter(function(scale) !plot$scales$has_scale(scale$aesthetics[1]), defaults$scales)
  legend <- one_legend(plot, defaults, page)
  # ggplot2 announces a scale that replaces another.
  built <- ggplot_build(suppressMessages(plot + legend$parts) + fitted_labels(plot, page), ...)
  fit_strips(built$layout, page, page$width - legend$width)
  built
}

# In points. A wide device may hold several plots side by side, so no more than `widest` inches are counted on.
page_width <- function(widest = 7) round(72 * min(widest, if (grDevices::dev.cur() > 1) grDevices::dev.size()[1]), 6)

# The `width` to fill, and for an element of the theme its `size`, the `extent` of some text and the `characters` that
# fit in some room. Lengths are in points.
page_of <- function(theme) {
  # A character's width as a share of its size, in the broader sans-serif fonts.
  character_width <- 0.55
  size <- function(element) ggplot2::calc_element(element, theme)$size %||% 11
  list(
    width = page_width(), size = size,
    extent = function(text, element) max(0, nchar(unlist(strsplit(text, "\n")))) * character_width * size(element),
    characters = function(room, element) max(8, floor(room / (character_width * size(element))))
  )
}

# The package's own labels in lines that fit. The user's stay as typed.
fitted_labels <- function(plot, page) {
  fit <- function(name, element, room) {
    text <- plot$labels[[name]]
    if (!isTRUE(attr(text, "own"))) {
      return(NULL)
    }
    flush_left <- identical(as.numeric(ggplot2::calc_element(element, plot$theme)$hjust), 0)
    do.call(ggplot2::labs, rlang::set_names(list(math_text(text, page$characters(room, element), flush_left)), name),
      quote = TRUE
    )
  }
  # A panel of fixed shape is centred on a wide page, and its text starts that much further in.
  room <- page$width * (if (has_fixed_shape(plot)) 0.8 else 1) - page$size("text")
  axis <- if (identical(plot$theme$plot.title.position, "plot")) 0 else 4 * page$size("text")
  caption <- fit("caption", "plot.caption", room)
  list(
    fit("subtitle", "plot.subtitle", room - axis), fit("y", "axis.title.y", page$width / 2), caption,
    if (!is.null(caption)) ggplot2::theme(plot.caption.position = "plot")
  )
}

# Wraps the strips of any facets, in place. Panels share `room` with an axis title, and each may have an axis.
fit_strips <- function(layout, page, room) {
  labeller <- layout$facet_params$labeller
  axis <- 2.5 * page$size("text")
  width <- page$characters((room - axis) / max(layout$layout$COL) - axis, "strip.text")
  layout$facet_params$labeller <- if (!is.null(labeller)) {
    function(labels) {
      fit <- if (identical(names(labels), "panel")) function(text, width) lapply(text, math_text, width) else wrap_text
      lapply(match.fun(labeller)(labels), function(text) if (is.character(text)) fit(text, width) else text)
    }
  }
}
