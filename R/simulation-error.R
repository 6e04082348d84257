# How far a simulated mean may be from the truth.
#
# The usual standard error is 0 for a sample with no variation, and too small for one whose variation rests on a few
# events. So, as in the Agresti-Coull interval, one more event is allowed for. It is as extreme as any that was seen or,
# where the loss never varied, as large as the rule is found to give on other data.

# The chance that noise passes any of the tests of one verdict.
false_alarm <- 0.001

# Risks that agree to this share are equal but for rounding, which grows with the distance of theta from 0.
same_risk <- 1e-7

# The standard errors of a study's means. `unseen` is from unseen_losses().
risk_errors <- function(losses, unseen, reps) {
  event <- pmax(extreme_deviation(losses, 1), extreme_deviation(losses, -1), unseen)
  hypotenuse(losses$error, event / reps)
}

# How many standard errors a difference must span, for a chance of `false_alarm` that noise passes any of `tests` tests.
noise_span <- function(reps, tests = 1) stats::qt(false_alarm / (2 * tests), reps - 1, lower.tail = FALSE)

# How far the true means may lie above (`side` 1) or below (-1) a study's, at that same chance. The t bound serves where
# events are many. Where they are few, one that is expected k times is missed with chance exp(-k): the "rule of three".
noise_margin <- function(found, side, unseen, reps, tests) {
  missed_events <- -log(false_alarm / (2 * tests))
  event <- pmax(extreme_deviation(found, side), unseen)
  hypotenuse(noise_span(reps, tests) * found$error, missed_events * event / reps)
}

# One infinite value settles a mean, so it has no deviation.
extreme_deviation <- function(found, side) {
  ifelse(is.finite(found$mean), abs((if (side > 0) found$highest else found$lowest) - found$mean), 0)
}

hypotenuse <- function(a, b) replace(a, TRUE, Mod(complex(real = a, imaginary = b)))

# Events that were not seen ----

unseen_settings <- list(
  # At each theta of a probe. Only estimates that are common there are looked for.
  probe_samples = 32,
  # A prior is judged by this many thetas, with this many samples at each.
  prior_thetas = 8, prior_samples = 64,
  # Ever larger mistakes are tried, until the loss tells one from no mistake.
  step_multiples = 10^(0:12)
)

# For each rule and theta, by how much an event that was not seen would change the loss. It is 0 where the loss varied,
# and where it provably cannot.
unseen_losses <- function(problem, rules, theta, losses, probe = unseen_probe(problem, rules)) {
  flat <- which(is.finite(losses$mean) & losses$lowest == losses$highest & is_simulated(rules), arr.ind = TRUE)
  unseen <- array(0, dim(losses$mean))
  unseen[flat] <- vapply(seq_len(nrow(flat)), function(k) {
    unseen_loss(problem, rules[flat[k, 1]], theta_at(theta, flat[k, 2]), losses$mean[flat[k, , drop = FALSE]], probe)
  }, 0)
  unseen
}

# A loss that varies with theta can hide that it never varies with the data, so some thetas are tried one by one.
average_unseen_losses <- function(problem, rules, draw_theta) {
  theta <- withr::with_preserve_seed({
    start_stream(pilot_seed)
    draw_theta(unseen_settings$prior_thetas)
  })
  problem$reps <- min(problem$reps, unseen_settings$prior_samples)
  losses <- run_study(problem, rules, theta_list(theta), seed = pilot_seed, pilot = TRUE)
  rowMeans(unseen_losses(problem, rules, theta, losses))
}

# `rule` is a list of one rule, whose loss at `theta` was always `seen`. An event that is rare at one theta is common at
# another, so this takes the rule's estimates at the nearest theta where they would give another loss.
unseen_loss <- function(problem, rule, theta, seen, probe) {
  here <- trial_estimates(problem, rule, theta, 1)
  if (here$certain) {
    return(0)
  }
  change <- function(estimates) {
    changes <- abs(as.double(peek(batch_losses(problem$model, problem, theta, drop_column(estimates)))) - seen)
    replace(changes, !is.finite(changes), 0)
  }
  others <- probe(names(rule))
  changes <- if (!is.null(others$estimates)) change(others$estimates)
  if (any(changes > 0)) {
    distance <- colSums(abs(t(others$theta) - c(theta)))
    return(max(changes[distance == min(distance[changes > 0])]))
  }
  # The rule never did otherwise. It might by 1, as an indicator does, or by a number that it names.
  steps <- max(1, abs(rule_constants(rule[[1]]))) * unseen_settings$step_multiples
  largest_change <- function(moved) max(0, unlist(lapply(moved, change)))
  truth <- rbind(c(spec_truth(problem$spec, theta, problem$call)))
  for (step in steps) {
    size <- largest_change(list(here$estimates + step, here$estimates - step))
    if (size > 0) {
      return(size)
    }
  }
  # No estimate does worse, as under zero-one loss.
  max(largest_change(list(truth)), abs(seen))
}

drop_column <- function(estimates) if (ncol(estimates) == 1) c(estimates) else estimates

# The rule's `estimates` on `size` samples, a row for each. They are `certain` if chance has no part in them: the rule
# draws no random number, and either it never reads the data or they were made without one.
trial_estimates <- function(problem, rule, theta, size) {
  withr::local_preserve_seed()
  problem$model <- model <- drawn_model(problem$model, rule, problem$call)
  start_stream(pilot_seed)
  if (size > 1) size <- min(size, batch_size(values_per_sample(problem, theta)))
  start <- random_state()
  batch <- new_batch(model, draw_samples(model, theta, size), size, theta)
  drawn <- random_state()
  estimates <- batch_estimates(rule[[1]], names(rule), batch, problem$call)
  constant <- isTRUE(rule[[1]]$ignores_data) || is_constant_estimator(rule[[1]]$estimator)
  list(
    estimates = matrix(as.double(estimates), size),
    certain = identical(drawn, random_state()) && (constant || identical(start, drawn))
  )
}

is_constant_estimator <- function(estimator) is.list(estimator) && identical(estimator[["slope"]], 0)

# A function from a rule's name to its distinct `estimates` across the space, each with the `theta` that gave it. They
# are worked out once, and only if asked for.
unseen_probe <- function(problem, rules, path = problem_path(problem, rules)) {
  known <- new.env(FALSE, emptyenv())
  delayedAssign("thetas", probe_thetas(problem, rules, path))
  at_theta <- function(theta, name) {
    estimates <- peek(unique(trial_estimates(problem, rules[name], theta, unseen_settings$probe_samples)$estimates))
    list(estimates = estimates, theta = rbind(c(theta))[rep(1, NROW(estimates)), , drop = FALSE])
  }
  function(name) {
    rlang::env_cache(known, name, do.call(Map, c(list(rbind), lapply(thetas, at_theta, name))))
  }
}

# Data that are possible in a restricted space may be common only outside it. A sampler need not work there.
probe_thetas <- function(problem, rules, path) {
  along <- function(path) theta_list(path$theta(path$space$points %||% ladder_sites(path, ladder$probe_reach)))
  model <- problem$model
  if (!has_likelihood(model) || parameter_count(model) > 1 || !is_restricted(model)) {
    return(along(path))
  }
  problem$model$space <- space_interval(model$natural)
  c(along(path), peek(along(problem_path(problem, rules))))
}
