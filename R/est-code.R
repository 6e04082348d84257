# A formula or a function as an estimator. See ?estimators.

#' @export
as_rule.default <- function(estimator, problem, name) {
  model <- problem$model
  code <- read_rule_code(estimator, problem, name)
  reduced <- if (has_likelihood(model) && model$kind != "sample" && !code$random) reduce_to_statistic(code, model)
  gives <- code_gives(code, reduced, problem)
  if (identical(gives, "interval")) {
    return(code_interval(code, reduced, problem))
  }
  rule <- code_rule(code, reduced, problem)
  if (identical(gives, "test") && is.function(rule$core[["fn"]])) rule$core$fn <- only_decisions(rule$core$fn, code)
  c(rule, gives = gives)
}

# The trial in code_gives() may have missed the few data at which a test returns something else.
only_decisions <- function(fn, code) {
  force(fn)
  force(code)
  function(statistic) {
    values <- fn(statistic)
    check_decisions(values, code)
    values
  }
}

# `reduced` is the code as a function of the statistic, if it is one.
code_rule <- function(code, reduced, problem) {
  model <- problem$model
  compiled <- if (!is.null(reduced)) compile_code(reduced, lenient = TRUE)
  if (is.null(compiled) || (is.null(compiled$expr) && draws_random_numbers(reduced, model))) {
    return(with_exact_sum(with_columnwise(simulated_rule(code), code, model), code, problem))
  }
  line <- code_line(compiled$expr, reduced, model)
  if (!is.null(line)) {
    return(straight_rule(code$text, line))
  }
  hints <- c(rule_hints(compiled$hints, code, model), narrow_branches(compiled$expr, reduced$variables, model))
  new_rule(code$text, list(kind = "code", fn = compiled$fn, hints = hints, infinite = compiled$infinite))
}

draws_random_numbers <- function(code, model) {
  statistics <- typical_statistics(model, nearest_in(model$space$range, 0))
  trial <- statistics[unique(round(seq(1, length(statistics), length.out = 25)))]
  watch_generator(function() suppressWarnings(call_each(code$fn, list(trial))))$drew
}

# The MLEs at which something may happen, from the constants of the compiled code.
rule_hints <- function(constants, code, model) {
  called <- c(code$names, all.names(body(code$fn)))
  # A constant that is compared with the total is n times one for the mean.
  hints <- c(constants, if ("sum" %in% called) constants / model$n)
  # A mean brings in n as a divisor, and a search would take that for a place.
  if ("mean" %in% called && !model$n %in% code_constants(code$parts)) hints <- hints[abs(hints) != model$n]
  mle_hints(model, hints)
}

# An MLE inside each branch of translated code that samples could step over, as in `abs(x^2 - 2) < 0.01`.
narrow_branches <- function(expr, variables, model) {
  if (!any(c(comparisons, "abs", "sign", "pmax.int", "pmin.int") %in% all.names(expr))) {
    return(NULL)
  }
  # A condition may turn back where a sum inside it is 0, as `(x^2 - 2)^2 < 1e-4` does, so those are solved for first.
  contrasts <- unique(rev(contrasts_in(expr)))
  signs <- lapply(contrasts[seq_along(contrasts) <= most_hints], function(part) call("sign", part))
  conditions <- Reduce(function(a, b) call("+", a, b), c(signs, expr))
  inside <- suppressWarnings(core_narrow_branches(placed_formula(conditions, variables), core_model(model)))
  inside[seq_along(inside) <= most_hints]
}

# Translated code as a `segment()`, if it is straight in the MLE. It then needs no sampling.
code_line <- function(expr, code, model) {
  statistic <- statistic_monomial(model)
  line <- if (!is.null(statistic) && is.language(expr) && use_shortcuts()) linear_code(expr, code, statistic)
  # An intercept of very many standard errors has lost the digits that matter.
  if (!is.null(line) && (line$value == 0 || abs(line$value) < 1e4 * core_resolution(model))) {
    # Such as (1 / 49) * 49, which is 1 on paper. Far from 0 the difference would show as a bias.
    segment(value = line$value, slope = if (abs(line$slope - 1) <= 4 * .Machine$double.eps) 1 else line$slope)
  }
}

#' @export
as_vector_rule.default <- function(estimator, problem, name) {
  model <- problem$model
  code <- read_rule_code(estimator, problem, name)
  reduced <- if (!code$random) reduce_to_statistic(code, model)
  expr <- if (!is.null(reduced)) translate(reduced$fn, list(quote(x)), vectors = TRUE)
  line <- if (!is.null(expr)) linear_code(expr, reduced, d = model$d)
  form <- if (!is.null(line)) {
    linear_form(line$slope %||% 0, line$value)
  } else if (!is.null(expr) && model$d > 1) {
    coded_radial_form(expr, reduced, problem)
  }
  if (is.null(form)) simulated_rule(code) else vector_rule(code$text, form, problem)
}

# Also gives the code's `text`, and whether it is plainly `random`.
read_rule_code <- function(estimator, problem, name) {
  call <- problem$call
  what <- rule_name(name)
  if (typeof(estimator) == "closure" && identical(environment(estimator), topenv())) {
    refuse("{what} is a constructor that was not called: add the parentheses.", call = call)
  }
  body <- code_body(estimator, "x")
  written <- if (is.function(estimator)) unvectorized(estimator) else body
  if ("theta" %in% all.names(body) && "theta" %in% c(free_names(written), required_arguments(written))) {
    refuse(c(
      "{what} reads {.var theta}, which an estimator cannot know.",
      i = "Write it in terms of the data {.var x}. If {.var theta} is a constant of yours, rename it."
    ), "code", call)
  }
  code <- read_code(estimator, "x", what, call, problem$model)
  c(with_names_read(code, problem$model, problem$loss), list(text = code_text(body), random = names_generator(code)))
}
