# Brute force for the problems of the sweep. Nothing here calls the package. A result is a value and its doubt.

doubted_integral <- function(f, knots) {
  knots <- sort(unique(knots))
  pieces <- function(relative, absolute, subdivisions) {
    rowSums(vapply(seq_along(knots[-1]), function(i) {
      found <- stats::integrate(f, knots[i], knots[i + 1],
        rel.tol = relative, abs.tol = absolute, subdivisions = subdivisions, stop.on.error = FALSE
      )
      c(found$value, found$abs.error, abs(found$value))
    }, numeric(3)))
  }
  if (length(knots) < 2) c(0, 0) else pieces(1e-13, 1e-15 * pieces(1, 0, 1)[3], 200)[1:2]
}

# An outcome of probability 0 adds nothing, and an infinite loss counts wherever it can occur.
times_density <- function(values, logs) ifelse(logs == -Inf, 0, ifelse(is.infinite(values), values, values * exp(logs)))

# Where a function that is monotone between the knots passes each level.
passages <- function(f, levels, knots) {
  inset <- 1e-13 * diff(knots)
  from <- knots[-length(knots)] + inset
  to <- knots[-1] - inset
  unlist(lapply(levels, function(level) {
    vapply(which((f(from) - level) * (f(to) - level) < 0), function(i) {
      stats::uniroot(function(m) f(m) - level, c(from[i], to[i]), tol = 1e-16 * abs(to[i] - from[i]))$root
    }, 0)
  }))
}

# The mean of `f(estimate)`, which is smooth except at the `levels`.
brute_mean <- function(model, rule, theta, f, levels = NULL) {
  term <- function(m) times_density(f(rule$at(m)), model$log_density(m, theta))
  if (!is.null(model$outcomes)) {
    terms <- term(model$outcomes(theta))
    return(c(sum(terms), 0))
  }
  knots <- model$knots(theta)
  knots <- sort(unique(c(knots, clamp_to(rule$knots, range(knots)))))
  doubted_integral(term, c(knots, passages(rule$at, levels, knots)))
}

brute_risk <- function(problem, rule, theta) {
  truth <- problem$model$truth(theta)
  brute_mean(problem$model, rule, theta, function(a) problem$loss$value(truth, a), truth + problem$loss$kinks)
}

# The integral of `f` against the prior on the space, times the likelihood of `m` if that is given.
brute_mass <- function(model, prior, f, m = NULL, knots = NULL) {
  likelihood <- function(t) if (is.null(m)) 1 else exp(model$log_density(m, t))
  total <- c(if (is.null(prior$atoms)) 0 else sum(f(prior$atoms) * likelihood(prior$atoms) * prior$masses), 0)
  if (is.null(prior$density)) {
    return(total)
  }
  knots <- c(prior$knots, knots, m + model$se * c(normal_steps, -2, 2, -100, 100, 300))
  term <- function(t) {
    weight <- prior$density(t) * likelihood(t)
    ifelse(weight > 0, f(t) * weight, 0)
  }
  total + doubted_integral(term, clamp_to(clamp_to(knots, range(prior$knots)), model$range))
}

brute_average <- function(model, prior, f, m = NULL, knots = NULL) {
  above <- brute_mass(model, prior, f, m, knots)
  below <- brute_mass(model, prior, function(t) 1 + 0 * t, m)
  c(above[1], above[2] + abs(above[1]) * below[2] / below[1]) / below[1]
}

# The thetas at which one of these estimates lies on a kink of the loss.
kinked_thetas <- function(problem, estimates) {
  truths <- c(outer(estimates, problem$loss$kinks %||% numeric(), `-`))
  model <- problem$model
  if (is.null(model$estimand)) truths else passages(model$truth, truths, clamp_to(c(1e-9, 1, 1e3, 1e9), model$range))
}

brute_posterior_risk <- function(problem, prior, m, action) {
  cost <- function(t) problem$loss$value(problem$model$truth(t), action)
  brute_average(problem$model, prior, cost, m, kinked_thetas(problem, action))
}
