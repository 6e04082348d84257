# Users' code: rules, losses, weights, estimands, densities and samplers, given as a formula or a function. All of it
# is read here, into a function to call. Calling that is the reference, which every faster form must agree with.

# Returns `fn`, whose first arguments are the `variables`; the function as it was `written`; the `parts` that it is
# made of, and all the `names` in those. `what` is the code's name in messages. `needs` are the variables that a formula
# must read.
read_code <- function(code, variables, what, call = caller_env(), model = NULL, needs = variables) {
  offered <- offered_n(model)
  formula <- inherits(code, "formula") && length(code) == 2
  if (formula) {
    if (anyNA(match(variables, all.names(code)))) check_formula(code, variables, needs, what, call)
    code <- as_function(variables, code[[2]], with_n(environment(code) %||% globalenv(), offered))
  } else if (!is.function(code)) {
    refuse("{what} must be a one-sided formula or a function of {.var {variables}}, not {describe(code)}.", call = call)
  }
  parts <- code_parts(code)
  names <- NULL
  lacks_n <- FALSE
  for (i in seq_along(parts)) {
    names <- c(names, parts[[i]]$names)
    settled <- is.null(model) || !any(parts[[i]]$names == "n") || (i == 1 && formula && !is.null(offered))
    if (!settled && is.null(own_n(parts[[i]]$fn, code, offered, what, call))) lacks_n <- TRUE
  }
  if (lacks_n) code <- keep_code(code, model = model)
  fn <- if (formula) code else bind_arguments(code, variables, model, what, call)
  list(fn = fn, written = code, variables = variables, parts = parts, names = names, what = what, call = call)
}

as_function <- function(variables, body, env) {
  arguments <- rep(list(substitute()), length(variables))
  names(arguments) <- variables
  as.function.default(c(arguments, list(body)), env)
}

# What a label shows of the code.
code_body <- function(code, variables) {
  if (inherits(code, "formula")) {
    code[[length(code)]]
  } else if (is_users_function(code)) {
    body(unvectorized(code))
  } else {
    as.call(lapply(c(known_name(code) %||% "f", variables), as.name))
  }
}

unvectorized <- function(fn) {
  inner <- if (identical(topenv(environment(fn)), .BaseNamespaceEnv)) environment(fn)$FUN
  if (is_users_function(inner)) inner else fn
}

# Formulas ----

# What people call the data and the parameter, besides `x` and `theta`.
other_names <- list(theta = c("p", "mu", "lambda", "\u03b8"), x = c("X", "k", "y"))

# A formula that reads `X` from the workspace, and never `x`, is a constant by mistake.
check_formula <- function(formula, variables, needs, what, call) {
  values <- named_values(setdiff(free_names(formula[[2]]), c(variables, "n")), environment(formula) %||% emptyenv())
  read <- names(Filter(Negate(is.function), values))
  for (variable in setdiff(variables, all.names(formula))) {
    stray <- c(intersect(other_names[[variable]], read), if (variable %in% needs) read)
    if (length(stray) > 0) {
      refuse(c(
        "{what} reads {.var {stray[1]}} from your workspace, and never {.var {variable}}.",
        i = "Did you mean {.var {variable}}? If it is meant not to depend on that, write it as a function of
             {.var {variables}}."
      ), "code", call)
    }
  }
}

# Whose n ----

# NULL if the model was not given one.
offered_n <- function(model) {
  n <- model[["offered_n"]] %||% model[["n"]]
  if (isTRUE(n > 0)) n
}

with_n <- function(env, n) if (is.null(n)) env else `[[<-`(new.env(FALSE, env), "n", n)

# NULL unless what R finds is numeric.
visible_n <- function(env) {
  n <- if (exists("n", env)) peek(get("n", env))
  if (is.numeric(n)) n
}

# The number that R finds for `n` in a function of the `code`, if any. One that is not the `offered` one is refused,
# unless it belongs to a helper's own closure.
own_n <- function(fn, code, offered, what, call) {
  env <- environment(fn)
  own <- visible_n(env)
  if (differs(own, offered) && "n" %in% free_names(fn)) {
    shared <- any(vapply(workspace(environment(unvectorized(code))), identical, NA, env))
    if (shared || !"n" %in% names(env)) refuse_n(own, offered, what, call)
  }
  own
}

differs <- function(own, offered) is.numeric(own) && !is.null(offered) && !identical(as.double(own), offered)

refuse_n <- function(own, offered, what, call) {
  refuse(c(
    "{what} has an {.var n} of its own, {describe(own)}, and the model's {.var n} is {number(offered)}.",
    i = "For the model's, give the function an argument {.var n} with no default. For your own, rename it."
  ), "code", call)
}

# The value for an argument `n`; NULL if it is left to its default.
n_argument <- function(fn, model, what, call) {
  offered <- offered_n(model)
  default <- formals(fn)["n"]
  if (!deparse1(default[[1]]) %in% c("", "n", if (!is.null(offered)) "NULL")) {
    own <- if (!any(all.names(default[[1]]) %in% names(formals(fn)))) constant_value(default[[1]], environment(fn))
    if (differs(own, offered)) refuse_n(own, offered, what, call)
  } else if (!is.null(offered) || is.null(model)) {
    offered
  } else if (differs(visible_n(environment(fn)), 1)) {
    refuse(c(
      "{what} has an argument {.var n}, but the model was given no {.var n}.",
      i = "Give the model one, or drop the argument to use the {.var n} of your workspace."
    ), "code", call)
  } else {
    1
  }
}

# Which argument is which ----

# The names by which an argument says what it is.
argument_patterns <- c(
  x = "^x$",
  theta = "^(theta|truth|actual)$|^true($|[._])|[._]true$",
  estimate = "^(estimate|est|action|guess)$|[Hh]at$"
)

# The arguments that the variables go to: by name where one says so, and the others by place. NA stands for `...`.
bound_arguments <- function(arguments, required, variables) {
  open <- arguments[arguments != "n" | "n" %in% variables]
  # Past enough arguments with no default, a `theta = 2` is a setting of the user's.
  open <- open[seq_len(match(length(variables), cumsum(open %in% required), length(open)))]
  bound <- vapply(variables, function(variable) {
    said <- if (length(open) > 1 && variable %in% names(argument_patterns)) {
      open[grepl(argument_patterns[[variable]], open)]
    }
    if (length(said) == 1) said else NA_character_
  }, "", USE.NAMES = FALSE)
  placed <- open[!open %in% bound & cumsum(open == "...") == 0]
  replace(bound, is.na(bound), placed[seq_len(sum(is.na(bound)))])
}

required_arguments <- function(fn) {
  if (is.function(fn)) setdiff(names(Filter(rlang::is_missing, as.list(formals(fn)))), "...")
}

# `fn` itself if it takes the variables in order and needs no more, and else a function that calls it rightly.
bind_arguments <- function(fn, variables, model, what, call) {
  signature <- if (is.primitive(fn)) args(fn) %||% function(...) NULL else fn
  arguments <- names(formals(signature))
  own <- is_users_function(fn)
  if (own && identical(arguments, variables)) {
    return(fn)
  }
  required <- required_arguments(signature)
  bound <- bound_arguments(arguments, required, variables)
  if (anyNA(bound) && !"..." %in% arguments) {
    refuse(c(
      "{what} must be a function of {.var {variables}}.",
      i = if ("n" %in% arguments) "An argument {.var n} is the sample size. If yours is something else, rename it."
    ), "code", call)
  }
  unbound <- setdiff(required, c(bound, "n"))
  if (own && length(unbound) > 0 && !"missing" %in% all.names(body(unvectorized(fn)))) {
    refuse(c(
      "{what} has an argument {.var {unbound[1]}} that nothing gives a value to.",
      i = "It is called with {.var {variables}}, and with the sample size as {.var n}. Give any other argument a default."
    ), "code", call)
  }
  n <- if ("n" %in% setdiff(arguments, bound)) n_argument(fn, model, what, call)
  values <- lapply(variables, as.name)
  in_order <- identical(bound, arguments[seq_along(bound)])
  if (own && in_order && is.null(n)) {
    return(fn)
  }
  if (!in_order) names(values) <- replace(bound, is.na(bound), "")
  name <- (if (!own) known_name(fn)) %||% "f"
  env <- list2env(rlang::set_names(list(fn), name), parent = baseenv())
  as_function(variables, as.call(c(as.name(name), values, n = n)), env)
}
