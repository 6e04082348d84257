# The maximum of a simulated risk.
#
# The highest of many noisy values is too high. So one set of samples chooses the place, and a fresh set measures the
# risk there.

simulated_maxima <- function(problem, rules) {
  check_searchable(problem$model, problem, rules)
  ray <- search_ray(problem$model)
  seeds <- draw_seeds(2)
  stack_columns(lapply(seq_along(rules), function(i) simulated_maximum(problem, rules[i], ray, seeds)))
}

# `rule` is a list of one rule, with its name.
simulated_maximum <- function(problem, rule, ray, seeds) {
  look <- function(sites, seed = seeds[1]) run_study(problem, rule, theta_list(ray$theta(sites)), seed = seed)
  beside_top <- function(sites, found) {
    top <- choose_top(sites, drop(found$mean), drop(found$error), ray$space$range)
    if (top$refine) sites_between(sites, top$index - 0:1, 2)
  }
  found <- refine_search(ray, rule, look, beside_top, rounds = 2)
  top <- choose_top(found$sites, drop(found$mean), drop(found$error), ray$space$range)
  measured <- if (top$infinite) {
    list(risk = Inf, error = 0, method = "simulation")
  } else {
    read_risks(look(found$sites[top$index], seeds[2]), rule, problem)
  }
  # The least risk is raised by its noise, so that a risk is never taken to vary when it does not.
  least <- min(found$mean + noise_span(problem$reps, length(found$sites)) * found$error)
  theta <- theta_column(ray$theta(top$place))
  c(measured, list(theta = theta, attained = is.finite(top$place), searched = TRUE, least = least))
}

# The `index` of the site that stands for the maximum, its `place`, whether the risk there is `infinite`, and whether
# to `refine` the search around it.
choose_top <- function(sites, risk, error, range) {
  top <- function(index, place = sites[index], infinite = risk[index] == Inf, refine = FALSE) {
    list(index = index, place = place, infinite = infinite, refine = refine)
  }
  # Common random numbers make a constant risk constant up to rounding.
  level <- which(risk == max(risk) | risk >= max(risk) - 1e-7 * abs(max(risk)))
  best <- level[which.min(abs(sites[level]))]
  if (risk[best] == Inf || length(level) == length(sites)) {
    return(top(best))
  }
  outer <- list(3:1, length(sites) - 2:0)
  ends <- Filter(function(side) is.infinite(range[side]), order(-risk[c(1, length(sites))]))
  for (side in ends) {
    if (keeps_growing(risk[outer[[side]]], error[outer[[side]]])) {
      return(top(outer[[side]][3], range[side], infinite = TRUE))
    }
  }
  # A plateau is the supremum if no peak stands out from it, and it stands out from the middle.
  middle <- which.min(abs(sites))
  for (side in ends) {
    last <- outer[[side]][3]
    if (risk[last] >= risk[best] - error[best] && risk[middle] < risk[last] - 2 * error[last]) {
      return(top(last, range[side]))
    }
  }
  top(best, refine = TRUE)
}

# Steps that stay as large, over sites in geometric progression, add up to infinity.
keeps_growing <- function(risk, error) {
  steps <- diff(risk)
  all(steps > 4 * error[-1] + 1e-7 * abs(risk[-1])) && steps[2] >= 0.8 * steps[1]
}
