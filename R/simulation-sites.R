# Where to look at a simulated risk. Each site costs a whole simulation, so they are few: close together where a
# pilot scan gives cause, and ever wider apart elsewhere.

ladder <- list(
  # In units of the path's scale, on each side of the centre.
  near = c(0, 0.5, 1, 1.5, 2, 3, 4, 8),
  # In multiples of the distance to the farthest feature. Growth is judged by the last three, which are evenly spaced
  # on the log scale.
  far = c(2, 4, 64, 1024),
  # A pilot's sites are this factor apart, unless that takes too many, and go as far as a search does.
  ratio = sqrt(2), most_rungs = 80, pilot_reach = 1024, probe_reach = 4,
  # A pilot's sites across a bounded space.
  even = 101
)

# Positions on a `problem_path()`, ascending, for a whole simulation each. `features` are from a pilot scan.
search_sites <- function(path, features = NULL) {
  if (!is.null(path$space$points)) {
    return(path$space$points)
  }
  range <- path$space$range
  steps <- path$scale * ladder$near
  # A pilot is too small to see rare losses, so the first few landmarks are visited whatever it found.
  marks <- path$landmarks[abs(path$landmarks) %in% utils::head(unique(abs(path$landmarks)), 4)]
  marks <- path$centre + round((marks - path$centre) / steps[2]) * steps[2]
  far <- outer(c(-1, 1) * path_reach(path, features), ladder$far)
  uneven <- if (diff(range) > 20 * path$scale) c(path$centre + c(-steps, steps, far), marks)
  sites_within(range, c(if (all(is.finite(range))) even_sites(range), uneven, features))
}

# The distance from the centre within which everything is known to happen.
path_reach <- function(path, features = NULL) {
  max(max(ladder$near) * path$scale, abs(c(0, path$landmarks, features) - path$centre))
}

# The landmarks, and sites in geometric progression from the centre and from each finite end. They begin below the
# smallest scale of the problem, and end at `beyond` times the largest.
ladder_sites <- function(path, beyond) {
  range <- path$space$range
  sizes <- abs(path$landmarks)
  shortest <- min(path$scale, sizes[sizes > 0], diff(range)) / 4
  longest <- if (all(is.finite(range))) diff(range) else beyond * path_reach(path)
  count <- min(ladder$most_rungs, ceiling(log(longest / shortest, ladder$ratio)) + 1)
  rungs <- exp(seq(log(shortest), log(longest), length.out = count))
  anchors <- unique(c(path$centre, range[is.finite(range)]))
  even <- if (all(is.finite(range))) seq(range[1], range[2], length.out = ladder$even)
  sites_within(range, c(outer(anchors, c(0, -rungs, rungs), `+`), even, path$landmarks))
}

# With the finite ends, and without sites that differ from their neighbour only by rounding.
sites_within <- function(range, sites) {
  sites <- sort(unique(c(range[is.finite(range)], sites[sites > range[1] & sites < range[2]])))
  sites[c(diff(sites) > 8 * .Machine$double.eps * abs(sites[-1]), TRUE) | sites == range[1]]
}

even_sites <- function(range) seq(range[1], range[2], length.out = 21)

# `count` more sites in each gap that begins at one of the positions `after`.
sites_between <- function(sites, after, count) {
  after <- unique(after[after >= 1 & after < length(sites)])
  setdiff(sites[after] + outer(sites[after + 1] - sites[after], seq_len(count) / (count + 1)), sites)
}

# Looks at the `sites`, and then for some rounds at those that `choose(sites, found)` adds. `look(sites)` returns a
# list of matrices with a column for each site. So does this, with the `sites` among them.
refine_search <- function(path, sites, look, choose, rounds) {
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
sparse_theta <- function(model, window = NULL) even_theta(search_ray(model), window)

even_theta <- function(ray, window = NULL) {
  range <- ray$space$range
  if (any(is.infinite(range))) range <- nearest_in(range, nearest_in(range, 0) + c(-4, 4) * ray$scale)
  ray$theta(ray$space$points %||% even_sites(window %||% range))
}
