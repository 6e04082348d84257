#' A normal mean
#'
#' How well can a mean be estimated from `n` normal values with a known standard deviation?
#'
#' \deqn{X_1, \ldots, X_n \sim N(\theta, \sigma^2)}{X1, ..., Xn ~ N(theta, sd^2)}
#'
#' The sufficient statistic is the sample mean. Risks are computed by quadrature for every rule when `n = 1`, and
#' otherwise for rules that read `x` only through `mean(x)`, `sum(x)` and `length(x)`.
#'
#' @param n The sample size, within the [limits][minimaxr-package].
#' @param sd The standard deviation of one value: not its variance, and not the standard error of the mean.
#' @inheritParams model
#' @inherit model return
#' @examples
#' risk_curve(model_normal(4, sd = 3), mean, theta = 0)
#' max_risk(model_normal(space = c(-1, 1)), est_mle())
#' @export
model_normal <- function(n = 1, ..., sd = 1, space = NULL, estimand = ~theta) {
  check_named(...)
  size <- check_count(n, 1e15, "`n` is the sample size. The mean is `theta`.")
  sd <- check_positive(sd, "`sd` is the standard deviation of one value.")
  label <- paste0("N(theta, ", variance_text(sd), ")")
  new_model("normal", "normal", label, size, c(-Inf, Inf), space, estimand,
    statistic = "mean", sd = sd, offered = if (!missing(n)) size
  )
}

#' @export
check_data.minimaxr_model_normal <- function(model, x, call) check_sample(x, model$n, call)

#' @export
statistic_of.minimaxr_model_normal <- function(model, x) mean.default(x)

#' @export
check_statistic.minimaxr_model_normal <- function(model, statistic, arg, call) statistic

#' @export
typical_statistics.minimaxr_model_normal <- function(model, theta) {
  ends <- range(theta) + c(-3, 3) * model$sd / sqrt(model$n)
  seq(ends[1], ends[2], length.out = 401)
}

#' @export
statistic_monomial.minimaxr_model_normal <- function(model) monomial(1)

#' @export
sufficiency.minimaxr_model_normal <- function(model) {
  n <- model$n
  list(single = n == 1, calls = list(mean = quote(.statistic), sum = call("*", quote(.statistic), n), length = n))
}

#' @export
draw_samples.minimaxr_model_normal <- function(model, theta, reps) {
  noise <- normal_noise(model$n, reps, model$sd)
  if (identical(theta, 0)) noise else add_to_columns(noise, theta)
}

#' @export
is_location.minimaxr_model_normal <- function(model) TRUE

#' @export
jeffreys_prior.minimaxr_model_normal <- function(model) prior_flat()

# The weights that the posterior mean gives to the sample mean and to the prior mean.
normal_weights <- function(model, prior) {
  if (prior$kind == "normal") {
    ratio <- model$n * (prior$sd / model$sd)^2
    c(1 / (1 + 1 / ratio), 1 / (1 + ratio))
  } else if (prior$kind == "flat" && all(is.infinite(prior$support))) {
    c(1, 0)
  }
}

#' @export
conjugate_posterior.minimaxr_model_normal <- function(model, prior, statistic) {
  weights <- normal_weights(model, prior)
  if (!is.null(weights)) {
    mean <- sum(weights * c(statistic, prior$mean %||% 0))
    sd <- model$sd * sqrt(weights[1] / model$n)
    # Further from 0, the rounding of the mean would show in probabilities. The general posterior has none.
    if (abs(mean) < 1e7 * sd) prior_normal(mean, sd)
  }
}

#' @export
conjugate_rule.minimaxr_model_normal <- function(model, prior, loss) {
  weights <- normal_weights(model, prior)
  if (is.null(weights)) {
    return(NULL)
  }
  # Under a loss of the error, the action lies a fixed way from the posterior mean.
  sd <- model$sd * sqrt(weights[1] / model$n)
  shift <- if (loss$symmetric || loss$functional == "mean") {
    0
  } else if (loss$kind == "linear") {
    sd * loss_quantile(loss, stats::qnorm)
  } else if (loss$kind == "linex") {
    -loss$a * sd^2 / 2
  }
  center <- prior$mean %||% 0
  if (!is.null(shift)) segment(pivot = center, value = center + shift, slope = weights[1], excess = -weights[2])
}

# On an unbounded space, the flat prior's rule is minimax under any loss of the error: it has constant risk on the
# line, and that is the limit of the Bayes risks of ever wider priors.
#' @export
known_minimax.minimaxr_model_normal <- function(model, loss) {
  unbounded <- is.infinite(model$space$range)
  if (is_bowl_shaped(loss) && any(unbounded)) {
    list(estimator = est_mle(), prior = prior_flat())
  } else if (loss$of_error && all(unbounded)) {
    list(estimator = est_bayes(prior_flat(), loss), prior = prior_flat())
  }
}
