# A study runs every rule on `reps` samples at each of several thetas.
#
# The replicates are dealt into shares, each with its own seed, and a share is worked through in batches. That layout
# depends on `reps` and the size of a sample alone, and tallies are pooled in its order, so a seed gives the same bits
# wherever the shares run. Only tallies outlive a batch.

most_reps <- 1e8
most_sample_size <- 1e7
most_values <- 1e11
batch_values <- 2^17

check_reps <- function(reps, call) {
  check_count(reps, most_reps, "`reps` counts the simulated samples.", 2, call = call)
}

# `thetas` is a list of points, or of functions that draw a point for each replicate. `measure(losses, estimates,
# batch)` is given a list of the first two, by rule, and returns a list of the series to tally. Studies with one `seed`
# share their samples. A `pilot` is too small to be worth dealing out.
#
# Returns the `mean`, `variance`, standard `error`, and `lowest` and `highest` value, as matrices of series by thetas.
run_study <- function(problem, rules, thetas, measure = function(losses, ...) losses, seed = draw_seeds(1),
                      pilot = FALSE) {
  force(seed)
  problem$model <- drawn_model(problem$model, rules, problem$call)
  withr::local_preserve_seed()
  start_stream(seed)
  values <- values_per_sample(problem, thetas[[1]])
  study <- list(
    problem = problem, rules = rules, thetas = thetas, measure = measure, batch_size = batch_size(values)
  )
  start_stream(seed)
  tallies <- if (pilot) {
    run_share(list(size = problem$reps, seed = draw_seeds(1)), study)
  } else {
    shares <- deal_shares(problem$reps)
    run_shares(study, shares, is_large(study, values))
  }
  lapply(core_read_tallies(tallies), matrix, ncol = length(thetas))
}

batch_size <- function(values) max(1, min(batch_values %/% values, 2^13))

study_rows <- function(found, rows) lapply(found, function(values) values[rows, , drop = FALSE])

values_per_sample <- function(problem, theta) {
  model <- problem$model
  advice <- "A rule that reads only the sufficient statistic, such as `mean(x)`, needs no simulation."
  if (!sufficiency(model)$single && isTRUE(model$n > most_sample_size)) {
    refuse(c("{.arg n} must be at most {number(most_sample_size)} for a simulation, not {number(model$n)}.",
      i = advice
    ), "limit", problem$call)
  }
  values <- max(1, length(unlist(draw_samples(model, thetas_for(theta, 1), 1), use.names = FALSE)))
  if (values * problem$reps > most_values) {
    refuse(c(
      "{.arg reps} must be at most {number(most_values %/% values)} for samples of {number(values)} values,
       not {number(problem$reps)}.",
      i = advice
    ), "limit", problem$call)
  }
  values
}

thetas_for <- function(theta, count) if (is.function(theta)) theta(count) else theta

# Worth the cost of reaching a worker: R code runs for each sample, or there are very many values.
is_large <- function(study, values) {
  !all_quick(study$problem$model, study$rules) || values * study$problem$reps * length(study$thetas) > 1e8
}

all_quick <- function(model, rules) has_likelihood(model) && all(vapply(rules, function(rule) isTRUE(rule$quick), NA))

# Enough shares to keep many workers busy, and few enough that each outweighs its overhead.
deal_shares <- function(reps) {
  sizes <- even_sizes(reps, min(reps, max(8, min(reps %/% 2000, 256))))
  Map(list, size = sizes, seed = draw_seeds(length(sizes)))
}

even_sizes <- function(total, parts) diff(round(seq.int(0, total, length.out = parts + 1)))

# `report` is told how many replicates have been done at one theta.
run_share <- function(share, study, report = invisible) {
  start_stream(share$seed)
  sizes <- even_sizes(share$size, ceiling(share$size / study$batch_size))
  seeds <- matrix(draw_seeds(3 * length(sizes)), 3, dimnames = list(c("theta", "data", "rule"), NULL))
  tallies <- raw()
  for (i in seq_along(sizes)) tallies <- core_pool_tallies(tallies, run_batch(study, sizes[i], seeds[, i], report))
  tallies
}

run_batch <- function(study, size, seeds, report) {
  problem <- study$problem
  model <- problem$model
  batch_at <- batch_source(model, size, seeds[["data"]])
  tallies <- lapply(study$thetas, function(theta) {
    if (is.function(theta)) start_stream(seeds[["theta"]])
    theta <- thetas_for(theta, size)
    batch <- batch_at(theta)
    estimates <- lapply(names(study$rules), function(name) {
      start_stream(seeds[["rule"]])
      batch_estimates(study$rules[[name]], name, batch, problem$call)
    })
    losses <- lapply(estimates, function(each) batch_losses(model, problem, theta, each))
    report(size)
    core_tally(study$measure(losses, estimates, batch), size)
  })
  unlist(tallies)
}
