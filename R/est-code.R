# A formula or a function as an estimator. See ?estimators.

#' @export
as_rule.default <- function(estimator, problem, name) {
  model <- problem$model
  if (is.function(estimator) && identical(topenv(environment(estimator) %||% baseenv()), topenv()) && is_constructor(estimator)) {
    refuse("The estimator {.code {name}} is a constructor that was not called: add the parentheses.", call = problem$call)
  }
  code <- read_code(estimator, "x", "estimators", problem$call, model)
  what <- paste0("The rule `", name, "`")
  if ("theta" %in% all.vars(code$body) && "theta" %in% setdiff(read_names(code$body), c(code$variables, local_names(code$body)))) {
    refuse(c(
      "{what} reads {.var theta}, which an estimator cannot know.",
      i = "Write it in terms of the data {.var x}. If {.var theta} is a constant of yours, rename it."
    ), "code", problem$call)
  }
  text <- code_text(code$body)
  reduced <- reduce_to_statistic(code, sufficiency(model), what, problem$call)
  compiled <- if (!is.null(reduced)) compile_code(reduced, what, problem$call)
  if (is.null(compiled) || (is.null(compiled$expr) && draws_random_numbers(reduced, compiled$fn, model))) {
    return(new_rule(text, fn = code_function(code)))
  }
  fn <- if (is.null(compiled$expr)) without_randomness(compiled$fn, what, problem$call) else compiled$fn
  # A constant that is compared with the total is n times one for the mean.
  hints <- c(compiled$hints, if ("sum" %in% all.names(code$body)) compiled$hints / model$n)
  new_rule(text, list(kind = "code", fn = fn, hints = hints))
}

is_constructor <- function(fn) any(c("new_estimator", "threshold_estimator") %in% all.names(body(fn)))

# The code as a function of the sufficient statistic, or NULL if it reads the data in any other way.
reduce_to_statistic <- function(code, sufficiency, what, call) {
  x <- as.name(code$variables)
  mentioned <- all.names(code$body)
  indirect <- any(c("get", "get0", "mget", "eval", "evalq", "environment", "assign", "sys.frame", "parent.frame") %in% mentioned)
  relevant <- any(c(names(sufficiency$calls), names(sufficiency$refused)) %in% mentioned)
  locals <- if (relevant) local_names(code$body)
  replace <- function(expr) {
    if (length(expr) == 2 && identical(expr[[2]], x)) {
      name <- standard_name(expr, code$env) %||% ""
      if (name %in% names(sufficiency$refused) && !name %in% locals) {
        refuse(c("{what} takes {.fn {name}} of a single count.", i = sufficiency$refused[[name]]), "code", call)
      }
      if (name %in% names(sufficiency$calls) && !name %in% locals) {
        return(do.call(substitute, list(sufficiency$calls[[name]], list(.statistic = if (sufficiency$single) x else quote(.statistic)))))
      }
    }
    if (length(expr) > 2 && identical(expr[[2]], x) && isTRUE(standard_name(expr, code$env) %in% setdiff(names(sufficiency$refused), locals))) {
      return(replace(expr[1:2]))
    }
    for (i in seq_along(expr)) if (is.call(expr[[i]])) expr[[i]] <- replace(expr[[i]])
    expr
  }
  if (relevant && is.call(code$body) && !code$variables %in% locals) code$body <- replace(code$body)
  if (sufficiency$single) {
    return(code)
  }
  if (!indirect && !code$variables %in% all.names(code$body)) list(body = code$body, variables = ".statistic", env = code$env)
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
  statistics <- typical_statistics(model, pmin.int(pmax.int(0, model$space$range[1]), model$space$range[2]))
  before <- random_state()
  # A failure at one of these values is reported later, if such data can occur.
  peek(quote(suppressWarnings(fn(statistics[unique(round(seq(1, length(statistics), length.out = 25)))]))), environment())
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
