# The step rules that minimax() returns.

# Each branch is a step function, with the chance that the rule follows it.
branches_estimator <- function(branches) {
  steps <- lapply(branches, function(branch) steps_estimator(branch$from, branch$value))
  if (length(steps) == 1) {
    return(steps[[1]])
  }
  replace(est_random(steps, vapply(branches, `[[`, 0, "chance")), "label", steps[[1]]$label)
}

# A step function of the unrestricted MLE, for a minimax rule that is not the only Bayes rule of its prior.
steps_estimator <- function(from, value) new_estimator("steps", "step function", from = from, value = value)

#' @export
as_rule.minimaxr_estimator_steps <- function(estimator, problem, name) {
  straight_rule("step function", segment(estimator$from, value = estimator$value))
}
