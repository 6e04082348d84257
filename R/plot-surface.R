#' Plots for several parameters
#'
#' With two parameters a risk, coverage or power is a surface. It is drawn as a heat map with contours, in a panel for
#' each estimator. The chances of three cells fill a triangle, each corner of which gives everything to one cell.
#'
#' * [max_risk()], [min_coverage()] and [test_size()] mark what they found with a diamond, open if it is only
#'   approached.
#' * On a coverage or power, a black contour follows the nominal level, and a dashed one the edge of a given `null`.
#' * [compare_risk()] colours each place for the estimator with the lowest risk there.
#' * [estimates()] draws each rule over the data: its decision regions, or a heat map of its estimates or ends.
#'
#' A surface is computed on a grid, so it can pass over narrow features, such as the teeth of a coverage. The diamonds
#' do not depend on that grid. Thetas of your own that form no grid are drawn as points.
#'
#' @section Along a line:
#' Thetas that lie on one line are drawn as curves, for any number of parameters. Give them to the verb, as in
#' `theta = cbind(p, p)`, or give `autoplot()` the two ends as `line`.
#'
#' @seealso [plot_risk] for stacked results and customising.
#' @examples
#' trial <- model_two_arms(model_binomial(10), model_binomial(20))
#' rules <- list(mle = est_mle(), shrunk = ~ diff((x + 1) / (n + 2)))
#' autoplot(max_risk(trial, rules))
#' autoplot(compare_risk(trial, rules))
#' autoplot(risk_curve(trial, rules), line = rbind(c(0, 0), c(1, 1)))
#' autoplot(estimates(trial, ~ x[2] / n[2] > x[1] / n[1] + 0.2))
#' @name plot_surface
NULL

line_points <- 201

# A mean vector is drawn at its norm instead.
has_several_thetas <- function(x) is.list(x[["theta"]]) && !any(rows_have(x, "vector"))

# theta_plot() for several parameters. `level` is a chance to draw the contour of, and `null` the source of a test,
# whose null is outlined. The `...` serve only a line.
surface_plot <- function(rows, value, label, ..., series = "estimator", marks = NULL, notes = NULL, caption = NULL,
                         level = NULL, null = NULL, call = NULL) {
  if (length(unique(lengths(rows$theta))) > 1) {
    refuse("{.arg object} stacks models with different numbers of parameters. Plot each by itself.", call = call)
  }
  points <- do.call(rbind, rows$theta)
  ends <- line_ends(points)
  if (!is.null(ends)) {
    return(line_plot(rows, ends, value, label, ..., series = series, marks = marks, notes = notes, caption = caption))
  }
  if (ncol(points) > 3) {
    refuse(c(
      "A surface over {ncol(points)} cells cannot be drawn.",
      i = "Name a line through it, as {.code line = rbind(from, to)}."
    ), call = call)
  }
  if (identical(label, risk_label)) label <- "Risk"
  rows <- with_tiles(with_plane(in_series_panels(rows, series, notes), "theta"))
  rows$shown <- rows[[value]]
  if (!is.null(marks)) {
    marks$panel <- rows$panel[match(marks$estimator, rows$estimator)]
    marks <- with_plane(marks, "theta")
  }
  if (any(rows[["method"]] == "simulation")) caption <- c(caption, "Simulated values are noisy: see their errors.")
  nominal <- contour_layer(rows, rows$shown, level, colour = "black", linewidth = 0.4, link = probit)
  edge <- if (!is.null(null)) null_outline(rows, null)
  caption <- c(
    caption, if (!is.null(nominal)) "Black lines follow that level.",
    if (!is.null(edge)) null_caption(null)
  )
  heat_map(rows, label, quote(theta), list(nominal, edge, if (!is.null(marks)) surface_marks(marks)), caption)
}

# A tail chance is far from linear in theta, and its normal quantile nearly so. Chances nearer to 0 or 1 than
# `resolved` may be mere rounding.
probit <- function(chance, resolved = 1e-9) stats::qnorm(nearest_in(c(resolved, 1 - resolved), chance))

# Each series of each panel gets a panel of its own, with its note.
in_series_panels <- function(rows, series, notes = NULL) {
  names <- paste0(rows[[series]], if (!is.null(notes)) paste0(": ", notes[as.integer(rows[[series]])]))
  if (nlevels(rows$panel) > 1) names <- paste(names, rows$panel, sep = ", ")
  rows$panel <- factor(names, unique(names[order(rows$panel, rows[[series]])]))
  rows
}

surface_marks <- function(marks) {
  fill <- ifelse(marks[["open"]] %||% FALSE, "white", series_colours[2])
  lapply(unique(fill), function(each) {
    ggplot2::geom_point(data = marks[fill == each, ], shape = 23, size = 3.6, stroke = 1, fill = each)
  })
}

null_edges <- function(source) unique(Filter(is.finite, source$null))

null_outline <- function(rows, source) {
  estimand <- estimand_function(source$model, NULL)$fn(do.call(rbind, rows$theta))
  contour_layer(rows, estimand, null_edges(source), colour = "white", linetype = "42", linewidth = 0.7)
}

null_caption <- function(source) {
  model <- source$model
  estimand <- if (is.null(model$estimand)) deparse1(model$default_estimand) else "estimand"
  edges <- paste(number(null_edges(source)), collapse = " or ")
  sprintf("The edge of the null, %s = %s, is dashed.", estimand, edges)
}

# Lines ----

# The two ends, as rows, of the line on which all the points lie; NULL if there is none.
line_ends <- function(points) {
  widest <- which.max(apply(points, 2, function(values) diff(range(values))))
  ends <- points[c(which.min(points[, widest]), which.max(points[, widest])), , drop = FALSE]
  if (all(is_on_line(points, ends))) ends
}

# The first coordinate that changes along a line.
line_coordinate <- function(ends) which.max(abs(ends[2, ] - ends[1, ]) > 1e-12 * apply(abs(ends), 2, max))

# To within what a plot can show.
is_on_line <- function(points, ends) {
  i <- line_coordinate(ends)
  step <- ends[2, ] - ends[1, ]
  share <- if (step[i] == 0) numeric(nrow(points)) else (points[, i] - ends[1, i]) / step[i]
  off <- abs(t(points) - ends[1, ] - outer(step, share))
  colSums(off > 1e-4 * abs(step) + 1e-12 * abs(ends[1, ])) %in% 0
}

line_plot <- function(rows, ends, value, label, ..., marks, caption) {
  i <- line_coordinate(ends)
  ends <- ends[order(ends[, i]), ]
  if (!is.null(marks)) {
    on_line <- is_on_line(do.call(rbind, marks$theta), ends)
    if (!all(on_line)) caption <- c(caption, "An extreme that lies off this line is not marked.")
    marks <- marks[on_line, ]
    marks$theta <- vapply(marks$theta, `[`, 0, i)
  }
  rows$theta <- vapply(rows$theta, `[`, 0, i)
  texts <- unique(apply(ends, 1, point_text, 4))
  where <- paste0(
    if (length(texts) == 1) "At theta = " else "Along the line from ", paste(texts, collapse = " to "), "."
  )
  curve_plot(
    rows, "theta", value, list(bquote(theta[.(as.double(i))]), label), ..., marks = marks, caption = c(where, caption)
  )
}

# The thetas of the `line` that a user names; NULL if none.
line_theta <- function(line, source, call) {
  if (is.null(line)) {
    return(NULL)
  }
  if (is.null(source) || !has_several_parameters(source$model)) {
    refuse(c(
      "{.arg line} needs the result of one call, on a model of several parameters.",
      i = "For stacked results, give the verb the line's points as {.arg theta}."
    ), call = call)
  }
  ends <- check_points(source$model, line, "line", call)
  if (nrow(ends) != 2 || all(ends[1, ] == ends[2, ])) {
    refuse("{.arg line} must give two different ends, as `rbind(from, to)`.", call = call)
  }
  share <- seq(0, 1, length.out = line_points)
  ends <- check_parameter(source$model, ends, call)
  outer(share, ends[2, ] - ends[1, ]) + repeat_each(ends[1, ], line_points)
}

# A curve of `verb` computed again, along a `line`.
curve_on_line <- function(object, line, verb, call = caller_env()) {
  if (is.null(line)) {
    return(object)
  }
  source <- curve_source(object, call)
  theta <- line_theta(line, source, call)
  curves_from(source, source$estimators[unique(as.character(object$estimator))], theta, verb)
}

# A curve's source, if it describes every row.
curve_source <- function(object, call = caller_env()) {
  source <- attr(upgrade(object, call), "source")
  described <- intersect(c("estimator", "rule", names(descriptions)), names(source$rows))
  if (has_columns(object, described) && all(row_keys(object, described) %in% row_keys(source$rows, described))) source
}

# What curve_on_line() needs of a curve.
line_source <- function(problem, estimators, rules, ...) {
  if (has_several_parameters(problem$model)) new_source(problem, estimators, rules, ...)
}

# Who is best where ----

leader_plot <- function(source, rows, line, call = caller_env()) {
  curves <- source_curves(source, rows, line = line, call = call)
  points <- do.call(rbind, curves$theta[curves$estimator == curves$estimator[1]])
  if (ncol(points) > 3 || !is.null(line_ends(points))) {
    return(surface_plot(curves, "risk", risk_label, call = call))
  }
  risk <- matrix(curves$risk, nrow(points))
  noise <- matrix(
    curves$margin + curves$error + same_risk * ifelse(is.finite(curves$risk), abs(curves$risk), 0), nrow(points)
  )
  level <- risk - noise <= apply(risk + noise, 1, min)
  tie <- if (any(curves$method == "simulation")) "too close to tell" else "a tie"
  names <- make.unique(c(levels(curves$estimator), tie))
  places <- with_tiles(with_plane(curves[seq_len(nrow(points)), ], "theta"))
  places$shown <- factor(names[ifelse(rowSums(level) == 1, max.col(level, "first"), length(names))], names)
  borders <- lapply(seq_len(ncol(risk)), function(i) {
    lead <- replace(
      risk[, i] - apply(risk[, -i, drop = FALSE], 1, min), places$shown == names[length(names)] & level[, i], 0
    )
    if (any(lead < 0, na.rm = TRUE)) contour_layer(
      places, lead, -.Machine$double.xmin, colour = "grey25", linewidth = 0.4
    )
  })
  region_map(places, c(rep_len(series_colours, ncol(risk)), "grey85"), "Lowest risk", quote(theta), borders)
}
