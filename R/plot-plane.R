# Values over a plane: pairs, or three shares that sum to 1, which are drawn in a triangle.

# Fewer values on a side than this are drawn as points, since tiles would claim values that nobody computed.
least_tiles <- 5

# The two free coordinates `u` and `v` of the rows of a matrix. Rounding must not split a line of a grid.
plane_coordinates <- function(points) {
  if (ncol(points) == 3) points <- round(points[, 2:3, drop = FALSE] / rowSums(points), 12)
  list(u = signif(points[, 1], 13), v = signif(points[, 2], 13))
}

# `rows` with the place on the page, `x` and `y`, of their `u` and `v`.
on_page <- function(rows, triangle) {
  rows$x <- if (triangle) rows$u + rows$v / 2 else rows$u
  rows$y <- if (triangle) rows$v * sqrt(3) / 2 else rows$v
  rows
}

with_plane <- function(rows, column) {
  points <- do.call(rbind, rows[[column]])
  rows[c("u", "v")] <- plane_coordinates(points)
  structure(on_page(rows, ncol(points) == 3), triangle = ncol(points) == 3)
}

is_triangle <- function(rows) isTRUE(attr(rows, "triangle"))

# Adds each row's tile, from `u0` to `u1` and from `v0` to `v1`, and whether its panel is `tiled`: whether that holds a
# grid. Tiles end with the grid, unless they are to be `whole`, as those of counts are.
with_tiles <- function(rows, whole = FALSE) {
  rows[c("tiled", "u0", "u1", "v0", "v1")] <- list(FALSE, 0, 0, 0, 0)
  for (i in split(seq_len(nrow(rows)), rows$panel, drop = TRUE)) {
    sides <- lapply(list(u = rows$u[i], v = rows$v[i]), function(values) sort(unique(values)))
    filled <- length(i) / prod(lengths(sides))
    # A triangle's lattice fills half of its square.
    gridded <- filled > if (is_triangle(rows)) 0.4 else 0.6
    rows$tiled[i] <- gridded && min(lengths(sides)) >= if (whole) 2 else least_tiles
    for (name in names(sides)) {
      values <- sides[[name]]
      beyond <- if (whole && !is_triangle(rows)) c(-1, 1) * diff(values)[c(1, max(1, length(values) - 1))] / 2 else 0
      edges <- append(range(values) + beyond, values[-1] - diff(values) / 2, 1)
      at <- match(rows[[name]][i], values)
      rows[i, paste0(name, 0:1)] <- list(edges[at], edges[at + 1])
    }
  }
  rows
}

# Tiles or points, filled by the column `shown`. A tile's outline in its own colour hides the seams.
tile_layers <- function(rows) {
  tiles <- rows[rows$tiled, ]
  filled <- function(...) ggplot2::aes(..., fill = .data$shown, colour = ggplot2::after_scale(.data$fill))
  list(
    if (nrow(tiles) > 0 && is_triangle(rows)) {
      ggplot2::geom_polygon(filled(group = .data$tile), tile_corners(tiles), linewidth = 0.2)
    } else if (nrow(tiles) > 0) {
      ggplot2::geom_rect(
        filled(xmin = .data$u0, xmax = .data$u1, ymin = .data$v0, ymax = .data$v1), tiles, linewidth = 0.2
      )
    },
    if (!all(rows$tiled)) ggplot2::geom_point(
      ggplot2::aes(fill = .data$shown), rows[!rows$tiled, ], shape = 21, size = 4
    )
  )
}

# Six rows for each tile of a triangle: the hexagon of the places nearest to its point, cut at the sides.
tile_corners <- function(tiles) {
  tiles$tile <- seq_len(nrow(tiles))
  tiles$step <- stats::ave(tiles$u1 - tiles$u0, tiles$panel, FUN = max)
  corners <- tiles[repeat_each(tiles$tile, 6), ]
  u <- corners$u + corners$step * c(2, 1, -1, -2, -1, 1) / 3
  v <- corners$v + corners$step * c(-1, 1, 2, 1, -1, -2) / 3
  shares <- cbind(1 - u - v, u, v)
  shares <- pmax(shares + rowSums(pmin(shares, 0)) / 2, 0)
  corners[c("u", "v")] <- list(shares[, 2] / rowSums(shares), shares[, 3] / rowSums(shares))
  on_page(corners, TRUE)
}

# The lines on which `values`, one for each row, cross the `levels`. NULL if there are none. Between two points
# of the grid, `link(values)` is taken to be linear.
contour_layer <- function(rows, values, levels, ..., link = identity) {
  of_panel <- function(i) {
    sides <- list(sort(unique(rows$u[i])), sort(unique(rows$v[i])))
    height <- matrix(NA_real_, length(sides[[1]]), length(sides[[2]]))
    height[cbind(match(rows$u[i], sides[[1]]), match(rows$v[i], sides[[2]]))] <- link(values[i])
    lines <- if (!is_level(values[i], size)) {
      grDevices::contourLines(sides[[1]], sides[[2]], height, levels = link(levels))
    }
    lapply(lines, function(line) data.frame(panel = rows$panel[i[1]], u = line$x, v = line$y))
  }
  drawn <- which(rows$tiled & is.finite(values) & length(levels) > 0)
  size <- max(0, abs(values[drawn]))
  lines <- unlist(lapply(unname(split(drawn, rows$panel[drawn], drop = TRUE)), of_panel), recursive = FALSE)
  if (length(lines) > 0) {
    paths <- on_page(do.call(rbind, Map(cbind, lines, line = seq_along(lines))), is_triangle(rows))
    ggplot2::geom_path(ggplot2::aes(group = .data$line), paths, ...)
  }
}

# Whether values differ only by rounding, which a colour scale would magnify.
is_level <- function(values, size = max(abs(values))) diff(range(values)) <= same_risk * size

# A heat map of the column `shown`. Its contours are at the breaks of the legend.
heat_map <- function(rows, label, symbol, over = NULL, caption = NULL) {
  finite <- rows$shown[is.finite(rows$shown)]
  if (length(finite) < nrow(rows)) caption <- c(caption, "Grey stands for an infinite value.")
  level <- length(finite) == 0 || is_level(finite)
  room <- if (all(finite == 0)) 1 else abs(finite[1]) / 10
  limits <- if (level) signif(c(finite, 0)[1], 7) + c(-room, room) else range(finite)
  breaks <- if (level) mean(limits) else pretty(limits, 5)
  rows$shown[!is.finite(rows$shown)] <- NA
  lines <- contour_layer(rows, rows$shown, breaks, colour = "white", alpha = 0.6, linewidth = 0.3)
  fill <- ggplot2::scale_fill_viridis_c(limits = limits, breaks = breaks, labels = linear_labels, na.value = "grey70")
  # A colour bar is five keys long.
  plane_plot(rows, fill, label, symbol, list(lines, over), caption) +
    ggplot2::theme(legend.key.height = ggplot2::unit(1.6, "lines"))
}

# Regions, by the levels of the factor `shown`. They have the `colours`, lightened.
region_map <- function(rows, colours, label, symbol, over = NULL, caption = NULL) {
  light <- grDevices::rgb(t(0.55 * grDevices::col2rgb(colours) + 0.45 * 255), maxColorValue = 255)
  fill <- ggplot2::scale_fill_manual(
    values = rlang::set_names(light, levels(rows$shown)), labels = function(text) wrap_text(text, 20)
  )
  plane_plot(rows, fill, label, symbol, over, caption)
}

# `symbol` names the vector, and `over` are layers to draw on top.
plane_plot <- function(rows, fill, label, symbol, over, caption) {
  name <- function(i) bquote(.(symbol)[.(i)])
  counts <- !identical(symbol, quote(theta)) && all(c(rows$u, rows$v) %% 1 == 0)
  breaks <- if (counts) whole_breaks else ggplot2::waiver()
  axes <- lapply(list(x_axis, y_axis), function(axis) axis(breaks = breaks, expand = ggplot2::expansion(0.03)))
  triangle <- is_triangle(rows)
  free <- !triangle && varies(rows, "model")
  new_plot(rows, ggplot2::aes(.data$x, .data$y), c(list(fill), if (!triangle) axes)) +
    tile_layers(rows) +
    over +
    (if (any(nzchar(levels(rows$panel)))) ggplot2::facet_wrap("panel", scales = if (free) "free" else "fixed")) +
    ggplot2::labs(
      x = name(1), y = name(2), fill = label, subtitle = own_text(attr(rows, "subtitle")), caption = own_text(caption)
    ) +
    slide_theme() +
    ggplot2::theme(panel.grid.major = ggplot2::element_blank()) +
    (if (triangle) triangle_frame(name) else ggplot2::theme(aspect.ratio = 1))
}

# Each corner is named for the coordinate that has everything there.
triangle_frame <- function(name) {
  corners <- on_page(data.frame(u = c(0, 1, 0), v = c(0, 0, 1)), TRUE)
  blank <- ggplot2::element_blank()
  list(
    ggplot2::geom_polygon(data = corners, fill = NA, colour = "grey20", linewidth = 0.4),
    lapply(1:3, function(i) {
      ggplot2::annotate("text", corners$x[i], corners$y[i] + c(-0.08, -0.08, 0.08)[i],
        label = deparse(name(as.double(i))), parse = TRUE, size = corner_text_size
      )
    }),
    ggplot2::coord_fixed(clip = "off"),
    ggplot2::theme(axis.title = blank, axis.text = blank, axis.ticks = blank, panel.border = blank)
  )
}
