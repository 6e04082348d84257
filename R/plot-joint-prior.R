# Beliefs about several parameters.

#' @export
autoplot.minimaxr_prior_joint <- function(object, ..., of = NULL) {
  rlang::check_dots_empty()
  belief <- upgrade(object)
  source <- belief[["source"]]
  beliefs <- if (is.null(source)) list(prior = belief) else list(posterior = belief, prior = source$prior)
  subtitle <- if (is.null(source)) {
    format(belief)
  } else {
    paste0(model_label(source$model), ", ", source$model$statistic, " = ", vector_text(c(source$statistic)))
  }
  if (!is.null(of)) {
    return(law_plot(beliefs, of, subtitle, environment()))
  }
  if (belief$kind == "points" && belief$dimension == 2) {
    points_plot(beliefs, subtitle)
  } else {
    coordinates_plot(beliefs, subtitle)
  }
}

most_plotted_coordinates <- 6

# Each coordinate's own distribution. Two arms share an axis, and are drawn with their priors.
coordinates_plot <- function(beliefs, subtitle, call = caller_env()) {
  count <- min(beliefs[[1]]$dimension, most_plotted_coordinates)
  beliefs <- if (count > 2) beliefs[1] else Filter(is_joint_prior, beliefs)
  sides <- do.call(c, lapply(beliefs, function(belief) coordinate_priors(belief)[seq_len(count)]))
  names(sides) <- paste0(
    sprintf("theta[%d]", seq_len(count)), if (length(beliefs) > 1) paste(",", repeat_each(names(beliefs), count))
  )
  # An improper prior has nothing to draw beside its posterior.
  drawn <- seq_along(sides) <= count | !vapply(sides, function(side) is.null(peek(belief_bulk(side, call))), NA)
  window <- range(unlist(lapply(sides[seq_len(count)], belief_window, call)))
  caption <- if (count < beliefs[[1]]$dimension) {
    sprintf("These are the first %d of %.0f coordinates.", count, beliefs[[1]]$dimension)
  }
  belief_plot(lapply(sides[drawn], belief_shape, window, call = call), subtitle, caption, shade = FALSE)
}

points_plot <- function(beliefs, subtitle) {
  rows <- tidy(beliefs[[1]])
  rows <- tibble::tibble(first = rows$theta[, 1], second = rows$theta[, 2], weight = rows$weight)
  new_plot(rows[rows$weight > 0, ], ggplot2::aes(.data$first, .data$second, size = .data$weight), list()) +
    ggplot2::geom_point(alpha = 0.7) +
    ggplot2::scale_size_area(max_size = 9) +
    ggplot2::labs(x = quote(theta[1]), y = quote(theta[2]), size = "Probability", subtitle = own_text(subtitle)) +
    slide_theme()
}

# The density of a function of theta is drawn from its chances in this many bins.
law_bins <- 200

law_plot <- function(beliefs, of, subtitle, call) {
  laws <- lapply(beliefs, prior_law, of, call)
  bulk <- law_quantiles(laws[[1]], c(0.001, 0.025, 0.975, 0.999), call)
  # A heavy tail is cut short.
  window <- nearest_in(bulk[2:3] + c(-1, 1) * diff(bulk[2:3]), bulk[c(1, 4)])
  if (!all(is.finite(window))) refuse("{.arg of} is infinite with a chance that is too large to draw.", "problem", call)
  window <- widen_window(window, law_quantiles(laws[[1]], 0:1, call))
  shapes <- Filter(
    length,
    c(lapply(laws[1], law_shape, window, call), lapply(laws[-1], function(law) peek(law_shape(law, window, call))))
  )
  plot <- belief_plot(shapes, subtitle) + ggplot2::labs(x = own_text(code_text(code_body(of, "theta"), 60)))
  if (length(shapes) == 1) plot + no_legend() else plot
}

# As belief_shape().
law_shape <- function(law, window, call) {
  chances <- function(lower, upper) {
    ask_law(law, core_joint_chances, lower, upper, rep(1L, length(lower)), call = call)$value
  }
  # An atom is a point of the prior, or a value that several quantiles share.
  quantiles <- law_quantiles(law, seq_len(49) / 50, call)
  points <- c(law[[1]]$values, if (is_discrete_law(law)) quantiles else quantiles[duplicated(quantiles)])
  points <- points[!duplicated(signif(points, 12)) & points >= window[1] & points <= window[2]]
  atoms <- tibble::tibble(theta = points, weight = if (length(points) > 0) chances(points, points) else numeric())
  ends <- seq(window[1], window[2], length.out = law_bins + 1)
  lower <- ends[-length(ends)]
  upper <- ends[-1]
  held <- colSums(
    atoms$weight * (!outer(points, lower, function(a, b) clearly_above(b, a)) & !outer(points, upper, clearly_above))
  )
  mass <- if (is_discrete_law(law)) 0 else chances(lower, upper) - held
  curve <- tibble::tibble(
    theta = (lower + upper) / 2, density = ifelse(mass > bound_rounding, mass, 0) / (upper - lower)
  )
  list(curve = curve, atoms = atoms, peak = max(curve$density), proper = TRUE)
}
