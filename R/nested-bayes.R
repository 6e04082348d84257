# Bayes rules and credible intervals from conjugate posteriors, as expressions in two statistics.

# The posterior of the `estimand`, as functions that give expressions: its `mean()`, `quantile(p)`, `chance(a, b)` of
# an interval, and the Bayes `action(loss)` or the `shortest(level)` interval. Each gives NULL where it knows none, and
# so does this. A t or normal posterior has its parameters as `student`. The prior is first multiplied by the `weight`.
estimand_posterior <- function(model, prior, estimand, weight, call) UseMethod("estimand_posterior")

# A posterior that is `centre + scale * T`, for a t distribution. It is normal if the `freedom` is infinite.
student_posterior <- function(centre, scale, freedom) {
  quantile <- function(p) bquote(.(centre) + .(stats::qt(p, freedom)) * .(scale))
  below <- function(value) bquote(pt((.(value) - .(centre)) / .(scale), .(freedom)))
  list(
    mean = function() if (freedom > 1) centre, quantile = quantile,
    student = list(centre = centre, scale = scale, freedom = freedom),
    chance = function(a, b) call("-", if (b == Inf) 1 else below(b), if (a == -Inf) 0 else below(a)),
    action = function(loss) {
      if (loss$symmetric && freedom > (loss[["p"]] %||% 0)) {
        centre
      } else if (loss$kind == "linex" && freedom == Inf) {
        bquote(.(centre) - .(loss$a / 2) * .(scale)^2)
      }
    },
    shortest = function(level) lapply(0.5 + c(-0.5, 0.5) * level, quantile)
  )
}

#' @export
estimand_posterior.minimaxr_model_normal_mean_variance <- function(model, prior, estimand, weight, call) {
  if (prior$kind %in% c("points", "joint_mixture")) {
    return(NULL)
  }
  posterior <- normal_inverse_gamma_update(prior, model, call)
  shape <- posterior$shape - (variance_power(weight) %||% NA)
  if (!isTRUE(shape > 0)) {
    return(NULL)
  }
  line <- affine_form(estimand)
  power <- variance_power(estimand)
  if (!is.null(line) && line[2] != 0 && line[3] == 0) {
    scale <- bquote(sqrt(.(line[2]^2 / shape / posterior$n) * .(posterior$scale)))
    student_posterior(at_theta_call(estimand, list(posterior$mean, 0)), scale, 2 * shape)
  } else if (isTRUE(power != 0) && (factor <- unit_value(estimand)) > 0) {
    variance_power_posterior(factor, power, shape, posterior$scale)
  } else {
    list(mean = function() monomials_mean(estimand, posterior, shape))
  }
}

# The power of the variance that an expression is a multiple of; NULL if it is none.
variance_power <- function(expr) if (!is.null(expr) && !"theta1" %in% all.names(expr)) homogeneous_degree(expr)

unit_value <- function(expr, mean = 1) batch_function(expr, c("theta1", "theta2"))(mean, 1)

# Of `factor * V^power`, where V is inverse gamma. That is `scale^power` times the same for a scale of 1, and the Bayes
# rules for one parameter give the constant.
variance_power_posterior <- function(factor, power, shape, scale) {
  times <- function(constant) bquote(.(factor * constant) * .(scale)^.(power))
  at_unit_scale <- function(rule) {
    estimand <- rlang::new_formula(NULL, bquote(theta^.(power)), baseenv())
    model <- model_normal_variance(1, mean_known = TRUE, estimand = estimand)
    estimates(model, rule(prior_inverse_gamma(shape - 1 / 2, 1 / 2)), statistic = 1)
  }
  below <- function(value) {
    variance <- (value / factor)^(1 / power)
    if (value <= 0) 0 else bquote(pchisq(2 * .(scale) / .(variance), .(2 * shape), lower.tail = .(power < 0)))
  }
  list(
    mean = function() if (shape > power) times(inverse_gamma_moment(shape, power)),
    quantile = function(p) times(stats::qgamma(p, shape, lower.tail = power < 0)^-power),
    chance = function(a, b) call("-", if (b == Inf) 1 else below(b), below(a)),
    action = function(loss) {
      if (shape > 1 / 2 && loss$kind %in% c("power", "stein", "zero_one")) {
        times(at_unit_scale(function(prior) est_bayes(prior, loss))$estimate)
      }
    },
    shortest = function(level) {
      ends <- if (shape > 1 / 2) at_unit_scale(function(prior) ci_credible(prior, level, hpd = TRUE))
      lapply(c(ends$lower, ends$upper), times)
    }
  )
}

# Gamma(shape - power) / Gamma(shape), by way of the beta function, which keeps its digits for a large shape.
inverse_gamma_moment <- function(shape, power) {
  if (power == 0) 1 else exp(sign(power) * (lbeta(shape - max(power, 0), abs(power)) - lgamma(abs(power))))
}

# The posterior mean of a sum of terms that are each a power of the variance, perhaps times the mean.
monomials_mean <- function(estimand, posterior, shape) {
  form <- read_combination(estimand)
  means <- Map(function(term, factor) {
    of_mean <- homogeneous_degree(at_theta_call(term, list(quote(theta1), 1)))
    power <- homogeneous_degree(at_theta_call(term, list(1, quote(theta2))))
    if (!isTRUE(of_mean %in% 0:1) || !isTRUE(shape > power + of_mean / 2)) {
      return(NULL)
    }
    constant <- factor * unit_value(term) * inverse_gamma_moment(shape, power)
    # abs(theta1) has the degree of theta1, but not its sign.
    if (isTRUE(unit_value(term, -1) == (-1)^of_mean * unit_value(term))) {
      product_call(c(constant, call("^", posterior$scale, power), if (of_mean == 1) posterior$mean))
    }
  }, form$terms, form$factors)
  if (all(lengths(means) > 0)) Reduce(function(a, b) call("+", a, b), means, form$constant)
}

#' @export
estimand_posterior.minimaxr_model_two_arms <- function(model, prior, estimand, weight, call) {
  line <- affine_form(estimand)
  priors <- switch(prior$kind, independent = prior$arms, flat = , jeffreys = list(prior, prior))
  if (any(is.null(line), is.null(priors), is_restricted(model), !identical(weight, 1))) {
    return(NULL)
  }
  priors <- Map(prior_in, priors, model$arms)
  means <- Map(function(arm, prior, statistic) {
    rule <- conjugate_rule(arm, prior, loss_squared())
    mle <- call("/", statistic, statistic_scale(arm))
    if (!is.null(rule)) bquote(.(rule[[1, "value"]]) + .(rule[[1, "slope"]]) * (.(mle) - .(rule[[1, "pivot"]])))
  }, model$arms, priors, expression(x1, x2))
  if (any(lengths(means) == 0)) {
    return(NULL)
  }
  centre <- at_theta_call(estimand, means)
  if (!has_normal_arms(model)) {
    return(list(mean = function() centre))
  }
  variances <- unlist(Map(function(arm, prior) normal_weights(arm, prior)[1] * arm$sd^2 / arm$n, model$arms, priors))
  student_posterior(centre, sqrt(sum(line[-1]^2 * variances)), Inf)
}

has_normal_arms <- function(model) model$kind == "two_arms" && all(vapply(model$arms, `[[`, "", "kind") == "normal")

ask_posterior <- function(posterior, question, ...) if (!is.null(posterior[[question]])) posterior[[question]](...)

bayes_action_call <- function(posterior, loss) {
  switch(loss$kind,
    squared = ask_posterior(posterior, "mean"),
    linear = ask_posterior(posterior, "quantile", loss$under / (loss$under + loss$over)),
    regret = if (!is.null(mean <- ask_posterior(posterior, "mean"))) call("+", 1, call(">", mean, 0)),
    test = bayes_test_call(posterior, loss$null, loss$type2 / (loss$type1 + loss$type2)),
    ask_posterior(posterior, "action", loss)
  )
}

# Rejects where the chance of the `null` is below `least`. A half-line need only be compared with a quantile.
bayes_test_call <- function(posterior, null, least) {
  if (is.null(posterior[["chance"]])) {
    NULL
  } else if (null[1] == -Inf && is.finite(null[2])) {
    call(">", posterior$quantile(least), null[2])
  } else if (null[2] == Inf && is.finite(null[1])) {
    call("<", posterior$quantile(1 - least), null[1])
  } else {
    call("<", posterior$chance(null[1], null[2]), least)
  }
}

# Normal posteriors of one scale are shifts of each other, and so are their actions under a user's loss of the error.
# The `solver` gives that shift at one sample. At given data it is asked for each, as it also states an error.
shifted_action_call <- function(student, loss, problem, solver) {
  shifts <- use_shortcuts() && !isTRUE(problem$applies_only) && is.numeric(student$scale) && loss$kind == "custom"
  if (shifts && core_loss(loss, problem$model, problem$call)$of_error) {
    sample <- cbind(0, 0)
    found <- solver$solve(sample)
    if (found$unique) call("+", student$centre, found$estimate - nested_actions(list(action = student$centre), sample))
  }
}

# No quadrature reaches far enough to see an exponential outgrow the tail of a t distribution.
check_linex_exists <- function(students, name, call) {
  if (any(unlist(lapply(students, `[[`, "freedom")) < Inf)) {
    refuse(c(
      "{rule_name(name)} does not exist: under a t posterior, the LINEX risk of every action is infinite.",
      i = "Use a loss that grows no faster than a power, or a model whose variance is known."
    ), "problem", call)
  }
}

#' @export
as_nested_rule.minimaxr_estimator_bayes <- function(estimator, problem, name) {
  loss <- loss_to_build_for(estimator, problem, name)
  delayedAssign("solver", joint_bayes(estimator, problem, name))
  solved <- function(by = solver) without_closed_form(estimator, by, problem, name)
  if (identical(loss[["scores"]], "interval")) {
    rule <- bayes_interval(estimator$prior, loss, problem, name)
    return(if (is.null(rule$ends[[1]][["action"]])) solved() else replace(rule, "engine", list(new_engine("nested"))))
  }
  base <- unweighted(loss)
  if (base$kind == "regret") need_two_arms(problem$model, "loss_regret", problem$call)
  estimand <- if (base$kind == "regret") quote(theta2 - theta1) else estimand_call(problem, name)
  weight <- product_call(weight_calls(loss, problem))
  posterior <- estimand_posterior(problem$model, estimator$prior, estimand, weight, problem$call)
  action <- bayes_action_call(posterior, base) %||% shifted_action_call(posterior[["student"]], base, problem, solver)
  if (is.null(action)) {
    if (loss$kind == "linex") check_linex_exists(student_parts(estimator$prior, problem, estimand), name, problem$call)
    if (!base$kind %in% c("squared", "linear")) {
      return(solved())
    }
    share <- if (base$kind == "linear") base$under / (base$under + base$over)
    return(solved(with_student_mixture(solver, estimator$prior, problem, estimand, share)))
  }
  c(nested_rule(paste0(loss$summary, ", ", estimator$prior$label), without_brackets(action)), gives = loss[["scores"]])
}

#' @export
as_nested_rule.minimaxr_estimator_credible <- function(estimator, problem, name) {
  estimand <- estimand_call(problem, name)
  posterior <- estimand_posterior(problem$model, estimator$prior, estimand, 1, problem$call)
  tails <- 0.5 + c(-0.5, 0.5) * estimator$level
  ends <- if (estimator$hpd) {
    ask_posterior(posterior, "shortest", estimator$level)
  } else {
    lapply(tails, ask_posterior, posterior = posterior, question = "quantile")
  }
  if (length(Filter(length, ends)) < 2) {
    solver <- function() {
      general <- joint_credible(estimator, problem)
      if (estimator$hpd) general else with_student_mixture(general, estimator$prior, problem, estimand, tails)
    }
    return(without_closed_form(estimator, solver(), problem, name))
  }
  nested_interval(estimator$label, lapply(ends, without_brackets), estimator$level)
}

# The rule is then solved at each sample, so its risk is simulated. `solver` is evaluated only for a prior that has one.
without_closed_form <- function(estimator, solver, problem, name) {
  if (estimator$prior$kind %in% c("flat", "jeffreys") && problem$model$kind != "two_arms") {
    refuse(c(
      "{rule_name(name)} has no closed form for this estimand and loss, and an improper prior needs one.",
      i = "Use {.fn prior_normal_inverse_gamma}."
    ), "problem", problem$call)
  }
  rule <- solved_counts_rule(solver)
  if (isTRUE(problem$applies_only)) {
    return(rule)
  }
  if (!gives_interval(rule)) {
    return(as_simulated(rule, problem))
  }
  whole <- as_simulated(rule[setdiff(names(rule), c("gives", "level"))], problem)
  interval_rule(rule$text, level = rule$level, whole = c(whole, width = 2))
}
