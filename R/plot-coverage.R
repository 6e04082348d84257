#' Plot coverage, power and sample sizes
#'
#' * [coverage_curve()]: the coverage, broken at each jump, or the expected length. A grey line marks the nominal level.
#'   The vertical axis need not reach 0.
#' * [min_coverage()]: the same, with a diamond at each infimum, open if it is only approached.
#' * [power_curve()]: the power, with the nominal size marked.
#' * [test_size()]: the same, with the null shaded and a diamond at each size.
#' * [sample_size()]: the risk against n, with the target and the least n that meets it.
#'
#' With over 4,000 jumps, or a `theta` of your own, a curve joins the points that were computed and can pass over
#' some teeth. The diamond of `min_coverage()` is the true least value in any case.
#'
#' @inheritParams plot_risk
#' @param show Which column of a [coverage_curve()] to draw.
#' @param level The nominal levels to mark. By default they are those of the built-in rules; give one for a typed rule.
#' @inherit plot_risk return
#' @seealso [plot_risk] for stacked results and customising.
#' @examples
#' coin <- model_binomial(20)
#' autoplot(min_coverage(coin, list(ci_score(), ci_exact())))
#' autoplot(coverage_curve(coin, list(ci_score(), ci_exact())), show = "length")
#' autoplot(test_size(coin, list(~ x >= 14, test_ump(c(0, 0.5))), null = c(0, 0.5)))
#' autoplot(sample_size(model_binomial, est_mle(), 0.1, loss_deviation(0.15)))
#' @name plot_coverage
NULL

#' @rdname plot_coverage
#' @export
autoplot.minimaxr_coverage_curve <- function(object, ..., show = c("coverage", "length"), level = NULL, line = NULL) {
  rlang::check_dots_empty()
  show <- rlang::arg_match(show)
  object <- curve_on_line(object, line, coverage_curve)
  rows <- plot_rows(object, c("estimator", "theta", show))
  if (show == "length") theta_plot(rows, "length", "Expected length") else chance_plot(with_margin(rows), show, level)
}

#' @rdname plot_coverage
#' @export
autoplot.minimaxr_power_curve <- function(object, ..., level = NULL, line = NULL) {
  rlang::check_dots_empty()
  null <- attr(object, "source")$null
  object <- curve_on_line(object, line, function(...) power_curve(..., null = null))
  rows <- with_margin(plot_rows(object, c("estimator", "theta", "power")))
  chance_plot(rows, "power", level, null = if (!is.null(null)) curve_source(object))
}

#' @rdname plot_coverage
#' @export
autoplot.minimaxr_min_coverage <- function(object, ..., level = NULL, line = NULL) {
  rlang::check_dots_empty()
  worst_chance_plot(object, "coverage", "coverage", "least", level, coverage_curve, line)
}

#' @rdname plot_coverage
#' @export
autoplot.minimaxr_test_size <- function(object, ..., level = NULL, line = NULL) {
  rlang::check_dots_empty()
  source <- matching_source(object)
  curve <- function(...) power_curve(..., null = source$null)
  if (has_several_parameters(source$model)) {
    return(worst_chance_plot(object, "size", "power", "size", level, curve, line, null = source))
  }
  null <- if (!is.null(source)) null_thetas(core_problem(source$model, loss_squared(), NULL), source$null, NULL)
  shade <- if (!is.null(null)) {
    ggplot2::annotate("rect",
      xmin = null$lower, xmax = null$upper, ymin = -Inf, ymax = Inf, fill = "grey92", colour = "grey85"
    )
  }
  worst_chance_plot(
    object, "size", "power", "size", level, curve, line, shade, if (!is.null(null)) "The null is shaded."
  )
}

chance_labels <- c(coverage = "Coverage", power = "Power", size = "Size")

chance_plot <- function(rows, value, level, ..., behind = NULL, caption = NULL, call = caller_env()) {
  level <- if (is.null(level)) unique(stats::na.omit(rows[["level"]])) else vapply(level, check_level, 0, call)
  nominal <- if (length(level) > 0) ggplot2::geom_hline(yintercept = level, colour = "grey45", linewidth = 0.4)
  if (length(level) > 0) caption <- c(paste0("The nominal level is ", listing(per_cent(level)), "."), caption)
  theta_plot(rows, value, chance_labels[[value]], ...,
    behind = list(behind, nominal), caption = caption, zero = value != "coverage", level = level
  )
}

# The curves of `verb`, with the `value` of each row marked on them as their column `drawn`.
worst_chance_plot <- function(object, value, drawn, word, level, verb, line, behind = NULL, caption = NULL,
                              null = NULL, call = caller_env()) {
  rows <- plot_rows(object, c("estimator", value), call = call)
  rows$open <- !(rows[["attained"]] %||% TRUE)
  open <- if (any(rows$open)) "An open mark is only approached."
  source <- matching_source(object)
  if (!can_mark(source, rows, line, call)) {
    return(estimator_plot(with_margin(rows), value, chance_labels[[value]], caption = open, zero = value == "size"))
  }
  rows[[drawn]] <- rows[[value]]
  chance_plot(source_curves(source, rows, rows$theta, verb, line), drawn, level,
    marks = rows, notes = paste(word, short_number(rows[[value]]))[order(rows$estimator)], behind = behind,
    caption = c(caption, open), null = null, call = call
  )
}
