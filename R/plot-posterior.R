# Prior, likelihood and posterior in one picture.

posterior_plot <- function(posterior, call = caller_env()) {
  source <- posterior$source
  model <- source$model
  window <- posterior_window(posterior, call)
  after <- belief_shape(posterior, window, model$space, call)
  before <- belief_shape(source$prior, window, model$space, call)
  height <- if (after$peak > 0) after$peak else max(after$atoms$weight)
  shapes <- list(
    after, if (before$proper) before else rescale_shape(before, height / 3),
    likelihood_shape(model, source$statistic, after$curve$theta, 0.8 * height)
  )
  names(shapes) <- c("posterior", if (before$proper) "prior" else "prior (improper, scaled)", "likelihood (scaled)")
  subtitle <- paste0(
    model_label(model), ", n = ", number(model$n), ", ", model$statistic, " = ", number(source$statistic),
    ", prior ", conditioned_label(source$prior, model)
  )
  estimates <- unlist(glance(posterior)[c("mean", "median", "mode")])
  estimates <- estimates[is.finite(estimates)]
  belief_plot(shapes, subtitle,
    behind = ggplot2::geom_vline(xintercept = estimates, colour = "grey45", linewidth = 0.3)
  ) + estimate_axis(estimates, window)
}

# The prior and the likelihood widen the view, but not so far that the posterior becomes a sliver.
posterior_window <- function(posterior, call) {
  source <- posterior$source
  bulk <- belief_bulk(posterior, call)
  by_data <- belief_bulk(posterior_dist(source$model, prior_flat(), statistic = source$statistic), call)
  wanted <- range(bulk, by_data, belief_bulk(source$prior, call))
  reach <- if (diff(bulk) > 0) bulk + c(-2, 2) * diff(bulk) else wanted
  widen_window(c(max(wanted[1], reach[1]), min(wanted[2], reach[2])), source$model$space$range)
}

likelihood_shape <- function(model, statistic, theta, height) {
  points <- model$space$points
  logs <- core_log_likelihood(model, statistic, points %||% theta)
  values <- height * exp(logs - max(logs))
  curve <- tibble::tibble(theta = theta, density = if (is.null(points)) values else 0)
  atoms <- tibble::tibble(theta = points %||% numeric(), weight = values[seq_along(points)])
  list(curve = curve, atoms = atoms, peak = max(curve$density))
}

# Estimates too close to be labelled apart share a label, in which they stand from left to right.
estimate_axis <- function(estimates, window) {
  estimates <- sort(signif(estimates, 9))
  group <- cumsum(c(TRUE, diff(estimates) > diff(window) / 4))
  labels <- tapply(paste(names(estimates), place_number(estimates)), group, paste, collapse = "\n")
  ggplot2::scale_x_continuous(sec.axis = ggplot2::dup_axis(
    name = NULL, breaks = as.vector(tapply(estimates, group, mean)), labels = as.vector(labels)
  ))
}
