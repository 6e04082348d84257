#' Poisson counts
#'
#' How well can the mean of `n` counts be estimated?
#'
#' \deqn{P(X_i = k) = e^{-\mu} \mu^k / k!, \qquad \mu = \mathrm{exposure} \times \theta, \quad \theta \ge 0.}{
#'   P(Xi = k) = exp(-mu) mu^k / k!, with mu = exposure theta and theta >= 0.}
#'
#' With an `exposure`, theta is a rate, and its MLE is `mean(x) / exposure`. [loss_kl()] and [loss_predictive()] refer
#' to one new count of the same exposure. Counts with unequal exposures tell no more than their total: take that as one
#' count, with the total exposure.
#'
#' The sufficient statistic is the total. [estimators] says which rules have exact risks. A sum takes time in
#' proportion to the square root of the expected total. With `n` above about 1,000, a maximum that is only approached at
#' infinity has fewer digits, and a warning says so. The conjugate prior is [prior_gamma()].
#'
#' @param n The sample size, within the [limits][minimaxr-package].
#' @param exposure The time, area or population over which each count is taken. `n` times it is at most 1e10.
#' @inheritParams model
#' @inherit model return
#' @examples
#' estimates(model_poisson(4), est_bayes(prior_gamma(3, rate = 2)), x = c(2, 0, 3, 1))
#'
#' # Four deaths in 1,767.5 person-years.
#' estimates(model_poisson(exposure = 1767.5), est_bayes(prior_gamma(16, rate = 15174)), x = 4)
#' @export
model_poisson <- function(n = 1, ..., exposure = 1, space = NULL, estimand = ~theta) {
  check_named(...)
  size <- check_sample_size(n)
  exposure <- check_exposure(exposure, size)
  label <- paste0("Poisson(", if (exposure != 1) paste0(number(exposure), " "), "theta)")
  new_model("poisson", "poisson", label, size, c(0, Inf), space, estimand,
    statistic = "total", exposure = exposure, offered = if (!missing(n)) size
  )
}

# The total exposure stands where n does, and has its limit.
check_exposure <- function(exposure, n, call = caller_env()) {
  if (is.data.frame(exposure) && length(exposure) == 1) exposure <- exposure[[1]]
  hint <- if (length(exposure) > 1) "For unequal exposures, add up the counts and use `exposure = sum(exposure)`."
  exposure <- check_positive(exposure, hint, "exposure", call)
  if (n * exposure > 1e10 || exposure < 1e-10) {
    refuse(c(
      "{.arg exposure} must be between 1e-10 and 1e10 / {.arg n}, not {describe(exposure)}.",
      i = "Measure it in other units. Theta is the mean count for an exposure of 1."
    ), "limit", call)
  }
  exposure
}

total_exposure <- function(model) model$n * model$exposure

#' @export
check_data.minimaxr_model_poisson <- function(model, x, call) {
  check_statistic(model, check_sample(x, model$n, call), "x", call)
}

#' @export
statistic_of.minimaxr_model_poisson <- function(model, x) sum(x)

#' @export
check_statistic.minimaxr_model_poisson <- function(model, statistic, arg, call) {
  round(check_each(statistic, is_whole(statistic) & statistic >= 0, "a whole number of at least 0", NULL, arg, call))
}

#' @export
typical_statistics.minimaxr_model_poisson <- function(model, theta) {
  ends <- stats::qpois(c(0.001, 0.999), total_exposure(model) * range(theta))
  round(seq(ends[1], ends[2], length.out = min(diff(ends), 1e4) + 1))
}

#' @export
sufficiency.minimaxr_model_poisson <- function(model) c(total_sufficiency(model$n, c(0, 1, 2, 5)), most_read = 5)

# A search goes out to any count up to this that a rule names. Beyond, its sums would take seconds.
largest_named_total <- 1e5

# A constant may be a total, a count or a rate. Every mean brings n into a rule, and taken for a count, that would send
# a search out to a total of n^2.
#' @export
mle_hints.minimaxr_model_poisson <- function(model, constants) {
  modest <- function(values, unit) values[abs(values) * unit < max(model$n / 2, 100)]
  totals <- constants[abs(constants) <= largest_named_total] / total_exposure(model)
  unique(c(modest(constants, min(1, model$exposure)), modest(constants, 1) / model$exposure, totals))
}

#' @export
theta_is_mean.minimaxr_model_poisson <- function(model, of) of == "statistic" || model$exposure == 1

#' @export
draw_samples.minimaxr_model_poisson <- function(model, theta, reps) {
  matrix(stats::qpois(stats::runif(model$n * reps), repeat_each(model$exposure * theta, model$n)), model$n)
}

#' @export
jeffreys_prior.minimaxr_model_poisson <- function(model) power_prior(-0.5)

#' @export
conjugate_posterior.minimaxr_model_poisson <- function(model, prior, statistic) {
  gamma <- gamma_parameters(prior)
  if (!is.null(gamma)) prior_gamma(gamma[1] + statistic, rate = gamma[2] + total_exposure(model))
}

#' @export
conjugate_rule.minimaxr_model_poisson <- function(model, prior, loss) {
  gamma <- gamma_parameters(prior)
  if (is.null(gamma) || !loss$functional %in% c("mean", "mode")) {
    return(NULL)
  }
  shape <- gamma[1] - (loss$functional == "mode")
  rate <- gamma[2] + total_exposure(model)
  if (shape >= 0) segment(value = shape / rate, slope = total_exposure(model) / rate, excess = -gamma[2] / rate)
}

# Under a multiple of (estimate - theta)^2 / theta the MLE has constant risk, and that is the limit of the Bayes risks
# of ever wider gamma priors. Their mass leaves every bounded set, so a lower end of the space changes nothing.
#' @export
known_minimax.minimaxr_model_poisson <- function(model, loss) {
  normalised <- unweighted(loss)$kind == "squared" && identical(weight_degree(loss, model), -1)
  if (normalised && model$space$range[2] == Inf) {
    list(estimator = if (is_restricted(model)) est_linear(1) else est_mle(), prior = prior_flat())
  }
}
