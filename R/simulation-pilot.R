# A pilot scan looks at many thetas with few samples, to find the few that deserve a whole simulation.
#
# It starts from sites on every scale of the problem. It then bisects around each peak and valley of a risk, or of the
# gap between two, until the neighbours are level with it. It also bisects towards each theta at which a statistic of
# the data meets a number that a rule names, one of a rule's contrasts is 0, or two rules agree on average.

pilot_settings <- list(
  # A twentieth of `reps`, within these limits. With the most, a risk is known to about an eighth.
  share = 1 / 20, samples = c(16, 128),
  # Enough doublings and halvings to find a feature 1e10 times narrower than its distance from the centre.
  most_rounds = 48,
  # Noisy or wavy risks have peaks without end.
  most_added = 400,
  # How many peaks of each curve get a whole simulation.
  most_peaks = 4,
  # A default curve takes this many sites on each side of a feature, and this many in all, this many units apart.
  feature_sites = 3, most_feature_sites = 40, finest = 1 / 8
)

# A study at `sites`, in parts: the rules' `risks`, the `gaps` between each pair's risks, the `disagreements` between
# their estimates, `statistics` of the data, and the rules' `contrasts`.
pilot_scan <- function(problem, rules, path, seed) {
  problem$reps <- ceiling(nearest_in(pilot_settings$samples, pilot_settings$share * problem$reps))
  pairs <- rule_pairs(length(rules))
  statistics <- watched_statistics(rules)
  # Vectors are searched along one ray from 0, where their differences need not pass through 0.
  compared <- if (parameter_count(problem$model) == 1) pairs
  measure <- function(losses, estimates, batch) {
    c(
      losses, pair_differences(losses, pairs), pair_differences(estimates, compared),
      statistic_series(statistics, batch), contrast_series(rules, batch)
    )
  }
  sizes <- c(
    risks = length(rules), gaps = length(pairs$a), disagreements = length(compared$a), statistics = length(statistics),
    contrasts = sum(lengths(lapply(rules, `[[`, "contrasts")))
  )
  in_parts <- function(found) {
    lapply(rlang::set_names(names(sizes)), function(part) study_rows(found, rep(names(sizes), sizes) == part))
  }
  look <- function(sites) run_study(problem, rules, theta_list(path$theta(sites)), measure, seed, pilot = TRUE)
  first <- ladder_sites(path, ladder$pilot_reach)
  named <- both_signs(unlist(lapply(rules, rule_constants)))
  to_add <- function(sites, found) {
    scan <- in_parts(found)
    turns <- scan_turns(scan)
    meetings <- c(
      meeting_gaps(scan$statistics, named), meeting_gaps(scan$contrasts, 0), meeting_gaps(scan$disagreements, 0)
    )
    added <- c(sites_beyond(path, sites, scan$risks$mean), sites_between(sites, c(turns - 1, turns, meetings), 1))
    utils::head(added, max(0, length(first) + pilot_settings$most_added - length(sites)))
  }
  found <- refine_search(path, first, look, to_add, pilot_settings$most_rounds)
  c(in_parts(found[names(found) != "sites"]), found["sites"])
}

# Those that the rules are known to read, and the commonest for any other rule.
watched_statistics <- function(rules) {
  common <- lapply(c("mean", "sd", "var", "sum"), new_statistic)
  each <- lapply(rules, function(rule) if (length(rule_constants(rule)) > 0) unname(rule$statistics) %||% common)
  unique(unlist(unname(each), recursive = FALSE))
}

contrast_series <- function(rules, batch) {
  unlist(lapply(unname(rules), function(rule) {
    values <- lapply(unname(rule$statistics), batch_statistic, batch)
    lapply(rule$contrasts, function(contrast) rep_len(as.double(peek(do.call(contrast, values))), batch$size))
  }), recursive = FALSE)
}

# A risk that falls ever faster at the last sites is heading for a valley further out.
sites_beyond <- function(path, sites, risk) {
  outermost <- list(3:1, length(sites) - 2:0)[is.infinite(path$space$range)]
  unlist(lapply(outermost, function(i) {
    first_fall <- risk[, i[1]] - risk[, i[2]]
    falling <- first_fall > same_risk * abs(risk[, i[1]]) & risk[, i[2]] - risk[, i[3]] > first_fall
    distance <- 2 * (sites[i[3]] - path$centre)
    if (any(falling, na.rm = TRUE) && abs(distance) <= path$farthest) path$centre + distance
  }))
}

# The gaps between sites in which a statistic passes one of the numbers, with neither site a standard deviation from it.
meeting_gaps <- function(statistics, numbers) {
  last <- ncol(statistics$mean)
  unlist(lapply(numbers, function(number) {
    away <- statistics$mean - number
    side <- sign(away) * (abs(away) > sqrt(statistics$variance))
    passes <- side[, -1, drop = FALSE] * side[, -last, drop = FALSE] < 0
    which(colSums(passes, na.rm = TRUE) > 0)
  }))
}

# Each pair's difference in risk as a share of their sum, so that a lead shows however small the risks are.
relative_gaps <- function(scan) {
  size <- abs(scan$risks$mean)
  pairs <- rule_pairs(nrow(size))
  lapply(scan$gaps[c("mean", "error")], `/`, size[pairs$a, , drop = FALSE] + size[pairs$b, , drop = FALSE])
}

# The sites at which a risk or a relative gap turns, and differs from a neighbour by more than the noise.
scan_turns <- function(scan) {
  curves <- Map(rbind, scan$risks[c("mean", "error")], relative_gaps(scan))
  unique(unlist(lapply(seq_len(nrow(curves$mean)), function(i) {
    value <- curves$mean[i, ]
    error <- curves$error[i, ]
    turns <- c(turning_points(value, error, 1), turning_points(value, error, -1))
    differs <- function(beside) abs(value[beside] - value[turns]) > error[beside] + error[turns]
    turns[(differs(turns - 1) | differs(turns + 1)) %in% TRUE]
  })))
}

# The inner peaks (`side` 1) or valleys (-1) of a curve. A level top counts by its two ends. A peak counts only if the
# curve falls by more than the noise on both sides, before it rises any higher.
turning_points <- function(value, error, side) {
  value <- side * value
  known <- which(!is.na(value))
  runs <- rle(signif(value[known], -log10(same_risk)))
  last <- known[cumsum(runs$lengths)]
  first <- known[cumsum(runs$lengths) - runs$lengths + 1]
  level <- runs$values
  noise <- error[first]
  falls <- function(top, beyond) {
    beyond <- beyond[cumsum(level[beyond] > level[top]) == 0]
    any(level[top] - level[beyond] > pmin(noise[top], noise[beyond]), na.rm = TRUE)
  }
  tops <- which(diff(sign(diff(level))) < 0) + 1
  tops <- Filter(function(top) falls(top, (top - 1):1) && falls(top, (top + 1):length(level)), tops)
  unique(c(first[tops], last[tops]))
}

highest_of <- function(indices, value) utils::head(indices[order(-value[indices])], pilot_settings$most_peaks)

# Default thetas ----

#' @export
default_theta.minimaxr_model <- function(problem, rules, detailed = TRUE) {
  theta <- NextMethod()
  simulated <- rules[is_simulated(rules)]
  if (detailed && length(simulated) > 0) with_features(theta, problem, simulated) else theta
}

# The thetas of a curve, widened and filled in to show the peaks and valleys that they would miss. A curve does not
# depend on the far reaches of the space, so code that fails there only ends the scan.
with_features <- function(theta, problem, rules, path = problem_path(problem, rules)) {
  scan <- if (is.null(problem$model$space$points)) peek(pilot_scan(problem, rules, path, pilot_seed))
  if (is.null(scan)) {
    return(theta)
  }
  places <- path$place(scan$sites)
  turns <- unlist(lapply(seq_along(rules), function(i) {
    risk <- scan$risks$mean[i, ]
    lapply(c(1, -1), function(side) highest_of(turning_points(risk, scan$risks$error[i, ], side), side * risk))
  }))
  missed <- Filter(function(turn) !shows_turn(theta, places, scan, turn), turns)
  if (length(missed) == 0) {
    return(theta)
  }
  reach <- pilot_settings$feature_sites
  around <- unique(nearest_in(c(1, length(places)), outer(missed, c(0, rbind(1:reach, -(1:reach))), `+`)))
  # The scan crowds into a valley that reaches 0, far closer than a plot can show.
  if (!path$scale_free) around <- around[!duplicated(round(scan$sites[around] / (pilot_settings$finest * path$scale)))]
  added <- places[utils::head(around, pilot_settings$most_feature_sites)]
  even <- even_sites(range(theta, added))
  sort(unique(c(if (length(theta) > length(even)) theta, even, added)))
}

# Whether the risks at the theta nearest to a turn of the scan are those at the turn, to within the scan's noise.
shows_turn <- function(theta, places, scan, turn) {
  nearest <- theta[which.min(abs(theta - places[turn]))]
  level <- vapply(seq_len(nrow(scan$risks$mean)), function(i) {
    risk <- scan$risks$mean[i, ]
    abs(stats::approx(places, risk, nearest, rule = 2, ties = "ordered")$y - risk[turn]) <= scan$risks$error[i, turn]
  }, NA)
  places[turn] == nearest_in(range(theta), places[turn]) && all(level, na.rm = TRUE)
}
