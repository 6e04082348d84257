#' Risk functions
#'
#' How much does each estimator lose on average, at each value of the parameter?
#'
#' \deqn{R(\theta, \delta) = E_\theta \, L(\theta, \delta(X))}{R(theta, delta) = E L(theta, delta(X))}
#'
#' Under squared loss this is the mean squared error, `bias^2 + variance`.
#'
#' @param model A model, such as [model_binomial()], or a [list of them][stacking].
#' @param estimators An estimator or a list of them. See [estimators].
#' @param loss A loss, such as [loss_squared()].
#' @param theta The parameter values. The default covers a bounded space, or the part of an unbounded one where
#'   something happens, and adds points at corners, on both sides of jumps and across narrow spikes. A list of models
#'   of several sizes gets one range. For several parameters or a mean vector, a matrix with a row for each point; a
#'   plain vector is one point.
#' @param ... Must be empty.
#' @param reps The number of samples in a [simulation], which follows [set.seed()].
#' @param simulate Whether to simulate even where a risk could be exact.
#' @return A tibble with a row for each estimator and theta:
#'
#'   * `estimator`, `theta`, `risk`.
#'   * `bias` and `variance` of the estimate, whatever the loss. A bias that does not exist is `NA`.
#'     So is a variance that depends on counts where the rule overflows, and so are both where an estimate is only the
#'     number of a table's row or column.
#'   * `method`: `"exact"`, `"quadrature"` or `"simulation"`.
#'   * `error`: an estimate of the risk's absolute error; its standard error if it was simulated.
#'   * `rule`, `model`, `n` and `loss` describe the problem, so that results stack with [rbind()] and still plot.
#'     `rule` gives the formula of a conjugate Bayes rule, and the cuts of a Bayes or minimax rule with a few steps.
#'   * `state`, if the states have [names][naming]; and `built_for`, if a rule was built for another loss.
#' @seealso [minimaxr-package] for what the numbers promise.
#' @references Chapter 12 of Wasserman (2004) introduces loss and risk. The framework is that of Wald (1950).
#' @template references
#' @templateVar sources wald1950 wasserman2004
#' @examples
#' coin <- model_binomial(10)
#' rules <- list(mle = ~ x / n, minimax = est_minimax())
#' risk_curve(coin, rules, theta = c(0.1, 0.5))
#' @export
risk_curve <- function(model, estimators, loss = loss_squared(), theta = NULL, ..., reps = 10000, simulate = FALSE) {
  check_named(...)
  if (any_list(model)) {
    theta <- theta %||% shared_reach(model, estimators, loss)
    return(for_each(model))
  }
  model <- check_model(model)
  model <- with_coordinates(model, estimators)
  problem <- new_problem(model, loss, reps, simulate = simulate)
  rules <- resolve_rules(estimators, problem, substitute(estimators))
  theta <- if (is.null(theta) || inherits(theta, "minimaxr_reach")) {
    extended_theta(default_theta(problem, rules), theta$range)
  } else {
    check_parameter(model, theta, problem$call)
  }
  size <- NROW(theta)
  check_rows(length(rules), size)
  curves <- by_engine(engine_curves, problem, rules, theta)
  unmeasured <- has_numbered_actions(model, problem$loss) || !is.null(problem$loss[["scores"]])
  if (unmeasured) curves[c("bias", "variance")] <- NA_real_
  columns <- c(
    list(estimator = repeat_each(names(rules), size), theta = theta_column(theta)),
    curves[c("risk", "bias", "variance")], norm_column(theta), curves[c("method", "error")],
    list(rule = repeat_each(rule_readings(rules, problem), size))
  )
  new_result(columns, "risk_curve", problem, source = line_source(problem, estimators, rules), rules = rules)
}

# The thetas of a curve when the user names none; only their range, unless `detailed`.
default_theta <- function(problem, rules, detailed = TRUE) UseMethod("default_theta", problem$model)

#' @export
default_theta.default <- function(problem, rules, detailed = TRUE) {
  model <- problem$model
  if (!has_likelihood(model)) {
    return(sparse_theta(model))
  }
  shown <- unlist(lapply(rules, `[[`, "shown")) %||% numeric()
  with_fallback(rules, problem, function(rules) {
    theta <- solve_problem(problem, core_display_grid, Filter(Negate(is.null), core_rules(rules)), shown, detailed)
    if (all_quick(model, rules[is_simulated(rules)])) theta else sparse_theta(model, range(theta))
  })
}

# Models of one family and several sizes are drawn over one `range`, of thetas or of their norms: that of all their
# defaults. NULL where there is none to share. Bad input is left to the call for each model.
shared_reach <- function(models, estimators, loss) {
  peek({
    models <- lapply(models, check_model)
    alike <- length(unique(lapply(models, function(model) list(class(model), model[["d"]], model$space)))) == 1
    if (alike && anyDuplicated(vapply(models, `[[`, 0, "n")) == 0 && !all(is.finite(models[[1]]$space$range))) {
      places <- lapply(models, function(model) {
        problem <- new_problem(with_coordinates(model, estimators), loss)
        theta <- default_theta(problem, resolve_rules(estimators, problem), detailed = FALSE)
        if (is.matrix(theta)) row_norms(theta) else theta
      })
      structure(list(range = range(places)), class = "minimaxr_reach")
    }
  })
}

# A default grid, with evenly spaced thetas added out to the ends of a `range`.
extended_theta <- function(theta, range) {
  if (is.null(range)) {
    return(theta)
  }
  places <- if (is.matrix(theta)) row_norms(theta) else theta
  even <- seq(range[1], range[2], length.out = min(length(places), 201))
  gap <- (even[2] - even[1]) / 1000
  above <- even[even > max(places) + gap]
  if (is.matrix(theta)) {
    rbind(theta, outer(above, theta[nrow(theta), ] / max(places)))
  } else {
    c(even[even < min(places) - gap], theta, above)
  }
}
