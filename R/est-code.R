# A formula or a function as an estimator. See ?estimators.

#' @export
as_rule.default <- function(estimator, problem, name) {
  model <- problem$model
  what <- rule_name(name)
  code <- read_rule_code(estimator, problem, what)
  text <- code_text(code$body)
  reduced <- if (has_likelihood(model)) reduce_to_statistic(code, sufficiency(model), what, problem$call)
  compiled <- if (!is.null(reduced)) compile_code(reduced, what, problem$call)
  if (is.null(compiled) || (is.null(compiled$expr) && draws_random_numbers(reduced, compiled$fn, model))) {
    return(simulated_rule(text, code, what, problem$call))
  }
  line <- code_line(compiled$expr, reduced$variables, model)
  if (!is.null(line)) {
    return(straight_rule(text, line))
  }
  fn <- if (is.null(compiled$expr)) without_randomness(compiled$fn, what, problem$call) else compiled$fn
  # A constant that is compared with the total is n times one for the mean.
  hints <- c(compiled$hints, if ("sum" %in% all.names(code$body)) compiled$hints / model$n)
  new_rule(text, list(kind = "code", fn = fn, hints = mle_hints(model, hints)))
}

# Vectorised code as a `segment()`, if it is straight in the MLE. It then needs no sampling.
code_line <- function(expr, variable, model) {
  statistic <- statistic_monomial(model)
  arithmetic <- !is.null(statistic) && !is.null(expr) && all(all.names(expr) %in% c(variable, "+", "-", "*", "/"))
  line <- if (arithmetic && use_shortcuts()) read_linear(expr, list(variables = variable, env = baseenv()), statistic)
  # An intercept of very many standard errors has lost the digits that matter.
  if (identical(line$power, 1) && (line$value == 0 || abs(line$value) < 1e4 * core_resolution(model))) {
    # Such as (1 / 49) * 49, which is 1 on paper. Far from 0 the difference would show as a bias.
    segment(value = line$value, slope = if (abs(line$slope - 1) <= 4 * .Machine$double.eps) 1 else line$slope)
  }
}

read_rule_code <- function(estimator, problem, what) {
  call <- problem$call
  code <- read_code(estimator, "x", "estimators", call, problem$model)
  if (typeof(estimator) == "closure" && identical(environment(estimator), topenv())) {
    refuse("{what} is a constructor that was not called: add the parentheses.", call = call)
  }
  if ("theta" %in% all.vars(code$body) && "theta" %in% free_names(code)) {
    refuse(c(
      "{what} reads {.var theta}, which an estimator cannot know.",
      i = "Write it in terms of the data {.var x}. If {.var theta} is a constant of yours, rename it."
    ), "code", call)
  }
  code
}
