#' Your own discrete model
#'
#' How do estimators fare when each observation takes one of finitely many values, with chances that you can write
#' down?
#'
#' The chances must sum to 1, to within 1e-9. That is checked across the space at once, and again at each theta where
#' a risk is computed. For unbounded counts, list the values as far as they matter.
#'
#' With `n = 1`, risks are exact sums, and the `statistic` is the observation itself. With `n > 1` no
#' sufficient statistic is known: posteriors and estimates are exact for a sample `x`, risks are simulated, and
#' [minimax()] and [marginal_density()] are refused. A simulated Bayes rule takes a few milliseconds for each
#' distinct sample. If you know a sufficient statistic, give its distribution instead, with `n = 1`.
#'
#' Your code can only be sampled in theta, so maxima and crossings on an interval are marked `searched`. The chances may
#' jump as theta moves, and such places are located.
#'
#' Code made of arithmetic, comparisons, `if` and R's common density functions is worked out in C++, which is many times
#' quicker. Anything else is called in R.
#'
#' @param pmf A function `pmf(x, theta)` that returns the chance of one value, or a formula in those two names. It may
#'   be written for one pair at a time, with `if`.
#' @param support The values that an observation can take, within the [limits][minimaxr-package]. They may have
#'   [names][naming].
#' @param n The number of independent observations.
#' @param space The values that theta can take: `c(lower, upper)` or [space_points()]. `pmf` must work on all of it,
#'   finite ends included.
#' @inheritParams model
#' @inheritParams loss_custom
#' @inherit model return
#' @seealso [model_finite()] for a table of chances, and [model_continuous()] for a density.
#' @examples
#' genotype <- function(x, theta) choose(2, x) * theta^x * (1 - theta)^(2 - x)
#' max_risk(model_discrete(genotype, 0:2, space = c(0, 1)), list(est_mle(), est_minimax()))
#'
#' six <- model_discrete(genotype, 0:2, n = 6, space = c(0, 1))
#' estimates(six, est_bayes(prior_beta(1, 1)), x = c(0, 1, 1, 2, 0, 1))
#' @export
model_discrete <- function(pmf, support, ..., n = 1, space, estimand = ~theta, label = NULL) {
  check_named(...)
  size <- check_sample_size(n, most_sample_size)
  offered <- if (!missing(n)) size
  written <- keep_own_code(pmf, "`pmf`", offered)
  check_size(length(support), "`support`", "outcomes", most_outcomes)
  named <- distinct_names(value_names(support))
  support <- check_numbers(support)
  check_each(support, !duplicated(support), "free of repeats", "List each value once.")
  label <- check_label(label) %||% own_label(substitute(pmf), pmf, own_variables)
  model <- new_listed(sort(support), label, own_space(space), estimand,
    written = written, outcomes = named[order(support)], offered = offered
  )
  thetas <- model$space$points %||% trial_thetas(model$space$range)
  check_size(prod(length(thetas), length(support)), "The model", "pairs of a theta and an outcome")
  suppressWarnings(core_model(model)$masses(thetas, environment()))
  repeated_model(model, size)
}

most_outcomes <- 10000

new_listed <- function(support, label, space, estimand, ..., call = caller_env()) {
  new_model(c("listed", "own"), "listed", label, 1, space$range, space, estimand,
    statistic = "outcome", support = support, ..., call = call
  )
}

# `fn(x, theta)` works pair by pair.
pmf_values <- function(fn, x, theta, call = NULL) {
  masses <- fn(x, theta)
  if (!anyNA(masses) && min(masses) >= 0) {
    return(masses)
  }
  # Rounding can leave 1 - theta - ... just below 0.
  i <- match(TRUE, is.na(masses) | masses < -1e-15)
  if (!is.na(i)) {
    refuse(c(
      "{.arg pmf} must be a chance, but is {number(masses[i])} at x = {number(x[i])}, theta = {number(theta[i])}.",
      i = "Its arguments are the value and then theta. Mend any overflow, or narrow {.arg space} to where it holds."
    ), "code", call)
  }
  pmax.int(masses, 0)
}

log_mass_function <- function(fn, far_log) {
  force(fn)
  force(far_log)
  function(x, theta) logs_past_underflow(pmf_values(fn, x, theta), far_log, x, theta)
}

# A function that gives the chances of all the outcomes, theta by theta.
all_masses <- function(fn, support) {
  force(fn)
  size <- length(support)
  function(theta, call = NULL) {
    masses <- pmf_values(fn, rep.int(support, length(theta)), repeat_each(theta, size), call)
    totals <- .colSums(masses, size, length(theta))
    i <- which.max(abs(totals - 1))
    if (abs(totals[i] - 1) > 1e-9) {
      refuse(c(
        "{.arg pmf} must sum to 1, but sums to {describe(totals[i])} at theta = {number(theta[i])}.",
        i = "Add any missing values to {.arg support}, divide by the total, or narrow {.arg space}."
      ), "code", call)
    }
    masses
  }
}

#' @export
check_statistic.minimaxr_model_listed <- function(model, statistic, arg, call) {
  position <- match(signif(statistic, 14), signif(model$support, 14))
  must <- paste0("one of the model's outcomes {", listing(number(model$support)), "}")
  check_each(statistic, !is.na(position), must, arg = arg, call = call)
  model$support[position]
}

#' @export
typical_statistics.minimaxr_model_listed <- function(model, theta) model$support

#' @export
finite_outcomes.minimaxr_model_listed <- function(model) model$support

#' @export
draw_samples.minimaxr_model_listed <- function(model, theta, reps) {
  masses <- core_model(model)$masses
  uniform <- stats::runif(reps)
  distinct <- unique(theta)
  groups <- if (length(distinct) == 1) list(seq_len(reps)) else split(seq_len(reps), match(theta, distinct))
  drawn <- matrix(0, 1, reps)
  for (i in seq_along(groups)) {
    below <- cumsum(masses(distinct[i]))
    drawn[groups[[i]]] <- model$support[findInterval(uniform[groups[[i]]] * below[length(below)], below) + 1]
  }
  drawn
}
