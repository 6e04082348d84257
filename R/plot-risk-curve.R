#' Plot risk functions and their summaries
#'
#' Which estimator risks how much, and where? Each method draws risk curves and marks on them what its verb found.
#'
#' * [risk_curve()]: the curves alone, with two standard errors around a simulated one.
#' * [max_risk()]: a diamond at each maximum, open if it is only approached, and on the frame if that is at infinity.
#' * [bayes_risk()]: each Bayes risk as a level, over the shape of the prior.
#' * [compare_risk()]: the crossings, and the best estimator between them.
#' * [minimax_bounds()]: the two bounds, and the gap in which the minimax risk lies.
#'
#' @section How to read a curve:
#' A curve is broken at a jump, with a filled point at its value there and an open one at a one-sided limit. Infinite
#' values lie in a grey band beyond the axis. A finite space, or a curve of ten values or fewer, is drawn as points.
#'
#' @section Mean vectors:
#' The horizontal axis is the norm of theta. The curves behind a summary run along one line, so a maximum that
#' lies in another direction is marked above them. Points in several directions are not joined.
#'
#' @section Stacked results:
#' [Stacked results][stacking] get a panel for each model, `n`, loss and prior. Panels share their vertical axis unless
#' they differ in the loss, or in the model alone. A stacked summary no longer knows its risk curves, so its numbers are
#' drawn alone.
#'
#' @section Customising:
#' Colour, line type and shape share one legend. A title, labels, breaks or guide given to the colour apply to all
#' three, and fills follow the colour. Subtitles, captions, strips and legends are wrapped when the plot is drawn, to
#' suit the theme's text size. On a page under six inches wide, the text is smaller and the legend goes below, unless
#' you set `legend.position` or a whole theme. Facets can use any column of a [risk_curve()], such as `estimator`.
#'
#' @param object A result.
#' @param ... Must be empty.
#' @param along What the horizontal axis shows. `"n"` is for results stacked over sample sizes; both axes are
#'   logarithmic if those span a factor of 50 and the values allow it. For bounds, `"prior"` shows the lower bound
#'   prior by prior, and is the default with more than two.
#' @param split Whether to draw the mean squared error with its two parts, variance and squared bias, in a panel for
#'   each estimator. Under squared loss that error is the risk.
#' @param show The column of a [risk_curve()] to draw. The bias keeps its sign; for a mean vector it is a norm.
#' @param relative_to The name of one of the estimators. Each risk, or variance, is divided by that estimator's at the
#'   same theta, so values below 1 beat it. A ratio 0 / 0 or Inf / Inf is left out. Bands allow for the error of both
#'   simulations, however they are correlated. Where the divisor nears 0, add [ggplot2::scale_y_log10()].
#' @param times_n Whether to multiply by the sample size, which puts risks of order 1 / n on one scale.
#' @param overlay The column whose values share a panel and differ in colour. Estimators then get the panels. For
#'   curves of equal reach, give [risk_curve()] a list of models, or a `theta`.
#' @param line For several parameters, the two ends of a line to draw the curves along, as `rbind(from, to)`. See
#'   [plot_surface].
#' @return A ggplot, to which layers, scales and themes can be added.
#' @seealso [plot_data], [plot_prior], [plot_fit] and [plot_coverage] for the other plots.
#' @examples
#' coin <- model_binomial(10)
#' rules <- list(mle = est_mle(), minimax = est_minimax())
#' autoplot(risk_curve(coin, rules), split = TRUE)
#' autoplot(risk_curve(coin, rules), relative_to = "minimax")
#' autoplot(compare_risk(coin, rules)) + ggplot2::scale_colour_brewer("Rule", palette = "Dark2")
#'
#' coins <- lapply(c(10, 100, 1000), model_binomial)
#' autoplot(risk_curve(coins, rules), overlay = "n", times_n = TRUE)
#' autoplot(max_risk(coins, rules), along = "n")
#' @name plot_risk
NULL

#' @rdname plot_risk
#' @export
autoplot.minimaxr_risk_curve <- function(object, ..., along = c("theta", "n"), split = FALSE,
                                         show = c("risk", "bias", "variance"), relative_to = NULL, times_n = FALSE,
                                         overlay = c("estimator", "n", "model", "loss"), line = NULL) {
  rlang::check_dots_empty()
  object <- curve_on_line(object, line, NULL)
  view <- check_view(list(
    along = rlang::arg_match(along), split = check_flag(split), show = rlang::arg_match(show),
    relative = !is.null(relative_to), times_n = check_flag(times_n), overlay = rlang::arg_match(overlay)
  ))
  rows <- view_rows(object, view)
  rows <- if (view$split) error_parts(rows) else shown_values(rows, view$show)
  if (view$relative) rows <- relative_values(rows, relative_to)
  if (view$times_n) {
    for (name in intersect(c("value", "margin"), names(rows))) rows[[name]] <- rows$n * rows[[name]]
  }
  unbanded <- unique(rows$estimator[(rows[["method"]] %||% "") == "simulation" & !has_columns(rows, "margin")])
  (if (view$along == "n") sample_size_plot else theta_plot)(rows, "value", view_label(view, rows),
    series = if (view$split) "part" else if (view$overlay == "estimator") "estimator" else "overlaid",
    behind = if (any(rows$value < 0)) ggplot2::geom_hline(yintercept = 0, colour = "grey55", linewidth = 0.3),
    caption = c(
      sprintf("Each %s is divided by that of %s.", view$show, relative_to),
      if (!has_several_thetas(object)) direction_caption(object[["theta"]]),
      if (length(unbanded) > 0) paste0("Simulated: ", toString(unbanded), ".")
    )
  )
}

# A norm does not say where theta lies, which matters to a rule that shrinks towards another centre than 0.
direction_caption <- function(theta) {
  if (is.list(theta) && length(unique(lengths(theta))) == 1 && length(unique(theta)) > 1 && share_direction(theta)) {
    far <- theta[[which.max(norm_column(theta)$norm)]]
    if (sum(far != 0) > 1) sprintf("Here theta is a multiple of (%s).", listing(short_number(far / max(abs(far)))))
  }
}

check_view <- function(view, call = caller_env()) {
  clashes <- c(
    "{.arg split} draws its own three curves, so it takes no {.arg show}, {.arg relative_to} or {.arg overlay}." =
      view$split & (view$show != "risk" | view$relative | view$overlay != "estimator"),
    "{.arg relative_to} divides risks or variances, not biases." = view$relative & view$show == "bias",
    "{.arg times_n} would cancel in the ratio that {.arg relative_to} draws." = view$relative & view$times_n,
    "{.arg along} and {.arg overlay} cannot both be {.val n}." = view$along == view$overlay
  )
  if (any(clashes)) refuse(c(names(which(clashes))[1], i = "Leave one of them out."), call = call)
  view
}

# The rows in their panels. Where problems are overlaid, the column `overlaid` names them.
view_rows <- function(object, view, call = caller_env()) {
  object <- upgrade(object, call)
  values <- if (view$split) c("bias", "variance") else view$show
  if (view$along == "n") object <- with_theta_panels(object, call)
  # Bias and variance are the same under any loss.
  if (!any(c(values, view$overlay) %in% c("risk", "loss"))) object$loss <- NULL
  overlaid <- if (view$overlay != "estimator") tied_columns(object, view$overlay)
  rows <- plot_rows(object, c("estimator", "theta", view$along, values, view$overlay, if (view$times_n) "n"),
    except = c(view$along, overlaid), call = call,
    also = c(if (view$split || !is.null(overlaid)) "estimator", if (view$along == "n") "at")
  )
  if (!is.null(overlaid)) rows$overlaid <- in_order(describe_rows(rows, overlaid))
  rows
}

view_label <- function(view, rows) {
  bias <- if (any(rows_have(rows, "vector"))) "Norm of the bias" else "Bias"
  label <- if (view$split) "Squared error" else list(risk = risk_label, bias = bias, variance = "Variance")[[view$show]]
  if (view$relative) paste("Relative", view$show) else if (view$times_n) bquote(italic(n) %*% .(label)) else label
}

# `column` and those that change in step with it, as the names of a list of models do with n.
tied_columns <- function(object, column) {
  count <- function(columns) length(unique(row_keys(object, columns)))
  in_step <- function(name) all(c(count(name), count(column)) == count(c(name, column)))
  tied <- function(name) name == column || (varies(object, name) && in_step(name))
  if (has_columns(object, column)) Filter(tied, intersect(names(descriptions), names(object)))
}

# The column `show` as `value`, where it exists.
shown_values <- function(rows, show, call = caller_env()) {
  if (show == "risk") rows <- with_margin(rows)
  rows$value <- rows[[show]]
  # A colour scale would magnify the rounding of an unbiased rule's bias.
  if (show == "bias" && is.list(rows$theta) && has_columns(rows, "variance")) {
    rows$value[which(abs(rows$value) < 1e-9 * sqrt(max(0, Filter(is.finite, rows$variance))))] <- 0
  }
  if (all(is.na(rows$value))) {
    refuse(c("These rules have no {show} to draw.", i = "Draw their risk, with {.code show = \"risk\"}."), call = call)
  }
  rows[!is.na(rows$value), ]
}

# Each `value` over that of the estimator `reference`, in the same problem and at the same theta.
relative_values <- function(rows, reference, call = caller_env()) {
  if (!rlang::is_string(reference) || !reference %in% rows$estimator) {
    refuse(c(
      "{.arg relative_to} must name one of the estimators, not {describe(reference)}.",
      i = "They are {.val {levels(rows$estimator)}}."
    ), call = call)
  }
  own <- rows$estimator == reference
  places <- if (is.list(rows$theta)) as.character(rows$theta) else sprintf("%a", rows$theta + 0)
  keys <- paste(describe_rows(rows, names(descriptions)), places)
  # Vectors in several directions can share a norm, and come in the same order for each estimator.
  keys <- paste(keys, stats::ave(seq_along(keys), paste(keys, rows$estimator), FUN = seq_along))
  base <- rows[which(own)[match(keys, keys[own])], ]
  if (anyNA(base$value)) {
    refuse(c(
      "{.val {reference}} must have a value wherever the other estimators do.",
      i = "Give all the estimators to one call of {.fn risk_curve}."
    ), call = call)
  }
  rows$value <- ifelse(own, 1, rows$value / base$value)
  if (has_columns(rows, "margin")) {
    # The delta method, at the worst correlation.
    margin <- (rows$margin + rows$value * base$margin) / base$value
    rows$margin <- ifelse(own | !is.finite(margin), 0, margin)
  }
  rows[!is.na(rows$value), ]
}

with_theta_panels <- function(object, call = caller_env()) {
  count <- length(unique(object[["theta"]]))
  if (count > 12) {
    refuse(c(
      "{.code along = \"n\"} draws a panel for each theta, so it takes at most 12 of them, not {count}.",
      i = "Give {.fn risk_curve} a few values as {.arg theta}, or plot {.fn max_risk} along n."
    ), call = call)
  }
  if (count > 0) {
    theta <- object$theta
    object$at <- paste("theta =", if (is.list(theta)) vapply(theta, vector_text, "") else place_number(theta))
    if (!is.null(row_names_of(object, "theta"))) object$at <- object$state
  }
  object
}

# Where the bias does not exist, the variance and so the sum are infinite.
error_parts <- function(rows, call = caller_env()) {
  if (all(is.na(rows$variance))) shown_values(rows, "variance", call)
  parts <- list(
    `mean squared error` = ifelse(is.na(rows$bias), Inf, rows$variance + rows$bias^2),
    variance = rows$variance, `squared bias` = rows$bias^2
  )
  long <- rows[rep(seq_len(nrow(rows)), length(parts)), ]
  long$part <- in_order(rep(names(parts), each = nrow(rows)))
  long$value <- unlist(parts, use.names = FALSE)
  long[!is.na(long$value), ]
}
