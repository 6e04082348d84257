#' @rdname plot_risk
#' @export
autoplot.minimaxr_minimax_bounds <- function(object, ..., along = NULL) {
  check_named(...)
  along <- along %||% if (length(unique(object[["prior"]])) > 2) "prior" else "theta"
  along <- rlang::arg_match0(along, c("theta", "prior", "n"))
  needs <- c("estimator", "prior", "lower", "upper", if (along == "n") "n")
  rows <- plot_rows(object, needs, except = c("prior", if (along == "n") "n"))
  source <- matching_source(object)
  if (along == "n") {
    sample_size_plot(bound_rows(rows, "n"), "risk", "Bounds on the minimax risk", series = "bound")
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
  curve_plot(bound_rows(rows, "position"), "position", "risk", list("Prior", "Bounds on the minimax risk"), "bound",
    behind = shade, caption = "The minimax risk lies in each grey gap."
  ) + label_axis(levels(priors))
}

bounded_curves <- function(rows, source) {
  best <- rows[which.max(rows$lower), ]
  upper <- min(rows$upper)
  met <- any(rows[["is_minimax"]] %in% TRUE)
  levels <- if (met) upper else c(best$lower, upper)
  names <- if (met) "bounds meet" else c("lower bound", "upper bound")
  shown <- is.finite(levels)
  curves <- source_curves(source, rows)
  theta_plot(curves,
    behind = if (any(shown)) {
      list(
        ggplot2::annotate("rect", xmin = -Inf, xmax = Inf, ymin = best$lower, ymax = upper, alpha = 0.15),
        ggplot2::geom_hline(yintercept = levels[shown], linewidth = 0.4)
      )
    },
    caption = if (met) {
      paste0("The minimax risk is ", short_number(upper), ". Least favourable prior: ", best$prior, ".")
    } else {
      paste0("The minimax risk lies in the grey band. The lower bound is from the prior ", best$prior, ".")
    }
  ) + bound_labels(levels[shown], paste(names, place_number(levels))[shown], (met | c(FALSE, TRUE))[which(shown)])
}

# The lower bound is named below its line and the upper one above, so the two never collide.
bound_labels <- function(levels, labels, above) {
  if (length(levels) > 0) {
    list(
      ggplot2::annotate("text", Inf, levels, label = paste0(labels, " "), hjust = 1, vjust = ifelse(above, -0.6, 1.5)),
      ggplot2::expand_limits(y = 1.08 * max(levels))
    )
  }
}
