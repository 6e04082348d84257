# Users' code: rules, losses, weights, estimands, densities and samplers, given as a formula or a function. All of it
# is read here, into a function to call. Calling that is the reference, which every faster form must agree with.

# Returns `fn`, whose first arguments are the `variables`; the function as it was `written`; the `parts` that it is
# made of, and all the `names` in those. `what` is the code's name in messages. `needs` are the variables that a formula
# must read.
read_code <- function(code, variables, what, call = caller_env(), model = NULL, needs = variables) {
  formula <- inherits(code, "formula") && length(code) == 2
  offered <- offered_n(model)
  if (formula) {
    if (anyNA(match(variables, all.names(code)))) check_formula(code, variables, needs, what, call)
    code <- as_function(variables, code[[2]], with_n(environment(code) %||% globalenv(), offered))
  } else if (!is.function(code)) {
    refuse("{what} must be a one-sided formula or a function of {.var {variables}}, not {describe(code)}.", call = call)
  }
  parts <- code_parts(code)
  names <- NULL
  for (part in parts) names <- c(names, part$names)
  unsettled <- if (formula && !is.null(offered)) parts[-1] else parts
  if (!is.null(model) && lacks_n(unsettled, code, offered, what, call)) code <- keep_code(code, model = model)
  list(
    fn = if (formula) code else bind_arguments(code, variables, model, what, call), written = code, parts = parts,
    names = names, variables = variables, what = what, call = call
  )
}

# For the code in a noun, whose constructor has checked that it reads what it needs to.
read_kept_code <- function(code, variables, what, call, model = NULL) {
  read_code(code, variables, what, call, model, needs = NULL)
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
  env <- environment(fn)
  inner <- if (!is.null(env) && identical(topenv(env), .BaseNamespaceEnv)) named_values("FUN", env)[["FUN"]]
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
  n <- model[["offered_n"]]
  if (length(n) > 0 && !anyNA(n)) n
}

with_n <- function(env, n) if (is.null(n)) env else `[[<-`(new.env(hash = FALSE, parent = env), "n", n)

# NULL unless what R finds is numeric.
visible_n <- function(env) {
  n <- if (exists("n", env)) peek(get("n", env))
  if (is.numeric(n)) n
}

# Whether R finds no number for an `n` in these parts of the `code`. One that is not the `offered` one is refused,
# unless it belongs to a helper's own closure.
lacks_n <- function(parts, code, offered, what, call) {
  lacks <- FALSE
  for (part in parts) {
    if (!any(part$names == "n")) next
    env <- environment(part$fn)
    own <- visible_n(env)
    lacks <- lacks || is.null(own)
    if (differs(own, offered) && "n" %in% free_names(part$fn)) {
      holder <- Find(function(frame) "n" %in% names(frame), core_workspace(env))
      shared <- vapply(core_workspace(environment(unvectorized(code))), identical, NA, holder)
      if (any(shared)) refuse_n(own, offered, what, call)
    }
  }
  lacks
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
  open <- if (is.symbol(default[[1]])) any(as.character(default) == c("", "n")) else is.null(default[[1]])
  if (!open || (is.null(default[[1]]) && is.null(offered))) {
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
  theta = "^(theta|truth|actual|parameter|target)$|(^|[._])true($|[._])",
  estimate = "^(estimate|estimator|est|action|guess|pred|prediction)$|^hat[._]|[Hh]at$"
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
    if (length(said) > 1) said <- grep("true|truth", said, value = TRUE)
    if (length(said) == 1) said else NA_character_
  }, "", USE.NAMES = FALSE)
  placed <- open[!open %in% bound & cumsum(open == "...") == 0]
  replace(bound, is.na(bound), placed[seq_len(sum(is.na(bound)))])
}

required_arguments <- function(fn) {
  defaults <- if (is.function(fn)) formals(fn)
  names(defaults)[vapply(defaults, rlang::is_missing, NA) & names(defaults) != "..."]
}

check_bound <- function(fn, arguments, bound, variables, what, call) {
  if (anyNA(bound) && !"..." %in% arguments) {
    refuse(c(
      "{what} must be a function of {.var {variables}}.",
      i = if ("n" %in% arguments) "An argument {.var n} is the sample size. If yours is something else, rename it."
    ), "code", call)
  }
  unbound <- if (is_users_function(fn)) setdiff(required_arguments(fn), c(bound, "n"))
  if (length(unbound) > 0 && !"missing" %in% all.names(body(unvectorized(fn)))) {
    refuse(c(
      "{what} has an argument {.var {unbound[1]}} that nothing gives a value to.",
      i = "It is called with {.var {variables}}, by place or by name, and with the sample size as {.var n}.",
      i = "Rename the argument that stands for one of those, or give this one a default."
    ), "code", call)
  }
}

# `fn` itself if it takes the variables in order and needs no more, and else a function that calls it rightly.
bind_arguments <- function(fn, variables, model, what, call) {
  signature <- if (is.primitive(fn)) args(fn) %||% function(...) NULL else fn
  arguments <- names(formals(signature))
  bound <- variables
  if (!identical(arguments, variables) && !identical(arguments, c(variables, "n"))) {
    bound <- bound_arguments(arguments, required_arguments(signature), variables)
    check_bound(fn, arguments, bound, variables, what, call)
  }
  n <- if ("n" %in% arguments[!arguments %in% bound]) n_argument(fn, model, what, call)
  in_order <- identical(bound, arguments[seq_along(bound)])
  if (all(is_users_function(fn), in_order, is.null(n))) {
    return(fn)
  }
  values <- lapply(variables, as.name)
  if (!in_order) names(values) <- replace(bound, is.na(bound), "")
  name <- known_name(fn) %||% "f"
  env <- `[[<-`(new.env(hash = FALSE, parent = baseenv()), name, fn)
  as_function(variables, as.call(c(as.name(name), values, if (!is.null(n)) list(n = n))), env)
}
