# Users' code as a noun or a result holds it. R would look up its variables at each use, in a workspace that changes and
# that saveRDS() leaves behind, or in a function's frame that saveRDS() writes out whole.

# Gives a formula or function an environment of its own, with the present values of the variables and functions that it
# names. `variables` are a formula's arguments. Anything else is returned as it is.
keep_code <- function(code, variables = NULL, seen = new.env()) {
  if (!is_keepable(code)) {
    return(code)
  }
  # Functions may call each other in a ring.
  earlier <- Find(function(pair) identical(pair$original, code), seen$pairs)
  if (!is.null(earlier)) {
    return(earlier$copy)
  }
  env <- environment(code)
  expr <- as.call(c(quote(`{`), if (is.function(code)) c(formals(code), body(code)) else as.list(code)[-1]))
  named <- unique(names_in(expr))
  named <- named[!named %in% c("", if (is.function(code)) names(formals(code)) else variables)]
  if (any(named %in% c("<<-", "..."))) {
    return(code)
  }
  # A name that is made up at run time, or defined later, still has to be looked up.
  symbols <- named[named %in% all.names(expr)]
  unknown <- symbols[!vapply(symbols, exists, NA, envir = env)]
  open <- any(named %in% lookup_functions) || !all(unknown %in% c("n", local_names(expr)))
  kept <- new.env(parent = if (open) env else globalenv())
  copy <- `environment<-`(code, kept)
  seen$pairs <- c(seen$pairs, list(list(original = code, copy = copy)))
  for (name in named[named %in% workspace_names(env)]) {
    value <- peek(call("list", as.name(name)), env)
    if (!is.null(value)) kept[[name]] <- keep_code(value[[1]], seen = seen)
  }
  copy
}

# Text counts too, since it can name a function, as in `sapply(x, "f")`.
names_in <- function(expr) {
  if (is.call(expr) || is.pairlist(expr)) {
    unlist(lapply(as.list(expr), function(part) if (!missing(part)) names_in(part)), use.names = FALSE)
  } else if (is.symbol(expr) || is.character(expr)) {
    as.character(expr)
  }
}

lookup_functions <- c(
  "get", "get0", "mget", "exists", "eval", "evalq", "do.call", "match.fun", "environment", "UseMethod"
)

# Code from a package is left alone, as is a function with a class: its methods may read its environment.
is_keepable <- function(code) {
  plain <- rlang::is_formula(code, scoped = TRUE) || (typeof(code) == "closure" && !is.object(code))
  plain && identical(topenv(environment(code), NULL), globalenv())
}

# Of `env` and those that enclose it, up to the workspace.
workspace_names <- function(env) {
  last <- identical(env, globalenv()) || identical(env, emptyenv())
  c(names(env), if (!last) workspace_names(parent.env(env)))
}
