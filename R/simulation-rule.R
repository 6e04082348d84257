# Applies a rule to a batch of samples.

# A rule from a user's code. If that reads only the usual statistics, the core computes those, and `on_batch` adds the
# rest. The rule is `quick` if no R code runs for each sample.
simulated_rule <- function(code, width = NULL) {
  rule <- new_rule(code$text, fn = code$fn)
  rule$width <- width
  rule$quick <- FALSE
  rule$constants <- code_constants(code$parts)
  rule$ignores_data <- !replace_data_calls(code$fn, function(...) NULL)$read
  rule$branches <- any(c(comparisons, "if", "ifelse", "%in%", "!") %in% c(code$names, all.names(body(code$fn))))
  reduced <- if (!code$random) reduce_to_batch_statistics(code)
  if (is.null(reduced)) {
    return(rule)
  }
  variables <- names(reduced$statistics)
  expr <- translate(reduced$fn, list(lapply(variables, as.name)))
  rule$statistics <- reduced$statistics
  # Translation works out such constants as `2 * 350`.
  translated <- is_variable(expr) && translated_width(expr) == (width %||% 1)
  if (translated) rule$constants <- c(rule$constants, translated_numbers(expr))
  all_at_once <- if (translated) batch_function(expr, variables)
  on_trial <- function() c(t(do.call(all_at_once, core_rows(do.call(cbind, reduced$trial)))))
  rule$quick <- !is.null(all_at_once) && matches_reference(on_trial(), reduced$fn, list(reduced$trial))
  rule$on_batch <- rule_of_statistics(reduced, if (rule$quick) all_at_once, code$what, code$call)
  if (rule$quick) rule$contrasts <- lapply(unique(unlist(lapply(c(expr), contrasts_in))), batch_function, variables)
  rule
}

comparisons <- c("<", "<=", ">", ">=", "==", "!=")

# The differences that a translated rule takes or tests. It changes its ways where one of them passes 0.
contrasts_in <- function(expr) {
  if (!is.call(expr)) {
    return(NULL)
  }
  operator <- if (length(expr) == 3) as.character(expr[[1]])
  own <- if (any(operator == c("-", "+"))) {
    list(expr)
  } else if (any(operator == comparisons)) {
    list(call("-", expr[[2]], expr[[3]]))
  }
  c(own, unlist(lapply(as.vector(expr, "list")[-1], contrasts_in)))
}

rule_of_statistics <- function(reduced, all_at_once, what, call) {
  force(all_at_once)
  force(what)
  force(call)
  function(batch) {
    values <- lapply(unname(reduced$statistics), batch_statistic, batch)
    if (is.null(values[[1]])) {
      NULL
    } else if (is.null(all_at_once)) {
      map_replicates(core_split_samples(do.call(rbind, values)), reduced$fn, what, batch$theta, call)
    } else {
      # A NaN is refused in the rule's name, so R's warning of it adds nothing.
      suppressWarnings(do.call(all_at_once, values))
    }
  }
}

# An exact rule as one that can be simulated, so that it meets its rivals on the same samples.
engine_on_batch <- function(engine, problem, rule) UseMethod("engine_on_batch")

#' @export
engine_on_batch.minimaxr_engine_simulated <- function(engine, problem, rule) rule

#' @export
engine_on_batch.minimaxr_engine_scalar <- function(engine, problem, rule) {
  if (!is.null(rule$on_batch %||% rule[["fn"]])) {
    return(rule)
  }
  core <- rule$core
  rule$quick <- TRUE
  rule$on_batch <- function(batch) {
    values <- batch_sufficient(problem$model, batch)
    distinct <- unique(values)
    solve_problem(problem, core_rule_values, core, distinct)[match(values, distinct)]
  }
  rule
}

as_simulated <- function(rule, problem) {
  replace(engine_on_batch(rule$engine, problem, rule), "engine", list(new_engine("simulated")))
}

# The results as they come: a list, if the rule was called for each sample.
apply_rule <- function(rule, what, batch, call) {
  (if (!is.null(rule$on_batch)) rule$on_batch(batch)) %||%
    map_replicates(batch_samples(batch), rule$fn, what, batch$theta, call)
}

# The estimates: a vector for one parameter, else a matrix with a row for each sample.
batch_estimates <- function(rule, name, batch, call) {
  width <- rule[["width"]] %||% estimate_width(batch$model)
  delayedAssign("what", rule_name(name))
  estimates <- apply_rule(rule, what, batch, call)
  if (is.list(estimates)) {
    named <- value_names(estimates[[1]])
    if (width == 2 && !is.null(rule[["width"]])) {
      estimates <- numbers_each(estimates, 2, what, call)
    } else {
      estimates <- bind_estimates(estimates, width, what, batch$theta, call)
    }
    at <- match_names(named, batch$model$coordinates, "the estimate", "the coordinates", call)
    if (!isTRUE(at)) estimates <- estimates[, at, drop = FALSE]
  }
  if (NCOL(estimates) != width) refuse_length(NCOL(estimates), width, what, where_text(batch$theta, 1), call)
  if (anyNA(estimates)) {
    where <- where_text(batch$theta, which.min(stats::complete.cases(estimates)))
    refuse(c(
      paste0("{what} returns NA for data that can occur", where, "."),
      i = "It must give an answer for every possible sample. Treat such data apart with `if`, or work with logarithms
           if it underflows or overflows."
    ), "code", call)
  }
  estimates
}

bind_estimates <- function(results, width, what, theta, call) {
  wrong <- match(TRUE, lengths(results) != width)
  if (!is.na(wrong)) refuse_length(length(results[[wrong]]), width, what, where_text(theta, wrong), call)
  values <- result_numbers(results, what, call)
  if (width == 1) values else matrix(values, ncol = width, byrow = TRUE)
}

refuse_length <- function(given, width, what, where, call) {
  wanted <- if (width == 1) "a single number" else paste(width, "numbers")
  refuse(c(
    paste0("{what} must return ", wanted, ", not a result of length {given}{where}."),
    i = if (width == 1) "`x` is the whole sample here. Did you mean `mean(x)` or `sum(x)`?",
    i = if (width == 1 && given == 2) interval_advice,
    i = if (width > 1) "An estimate has a value for each coordinate, as `colMeans(x)` has."
  ), "code", call)
}
