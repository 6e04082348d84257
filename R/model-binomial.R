#' Coin tosses
#'
#' How well can the chance of a success be estimated from `n` independent trials? The two models are the same
#' problem and differ in what `x` is: the `n` outcomes, each 0 or 1, or their total.
#'
#' \deqn{P(T = t) = \binom{n}{t} \theta^t (1 - \theta)^{n - t}, \qquad 0 \le \theta \le 1.}{
#'   P(T = t) = choose(n, t) theta^t (1 - theta)^(n - t), 0 <= theta <= 1.}
#'
#' The sufficient statistic is the total \eqn{T}. [estimators] says which rules have exact risks. The conjugate prior is
#' [prior_beta()].
#'
#' @param n The number of trials, within the [limits][minimaxr-package].
#' @inheritParams model
#' @inherit model return
#' @examples
#' risk_curve(model_binomial(10), ~ x / n, theta = 0.5)
#' estimates(model_bernoulli(4), mean, x = c(TRUE, TRUE, FALSE, TRUE))
#' model_binomial(10, space = c(0, 0.2), estimand = ~ theta / (1 - theta))
#' @export
model_binomial <- function(n, ..., space = NULL, estimand = ~theta) {
  check_named(...)
  new_trials("binomial", "Binomial(n, theta)", n, space, estimand)
}

#' @rdname model_binomial
#' @export
model_bernoulli <- function(n, ..., space = NULL, estimand = ~theta) {
  check_named(...)
  new_trials(c("bernoulli", "binomial"), "Bernoulli(theta)", n, space, estimand)
}

new_trials <- function(class, label, n, space, estimand, call = caller_env()) {
  n <- check_count(n, 1e10, "`n` counts the trials. The chance of success is `theta`.", arg = "n", call = call)
  new_model(class, "binomial", label, n, c(0, 1), space, estimand, statistic = "total", call = call)
}

#' @export
data_text.minimaxr_model_binomial <- function(model) sprintf("X ~ Binomial(%.0f, theta)", model$n)

#' @export
data_text.minimaxr_model_bernoulli <- function(model) data_text.default(model)

#' @export
check_data.minimaxr_model_binomial <- function(model, x, call) {
  x <- check_numbers(x, arg = "x", call = call)
  if (length(x) != 1) {
    refuse(c(
      "{.arg x} must be one count, not of length {length(x)}.",
      i = "For single trials use {.fn model_bernoulli}. For several counts use {.arg statistic}."
    ), call = call)
  }
  check_statistic(model, x, "x", call)
}

#' @export
check_data.minimaxr_model_bernoulli <- function(model, x, call) {
  x <- check_sample(x, model$n, call)
  check_each(x, x == 0 | x == 1, "0 or 1", "For a count of successes use {.fn model_binomial}.", "x", call)
}

#' @export
statistic_of.minimaxr_model_binomial <- function(model, x) sum(x)

#' @export
check_statistic.minimaxr_model_binomial <- function(model, statistic, arg, call) {
  count <- round(statistic)
  check_each(statistic, is_whole(statistic) & count >= 0 & count <= model$n,
    sprintf("a whole number between 0 and n = %.0f", model$n), "It counts the successes.", arg, call
  )
  count
}

#' @export
typical_statistics.minimaxr_model_binomial <- function(model, theta) {
  round(seq(0, model$n, length.out = min(model$n, 1e4) + 1))
}

#' @export
finite_outcomes.minimaxr_model_binomial <- function(model) 0:model$n

#' @export
sufficiency.minimaxr_model_binomial <- function(model) {
  advice <- "`x` is one count here. Write `x / n` for the share and `n` for the trials, or use `model_bernoulli()`."
  list(
    single = TRUE,
    refused = c(mean = advice, median = advice, var = advice, sd = advice, length = advice, `[` = advice)
  )
}

#' @export
sufficiency.minimaxr_model_bernoulli <- function(model) {
  n <- model$n
  found <- total_sufficiency(n, c(0, 1))
  # The total says how many values are 0 and how many 1, and these ignore their order.
  variance <- bquote(.statistic * (.(n) - .statistic) / .(n * (n - 1)))
  found$calls <- c(found$calls, list(
    var = variance, sd = call("sqrt", variance), median = bquote((sign(2 * .statistic - .(n)) + 1) / 2),
    min = bquote(as.double(.statistic == .(n))), max = quote(sign(.statistic))
  ))
  c(found, most_read = 20)
}

# In so large a sample, the rounding of `x / n` next to 1 is a visible share of the error.
#' @export
statistic_monomial.minimaxr_model_binomial <- function(model) if (model$n > 1e6) monomial(model$n)

#' @export
draw_samples.minimaxr_model_binomial <- function(model, theta, reps) {
  matrix(stats::qbinom(stats::runif(reps), model$n, theta), 1)
}

#' @export
draw_samples.minimaxr_model_bernoulli <- function(model, theta, reps) {
  matrix(as.double(stats::runif(model$n * reps) < repeat_each(theta, model$n)), model$n)
}

#' @export
jeffreys_prior.minimaxr_model_binomial <- function(model) prior_beta(0.5, 0.5)

#' @export
conjugate_posterior.minimaxr_model_binomial <- function(model, prior, statistic) {
  shapes <- beta_shapes(prior)
  if (!is.null(shapes)) prior_beta(shapes[1] + statistic, shapes[2] + (model$n - statistic))
}

#' @export
conjugate_rule.minimaxr_model_binomial <- function(model, prior, loss) {
  shapes <- beta_shapes(prior)
  if (is.null(shapes) || !loss$functional %in% c("mean", "mode")) {
    return(NULL)
  }
  # The mode is the mean with one imaginary success and failure fewer, as long as it stays inside (0, 1).
  if (loss$functional == "mode") shapes <- shapes - 1
  total <- model$n + sum(shapes)
  if (min(shapes) >= 0) segment(value = shapes[1] / total, slope = model$n / total, excess = -sum(shapes) / total)
}

#' @export
known_minimax.minimaxr_model_binomial <- function(model, loss) {
  if (loss$kind == "squared" && !is_restricted(model)) {
    prior <- prior_beta(sqrt(model$n) / 2, sqrt(model$n) / 2)
    list(estimator = est_bayes(prior, loss), prior = prior)
  }
}
