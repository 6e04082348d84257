# Under a mixture of conjugate priors, the posterior of a straight estimand is a mixture of t or normal distributions.
# Its mean and its quantiles are found for all samples at once.

# Of a quantile, in scales of the narrowest part. The core takes its own to the same share.
mixture_tolerance <- 1e-11

# The `student` posterior of each part of the prior; NULL for a part that has none, or has an improper arm.
student_parts <- function(prior, problem, estimand) {
  lapply(mixture_parts(prior)$priors, function(part) {
    if (all(vapply(part[["arms"]], `[[`, "", "kind") == "normal")) {
      estimand_posterior(problem$model, part, estimand, 1, problem$call)[["student"]]
    }
  })
}

# The same `solver`, which gives the posterior quantiles at `probs`, or else the mean, by that quicker way if it can.
with_student_mixture <- function(solver, prior, problem, estimand, probs = NULL) {
  force(solver)
  parts <- if (use_shortcuts() && prior$kind == "joint_mixture") student_parts(prior, problem, estimand)
  if (is.null(parts) || any(lengths(parts) == 0)) {
    return(solver)
  }
  replace(solver, "solve", list(function(statistic) {
    mixture <- student_mixture(parts, prior, problem, statistic)
    if (!all(is.finite(mixture$weight + mixture$centre + log(mixture$scale)))) {
      return(solver$solve(statistic))
    }
    answers <- lapply(probs %||% list(NULL), function(p) {
      estimate <- if (is.null(p)) rowSums(mixture$weight * mixture$centre) else mixture_quantile(mixture, p)
      error <- mixture_tolerance * rowSums(mixture$weight * (mixture$scale + abs(mixture$centre - estimate)))
      list(estimate = estimate, unique = rep(TRUE, length(estimate)), error = error)
    })
    if (length(answers) == 1) answers[[1]] else bind_actions(answers)
  }))
}

# Matrices of the `weight`, `centre`, `scale` and `freedom`, with a row for each statistic and a column for each part.
student_mixture <- function(parts, prior, problem, statistic) {
  columns <- function(values) do.call(cbind, lapply(values, rep_len, nrow(statistic)))
  field <- function(name) columns(lapply(parts, function(part) nested_actions(list(action = part[[name]]), statistic)))
  logs <- columns(Map(function(part, weight) {
    log(weight) + conjugate_evidence(part, problem$model, statistic, problem$call)
  }, prior$priors, prior$weights))
  weight <- exp(logs - across_parts(pmax, logs))
  list(
    weight = weight / rowSums(weight), centre = field("centre"), scale = field("scale"),
    freedom = columns(lapply(parts, `[[`, "freedom"))
  )
}

across_parts <- function(f, values) c(do.call(f, asplit(values, 2)))

# The log of the marginal density at each row of `statistic`, but for a term that all priors share.
conjugate_evidence <- function(prior, model, statistic, call) {
  if (prior$kind != "independent") {
    return(log_evidence(prior, model, statistic, call))
  }
  arm <- function(i) {
    spread <- sqrt(prior$arms[[i]]$sd^2 + core_resolution(model$arms[[i]])^2)
    stats::dnorm(statistic[, i], prior$arms[[i]]$mean, spread, log = TRUE)
  }
  arm(1) + arm(2)
}

# By bisection between the parts' own quantiles. Each part counts its smaller tail, which keeps the digits in a gap
# between two of them.
mixture_quantile <- function(mixture, p) {
  own <- mixture$centre + mixture$scale * repeat_each(stats::qt(p, mixture$freedom[1, ]), nrow(mixture$scale))
  lower <- across_parts(pmin, own)
  width <- across_parts(pmax, own) - lower
  for (step in seq_len(ceiling(log2(max(1, width / across_parts(pmin, mixture$scale) / mixture_tolerance))))) {
    width <- width / 2
    z <- (lower + width - mixture$centre) / mixture$scale
    tails <- mixture$weight * stats::pt(-abs(z), mixture$freedom)
    excess <- (rowSums(mixture$weight * (z > 0)) - p) + rowSums((1 - 2 * (z > 0)) * tails)
    lower <- lower + width * (excess < 0)
  }
  lower + width / 2
}
