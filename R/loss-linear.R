#' Linear loss
#'
#' What if each unit too low costs more, or less, than a unit too high? With \eqn{e} the estimate less the truth, the
#' loss is `under` times \eqn{-e} where \eqn{e < 0}, and `over` times \eqn{e} elsewhere.
#'
#' The Bayes action is the posterior quantile at `under / (under + over)`.
#'
#' @param under,over The cost of one unit too low, and of one unit too high. Both are above 0.
#' @inherit loss_squared return
#' @family losses
#' @examples
#' cautious <- loss_linear(under = 10, over = 1)
#' estimates(model_binomial(30), est_bayes(prior_beta(1, 1)), x = 2, loss = cautious)
#' @export
loss_linear <- function(under, over) {
  under <- check_positive(under, "`under` is the cost of each unit too low.")
  over <- check_positive(over, "`over` is the cost of each unit too high.")
  new_loss("linear", term("linear", under, over),
    under = under, over = over, symmetric = under == over, functional = "quantile",
    formula = sprintf("%s per unit too low and %s per unit too high", number(under), number(over)),
    summary = if (under == over) "posterior median" else sprintf("posterior %.3g quantile", under / (under + over))
  )
}

# The quantile that a linear loss asks for, from the smaller tail of one of R's quantile functions.
loss_quantile <- function(loss, quantile, ...) {
  quantile(min(loss$under, loss$over) / (loss$under + loss$over), ..., lower.tail = loss$under < loss$over)
}
