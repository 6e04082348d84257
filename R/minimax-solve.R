# The numerical side of minimax().

# Returns the `lower` and `upper` bounds, the `prior`, the `estimator`, the `tol` that was aimed for, and the other
# fields of the core's `Solution`. A `tol` of NA asks for the default. If `rivals` lists a rule, the bounds are on the
# excess over its risk.
solve_game <- function(model, problem, tol, rivals) UseMethod("solve_game")

#' @export
solve_game.minimaxr_model <- function(model, problem, tol, rivals) {
  refuse_interval_loss(problem, "A minimax rule")
  if (isFALSE(problem$loss$convex) && length(solve_problem(problem, core_actions)) == 0) {
    refuse(c(
      "The solver needs a convex loss or finitely many actions, and the {problem$loss$label} loss is not convex.",
      i = "{.fn loss_actions} names the actions. {.fn minimax_bounds} can test a rule under any loss."
    ), "problem", problem$call)
  }
  if (!all(is.finite(model$space$range))) {
    if (length(rivals) == 0) check_finite_minimax(problem)
    refuse_unbounded(problem, "c(lower, upper)")
  }
  problem$spec$core_loss$needs_kinks <- TRUE
  found <- solve_as_squared(problem, rivals, tol) %||%
    solve_problem(replace(problem, "spec", list(with_slopes(problem$spec))), core_minimax, core_rules(rivals), tol)
  found <- with_bayes_rule(found, prior_on_states(found$points, found$weights, model), problem$loss)
  if (length(found$branches) > 0) {
    first <- found$branches[[1]]
    found$estimator <- if (any(first$slope != 0)) {
      lines_estimator(first, found$peak, problem$loss)
    } else {
      branches_estimator(found$branches, problem$loss)
    }
  }
  found
}

# NULL unless the loss is a user's, and quadratic in the estimate. A rival is built and checked by the problem that it
# is scored in, so that must keep its estimand and actions.
solve_as_squared <- function(problem, rivals, tol) {
  spec <- as_squared_problem(problem$spec, problem$call)
  same <- identical(spec$estimand, problem$spec$estimand) && !any(is.finite(problem$spec$core_loss$allowed))
  if (is.null(spec) || (length(rivals) > 0 && !same)) {
    return(NULL)
  }
  # The floor cancels in an excess.
  if (length(rivals) > 0) spec$floor <- NULL
  found <- solve_problem(replace(problem, "spec", list(spec)), core_minimax, core_rules(rivals), tol)
  if (!is.null(spec$floor)) found$scale <- sum(found$weights * pmax(0, -spec$floor$fn(found$points)))
  # The form was checked at samples of theta.
  found$searched <- found$searched || length(spec$space$points) == 0
  sizes <- c("lower", "upper", "scale")
  replace(found, sizes, lapply(found[sizes], `*`, spec$unit))
}

refuse_unbounded <- function(problem, example) {
  refuse(c(
    "The solver needs a bounded space, not {format(problem$model$space)}.",
    i = "Give the model one, as in {.code space = {example}}. See {.help minimax} for the closed forms that need none."
  ), "problem", problem$call)
}

#' @export
solve_game.minimaxr_model_mvnormal <- function(model, problem, tol, rivals) {
  if (is.null(model$space$radius)) refuse_unbounded(problem, "space_ball(3)")
  loss <- problem$loss
  if (!loss$kind %in% c("squared", "kl") || !is_spherical(model$cov)) {
    refuse(c(
      "In a ball the solver needs squared or Kullback-Leibler loss and a spherical covariance, not {loss$label} loss and
       {covariance_text(model$cov)}.",
      i = "Only then does the problem come down to the length of the data."
    ), "problem", problem$call)
  }
  rays <- lapply(rivals, function(rule) if (is.null(rule$form$center)) ray_rule(rule$form, problem))
  if (any(lengths(rays) == 0)) {
    refuse(c(
      "In a ball, the risk of {.arg relative_to} must depend only on the length of theta.",
      i = "That holds for rules that shrink the mean towards 0, such as {.fn est_james_stein}."
    ), "problem", problem$call)
  }
  unit <- if (loss$kind == "kl") 1 / (2 * model$n) else standard_error(model)^2
  found <- solve_problem(ray_problem(problem, NULL), core_minimax_ball, rays, model$d, unit, tol)
  with_bayes_rule(found, prior_spheres(found$points, found$weights), loss)
}

with_bayes_rule <- function(found, prior, loss) {
  prior$label <- "least favourable prior"
  found$prior <- prior
  found$estimator <- est_bayes(prior, loss)
  found
}
