#' @rdname plot_data
#' @export
autoplot.minimaxr_posterior_risk <- function(object, ...) {
  rlang::check_dots_empty()
  rows <- plot_rows(object, c("statistic", "estimate", "posterior_risk"))
  rows$data <- in_order(paste(statistic_name(object), "=", number(rows$statistic)))
  best <- rows[rows[["bayes"]] %||% logical(nrow(rows)), ]
  axes <- list(quote("Estimate" ~ italic(a)), quote("Posterior risk " * r(italic(a) ~ "|" ~ italic(x))))
  curve_plot(rows, "estimate", "posterior_risk", axes, "data",
    marks = best, coarse = TRUE,
    notes = if (identical(as.integer(best$data), seq_len(nlevels(rows$data)))) {
      paste("best", place_number(best$estimate))
    },
    caption = if (nrow(best) > 0) "A diamond marks the Bayes action."
  )
}
