#' Large-deviation loss
#'
#' Does the estimate miss by more than `c`? The loss is 1 if so and 0 if not. An error of exactly `c`, as on paper,
#' costs nothing. Tiny risks keep their digits: 1e-60 is not reported as 0.
#'
#' The Bayes action is the centre of the window of width `2 * c` with the most posterior probability.
#'
#' @param c The largest error that is tolerated, above 0.
#' @inherit loss_squared return
#' @family losses
#' @examples
#' risk_curve(model_binomial(1000), est_mle(), loss_deviation(0.25), theta = 0.5)
#' @export
loss_deviation <- function(c) {
  limit <- check_positive(c, "To tolerate no error at all, use `loss_zero_one()`.")
  new_loss("deviation", term("deviation", limit),
    c = limit, formula = paste("1 if |estimate - truth| >", number(limit)), convex = FALSE, symmetric = TRUE
  )
}
