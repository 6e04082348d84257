# Exact sums for a rule that reads single observations of a sample of counts. Given their total, it is a randomised
# rule whose distribution is free of theta. The core lists the outcomes, and calls the rule on a batch of them.

# In the sum at one theta: a few seconds' work for a rule that is applied to a whole batch, or called for each outcome.
most_summed_outcomes <- c(quick = 2^24, called = 2^21)

# A `simulated_rule()` with an exact sum for its risk, if the model and its `code` allow one. It is then `summed`.
with_exact_sum <- function(rule, code, problem) {
  model <- problem$model
  most <- sufficiency(model)$most_read
  reading <- if (!is.null(most) && !code$random && !problem$simulate) {
    indexed_reading(code, model, most) %||% if (model$n <= most) whole_reading(rule, code, model)
  }
  if (is.null(reading)) {
    return(rule)
  }
  core <- list(
    kind = "sample", read = reading$read, reads_total = reading$reads_total,
    total_of = function(size) core_model(replace(model, "n", size)), size = model$n,
    estimates = outcome_function(reading, model), most_outcomes = most_summed_outcomes[[2 - reading$quick]],
    hints = mle_hints(model, unique(abs(rule$constants[is.finite(rule$constants)])))
  )
  fields <- list(engine = new_engine("scalar"), core = core, summed = TRUE, applied = rule)
  replace(rule, names(fields), fields)
}

# A reading says how many observations are `read`, and whether the code `reads_total`. `fn` gives the estimates for a
# matrix with those in each column, and is `quick` if no R code runs for each column.
whole_reading <- function(rule, code, model) {
  fn <- function(outcomes) {
    estimates <- apply_rule(rule, code$what, new_batch(model, outcomes, ncol(outcomes)), code$call)
    if (is.list(estimates)) bind_estimates(estimates, 1, code$what, NULL, code$call) else estimates
  }
  list(read = model$n, reads_total = FALSE, fn = fn, quick = rule$quick)
}

# NULL unless the code reads the data only at a few fixed places and through sufficient functions.
indexed_reading <- function(code, model, most) {
  reduced <- reduce_to_observations(code, model, most)
  if (is.null(reduced)) {
    return(NULL)
  }
  variables <- paste0(".read", seq_len(length(reduced$places) + reduced$reads_total))
  expr <- translate(reduced$fn, list(lapply(variables, as.name)))
  all_at_once <- if (is.language(expr)) batch_function(expr, variables)
  on_batch <- function(outcomes) suppressWarnings(do.call(all_at_once, core_rows(outcomes)))
  trial <- trial_samples(length(variables), sufficiency(model)$values)
  quick <- !is.null(all_at_once) && matches_reference(on_batch(do.call(cbind, trial)), reduced$fn, list(trial))
  called <- function(outcomes) {
    results <- map_replicates(core_split_samples(outcomes), reduced$fn, code$what, NULL, code$call)
    bind_estimates(results, 1, code$what, NULL, code$call)
  }
  list(
    read = length(reduced$places), reads_total = reduced$reads_total, fn = if (quick) on_batch else called,
    quick = quick
  )
}

# The reading as the core calls it. A verb enters the core several times, so called estimates for tosses are kept.
outcome_function <- function(reading, model) {
  rows <- reading$read + reading$reads_total
  kept <- !reading$quick && !reading$reads_total && !is.null(finite_outcomes(replace(model, "n", 1)))
  known <- if (kept) rep(NA_real_, 2^rows)
  function(outcomes) {
    dim(outcomes) <- c(rows, length(outcomes) / rows)
    at <- if (kept) c(2^(seq_len(rows) - 1) %*% outcomes) + 1
    if (kept && !anyNA(known[at])) {
      return(known[at])
    }
    found <- watch_generator(function() reading$fn(outcomes))
    if (found$drew) refuse("A rule that draws random numbers has no exact sum.", c("no_sum", "code"), NULL)
    if (kept) known[at] <<- found$value
    found$value
  }
}

is_summed <- function(rules) vapply(rules, function(rule) isTRUE(rule$summed), NA, USE.NAMES = FALSE)

without_sums <- function(rules, problem) {
  unsummed <- function(rule) replace(as_simulated(rule, problem), c("core", "summed"), list(NULL, FALSE))
  replace(rules, is_summed(rules), lapply(rules[is_summed(rules)], unsummed))
}

# `run(rules)`. Only the sum itself shows that it has too many outcomes, or that a rule draws a random number for some.
# It is then run again, with simulations in the place of their sums.
with_fallback <- function(rules, problem, run) {
  for (rule in rules) {
    if (isTRUE(rule$summed)) {
      return(tryCatch(run(rules), minimaxr_no_sum = function(e) run(without_sums(rules, problem))))
    }
  }
  run(rules)
}
