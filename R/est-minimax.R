#' The minimax rule
#'
#' The rule with the least maximum risk, as [minimax()] finds it. It is solved for once in each call; to use it in
#' several, keep the fit's `$estimator`.
#'
#' @inheritParams est_bayes
#' @inherit est_mle return
#' @family estimators
#' @references See Section 5.1 of Lehmann and Casella (1998). The rule for coin tosses is from Hodges and Lehmann
#' (1950).
#' @template references
#' @templateVar sources hodges1950 lehmann1998
#' @examples
#' max_risk(model_binomial(10), list(est_mle(), est_minimax()))
#' @export
est_minimax <- function(loss = NULL) {
  if (!is.null(loss)) loss <- check_loss(loss)
  new_estimator("minimax", paste0("minimax", if (!is.null(loss)) paste0(", ", loss$label, " loss")), loss = loss)
}

#' @export
as_rule.minimaxr_estimator_minimax <- function(estimator, problem, name) {
  loss <- loss_to_build_for(estimator, problem, name)
  rule <- as_rule(fit_minimax(problem$model, loss, call = problem$call)$estimator, problem, name)
  rule$text <- paste("minimax:", rule$text)
  rule
}

#' @export
as_counts_rule.minimaxr_estimator_minimax <- as_rule.minimaxr_estimator_minimax
