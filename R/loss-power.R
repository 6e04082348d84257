#' Squared, absolute and power losses
#'
#' How far is the estimate from the truth? With \eqn{e} the estimate less the truth, these losses are \eqn{e^2},
#' \eqn{|e|} and \eqn{|e|^p}. Squared loss is the default of every verb; its risk is the mean squared error.
#' For a vector, each is summed over the coordinates.
#'
#' The Bayes action is the posterior mean under squared loss and the posterior median under absolute loss.
#'
#' @param p The power, above 0. The loss is convex from 1 up.
#' @return A loss, for any verb.
#' @family losses
#' @examples
#' max_risk(model_binomial(10), est_mle(), loss_absolute())
#' loss_value(loss_power(3), theta = 1, estimate = 3)
#' @export
loss_squared <- function() {
  new_loss("squared", "squared",
    formula = "(estimate - truth)^2", functional = "mean", summary = "posterior mean", symmetric = TRUE
  )
}

#' @rdname loss_squared
#' @export
loss_absolute <- function() {
  new_loss("linear", "absolute",
    under = 1, over = 1, formula = "|estimate - truth|", functional = "quantile", summary = "posterior median",
    symmetric = TRUE, class = c("absolute", "linear")
  )
}

#' @rdname loss_squared
#' @export
loss_power <- function(p) {
  p <- check_positive(p, "`p` is the power of the absolute error.")
  if (p == 1) {
    loss_absolute()
  } else if (p == 2) {
    loss_squared()
  } else {
    new_loss("power", term("power", p),
      p = p, formula = paste0("|estimate - truth|^", number(p)), convex = p > 1, symmetric = TRUE
    )
  }
}
