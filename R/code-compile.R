# Turns users' code into a function that the core can call on a whole batch: its translation if that agrees with it,
# and else the code itself, called for each value.

# Returns that function as `fn`, its `hints`, and the translated `expr` if there is one. `infinite` says that the code
# names an infinity. With `lenient`, a value at which the code fails is NaN.
# An interval has the `width` 2. Its `expr` is a list of two, and `fn` gives a column for each end.
compile_code <- function(code, lenient = FALSE, trial = trial_values[seq_along(code$variables)], width = 1) {
  force(code)
  expr <- translate(code$fn, lapply(code$variables, as.name))
  fn <- if (translated_width(expr) == width) batch_function(expr, code$variables)
  if (is.null(fn) || !matches_reference(row_by_row(do.call(fn, trial)), code$fn, trial)) expr <- NULL
  constants <- if (is.null(expr)) code_constants(code$parts) else translated_numbers(expr)
  hints <- unique.default(abs(constants[is.finite(constants)]))
  hints <- hints[hints > 1e-30 & hints < 1e30 & seq_along(hints) <= most_hints]
  if (is.null(expr)) {
    fn <- calling_function(code, lenient, if (lenient) interval_advice, width)
    if (any(iterative_functions %in% code$names)) attr(fn, "tolerance") <- solver_tolerance
  }
  list(fn = fn, expr = expr, hints = c(hints, -hints), infinite = any(is.infinite(constants)))
}

row_by_row <- function(values) if (is.matrix(values)) c(t(values)) else values

# Code that iterates to a tolerance jumps a little wherever it takes one step more. The core takes many jumps below the
# `solver_tolerance` for noise, which it measures. That is a few times the default of R's solvers, which they can miss.
iterative_functions <- c(
  "integrate", "uniroot", "optimize", "optimise", "optim", "nlm", "nlminb", "constrOptim", "while", "repeat", "break"
)
solver_tolerance <- 1e-3

translated_width <- function(expr) if (is.language(expr)) 1 else length(expr)

translated_numbers <- function(expr) leaves(as.pairlist(c(expr)))$numbers

# Counts, chances and a negative number, for the first variable and the second.
trial_values <- list(c(0, 2, 0.3719, 0.8, -1.63), c(0.2843, 0.61, 1.47, 0.8, 0.5))

# Whether a faster form's values are those that calling `reference` gives on these inputs. This is the one test that
# every such form has to pass.
matches_reference <- function(values, reference, inputs) {
  isTRUE(try_briefly(same_values(values, values_of(reference, inputs))))
}

# As peek(), for a few calls of users' code. R would take longer to compile it than they do.
try_briefly <- function(value) {
  level <- compiler::enableJIT(0)
  on.exit(compiler::enableJIT(level))
  peek(value)
}

values_of <- function(fn, inputs) unlist(call_each(fn, inputs), use.names = FALSE)

# Two orders of the same arithmetic differ by far less than this share of the values, and another meaning by far more.
agreement_tolerance <- 1e-9

same_values <- function(values, expected) {
  if (length(values) != length(expected) || !(is.numeric(expected) || is.logical(expected))) {
    return(FALSE)
  }
  slack <- agreement_tolerance * max(0, abs(expected[is.finite(expected)]))
  isTRUE(all(values == expected | abs(values - expected) <= slack | (is.na(values) & is.na(expected))))
}

# A list of results, with `failed` where the call fails. The first such error is signalled, for run_core() to report if
# it turns out to matter.
call_each <- function(fn, inputs, failed = NaN) {
  tryCatch(.mapply(fn, inputs, NULL), error = function(first) {
    if (is_time_limit(first) || inherits(first, "minimaxr_error")) stop(first)
    recurs <- FALSE
    skip <- function(error) {
      if (is_time_limit(error)) stop(error)
      recurs <<- TRUE
      failed
    }
    results <- .mapply(function(...) tryCatch(fn(...), error = skip), inputs, NULL)
    if (!recurs) stop(first)
    rlang::signal("", "minimaxr_skipped", error = first)
    results
  })
}

# By eval(), because R would spend longer compiling a new closure than running it.
batch_function <- function(expr, variables) {
  force(variables)
  if (translated_width(expr) == 2) {
    ends <- lapply(expr, batch_function, variables)
    return(function(...) cbind(ends[[1]](...), ends[[2]](...)))
  }
  # Both branches of an `if` are computed, and the one that is not taken may warn.
  if (any(c("choose_each", "&", "|") %in% all.names(expr))) expr <- call("suppressWarnings", expr)
  function(...) {
    values <- list(..., choose_each, log_of_sum)
    names(values) <- c(variables, "choose_each", "log_of_sum")
    rep_len(as.double(eval(expr, values, standard_functions)), length(..1))
  }
}

# The reference on a batch. `advice` goes with a result of the wrong length.
calling_function <- function(code, lenient = FALSE, advice = NULL, width = 1) {
  fn <- code$fn
  what <- code$what
  call <- code$call
  force(lenient)
  force(advice)
  force(width)
  variables <- code$variables
  rm(code)
  where <- function(inputs) failing_place(fn, rlang::set_names(inputs, variables))
  with_context(function(...) {
    results <- watch_generator(function() {
      if (lenient) call_each(fn, list(...), rep(NaN, width)) else .mapply(fn, list(...), NULL)
    })
    if (results$drew) {
      refuse(c(
        "{what} draws random numbers{if (lenient) ', but only for some data and out of sight' else ''}.",
        i = if (lenient) "Call the generator, such as {.fn runif}, in the rule itself. It will then be simulated.",
        i = if (!lenient) "It must give the same value each time. Write it as its average, by a sum or {.fn integrate}."
      ), "code", call)
    }
    if (width == 1) {
      return(one_number_each(results$value, what, call, advice))
    }
    numbers_each(results$value, width, what, call, advice)
  }, what, call, where)
}

failing_place <- function(fn, inputs) {
  i <- match(TRUE, vapply(peek(call_each(fn, unname(inputs), NULL)), is.null, NA))
  values <- if (!is.na(i)) lapply(lapply(inputs, `[[`, i), vector_text)
  if (is.na(i)) "" else paste0(" at ", toString(paste(names(inputs), "=", values)))
}

# An error in a user's code says whose code it was.
with_context <- function(fn, what, call, where = function(inputs) "") {
  force(fn)
  function(...) {
    withCallingHandlers(fn(...), error = function(e) {
      if (inherits(e, "minimaxr_error") || is_time_limit(e)) {
        return()
      }
      refuse(paste0("{what} failed", where(list(...)), "."), "code", call, parent = e)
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

# `advice` goes with a result of the wrong length, which is otherwise taken for an interval.
numbers_each <- function(results, width, what, call, advice = NULL) {
  wrong <- lengths(results)[lengths(results) != width]
  interval <- width == 2 && (is.null(advice) || identical(advice, interval_advice))
  if (length(wrong) > 0 && interval) refuse_ends(wrong[1], what, call)
  if (length(wrong) > 0) {
    refuse(c("{what} must return {number(width)} numbers, not a result of length {wrong[1]}.", i = advice),
      "code", call
    )
  }
  matrix(result_numbers(results, what, call), ncol = width, byrow = TRUE)
}

result_numbers <- function(results, what, call) {
  values <- unlist(results, use.names = FALSE)
  if (!(is.numeric(values) || is.logical(values))) {
    refuse("{what} must return a number, not {describe(Find(Negate(is.numeric), results))}.", "code", call)
  }
  as.double(values)
}
