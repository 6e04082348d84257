# Turns users' code into a function that the core can call on a whole batch.

# Returns that function as `fn`, its `hints`, and the vectorised `expr` if there is one. `what` names the code in
# messages.
compile_code <- function(code, what, call) {
  expr <- vectorise(code)
  if (is.null(expr)) {
    each <- code_function(code)
    batch <- function(...) one_number_each(.mapply(each, list(...), NULL), what, call)
    hints <- code_constants(code)
  } else {
    batch <- batch_function(expr, code$variables)
    hints <- literals_in(expr)
  }
  hints <- unique(abs(as.double(hints[is.finite(hints)])))
  hints <- hints[hints > 1e-30 & hints < 1e30 & seq_along(hints) <= 50]
  list(fn = if (is.null(expr)) with_context(batch, what, call) else batch, hints = c(hints, -hints), expr = expr)
}

code_constants <- function(code) {
  unlist(lapply(reachable_code(code), function(part) constants_in(part$body, part$env, code$variables)))
}

# By eval(), because R would spend longer compiling a new closure than running it.
batch_function <- function(expr, variables) {
  force(expr)
  force(variables)
  namespace <- topenv()
  # Both branches of an `if` are computed, and the one that is not taken may warn.
  if (any(c("choose_each", "&", "|") %in% all.names(expr))) expr <- call("suppressWarnings", expr)
  function(...) {
    values <- list(...)
    names(values) <- variables
    rep_len(as.double(eval(expr, values, namespace)), length(..1))
  }
}

code_function <- function(code) {
  parameters <- rep(list(rlang::missing_arg()), length(code$variables))
  names(parameters) <- code$variables
  as.function(c(parameters, list(code$body)), envir = code$env)
}

# An error in a user's code says whose code it was.
with_context <- function(fn, what, call) {
  force(fn)
  function(...) {
    withCallingHandlers(fn(...), error = function(e) {
      if (!inherits(e, "minimaxr_error")) refuse("{what} failed.", "code", call, parent = e)
    })
  }
}

one_number_each <- function(results, what, call, advice = NULL) {
  wrong <- lengths(results)[lengths(results) != 1]
  if (length(wrong) > 0) {
    refuse(c("{what} must return a single number, not a result of length {wrong[1]}.", i = advice), "code", call)
  }
  result_numbers(results, what, call)
}

result_numbers <- function(results, what, call) {
  values <- unlist(results, use.names = FALSE)
  if (!(is.numeric(values) || is.logical(values))) {
    refuse("{what} must return a number, not {describe(Find(Negate(is.numeric), results))}.", "code", call)
  }
  as.double(values)
}

# For a density or a weight: also its logarithm as `log_fn`, and whether that `underflows` with the value.
compile_positive <- function(code, what, call) {
  compiled <- compile_code(code, what, call)
  fn <- function(theta) {
    value <- compiled$fn(theta)
    i <- match(TRUE, value < 0)
    if (!is.na(i)) {
      refuse("{what} must not be negative, but is {number(value[i])} at theta = {number(theta[i])}.", "code", call)
    }
    value
  }
  log_expr <- log_of(compiled$expr)
  far_log <- if (!is.null(log_expr)) batch_function(log_expr, code$variables)
  log_fn <- function(theta) {
    logs <- log(fn(theta))
    if (is.null(far_log) || (!anyNA(logs) && max(abs(logs)) < 600)) {
      return(logs)
    }
    far <- is.na(logs) | abs(logs) >= 600
    logs[far] <- far_log(theta[far])
    logs
  }
  list(fn = fn, log_fn = log_fn, hints = compiled$hints, underflows = is.null(far_log))
}
