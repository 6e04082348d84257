#' Regret of choosing an arm
#'
#' How much is lost by taking the worse of two treatments?
#'
#' \deqn{L(\theta, a) = \max(\theta_1, \theta_2) - \theta_a}{L(theta, a) = max(theta) - theta[a]}
#'
#' The action is 1 or 2, so a rule is written as in `~ if (x[2] > x[1] + 3) 2 else 1`. The model's estimand plays no
#' part. The risk is the gap between the arms times the chance of taking the worse one.
#'
#' @return A loss for [model_two_arms()].
#' @seealso [est_best_arm()]
#' @family losses
#' @examples
#' trial <- model_two_arms(model_binomial(20), model_binomial(20))
#' risk_curve(trial, ~ if (x[2] > x[1] + 3) 2 else 1, loss_regret(), theta = c(0.4, 0.5))
#' @export
loss_regret <- function() {
  new_loss("regret", "regret",
    formula = "max(theta) - theta[action]", scores = "arm", summary = "Bayes choice", convex = FALSE, of_error = FALSE
  )
}

#' @export
core_loss.minimaxr_loss_regret <- function(loss, model, call) {
  need_two_arms(model, "loss_regret", call)
  loss_absolute()
}

need_two_arms <- function(model, fn, call) {
  if (!identical(model$kind, "two_arms")) {
    refuse(c("{.fn {fn}} needs a model of two arms.", i = "Make one with {.fn model_two_arms}."), "problem", call)
  }
}
