#' The norm of the error
#'
#' How far is an estimated vector from the truth?
#'
#' \deqn{\| e \|_p = \Big( \sum_j |e_j|^p \Big)^{1 / p}}{(sum of |e_j|^p)^(1 / p)}
#'
#' [loss_power()] is the same sum without the root. For one parameter every norm is [loss_absolute()].
#'
#' @param p At least 1. `Inf` gives the largest error of any coordinate.
#' @inherit loss_squared return
#' @family losses
#' @examples
#' loss_value(loss_norm(2), theta = c(1, 1), estimate = c(4, -3), model_mvnormal(2))
#' risk_curve(model_mvnormal(3), est_linear(0.8), loss_norm(2), theta = c(1, 2, -2))
#' @export
loss_norm <- function(p = 2) {
  p <- check_number(p, "at least 1", function(x) x >= 1, "Below 1 it is no norm: use `loss_power()`.")
  new_loss("norm", paste0(number(p), "-norm"),
    p = p, formula = paste0("||estimate - truth||_", number(p)), symmetric = TRUE
  )
}

#' @export
core_loss.minimaxr_loss_norm <- function(loss, model, call) loss_absolute()
