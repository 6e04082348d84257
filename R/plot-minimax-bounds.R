#' @rdname plot_risk
#' @export
autoplot.minimaxr_minimax_bounds <- function(object, ..., along = NULL) {
  rlang::check_dots_empty()
  along <- along %||% if (length(unique(object[["prior"]])) > 2) "prior" else "theta"
  along <- rlang::arg_match0(along, c("theta", "prior", "n"))
  needs <- c("estimator", "prior", "lower", "upper", if (along == "n") "n")
  rows <- plot_rows(object, needs, except = c("prior", if (along == "n") "n"))
  source <- matching_source(object)
  if (along == "n") {
    sample_size_plot(bound_rows(rows, "n"), "risk", "Minimax bounds", series = "bound")
  } else if (along == "prior" || is.null(source)) {
    squeeze_plot(rows)
  } else {
    bounded_curves(rows, source)
  }
}

# A series for each estimator's upper bound, and one for the best lower bound at each value of `along`.
bound_rows <- function(rows, along) {
  uppers <- rows[!duplicated(row_keys(rows, c("panel", "estimator", along))), ]
  lowers <- rows[order(-rows$lower), ]
  lowers <- lowers[!duplicated(row_keys(lowers, c("panel", along))), ]
  bounds <- rbind(uppers, lowers)
  bounds$risk <- c(uppers$upper, lowers$lower)
  bounds$bound <- in_order(c(paste("upper:", uppers$estimator), rep("lower: Bayes risk", nrow(lowers))))
  bounds
}

squeeze_plot <- function(rows) {
  priors <- in_order(rows$prior)
  rows$position <- as.integer(priors)
  rows$apart <- FALSE
  rows$least <- stats::ave(rows$upper, rows$panel, FUN = min)
  gaps <- rows[!duplicated(row_keys(rows, c("panel", "position"))) & is.finite(rows$lower), ]
  shade <- ggplot2::geom_linerange(ggplot2::aes(.data$position, ymin = .data$lower, ymax = .data$least), gaps,
    colour = "grey82", linewidth = 4, inherit.aes = FALSE
  )
  rows$dot <- TRUE
  curve_plot(bound_rows(rows, "position"), "position", "risk", list("Prior", "Minimax bounds"), "bound",
    behind = shade, caption = "The minimax risk lies in each grey gap.", x_scale = label_axis(levels(priors), 60)
  ) + ggplot2::theme(legend.position = own_place(if (nlevels(rows$estimator) <= 2) "bottom" else "right"))
}

bounded_curves <- function(rows, source) {
  best <- rows[which.max(rows$lower), ]
  bounds <- c(best$lower, min(rows$upper))
  values <- place_number(bounds)
  # The empty lines push the two labels apart.
  labels <- c(paste("\nlower", values[1]), paste0("upper ", values[2], "\n"))
  caption <- "The minimax risk lies in the grey band."
  if (any(rows[["is_minimax"]] %in% TRUE)) {
    bounds <- bounds[2]
    labels <- paste0("lower = upper\n", short_number(bounds))
    caption <- "The bounds meet at the minimax risk."
  }
  shown <- is.finite(bounds)
  band <- if (any(shown)) {
    list(
      ggplot2::annotate("rect", xmin = -Inf, xmax = Inf, ymin = min(bounds), ymax = max(bounds), alpha = 0.15),
      ggplot2::geom_hline(yintercept = bounds[shown], colour = "grey60", linewidth = 0.4),
      # ggplot2 refuses a second axis when the data differ only by rounding, as a constant risk does.
      ggplot2::expand_limits(y = min(bounds) / 2)
    )
  }
  theta_plot(source_curves(source, rows),
    behind = band, y_scale = function(...) y_axis(..., sec.axis = noted_axis(bounds[shown], labels[shown])),
    caption = c(if (any(shown)) caption, paste0("Prior of the lower bound: ", best$prior, "."))
  ) + ggplot2::theme(legend.position = own_place(if (nlevels(rows$estimator) <= 3) "bottom" else "right"))
}
