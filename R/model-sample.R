# Several observations of a user's model: see repeated_model(). The core is given one sample at a time, as the field
# `sample`, so posteriors and estimates are exact. Risks are simulated.

#' @export
given_sample.minimaxr_model_sample <- function(model, x, call = caller_env()) {
  if (!is.null(x)) model$sample <- check_data(model, x, call)
  model
}

#' @export
check_data.minimaxr_model_sample <- function(model, x, call) {
  check_statistic(model$observation, check_sample(as_outcomes(x, model, "x", call), model$n, call), "x", call)
}

#' @export
statistic_of.minimaxr_model_sample <- function(model, x) NA_real_

refuse_statistic <- function(model, what, advice, call) {
  refuse(c("{what} needs a sufficient statistic, and your own model has none for n = {number(model$n)}.", i = advice),
    "problem", call
  )
}

#' @export
check_statistic.minimaxr_model_sample <- function(model, statistic, arg, call) {
  refuse_statistic(model, "`statistic`", "Give the whole sample as `x`.", call)
}

#' @export
typical_statistics.minimaxr_model_sample <- function(model, theta) {
  refuse_statistic(model, "A result without data", "Give a sample as `x`, or use n = 1.", NULL)
}

#' @export
solve_game.minimaxr_model_sample <- function(model, problem, tol, rivals) {
  advice <- "If you know one, write the model for that statistic, with n = 1."
  refuse_statistic(model, "A minimax rule", advice, problem$call)
}

#' @export
sufficiency.minimaxr_model_sample <- function(model) list(single = FALSE)

#' @export
theta_is_mean.minimaxr_model_sample <- function(model, of) FALSE

#' @export
jeffreys_prior.minimaxr_model_sample <- function(model) jeffreys_prior(model$observation)

#' @export
default_theta.minimaxr_model_sample <- function(problem, rules, detailed = TRUE) {
  theta <- sparse_theta(problem$model)
  if (detailed) with_features(theta, problem, rules) else theta
}

#' @export
draw_samples.minimaxr_model_sample <- function(model, theta, reps) {
  each <- if (length(theta) == 1) theta else repeat_each(theta, model$n)
  matrix(draw_samples(model$observation, each, reps * model$n), model$n)
}

#' @export
model_rule.minimaxr_model_sample <- function(model, estimator, problem, name) {
  if (!inherits(estimator, "minimaxr_estimator")) {
    return(NULL)
  }
  # This refuses, where the rule below would be minimax for one observation.
  if (inherits(estimator, "minimaxr_estimator_minimax")) solve_game(model, problem)
  if (is.null(estimator[["estimators"]])) {
    sample_rule(as_rule(estimator, replace(problem, "model", list(model$observation)), name), problem, name)
  }
}

# The rule for one observation, applied to the likelihood of a whole sample. A straight rule is applied to its mean.
sample_rule <- function(single, problem, name) {
  if (!is.null(single[["ends"]])) {
    return(interval_rule(single$text, lapply(single$ends, sample_rule, plain_problem(problem), name), single$level))
  }
  core <- c(single$core, name = name)
  if (core$kind %in% c("straight", "linear")) {
    problem$spec$model <- problem$spec$model$observation
    mean_of <- new_statistic("mean")
    on_batch <- function(batch) solve_problem(problem, core_rule_values, core, batch_statistic(mean_of, batch))
    return(c(new_rule(single$text, shown = single$shown), on_batch = on_batch, quick = TRUE))
  }
  if (core$kind == "searched_mle") {
    of_columns <- function(samples) solve_problem(problem, core_sample_mles, core, samples)
    estimate <- function(x) list(estimate = of_columns(matrix(x)), error = 0, unique = TRUE)
  } else {
    # Actions are remembered by their statistic, and a sample has none.
    core$memory <- NULL
    of_columns <- function(samples) vapply(core_split_samples(samples), function(x) estimate(x)$estimate, 0)
    estimate <- function(x) {
      problem$spec$model$sample <- x
      if (!is.null(core$problem)) core$problem$model <- problem$spec$model
      solve_problem(problem, core_estimates, core, NA_real_)
    }
  }
  rule <- new_rule(single$text, shown = single$shown)
  rule$applied <- c(new_rule(single$text, engine = "sample"), estimate = estimate)
  observation <- problem$model$observation
  of_samples <- if (observation$kind == "listed") once_per_sample(of_columns, observation$support) else of_columns
  rule$on_batch <- function(batch) {
    of_samples(if (is.list(batch$samples)) do.call(cbind, batch$samples) else batch$samples)
  }
  rule
}

# This engine only gives estimates, as the `applied` form of such a rule.
#' @export
engine_estimates.minimaxr_engine_sample <- function(engine, problem, rules, statistic, x) {
  x <- check_data(problem$model, x, problem$call)
  stack_columns(lapply(rules, function(rule) rule$estimate(x)))
}

# A likelihood ignores the order of a sample, and discrete samples recur, so the latest results are remembered.
once_per_sample <- function(fn, outcomes, most = 1e5) {
  keys <- NULL
  values <- numeric()
  function(samples) {
    wanted <- sample_keys(samples, outcomes)
    fresh <- which(!duplicated(wanted) & !wanted %in% keys)
    known <- c(if (length(fresh) > 0) fn(samples[, fresh, drop = FALSE]), values)
    names <- c(wanted[fresh], keys)
    kept <- seq_len(min(most, length(known)))
    keys <<- names[kept]
    values <<- known[kept]
    known[match(wanted, names)]
  }
}

# The counts of the outcomes as the digits of one number, if a double can hold it, and else a hash of the sorted sample.
sample_keys <- function(samples, outcomes) {
  places <- (nrow(samples) + 1)^(seq_along(outcomes) - 1)
  if (nrow(samples) * max(places) < 2^53) {
    return(.colSums(places[match(samples, outcomes)], nrow(samples), ncol(samples)))
  }
  samples[] <- samples[order(col(samples), samples)]
  vapply(core_split_samples(samples), rlang::hash, "")
}
