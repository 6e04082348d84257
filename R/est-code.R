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

# These can reach the data without naming them.
indirect_functions <- c("get", "get0", "mget", "eval", "evalq", "environment", "assign", "sys.frame", "parent.frame")

reads_data <- function(code) any(c(code$variables, indirect_functions) %in% all.names(code$body))

# The code as a function of the sufficient statistic, or NULL if it reads the data in any other way.
reduce_to_statistic <- function(code, sufficiency, what, call) {
  variable <- if (sufficiency$single) code$variables else ".statistic"
  wanted <- c(names(sufficiency$calls), names(sufficiency$refused))
  if (any(wanted %in% all.names(code$body))) {
    code$body <- replace_data_calls(code, wanted, function(name, expr) {
      if (name %in% names(sufficiency$refused)) {
        refuse(c("{what} takes {.fn {name}} of a single count.", i = sufficiency$refused[[name]]), "code", call)
      }
      if (length(expr) == 2) do.call(substitute, list(sufficiency$calls[[name]], list(.statistic = as.name(variable))))
    })
  }
  if (sufficiency$single || !reads_data(code)) {
    list(body = code$body, variables = variable, env = code$env)
  }
}

# The body, in which each call of a `wanted` standard function on the data has become `replace(name, call)`, unless
# that is NULL.
replace_data_calls <- function(code, wanted, replace) {
  locals <- local_names(code$body)
  x <- as.name(code$variables)
  visit <- function(expr) {
    name <- if (length(expr) > 1 && identical(expr[[2]], x)) standard_name(expr, code$env)
    replacement <- if (isTRUE(name %in% wanted & !name %in% locals)) replace(name, expr)
    if (!is.null(replacement)) {
      return(replacement)
    }
    for (i in which(vapply(expr, is.call, NA))) expr[[i]] <- visit(expr[[i]])
    expr
  }
  if (is.call(code$body) && !code$variables %in% locals) visit(code$body) else code$body
}

random_functions <- c(
  "sample", "sample.int", "jitter", "runif", "rnorm", "rbinom", "rbeta", "rgamma", "rexp", "rpois", "rt", "rchisq",
  "rcauchy", "rlogis", "rlnorm", "rgeom", "rhyper", "rmultinom", "rnbinom", "rweibull", "rf"
)

random_state <- function() globalenv()$.Random.seed

# By name first, which also finds a draw that only rare data reach, and then by watching the generator.
draws_random_numbers <- function(code, fn, model) {
  calls <- function(part) any(random_functions %in% setdiff(all.names(part$body), all.vars(part$body)))
  if (any(vapply(reachable_code(code), calls, NA))) {
    return(TRUE)
  }
  statistics <- typical_statistics(model, nearest_in(model$space$range, 0))
  trial <- statistics[unique(round(seq(1, length(statistics), length.out = 25)))]
  before <- random_state()
  # A failure at one of these values is reported later, if such data can occur.
  suppressWarnings(peek(as.call(list(fn, trial)), emptyenv()))
  !identical(before, random_state())
}

without_randomness <- function(fn, what, call) {
  force(fn)
  function(statistic) {
    before <- random_state()
    estimates <- fn(statistic)
    if (!identical(before, random_state())) {
      refuse(c(
        "{what} draws random numbers, but only for some data and out of sight.",
        i = "Call the generator, such as {.fn runif}, in the rule itself. It will then be simulated."
      ), "code", call)
    }
    estimates
  }
}
