# The package's theme on a narrow page, such as a pane of RStudio. What the user has set stays.

# In points. On less, a legend at the side and text for slides leave little room for the panels.
narrow_page <- 6 * 72

fit_to_page <- function(plot) {
  place <- plot$theme$legend.position
  if (!isTRUE(attr(place, "own"))) {
    return(plot)
  }
  plot <- plot + ggplot2::theme(legend.position = as.vector(place))
  if (page_width() >= narrow_page) {
    return(plot)
  }
  if (identical(plot$theme$text$size, slide_text_size)) plot <- with_smaller_text(plot, 0.75)
  # A strip's box would hide the top of a triangle's upper label.
  if (is_triangle(plot$data)) plot <- plot + ggplot2::theme(strip.background = ggplot2::element_blank())
  panels <- nlevels(plot$data[["panel"]])
  # More than three heat maps take two rows, and as squares would be narrower than their strips.
  if (is_heat_map(plot) && panels > 3) plot <- plot + ggplot2::theme(aspect.ratio = NULL)
  # One panel of fixed shape cannot use the width, and needs the height.
  if (has_fixed_shape(plot) && panels <= 1) plot else plot + legend_below(plot)
}

with_smaller_text <- function(plot, share) {
  plot$layers <- lapply(plot$layers, function(layer) {
    fixed <- layer$aes_params
    own <- inherits(layer$geom, "GeomText") && isTRUE(fixed$size %in% c(text_size, corner_text_size))
    if (own) ggplot2::ggproto(NULL, layer, aes_params = replace(fixed, "size", share * fixed$size)) else layer
  })
  plot + ggplot2::theme(text = ggplot2::element_text(size = share * slide_text_size))
}

legend_below <- function(plot) {
  points <- function(length) ggplot2::unit(length, "pt")
  ggplot2::theme(
    legend.position = "bottom", legend.key.height = points(10), legend.spacing.y = points(0),
    legend.key.width = plot$theme$legend.key.width %||% if (is_heat_map(plot)) points(page_width() / 8),
    legend.text = ggplot2::element_text(margin = ggplot2::margin(2, 0, 2, 0)),
    legend.margin = ggplot2::margin(), legend.box.spacing = points(0), panel.spacing = points(10),
    # A legend that is wider than the panels then runs on under the axis, and not off the page.
    legend.justification = if (has_fixed_shape(plot)) "center" else "right"
  )
}

has_fixed_shape <- function(plot) !is.null(plot$theme$aspect.ratio %||% plot$coordinates$ratio)

is_heat_map <- function(plot) is.numeric(plot$data[["shown"]])
