# What users' code refers to.

is_users_function <- function(fn) typeof(fn) == "closure" && !isNamespace(environment(fn))

# These reach variables or callers without naming them.
reflective_functions <- c(
  "get", "get0", "mget", "exists", "assign", "dynGet", "eval", "evalq", "do.call", "match.fun", "environment",
  "parent.frame", "sys.frame", "sys.call", "match.call", "UseMethod", "NextMethod", "standardGeneric"
)

# The `names` and `numbers` in an expression or a function, and whether it `has_text`.
leaves <- function(code) if (is.function(code)) core_leaves(body(code), formals(code)) else core_leaves(code, NULL)

# The variables that code may read before it sets them.
# codetools takes `n <- n + 1` for a local, and globals takes the argument of an inner function for one.
free_names <- function(code) {
  fn <- if (is.function(code)) code else as_function(NULL, code, baseenv())
  # A default is worked out when it is first read, so it sees the body's variables.
  in_body <- globals::findGlobals(if (is.function(code)) as_function(names(formals(fn)), body(fn), baseenv()) else code)
  intersect(c(peek(codetools::findGlobals(fn)), in_body), leaves(code)$names)
}

# The values that those names have in the `frames`. An argument that is missing, or fails, has none.
frame_values <- function(names, frames) {
  tryCatch(core_frame_values(names, frames), error = function(e) {
    in_frame <- function(frame) lapply(unique(names), function(name) peek(core_frame_values(name, list(frame))))
    do.call(c, do.call(c, lapply(frames, in_frame)))
  })
}

named_values <- function(names, env) frame_values(names, core_workspace(env))

# The S3 methods in an environment that calls of those names may dispatch to.
method_names <- function(names, frame) {
  found <- core_method_names(c(names, "Ops", "Math", "Summary"), names(frame))
  if (length(found) > 0) Filter(function(name) is.function(peek(frame[[name]])), found)
}

# The users' functions in a list, at any depth. Where `names` pick some of its elements, those alone count.
functions_in <- function(value, names = NULL) {
  if (is_users_function(value)) {
    list(value)
  } else if (typeof(value) == "list" && !inherits(value, "minimaxr_noun")) {
    value <- unclass(value)
    picked <- names(value) %in% names
    unlist(lapply(if (any(picked)) value[picked] else value, functions_in, names), use.names = FALSE)
  }
}

# The formulas and the functions of the user's own in a list, at any depth, all as functions.
code_in <- function(x) {
  if (inherits(x, "formula")) {
    list(as_function(c("x", "theta", "estimate"), x[[length(x)]], environment(x) %||% globalenv()))
  } else if (is_users_function(x)) {
    list(x)
  } else if (is.list(x)) {
    unlist(lapply(unname(unclass(x)), code_in), recursive = FALSE)
  }
}

# The function and each function of the user's that it names, at any depth: the `fn`, the `names` in it but for its
# arguments, its `numbers`, and the `values` that the names have in the workspace.
code_parts <- function(fn, parts = list()) {
  for (part in parts) {
    if (identical(part$fn, fn)) {
      return(parts)
    }
  }
  part <- c(if (is_users_function(fn)) leaves(fn), fn = fn)
  part$names <- part$names[!part$names %in% names(formals(fn))]
  part$values <- if (length(part$names) > 0) named_values(part$names, environment(fn))
  parts <- c(parts, list(part))
  for (i in seq_along(part$values)) {
    if (is.atomic(part$values[[i]])) next
    for (helper in functions_in(part$values[[i]], part$names)) parts <- code_parts(helper, parts)
  }
  parts
}

is_plain_number <- function(value) is.numeric(value) && !is.object(value)

# Jumps and kinks tend to lie at the numbers in the code, so sampling starts at this many of them.
most_hints <- 50

code_constants <- function(parts) {
  as.double(unlist(lapply(parts, function(part) {
    named <- Filter(function(value) is_plain_number(value) && length(value) <= most_hints, part$values)
    c(part$numbers, named, if ("pi" %in% part$names) pi)
  })))
}

# The value without its warnings, or NULL if working it out fails.
peek <- function(value) tryCatch(suppressWarnings(value), error = function(e) if (is_time_limit(e)) stop(e))

is_time_limit <- function(error) {
  limits <- paste("reached", c("elapsed", "CPU", "session elapsed", "session CPU"), "time limit")
  conditionMessage(error)[1] %in% gettext(limits, domain = "R")
}
