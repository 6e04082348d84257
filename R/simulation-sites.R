# Where to look at a simulated risk. Each site costs a whole simulation, so they are few: close together where the
# rules give cause, and ever wider apart elsewhere.

# Positions on a `search_path()`, ascending. Towards an infinite end, each of the last two is 16 times as far out as the
# one before.
search_sites <- function(path, rules) {
  if (!is.null(path$space$points)) {
    return(path$space$points)
  }
  range <- path$space$range
  centre <- nearest_in(range, 0)
  steps <- path$scale * c(0, 0.5, 1, 1.5, 2, 3, 4, 8)
  near <- c(centre + c(-steps, steps), outer(path$scale * c(-2, 0, 2), rule_landmarks(rules), `+`))
  near <- centre + round((near - centre) / steps[2]) * steps[2]
  reach <- max(abs(nearest_in(range, near) - centre))
  far <- centre + outer(c(-reach, reach), c(2, 4, 64, 1024))
  even <- if (all(is.finite(range))) even_sites(range) else range[is.finite(range)]
  uneven <- if (diff(range) > 20 * path$scale) c(near, far)
  sort(unique(c(even, uneven[uneven > range[1] & uneven < range[2]])))
}

even_sites <- function(range) seq(range[1], range[2], length.out = 21)

# The numbers that the rules mention, on both sides of 0.
rule_landmarks <- function(rules) {
  marks <- lapply(rules, function(rule) {
    c(rule$shown, rule$core$hints, rule$core$intercept, rule$constants)
  })
  marks <- unique(abs(as.double(unlist(marks))))
  marks <- utils::head(marks[is.finite(marks) & marks < 1e30], 8)
  c(-marks, marks)
}

# `count` more sites in each gap that begins at one of the positions `after`.
sites_between <- function(sites, after, count) {
  after <- unique(after[after >= 1 & after < length(sites)])
  setdiff(sites[after] + outer(sites[after + 1] - sites[after], seq_len(count) / (count + 1)), sites)
}

# Looks at the first sites, and then for some rounds at those that `choose(sites, found)` adds. `look(sites)` returns a
# list of matrices with a column for each site. So does this, with the `sites` among them.
refine_search <- function(path, rules, look, choose, rounds) {
  sites <- search_sites(path, rules)
  found <- look(sites)
  for (round in seq_len(if (is.null(path$space$points)) rounds else 0)) {
    added <- choose(sites, found)
    if (length(added) == 0) break
    position <- order(c(sites, added))
    sites <- c(sites, added)[position]
    found <- Map(function(old, new) cbind(old, new)[, position, drop = FALSE], found, look(added))
  }
  c(found, list(sites = sites))
}

# The thetas of a curve when the user names none, and R code runs for each sample.
sparse_theta <- function(model, window = NULL) {
  ray <- search_ray(model)
  range <- ray$space$range
  if (any(is.infinite(range))) range <- nearest_in(range, nearest_in(range, 0) + c(-4, 4) * ray$scale)
  ray$theta(ray$space$points %||% even_sites(window %||% range))
}
