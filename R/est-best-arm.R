#' Pick the winner
#'
#' The rule that takes the arm with the larger MLE, and tosses a coin at a tie. It is also called the empirical success
#' rule. Judge it by [loss_regret()].
#'
#' [estimates()] shows it as two rules of chance 0.5, which differ only at ties.
#'
#' @return An estimator for [model_two_arms()], whose action is 1 or 2.
#' @family estimators
#' @examples
#' max_risk(model_two_arms(model_binomial(20), model_binomial(20)), est_best_arm(), loss_regret())
#' @export
est_best_arm <- function() new_estimator("best_arm", "best arm")

#' @export
as_rule.minimaxr_estimator_best_arm <- function(estimator, problem, name) {
  need_two_arms(problem$model, "est_best_arm", problem$call)
}

#' @export
as_counts_rule.minimaxr_estimator_best_arm <- function(estimator, problem, name) {
  check_arm_choice(problem, name)
  choice <- function(at_tie) {
    force(at_tie)
    text <- paste0("the larger MLE", if (at_tie != 1.5) paste(", or arm", at_tie, "at a tie"))
    counts_rule(text, gives = "arm", randomised = TRUE, function(statistic) {
      mle <- several_mle(problem$model, statistic, problem$call)
      at_tie + (2 - at_tie) * clearly_above(mle[, 2], mle[, 1]) + (1 - at_tie) * clearly_above(mle[, 1], mle[, 2])
    })
  }
  model <- problem$model
  rule <- choice(1.5)
  if (isTRUE(problem$applies_only)) rule[c("parts", "chances")] <- list(lapply(1:2, choice), c(0.5, 0.5))
  # Two shares are compared exactly in whole numbers.
  if (!is_restricted(model) && all(vapply(model$arms, `[[`, "", "kind") == "binomial")) {
    rule$expr <- bquote(1.5 + 0.5 * sign(x2 * .(model$sizes[1]) - x1 * .(model$sizes[2])))
  }
  rule
}

check_arm_choice <- function(problem, name) {
  need_two_arms(problem$model, "est_best_arm", problem$call)
  if (!isTRUE(problem$applies_only) && !identical(problem$loss[["scores"]], "arm")) {
    refuse(c(
      "{rule_name(name)} chooses an arm, which {problem$loss$label} loss does not score.", i = "Use {.fn loss_regret}."
    ),
      call = problem$call
    )
  }
}
