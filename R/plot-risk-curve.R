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
#' The horizontal axis is the norm of theta. The curves behind a summary run along the first axis, so a maximum that
#' lies in another direction is marked above them. Points in several directions are not joined.
#'
#' @section Stacked results:
#' Results stacked with [rbind()] or `dplyr::bind_rows()` get a panel for each model, `n`, loss and prior. A stacked
#' summary no longer knows its risk curves, so its numbers are drawn alone.
#'
#' @param object A result.
#' @param ... Must be empty.
#' @param along What the horizontal axis shows. `"n"` is for results stacked over sample sizes; both axes are
#'   logarithmic if those span a factor of 50 and the values allow it. For bounds, `"prior"` shows the lower bound
#'   prior by prior, and is the default with more than two.
#' @param split Whether to draw the mean squared error with its two parts, variance and squared bias, in a panel for
#'   each estimator. Under squared loss that error is the risk.
#' @return A ggplot, to which layers, scales and themes can be added.
#' @seealso [plot_data] and [plot_prior] for the other plots.
#' @examples
#' coin <- model_binomial(10)
#' rules <- list(mle = est_mle(), minimax = est_minimax())
#' autoplot(risk_curve(coin, rules), split = TRUE)
#' autoplot(compare_risk(coin, rules))
#'
#' worst <- lapply(c(10, 100, 1000), function(n) max_risk(model_binomial(n), rules))
#' autoplot(do.call(rbind, worst), along = "n")
#' @name plot_risk
NULL

#' @rdname plot_risk
#' @export
autoplot.minimaxr_risk_curve <- function(object, ..., along = c("theta", "n"), split = FALSE) {
  rlang::check_dots_empty()
  by_size <- rlang::arg_match(along) == "n"
  needs <- c("estimator", "theta", if (by_size) "n", if (check_flag(split)) c("bias", "variance") else "risk")
  if (by_size) object <- with_theta_panels(object)
  rows <- plot_rows(object, needs,
    except = c(if (by_size) "n", if (split) "loss"), also = c(if (split) "estimator", if (by_size) "at")
  )
  if (by_size && nlevels(rows$panel) == 1) attr(rows, "subtitle") <- toString(c(attr(rows, "subtitle"), rows$at[1]))
  draw <- if (by_size) sample_size_plot else theta_plot
  simulated <- (rows[["method"]] %||% "") == "simulation"
  if (split) split_plot(rows, simulated, draw) else draw(with_margin(rows), "risk", risk_label)
}

# Panels that differ only in the estimator share a scale.
split_plot <- function(rows, simulated, draw) {
  draw(error_parts(rows), "value", "Squared error",
    series = "part", free_y = nlevels(rows$panel) > nlevels(rows$estimator),
    caption = if (any(simulated)) paste0("Simulated: ", toString(unique(rows$estimator[simulated])), ".")
  )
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
  }
  object
}

# Where the bias does not exist, the variance and so the sum are infinite.
error_parts <- function(rows) {
  parts <- list(
    `mean squared error` = ifelse(is.na(rows$bias), Inf, rows$variance + rows$bias^2),
    variance = rows$variance, `squared bias` = rows$bias^2
  )
  long <- rows[rep(seq_len(nrow(rows)), length(parts)), ]
  long$part <- in_order(rep(names(parts), each = nrow(rows)))
  long$value <- unlist(parts, use.names = FALSE)
  long[!is.na(long$value), ]
}
