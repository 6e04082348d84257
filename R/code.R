# Users' code: rules, losses, weights, estimands and densities, given as a formula or a function.

# Returns the code's `body`, the `variables` in it that stand for the arguments, and the `env` that it runs in.
# With a model, `n` is bound to the model's n.
read_code <- function(code, variables, arg = "code", call = caller_env(), model = NULL) {
  if (rlang::is_formula(code, lhs = FALSE)) {
    read <- list(body = code[[2]], variables = variables, env = environment(code) %||% globalenv())
  } else if (!is.function(code)) {
    refuse("{.arg {arg}} must be a one-sided formula or a function of {.var {variables}}, not {describe(code)}.",
      call = call
    )
  } else if (is_users_own(code, length(variables))) {
    read <- read_function(code, variables, arg, call)
  } else {
    name <- known_name(code) %||% "f"
    env <- list2env(rlang::set_names(list(code), name), parent = baseenv())
    read <- list(body = as.call(lapply(c(name, variables), as.name)), variables = variables, env = env)
  }
  if (!is.null(model$n)) {
    read$env <- new.env(FALSE, read$env)
    read$env$n <- model$n
  }
  read
}

# Whether the body can stand for the function. It cannot if it dispatches, or asks how it was called.
is_users_own <- function(fn, arity) {
  if (is.primitive(fn) || isNamespace(environment(fn))) {
    return(FALSE)
  }
  reflective <- c(
    "UseMethod", "standardGeneric", "match.call", "match.arg", "sys.call", "sys.function", "missing", "Recall", "nargs"
  )
  !"..." %in% names(formals(fn))[seq_len(arity)] && !any(c(reflective, "...") %in% all.names(body(fn)))
}

read_function <- function(fn, variables, arg, call) {
  parameters <- as.list(formals(fn))
  if (length(parameters) < length(variables)) {
    refuse("{.arg {arg}} must be a function of {.var {variables}}.", call = call)
  }
  given <- seq_along(variables)
  # Further arguments take their defaults, but `n` is always the model's.
  others <- parameters[-given]
  others <- others[!names(others) %in% c("n", "...") & !vapply(others, rlang::is_missing, NA)]
  defaults <- Map(function(name, value) call("<-", as.name(name), value), names(others), others)
  body <- if (length(defaults) == 0) body(fn) else as.call(c(as.name("{"), unname(defaults), body(fn)))
  list(body = body, variables = names(parameters)[given], env = environment(fn))
}

# The functions that code analysis knows by name.
standard_function <- function(name) get0(name, environment(stats::median), mode = "function")

known_name <- function(fn) {
  names <- c("mean", "median", "sum", "length", "var", "sd", "min", "max", "colMeans", elementwise_functions)
  Find(function(name) identical(fn, standard_function(name)), names)
}

# The name of the standard function that a call invokes; NULL if it is masked or anything else.
standard_name <- function(expr, env) {
  head <- expr[[1]]
  if (is.symbol(head)) {
    name <- as.character(head)
    standard <- baseenv()[[name]] %||% standard_function(name)
    if (!is.null(standard) && identical(get0(name, env, mode = "function"), standard)) name
  } else if (rlang::is_call(head, "::") && as.character(head[[2]]) %in% c("base", "stats")) {
    as.character(head[[3]])
  }
}

# The names that code assigns to or declares as arguments.
local_names <- function(expr) {
  if (!is.call(expr) || !any(c("<-", "=", "<<-", "for", "function") %in% all.names(expr))) {
    return(NULL)
  }
  own <- if (rlang::is_call(expr, c("<-", "=", "<<-", "for"))) {
    all.vars(expr[[2]])[1]
  } else if (rlang::is_call(expr, "function")) {
    names(expr[[2]])
  }
  c(own, unlist(lapply(as.list(expr)[-1], function(part) if (!missing(part)) local_names(part))))
}

# The variables that code reads, without the field names after `$`.
read_names <- function(expr) {
  if (is.symbol(expr)) {
    return(as.character(expr))
  }
  parts <- if (rlang::is_call(expr, c("$", "@"))) list(expr[[2]]) else if (is.call(expr)) as.list(expr)[-1]
  unlist(lapply(parts, function(part) if (!missing(part)) read_names(part)))
}

free_names <- function(code) setdiff(read_names(code$body), c(code$variables, local_names(code$body)))

# The code and every function of the user's own that it names, at any depth, as a list of `body` and `env`.
reachable_code <- function(code) {
  found <- list(code[c("body", "env")])
  i <- 1
  while (i <= length(found) && i <= 50) {
    named <- mget(unique(all.names(found[[i]]$body)), found[[i]]$env, "function", list(NULL), inherits = TRUE)
    own <- Filter(function(fn) typeof(fn) == "closure" && !isNamespace(environment(fn)), named)
    found <- unique(c(found, lapply(own, function(fn) list(body = body(fn), env = environment(fn)))))
    i <- i + 1
  }
  found
}

# The numbers that code mentions. Its jumps and kinks tend to lie at them, so sampling starts there.
constants_in <- function(expr, env, variables = NULL) {
  if (is.call(expr)) {
    return(unlist(lapply(as.list(expr)[-1], function(part) if (!missing(part)) constants_in(part, env, variables))))
  }
  value <- if (!is.symbol(expr)) expr else if (!as.character(expr) %in% variables) peek(expr, env)
  if (is.numeric(value) && !is.object(value) && length(value) <= 50) as.double(value)
}

# The value of an expression, or NULL if it fails. The error will come again when the code is run.
peek <- function(expr, env) tryCatch(eval(expr, env), error = function(e) NULL)
