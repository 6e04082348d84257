# One legend for colour, line type and shape. ggplot2 merges their legends only if title, entries and guide all agree,
# so whatever the user sets for one of them is copied to the others. Fills follow the colour, through `same_fill()`.

same_fill <- function(mapping = ggplot2::aes()) {
  mapping$fill <- ggplot2::aes(fill = ggplot2::after_scale(.data$colour))$fill
  mapping
}

# As `show.legend`: from ggplot2 3.5, a layer otherwise draws keys only for the series that it holds.
every_key <- c(colour = TRUE)

no_legend <- function() ggplot2::guides(colour = "none", shape = "none", linetype = "none")

# The `parts` to add to the plot, and the `width` that the legend takes from its panels. `defaults` are new_plot()'s.
one_legend <- function(plot, defaults, page) {
  mapped <- lapply(rlang::set_names(names(defaults$looks)), mapped_values, plot)
  mapped <- Filter(function(values) any(values %in% defaults$series), mapped)
  if (length(mapped) == 0) {
    return(list(width = 0))
  }
  values <- union(intersect(defaults$series, unlist(mapped)), unlist(mapped))
  scales <- lapply(names(mapped), series_scale, plot, values, defaults)
  chosen <- function(field, unset = ggplot2::waiver()) {
    Find(function(value) !identical(value, unset), lapply(scales, `[[`, field))
  }
  title <- chosen("name") %||% Find(Negate(is.null), lapply(names(mapped), function(name) plot$labels[[name]]))
  entries <- legend_entries(scales[[1]], values, chosen("breaks"), chosen("labels") %||% entry_labels(defaults, page))
  layout <- legend_layout(plot$theme, page, title, entries$labels)
  # From ggplot2 3.5, the list of guides is inside an object.
  guide <- (plot$guides[["guides"]] %||% plot$guides)[["colour"]] %||% chosen("guide", "legend") %||% layout$guide
  scales[[1]]$limits <- entries$limits
  scales <- Map(function(scale, guide) {
    ggplot2::ggproto(NULL, scale, name = title, breaks = entries$breaks, labels = entries$labels, guide = guide)
  }, scales, c(list(guide), rep(list(without_overrides(guide)), length(scales) - 1)))
  list(parts = c(scales, layout$theme), width = if (identical(guide, "none")) 0 else layout$width)
}

# The values to which the layers, the user's among them, map an aesthetic.
mapped_values <- function(aesthetic, plot) {
  unique(unlist(lapply(plot$layers, function(layer) {
    mapping <- layer$mapping[[aesthetic]] %||% if (layer$inherit.aes) plot$mapping[[aesthetic]]
    if (is.null(layer$aes_params[[aesthetic]])) {
      # A mapping to what a later stage computes cannot be read yet.
      values <- tryCatch(rlang::eval_tidy(mapping, layer$layer_data(plot$data)), error = function(e) NULL)
      if (!inherits(values, "AsIs")) levels(factor(values))
    }
  })))
}

# A copy of the user's scale, or else the default. An entry for a layer of the user's gets a colour and a plain line.
series_scale <- function(aesthetic, plot, values, defaults) {
  if (plot$scales$has_scale(aesthetic)) {
    return(plot$scales$get_scales(aesthetic)$clone())
  }
  all <- union(defaults$series, values)
  looks <- rlang::set_names(rep_len(defaults$looks[[aesthetic]], length(all)), all)
  if (aesthetic != "colour") looks[!all %in% defaults$series] <- list(linetype = "solid", shape = NA)[[aesthetic]]
  ggplot2::scale_discrete_manual(aesthetic, values = unname(looks[match(values, all)]), limits = values)
}

# What a scale would show for these values.
legend_entries <- function(scale, values, breaks, labels) {
  scale <- scale$clone()
  scale$breaks <- breaks %||% ggplot2::waiver()
  scale$labels <- labels
  scale$train(factor(values, values))
  list(limits = scale$get_limits(), breaks = as.vector(scale$get_breaks()), labels = unname(scale$get_labels()))
}

entry_labels <- function(defaults, page) {
  function(values) {
    notes <- as.character(defaults$notes)[match(values, defaults$series)]
    width <- min(20, page$characters(page$width / 4, "legend.text"))
    paste0(wrap_text(values, width), ifelse(is.na(notes), "", paste0("\n", notes)))
  }
}

# Below or above the panels, the legend has as many columns as fit. In any theme, keys are long enough to show a line
# type, and entries of several lines stand apart.
legend_layout <- function(theme, page, title, labels) {
  key <- if (page$width < narrow_page) 24 else 32
  entries <- key + vapply(as.character(labels), page$extent, 0, "legend.text") + page$size("text")
  heading <- page$extent(as.character(title), "legend.title")
  room <- page$width - heading - 4 * page$size("text")
  at <- function(sides) any(theme$legend.position %in% sides)
  # ggplot2 starts a second row, filled by column, at the sixth entry.
  crowded <- at(c("bottom", "top")) && (sum(entries) > room || length(entries) > 5)
  list(
    guide = if (crowded) legend_by_rows(max(1, room %/% max(entries))) else "legend",
    width = if (at(c("left", "right"))) max(entries, heading) + page$size("text") else 0,
    theme = list(
      if (is.null(theme$legend.key.width)) ggplot2::theme(legend.key.width = ggplot2::unit(key, "pt")),
      if (inherits(theme$legend.text, "element_text") && is.null(theme$legend.text$margin)) {
        ggplot2::theme(legend.text = ggplot2::element_text(margin = ggplot2::margin(4, 0, 4, 3)))
      }
    )
  )
}

# From ggplot2 3.5, the order of a legend's entries belongs to the theme.
legend_by_rows <- function(columns) {
  if (utils::packageVersion("ggplot2") >= "3.5.0") {
    ggplot2::guide_legend(ncol = columns, theme = ggplot2::theme(legend.byrow = TRUE))
  } else {
    ggplot2::guide_legend(ncol = columns, byrow = TRUE)
  }
}

# ggplot2 warns when two merged guides both have `override.aes`. From 3.5 a guide is a ggproto object.
without_overrides <- function(guide) {
  drop <- function(fields) replace(fields, "override.aes", list(list()))
  if (inherits(guide, "ggproto")) {
    ggplot2::ggproto(NULL, guide, params = drop(guide$params))
  } else if (is.list(guide)) {
    drop(guide)
  } else {
    guide
  }
}
