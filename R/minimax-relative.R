# The rule that `minimax(relative_to =)` tries to improve on.

# Returns a list of the one estimator, named by its label. `written` is the caller's expression for it.
check_rival <- function(relative_to, written, call = caller_env()) {
  if (inherits(relative_to, "minimaxr_fit")) {
    refuse(c("{.arg relative_to} must be one estimator, not a fit.", i = "Give its {.code $estimator}."), call = call)
  }
  listed <- if (rlang::is_bare_list(relative_to)) relative_to else list(relative_to)
  if (length(listed) != 1 || !is_estimator(listed[[1]])) {
    refuse(c(
      "{.arg relative_to} must be one estimator, not {describe(relative_to)}.",
      i = "Use a built-in such as `est_mle()`, a formula such as `~ mean(x)`, or a function."
    ), call = call)
  }
  listed <- as_estimator_list(listed, call)
  rlang::set_names(lapply(listed, keep_code, "x"), label_estimators(listed, written))
}

# NULL, or a list of the one rule, whose `level` is the size of its greatest risk.
rival_rules <- function(relative_to, problem) {
  if (is.null(relative_to)) {
    return(NULL)
  }
  refuse_interval_loss(problem, "A minimax rule")
  rules <- resolve_rules(relative_to, problem)
  top <- if (!any(is_simulated(rules))) by_engine(engine_maxima, problem, rules)
  if (is.null(top) || top$method == "simulation") {
    refuse(c(
      "The risk of {.code {names(rules)}} can only be simulated here, so nothing can be proved to beat it.",
      i = "`?estimators` says which rules are exact. {.fn compare_risk} compares simulated ones."
    ), "problem", problem$call)
  }
  if (top$risk == Inf) {
    refuse(c(
      "The risk of {.code {names(rules)}} is infinite near theta = {listing(number(unlist(top$theta)))}, so no excess
       over it is defined.",
      i = "Any rule of finite risk is better there. Narrow {.arg space}, or use {.fn compare_risk}."
    ), "problem", problem$call)
  }
  rules[[1]]$level <- if (top$risk == 0) 1 else abs(top$risk)
  rules
}

# The rival's own excess is exactly 0, so it stands unless the solver's rule gains more than rounding.
or_rival <- function(found, rival, scale) {
  if (found$upper < -bound_rounding * scale) found else replace(found, c("upper", "estimator"), list(0, rival))
}

is_relative <- function(fit) !is.null(fit[["relative_to"]])

improves <- function(fit) is_relative(fit) && fit$upper < 0

# Where a given rule cannot be beaten, the fit has none of its own to show.
has_new_rule <- function(fit) !is_relative(fit) || improves(fit)
