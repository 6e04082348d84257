# autoplot() of a minimax fit for several parameters.

several_fit_plot <- function(fit, show, call = caller_env()) {
  cells <- fit$model$parameters
  atoms <- tidy(fit)
  risk <- value_caption(fit)
  if (cells > 3 && show != "rule" && nrow(atoms) > 0) {
    return(atom_profiles(fit, atoms, risk))
  }
  if (cells > 3) {
    refuse(c(
      "A surface over {cells} cells cannot be drawn.",
      i = "{.fn predict} applies the rule, and a plot of {.fn risk_curve} takes a {.arg line}."
    ), call = call)
  }
  if (show == "rule") rule_map(fit, risk) else risk_map(fit, atoms, risk)
}

fit_subtitle <- function(fit) describe_rows(glance(fit), c("model", "n", "loss"))

# The rows of a plot of one panel, with the value `shown` at each of the `points`.
fit_plane <- function(fit, points, shown, whole = FALSE) {
  rows <- tibble::tibble(point = points, shown = shown, panel = factor(""))
  structure(with_tiles(with_plane(rows, "point"), whole), subtitle = fit_subtitle(fit))
}

risk_map <- function(fit, atoms, caption) {
  curve <- risk_curve(fit$model, fit_rules(fit), fit$loss)
  own <- curve$estimator == curve$estimator[1]
  shown <- curve$risk[own] - if (improves(fit)) curve$risk[!own] else 0
  circles <- if (nrow(atoms) > 0) {
    list(
      ggplot2::geom_point(ggplot2::aes(size = .data$weight), with_plane(plain_rows(atoms), "theta"),
        shape = 21, fill = "white", colour = "grey20"
      ),
      ggplot2::scale_size_area(max_size = if (nrow(atoms) > 15) 4 else 7, guide = "none")
    )
  }
  about <- if (nrow(atoms) > 0) prior_caption(fit) else sprintf("The least favourable prior is %s.", fit$prior$label)
  # A risk that is level to the fit's tolerance would otherwise show its ripples as a landscape.
  if (diff(range(shown)) <= 100 * fit$tol * fit$scale) shown[] <- max(shown)
  label <- if (improves(fit)) "Excess risk" else risk_label
  heat_map(fit_plane(fit, curve$theta[own], shown), label, quote(theta), circles, c(caption, about))
}

# A rule that chooses between two actions is drawn as its chance of the second, and any other as its mean estimate.
rule_map <- function(fit, caption) {
  model <- fit$model
  problem <- c(new_problem(model, fit$loss), applies_only = TRUE)
  counts <- fit$estimator[["counts"]]
  if (is.null(counts)) counts <- typical_statistics(model, default_theta(problem, list(), detailed = FALSE))
  rules <- plain_rules(resolve_rules(fit$estimator, problem))
  first <- function(rule) as.matrix(rule_estimates(problem, list(rule = rule), counts, NULL)$estimate)
  means <- Reduce(`+`, lapply(rules, function(rule) (rule[["chance"]] %||% 1) * first(rule)))
  means <- matrix(means, estimate_width(model))[1, ]
  scores <- fit$loss[["scores"]] %||% "estimate"
  label <- switch(scores,
    arm = "Chance of\narm 2",
    test = "Chance of\nrejecting",
    if (estimate_width(model) > 1) quote(hat(theta)[1]) else if (length(rules) > 1) "Mean estimate" else "Estimate"
  )
  rows <- fit_plane(fit, core_rows(counts), means - (scores == "arm"), whole = TRUE)
  if (scores == "estimate") {
    return(heat_map(rows, label, quote(x), caption = caption))
  }
  plane_plot(rows, ggplot2::scale_fill_viridis_c(limits = 0:1), label, quote(x), NULL, caption)
}

atom_profiles <- function(fit, atoms, caption) {
  cells <- fit$model$parameters
  rows <- data.frame(
    atom = repeat_each(seq_len(nrow(atoms)), cells), cell = seq_len(cells), theta = unlist(atoms$theta),
    weight = repeat_each(atoms$weight, cells)
  )
  new_plot(rows, ggplot2::aes(.data$cell, .data$theta), list(x_axis(breaks = seq_len(cells)), y_axis())) +
    ggplot2::geom_line(ggplot2::aes(group = .data$atom, alpha = .data$weight), colour = series_colours[1]) +
    ggplot2::scale_alpha(range = c(0.1, 1), limits = c(0, NA), guide = "none") +
    ggplot2::labs(
      x = "Cell", y = quote(theta), subtitle = own_text(fit_subtitle(fit)),
      caption = own_text(c(caption, "Each line is an atom of the least favourable prior, darker if heavier."))
    ) +
    slide_theme()
}
