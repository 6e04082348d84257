#' Plot what depends on the data
#'
#' What does each rule say, what does an estimate risk, and which data are to be expected?
#'
#' * [estimates()]: each rule against the sufficient statistic, or for one sample the estimates side by side. An open
#'   point is a Bayes action that is not unique. A mean vector has a point for each coordinate. An interval is a bar,
#'   or a band where the statistic has many values.
#' * [posterior_risk()]: a curve for each value of the statistic, with a diamond at the Bayes action.
#' * [marginal_density()]: a density, or a spike for each count.
#'
#' Panels, jumps and infinite values are drawn as in [plot_risk].
#'
#' @inheritParams plot_risk
#' @inherit plot_risk return
#' @seealso [plot_risk] and [plot_prior] for the other plots.
#' @examples
#' autoplot(estimates(model_normal(), list(est_soft_threshold(1), est_hard_threshold(1))))
#' autoplot(posterior_risk(model_binomial(10), prior_beta(2, 2), statistic = c(1, 4)))
#' autoplot(marginal_density(model_binomial(10), prior_beta(2, 5)))
#' @name plot_data
NULL

#' @rdname plot_data
#' @export
autoplot.minimaxr_estimates <- function(object, ...) {
  rlang::check_dots_empty()
  if (is.list(object[["statistic"]])) {
    return(if (length(unique(object$statistic)) == 1) one_data_set(object) else rules_plane_plot(object))
  }
  if (has_columns(object, c("lower", "upper"))) {
    return(intervals_plot(object))
  }
  rows <- plot_rows(object, c("estimator", "statistic", "estimate"))
  rows$open <- !(rows[["unique"]] %||% TRUE)
  caption <- if (any(rows$open)) "At an open point, other estimates are just as good."
  label <- quote("Estimate" ~ hat(theta))
  if (any(rows_have(rows, "estimand"))) label <- "Estimate"
  actions <- row_names_of(rows, "estimate")
  if (!is.null(actions)) label <- "Action"
  y_scale <- if (is.null(actions)) y_axis else function(...) names_axis(actions, y_axis)
  if (length(unique(rows$statistic)) == 1) {
    seen <- paste(statistic_name(object), "=", named_text(rows, "statistic")[1])
    attr(rows, "subtitle") <- toString(c(attr(rows, "subtitle"), seen))
    return(estimator_plot(rows, "estimate", label, caption = caption, zero = FALSE, y_scale = y_scale))
  }
  rows$apart <- has_columns(rows, "coordinate") | few_counts(rows, 40)
  if (any(rows$open)) rows$dot <- rows$open
  along <- column_axis(rows, "statistic", statistic_label(statistic_name(object)), statistic_axis(rows$statistic))
  curve_plot(rows, "statistic", "estimate", list(along$title, label),
    caption = caption, zero = FALSE, coarse = TRUE, x_scale = along$scale, y_scale = y_scale
  )
}

# Any estimates among the intervals are drawn as intervals of no length.
intervals_plot <- function(object, call = caller_env()) {
  rows <- plot_rows(object, c("estimator", "statistic"), call = call)
  subtitle <- attr(rows, "subtitle")
  for (end in c("lower", "upper")) rows[[end]] <- ifelse(is.na(rows[[end]]), rows[["estimate"]], rows[[end]])
  along <- column_axis(rows, "statistic", statistic_label(statistic_name(object)), statistic_axis(rows$statistic))
  one_sample <- length(unique(rows$statistic)) == 1
  if (one_sample) {
    seen <- rows$statistic[1]
    if (!is.na(seen)) subtitle <- c(subtitle, paste(statistic_name(object), "=", number(seen)))
    rows$statistic <- as.integer(rows$estimator)
    along <- list(scale = label_axis(levels(rows$estimator)))
  }
  extent <- ggplot2::aes(ymin = .data$lower, ymax = .data$upper, linetype = .data$estimator)
  layer <- if (one_sample || all(few_counts(rows, 40))) {
    spacing <- ggplot2::resolution(rows$statistic, zero = FALSE)
    ggplot2::geom_errorbar(extent,
      width = spacing * if (one_sample) 0.2 else 0.6, linewidth = 0.8, show.legend = !one_sample,
      position = ggplot2::position_dodge(0.7 * spacing)
    )
  } else {
    ggplot2::geom_ribbon(same_fill(extent), alpha = 0.15, linewidth = 0.8)
  }
  mapping <- ggplot2::aes(.data$statistic, colour = .data$estimator)
  new_plot(rows, mapping, list(along$scale, y_axis()), levels(rows$estimator)) +
    layer +
    panel_facets(rows) +
    ggplot2::labs(x = along$title, y = "Interval", subtitle = own_text(toString(subtitle[nzchar(subtitle)]))) +
    slide_theme(nlevels(rows$panel))
}

# Rules over a plane of statistics: the regions of a few whole actions, or else a heat map.
rules_plane_plot <- function(object, call = caller_env()) {
  rows <- plot_rows(object, c("estimator", "statistic"), call = call)
  if (!all(lengths(rows$statistic) == length(rows$statistic[[1]])) || length(rows$statistic[[1]]) > 3) {
    refuse("Rules can be drawn over two statistics or three cells. Give {.fn estimates} one data set.", call = call)
  }
  parts <- intersect(c("estimate", "lower", "upper"), names(rows))
  long <- rows[rep(seq_len(nrow(rows)), length(parts)), ]
  long$shown <- unlist(rows[parts], use.names = FALSE)
  ends <- repeat_each(ifelse(parts == "estimate", "", paste0(", ", parts, " end")), nrow(rows))
  long$estimator <- factor(paste0(long$estimator, ends), unique(paste0(long$estimator, ends)[order(long$estimator)]))
  long <- with_tiles(with_plane(in_series_panels(long[!is.na(long$shown), ], "estimator"), "statistic"), whole = TRUE)
  actions <- sort(unique(long$shown))
  axes <- paste0("The axes are the ", statistic_name(object), ".")
  if (!all(actions %in% 0:2)) {
    return(heat_map(long, if (has_columns(rows, "estimate")) "Estimate" else "End", quote(italic(t)), caption = axes))
  }
  long$shown <- factor(long$shown, actions)
  meaning <- if (2 %in% actions) "An arm is chosen by its number." else "A test rejects where its action is 1."
  region_map(long, c("grey75", series_colours)[actions + 1], "Action", quote(italic(t)), caption = c(axes, meaning))
}

# Several statistics of one data set stand for themselves only in the subtitle.
one_data_set <- function(object) {
  text <- point_text(object$statistic[[1]])
  object$statistic <- NA_real_
  subtitle <- c(attr(plot_rows(object, "estimator"), "subtitle"), paste("statistic =", text))
  autoplot(object) + ggplot2::labs(subtitle = own_text(toString(subtitle)))
}
