# Who has the lowest risk where, when some risks are simulated.
#
# All the rules meet on the same samples, exact ones too, and a win must stand out from the noise of the paired
# differences. A stretch belongs to every rule that nobody beats there.

simulated_comparison <- function(problem, rules) {
  check_searchable(problem$model, problem, rules)
  path <- search_path(problem$model)
  seed <- draw_seeds(1)
  count <- length(rules)
  # Sites that are added later lie between ones that have been tested, and share their noise.
  span <- noise_span(problem$reps, choose(count, 2) * length(search_sites(path, rules)))
  look <- function(sites) list(wins = find_wins(problem, rules, path$theta(sites), span, seed))
  leaders <- function(found) apply(found$wins, 2, unbeaten, count, simplify = FALSE)
  at_changes <- function(sites, found) sites_between(sites, changes(leaders(found)), 3)
  found <- refine_search(path, rules, look, at_changes, rounds = 3)

  best <- leaders(found)
  last <- changes(best)
  before <- found$sites[last]
  after <- found$sites[last + 1]
  if (is.null(path$space$points)) before <- after <- (before + after) / 2
  list(
    from = path$place(c(path$space$range[1], after)), to = path$place(c(before, path$space$range[2])),
    best = best[c(1, last + 1)],
    searched = is.null(path$space$points), method = "simulation", beats = matrix(rowSums(found$wins) > 0, count)
  )
}

# Noise could in principle leave every rule beaten by another, and then none is singled out.
unbeaten <- function(wins, count) {
  free <- colSums(matrix(wins, count)) == 0
  which(free | !any(free))
}

changes <- function(items) which(!vapply(seq_along(items)[-1], function(i) identical(items[[i - 1]], items[[i]]), NA))

# A column for each theta, which holds the matrix whose [a, b] says that a has a lower risk than b.
find_wins <- function(problem, rules, theta, span, seed) {
  count <- length(rules)
  pairs <- utils::combn(count, 2)
  a <- pairs[1, ]
  b <- pairs[2, ]
  found <- run_study(problem, lapply(rules, function(rule) engine_on_batch(rule$engine, problem, rule)),
    theta_list(theta), with_differences(a, b), seed
  )
  rows <- function(values, i) values[i, , drop = FALSE]
  known <- known_risks(problem, rules, theta, lapply(found, rows, seq_len(count)), span)
  gap <- rows(found$mean, -seq_len(count))
  noise <- span * rows(found$error, -seq_len(count)) + rows(known$missed, a) + rows(known$missed, b)

  # Two exact risks need no samples, and nor does an infinite one.
  plain_gap <- rows(known$risk, a) - rows(known$risk, b)
  settled <- !is.finite(plain_gap) | !(is_simulated(rules)[a] | is_simulated(rules)[b])
  gap[settled] <- plain_gap[settled]
  noise[settled] <- 0
  noise <- noise + 1e-7 * pmin(abs(rows(known$risk, a)), abs(rows(known$risk, b)))

  wins <- matrix(FALSE, count^2, NROW(theta))
  wins[a + count * (b - 1), ] <- (gap < -noise) %in% TRUE
  wins[b + count * (a - 1), ] <- (gap > noise) %in% TRUE
  wins
}

with_differences <- function(a, b) {
  force(a)
  force(b)
  function(losses, estimates) c(losses, Map(`-`, losses[a], losses[b]))
}

# The best `risk` that is known for each rule and theta. Where samples `missed` part of an exact risk, as they do with
# rare large losses, they are trusted that much less.
known_risks <- function(problem, rules, theta, losses, span) {
  exact <- !is_simulated(rules)
  check_tails(lapply(losses, function(values) values[!exact, , drop = FALSE]), names(rules)[!exact], problem)
  risk <- losses$mean
  if (any(exact)) {
    risk[exact, ] <- matrix(by_engine(engine_curves, problem, rules[exact], theta)$risk, sum(exact), byrow = TRUE)
  }
  list(risk = risk, missed = pmax(abs(risk - losses$mean) - span * losses$error, 0))
}
