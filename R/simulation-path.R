# The scales of a simulated problem: its standard error, and the numbers that its rules, estimand, loss, weight and
# sampler name.

# Pilot draws that only set the stage do not follow set.seed(), so that default thetas are the same each time.
pilot_seed <- 20011

path_settings <- list(
  # Enough to tell a shift of one standard deviation from noise.
  samples = 64,
  # The unit is sought in steps of this factor, up to 1e-30 and 1e30.
  factor = 4, most_steps = 50,
  # Further out than this many units, rounding swamps the noise in the data.
  farthest = 1e10,
  # Where theta only rescales the data, nothing is lost until squares overflow.
  farthest_scale = 1e30,
  most_landmarks = 24
)

# The model's search_path(), with a `scale` in every case, the `centre` of its space, the `landmarks` that the problem
# names, the `farthest` distance worth a visit, whether it is `scale_free`, and `position()`, the inverse of `place()`.
problem_path <- function(problem, rules) {
  path <- search_path(problem$model)
  range <- path$space$range
  path$centre <- nearest_in(range, 0)
  # Only the paths of scale families have positions of their own.
  scale_free <- !identical(path$place, identity)
  path$position <- if (scale_free) function(theta) sinh(log(theta[theta > 0])) else identity
  if (is.null(path$scale)) {
    unit <- if (is.null(path$space$points)) measure_unit(problem, rules, path)
    scale_free <- is.null(unit)
    path$scale <- min(unit %||% 1, diff(range) / 20)
  }
  marks <- path$position(both_signs(problem_constants(problem, rules)))
  path$scale_free <- scale_free
  path$farthest <- if (scale_free) path_settings$farthest_scale else path_settings$farthest * path$scale
  path$landmarks <- marks[abs(marks - path$centre) <= path$farthest]
  path
}

rule_constants <- function(rule) {
  parts <- unlist(lapply(rule$parts, rule_constants))
  lines <- if (!is.null(rule$core$segments)) rule$core$segments[, c("from", "pivot", "value")]
  fixed <- if (is_constant_estimator(rule$estimator)) Filter(is.numeric, unclass(rule$estimator))
  values <- as.double(unlist(c(rule$shown, rule$core$hints, rule$core$intercept, rule$constants, lines, fixed, parts)))
  values[is.finite(values)]
}

problem_constants <- function(problem, rules) {
  nouns <- list(problem$model$estimand, problem$loss, problem$model[["sampler"]])
  written <- lapply(code_in(nouns), function(fn) code_constants(code_parts(fn)))
  settings <- rapply(unclass(problem$loss), identity, "numeric", how = "unlist")
  # Each source gives its first number before any gives its second, so that none crowds out another.
  sources <- lapply(c(lapply(rules, rule_constants), written, list(settings)), function(x) unique(abs(as.double(x))))
  unlist(sources, use.names = FALSE)[order(sequence(lengths(sources)))]
}

# Code holds the sizes of its numbers, and their signs apart.
both_signs <- function(numbers) {
  sizes <- utils::head(unique(abs(numbers[is.finite(numbers)])), path_settings$most_landmarks)
  unique(c(-sizes, sizes))
}

# The step in theta from the centre that moves some statistic or estimate by one standard deviation: a standard error,
# measured without a likelihood. NULL if every step does, as where theta only rescales the data, or if none does.
measure_unit <- function(problem, rules, path) {
  problem$reps <- path_settings$samples
  room <- path$space$range - path$centre
  room <- room[which.max(abs(room))]
  statistics <- lapply(c("mean", "median", "sd"), new_statistic)
  measure <- function(losses, estimates, batch) c(estimates, statistic_series(statistics, batch))
  look <- function(step) peek(run_study(problem, rules, list(path$centre + step), measure, pilot_seed, pilot = TRUE))
  start <- look(0)
  distance <- function(step) {
    moved <- look(sign(room) * step)
    max(0, abs(moved$mean - start$mean) / sqrt(pmax(moved$variance, start$variance)), na.rm = TRUE)
  }
  if (!is.null(start)) unit_step(distance, min(1, abs(room)), abs(room))
}

# Where `distance(step)` passes 1. It is approached from the first step, so that a sampler meets no theta without need.
unit_step <- function(distance, step, longest) {
  last <- distance(step)
  for (i in seq_len(path_settings$most_steps)) {
    following <- min(longest, step * path_settings$factor^(if (last < 1) 1 else -1))
    if (following == step) {
      return(longest)
    }
    now <- distance(following)
    if ((now < 1) != (last < 1)) {
      return(if (is.finite(now + last)) step + (following - step) * (1 - last) / (now - last))
    }
    # Data that look the same on two scales have no scale of their own.
    if (now > 0 && isTRUE(abs(now / last - 1) < same_risk)) break
    step <- following
    last <- now
  }
  NULL
}

# Those statistics of each sample in a batch, or NA where the samples are not plain numbers.
statistic_series <- function(statistics, batch) {
  lapply(statistics, function(statistic) batch_statistic(statistic, batch) %||% rep(NA_real_, batch$size))
}
