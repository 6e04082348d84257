# An engine is a way of getting a rule's numbers. Each rule names its own, so one result can mix them, and a new kind
# of problem adds methods here without touching a verb.

new_engine <- function(name) `class<-`(list(), paste0("minimaxr_engine_", name))

# Each of these returns a list of columns, rule by rule. `problem$reps` is the number of samples for a simulation.

# `risk`, `bias`, `variance`, `method` and `error` at each theta.
engine_curves <- function(engine, problem, rules, theta) UseMethod("engine_curves")

# `risk`, `theta`, `attained`, `searched`, `method`, `error`, and the `least` risk that was seen.
engine_maxima <- function(engine, problem, rules) UseMethod("engine_maxima")

# The same over the thetas whose estimand is within the `null`.
engine_sizes <- function(engine, problem, rules, null) UseMethod("engine_sizes")

# The Bayes risk as `value`, with `method` and `error`.
engine_averages <- function(engine, problem, rules, prior) UseMethod("engine_averages")

# `estimate`, `unique` and `error` at each statistic. `x` is the data, if they were given.
engine_estimates <- function(engine, problem, rules, statistic, x) UseMethod("engine_estimates")

# Those columns for rules that are only applied, so that nothing is solved for.
applied_estimates <- function(estimate) {
  list(estimate = estimate, unique = rep(TRUE, length(estimate)), error = numeric(length(estimate)))
}

# `from`, `to`, `best` (a list of positions in `rules`), `searched`, `method`, and the matrix `beats`, in which
# [a, b] says that somewhere a has a lower risk than b (NA for a simulated lead that rare events could undo). The engine
# must serve all the rules. For a vector, `from` and `to` are distances from a `center`, or norms if there is none.
# For several parameters, `theta` may stand in their place: a matrix with a row for each entry of `best`.
engine_comparison <- function(engine, problem, rules) UseMethod("engine_comparison")

# Runs each rule on its engine, and returns the columns in the order of the rules. Engines never see a loss's multiple.
by_engine <- function(generic, problem, rules, ...) {
  if (loss_multiple(problem$loss) != 1) {
    found <- by_engine(generic, without_multiple(problem), rules, ...)
    risks <- intersect(c("risk", "least", "value"), names(found))
    return(in_loss_units(found, problem$loss, c(risks, if (length(risks) > 0) "error")))
  }
  engines <- character(length(rules))
  # A sum over samples runs alone, as it may have to be simulated after all.
  for (i in seq_along(rules)) engines[i] <- if (isTRUE(rules[[i]]$summed)) i else class(rules[[i]]$engine)
  run <- function(rules) generic(rules[[1]]$engine, problem, rules, ...)
  if (all(engines == engines[1])) {
    return(with_fallback(rules, problem, run))
  }
  groups <- split(seq_along(rules), engines)
  parts <- lapply(groups, function(group) with_fallback(rules[group], problem, run))
  rows <- length(parts[[1]]$error) / length(groups[[1]])
  position <- order(repeat_each(unlist(groups), rows))
  columns <- Reduce(intersect, lapply(parts, names))
  lapply(rlang::set_names(columns), function(name) do.call(c, unname(lapply(parts, `[[`, name)))[position])
}

# A comparison takes all the rules together, and only a simulation can serve a simulated rule.
compare_rules <- function(problem, rules) {
  if (any(is_simulated(rules))) rules <- without_sums(rules, problem)
  with_fallback(rules, problem, function(rules) {
    engine_comparison(rules[[which.max(is_simulated(rules))]]$engine, problem, rules)
  })
}

is_simulated <- function(rules) {
  vapply(rules, function(rule) inherits(rule$engine, "minimaxr_engine_simulated"), NA, USE.NAMES = FALSE)
}

# Warns of numbers that fall short of the promised accuracy. Each label and tolerance covers an equal run of them. An
# error within `problem$slack` passes, for a caller that goes on to use the numbers otherwise.
check_accuracy <- function(value, error, labels, problem, tolerance = 1e-9) {
  run <- length(value) / max(1, length(labels))
  if (length(tolerance) > 1) tolerance <- repeat_each(tolerance, run)
  rough <- error > tolerance * abs(value) + (problem$slack %||% 1e-300)
  if (any(rough)) {
    cli::cli_warn(c(
      "Some results for {.code {unique(repeat_each(labels, run)[rough])}} are less accurate than usual.",
      i = "The relative error may reach {signif(max((error / abs(value))[rough]), 1)}. See the {.field error} column."
    ), class = "minimaxr_accuracy", call = problem$call)
  }
}
