# The numerical side of minimax().

# Returns the `lower` and `upper` bounds, the `prior`, the `estimator` and the `tol` that was aimed for. A `tol` of NA
# asks for the default.
solve_game <- function(model, problem, tol) UseMethod("solve_game")

#' @export
solve_game.minimaxr_model <- function(model, problem, tol) {
  if (isFALSE(problem$loss$convex) && length(solve_problem(problem, core_actions)) == 0) {
    refuse(c(
      "The solver needs a convex loss or finitely many actions, and the {problem$loss$label} loss is not convex.",
      i = "{.fn loss_actions} names the actions. {.fn minimax_bounds} can test a rule under any loss."
    ), "problem", problem$call)
  }
  if (!all(is.finite(model$space$range))) refuse_unbounded(problem, "c(lower, upper)")
  found <- solve_problem(problem, core_minimax, tol, solve_program)
  found$prior <- prior_discrete(found$points, found$weights)
  found$prior$label <- "least favourable prior"
  steps <- lapply(found$branches, function(branch) steps_estimator(branch$from, branch$value))
  found$estimator <- if (length(steps) > 1) {
    est_random(steps, vapply(found$branches, `[[`, 0, "chance"))
  } else if (length(steps) == 1) {
    steps[[1]]
  } else {
    est_bayes(found$prior, problem$loss)
  }
  found$estimator$label <- "minimax"
  found
}

refuse_unbounded <- function(problem, example) {
  refuse(c(
    "The solver needs a bounded space, not {format(problem$model$space)}.",
    i = "Give the model one, as in {.code space = {example}}. See {.help minimax} for the closed forms that need none."
  ), "problem", problem$call)
}

# Maximises the last variable, subject to x >= 0 and A x <= bounds. Rows and columns count from 0.
solve_program <- function(row, column, entry, bounds) {
  solved <- lpSolve::lp("max", c(numeric(max(column)), 1),
    const.dir = rep("<=", length(bounds)), const.rhs = bounds, dense.const = cbind(row + 1, column + 1, entry),
    compute.sens = 1, scale = 0
  )
  if (solved$status == 0) list(x = solved$solution, duals = solved$duals) else list(x = NULL, duals = NULL)
}

# A step function of the unrestricted MLE, for a minimax rule that is not the only Bayes rule of its prior.
steps_estimator <- function(from, value) new_estimator("steps", "step function", from = from, value = value)

#' @export
as_rule.minimaxr_estimator_steps <- function(estimator, problem, name) {
  straight_rule("step function", segment(estimator$from, value = estimator$value))
}
