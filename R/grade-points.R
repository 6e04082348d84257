# Where an answer is tried. Most points are far from round, so that no answer passes by agreeing at round ones.

# An evenly spread sequence in (0, 1) without a simple fraction: the multiples of the golden ratio.
scattered <- function(count) (seq_len(count) * (sqrt(5) - 1) / 2) %% 1

# Throughout the `window` of interest, close to its ends, far beyond it if the `range` goes on, and on both sides of
# the answer's own constants and of the limits of their rounding, where it may jump.
scattered_points <- function(window, range, constants = numeric()) {
  near <- exp(-(4:8))
  far <- 4 * scattered(50)^2
  beside <- c(constants, constants + outer(written_slack(constants, 1), c(-1, 1)))
  points <- c(
    window[1] + diff(window) * c(scattered(400), near, 1 - near, 1 + far, -far),
    outer(c(beside, -beside), 1 + c(-1, 1) * exp(-9))
  )
  reach <- window + c(-20, 20) * diff(window)
  sort(unique(points[points > max(range[1], reach[1]) & points < min(range[2], reach[2]) & points != 0]))
}

# Also round points, which feedback can quote.
points_in <- function(space, window, constants) {
  if (!is.null(space$points)) {
    return(list(at = space$points, round = logical(length(space$points)), discrete = TRUE))
  }
  round <- signif(pretty(window, 20), 12)
  round <- round[round >= space$range[1] & round <= space$range[2] & !(round == 0 & excludes_zero(space))]
  at <- sort(unique(c(round, scattered_points(window, space$range, constants))))
  list(at = at, round = at %in% round, discrete = FALSE)
}

# As plain vectors, which is how users' code sees them.
matrix_rows <- function(x) unname(split(x, row(x)))

# A row for each norm, each in its own direction.
scattered_vectors <- function(norms, d) {
  directions <- matrix(stats::qnorm(scattered(length(norms) * d)), ncol = d, byrow = TRUE)
  directions / row_norms(directions) * norms
}

# The thetas that a plot of the key's risk would show, or their norms.
key_window <- function(key) {
  problem <- new_problem(key$model, key$loss, 2)
  range(default_theta(problem, resolve_rules(key$estimator, problem), detailed = FALSE))
}

# The points for a function of theta. For a mean vector `at` holds their norms.
theta_points <- function(key, constants) {
  model <- key$model
  if (is.null(model[["d"]])) {
    found <- points_in(model$space, key$window, constants)
    return(c(found, list(theta = found$at, name = "theta")))
  }
  found <- points_in(ray_space(model), key$window, constants)
  theta <- scattered_vectors(found$at, model$d)
  c(found, list(theta = theta, points = matrix_rows(theta), variable = "theta", name = "the norm of theta"))
}

# The points for a rule of the statistic. Round values of continuous data are left out, since it does not matter which
# side a jump belongs to.
statistic_points <- function(key, constants) {
  model <- key$model
  if (!is.null(model[["d"]])) {
    at <- scattered_points(c(0, key$window[2]), c(0, Inf), sqrt(abs(constants)))
    statistic <- scattered_vectors(at, model$d)
    return(list(
      at = at, statistic = statistic, points = matrix_rows(statistic), variable = "x", name = "the norm of x",
      discrete = FALSE
    ))
  }
  thetas <- range(key$window, if (is.null(model$space$points)) scattered_points(key$window, model$space$range))
  usual <- typical_statistics(model, key$window)
  wide <- typical_statistics(model, thetas)
  discrete <- !is.null(finite_outcomes(model)) || all(is_whole(c(usual, wide)))
  at <- if (discrete) sort(unique(c(usual, wide))) else scattered_points(range(usual), range(usual, wide), constants)
  name <- if (sufficiency(model)$single) "x" else paste("the", model$statistic)
  list(at = at, statistic = at, name = name, discrete = discrete, usual = range(usual))
}

# The points for a rule of a whole sample: the same samples each time, drawn at thetas all over the space.
sample_points <- function(key) {
  model <- key$model
  theta <- theta_list(theta_points(key, numeric())$theta)
  theta <- theta[round(seq(1, length(theta), length.out = 200))]
  draw <- function(value) split_samples(model, draw_samples(model, value, 1))[[1]]
  samples <- withr::with_seed(1, lapply(theta, draw))
  at <- vapply(samples, function(x) if (is.matrix(x)) row_norms(t(colMeans(x))) else mean(x), 0)
  samples <- samples[order(at)]
  list(
    at = sort(at), points = samples, variable = "x", discrete = !is.null(finite_outcomes(model)),
    name = if (is.matrix(samples[[1]])) "the norm of colMeans(x)" else "mean(x)"
  )
}
