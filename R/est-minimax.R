#' The minimax rule
#'
#' The rule whose maximum risk is the least of all rules'.
#'
#' * For `n` coin tosses under squared loss it is \eqn{(T + \sqrt{n} / 2) / (n + \sqrt{n})}{(T + sqrt(n) / 2) / (n +
#'   sqrt(n))}, with \eqn{T} the total.
#' * For an unbounded normal mean it is the sample mean under any symmetric loss, and the sample mean plus a constant
#'   under linear and LINEX loss.
#' * For an unbounded mean vector it is the vector of sample means.
#'
#' @inheritParams est_bayes
#' @inherit est_mle return
#' @family estimators
#' @examples
#' max_risk(model_binomial(10), list(est_mle(), est_minimax()))
#' @export
est_minimax <- function(loss = NULL) {
  if (!is.null(loss)) check_loss(loss)
  new_estimator("minimax", paste0("minimax", if (!is.null(loss)) paste0(", ", loss$label, " loss")), loss = loss)
}

#' @export
as_rule.minimaxr_estimator_minimax <- function(estimator, problem, name) {
  loss <- estimator$loss %||% problem$loss
  known <- if (is.null(problem$model$estimand)) known_minimax(problem$model, loss)
  if (is.null(known)) {
    refuse(c(
      "No minimax rule is known in closed form for {format(problem$model)} under {loss$label} loss.",
      i = "See {.help est_minimax} for those that are, and {.fn minimax_bounds} to test a candidate."
    ), "problem", problem$call)
  }
  rule <- as_rule(known$estimator, problem, name)
  rule$text <- paste0("minimax: ", rule$text)
  rule
}
