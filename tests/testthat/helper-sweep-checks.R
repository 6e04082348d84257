# What the sweep asks of each verb. A check draws its own problem, and hands what it finds to the `judge`.

random_problem <- function(..., loss = random_sweep_loss) {
  model <- random_model(...)
  loss <- loss(model)
  list(model = model, loss = loss, units = model$units, size = model$units$scale^loss$degree)
}

rule_for <- function(problem) random_sweep_rule(problem$model, isTRUE(problem$loss$inside))

# The call of a verb, in which each noun of the sweep is stated in the units.
verb_call <- function(verb, problem, ..., units = problem$units) {
  stated <- function(x) if (is.list(x) && is.function(x$call)) x$call(units) else x
  as.call(c(as.name(verb), lapply(list(problem$model, ..., loss = problem$loss), stated)))
}

rules_call <- function(rules) {
  list(call = function(units) as.call(c(quote(list), lapply(rules, function(rule) rule$call(units)))))
}

standard_theta <- function(theta, units) (theta - units$shift) / units$scale

# Data that the prior can produce.
random_data <- function(model, prior) {
  theta <- clamp_to(prior$atoms[1] %||% stats::median(prior$knots), model$range)
  if (is.null(model$outcomes)) {
    return(dyadic(theta + model$se * stats::runif(1, -1.5, if (model$family == "uniform") -0.1 else 2) *
      (if (model$natural[1] == 0) min(theta, 1) else 1), model$se * min(1, abs(theta) + (model$center == 0)) / 4))
  }
  outcomes <- model$outcomes(theta)
  outcomes[sample.int(length(outcomes), 1, prob = exp(model$log_density(outcomes, theta) / 2))]
}

sweep_risk_curve <- function(judge, count = 2) {
  problem <- random_problem()
  model <- problem$model
  rule <- rule_for(problem)
  theta <- random_places(model, 2, one_of(3, 3, 10, 30))
  ends <- model$range[is.finite(model$range) & (model$range != 0 | !is.null(model$outcomes))]
  theta <- if (count > 2) {
    sort(dyadic(seq(theta[1], theta[2], length.out = count), model$se / 2^8))
  } else {
    tiny <- if (model$range[1] == 0 && model$natural[1] == 0) min(log_uniform(1e-6, 0.1), model$range[2])
    c(theta, ends[sample.int(length(ends), min(1, length(ends)))], tiny)
  }
  found <- judge$run(verb_call("risk_curve", problem, rule, theta = in_units(theta, problem$units)))
  scale <- problem$units$scale
  for (i in sample.int(length(theta), min(3, length(theta)))) {
    judge$equal("risk", found$risk[i], problem$size * brute_risk(problem, rule, theta[i]), found$error[i])
  }
  truth <- model$truth(theta[i])
  bias <- scale * brute_mean(model, rule, theta[i], function(a) a - truth)
  squared <- scale^2 * brute_mean(model, rule, theta[i], function(a) (a - truth)^2)
  judge$equal("bias", found$bias[i], bias + c(0, 1e-9 * sqrt(squared[1])))
  judge$equal("bias^2 + variance", found$bias[i]^2 + found$variance[i], squared)
}

sweep_long_curve <- function(judge) sweep_risk_curve(judge, sample(200:600, 1))

sweep_lottery <- function(judge) {
  problem <- random_problem()
  rules <- list(a = rule_for(problem), b = rule_for(problem))
  theta <- random_places(problem$model, 1)
  lottery <- list(call = function(units) call("est_random", rules_call(rules)$call(units), c(1, 3)))
  found <- judge$run(verb_call("risk_curve", problem, lottery, theta = in_units(theta, problem$units)))
  risks <- vapply(rules, function(rule) brute_risk(problem, rule, theta), numeric(2))
  judge$equal("risk of a lottery", found$risk, problem$size * c(risks %*% c(1, 3) / 4), found$error)
}

# The package's own curve in standard units, which `sweep_risk_curve()` holds against brute force.
standard_curve <- function(problem, rule) {
  nouns <- lapply(list(problem$model, rule, problem$loss), function(noun) eval(noun$call(standard_units)))
  function(theta) suppressWarnings(risk_curve(nouns[[1]], nouns[[2]], nouns[[3]], theta)$risk)
}

sweep_max_risk <- function(judge) {
  problem <- random_problem(bounded = with_chance(0.6))
  model <- problem$model
  rule <- rule_for(problem)
  found <- judge$run(verb_call("max_risk", problem, rule))
  theta <- c(random_places(model, 25), random_places(model, 15, 40))
  top <- theta[which.max(standard_curve(problem, rule)(theta))]
  judge$at_least("maximum", found$max_risk, problem$size * brute_risk(problem, rule, top))
  at <- standard_theta(found$theta, problem$units)
  if (found$attained && is.finite(found$max_risk) && abs(at - model$center) < 100 * model$se) {
    judge$equal("risk at the maximum", found$max_risk, problem$size * brute_risk(problem, rule, at))
    near <- clamp_to(at + model$se * c(-1e-2, -1e-4, 1e-4, 1e-2), model$range)
    near <- near[near > model$natural[1]]
    judge$at_least("local maximum", found$max_risk, c(problem$size * max(standard_curve(problem, rule)(near)), 0))
  }
}

sweep_bayes_risk <- function(judge) {
  problem <- random_problem()
  model <- problem$model
  rule <- rule_for(problem)
  # Each count adds a kink to the risk.
  crowded <- !is.null(model$outcomes) && !is.null(problem$loss$kinks) && model$n * model$center > 6
  prior <- if (crowded || model$family == "own") random_sweep_prior(model, "discrete") else random_sweep_prior(model)
  found <- judge$run(verb_call("bayes_risk", problem, rule, prior))
  places <- if (is.null(model$outcomes)) rule$knots else utils::head(model$outcomes(model$center), 60)
  levels <- c(rule$levels, suppressWarnings(rule$at(places[is.finite(places)] %||% numeric())))
  if (is.finite(found$bayes_risk)) {
    knots <- c(kinked_thetas(problem, levels[is.finite(levels)] %||% numeric()), rule$knots)
    average <- brute_average(model, prior, standard_curve(problem, rule), knots = knots)
    judge$equal("Bayes risk", found$bayes_risk, problem$size * average, found$error)
  }
}

sweep_bayes_rule <- function(judge) {
  problem <- random_problem(bounded = TRUE)
  # On a user's density, the Bayes rule of a continuous prior takes seconds.
  prior <- random_sweep_prior(problem$model, if (problem$model$family == "own") "discrete" else sweep_priors)
  rule <- rule_for(problem)
  bayes <- list(call = function(units) call("est_bayes", prior$call(units)))
  found <- judge$run(verb_call("bayes_risk", problem, rules_call(list(bayes = bayes, other = rule)), prior))
  judge$at_least("least Bayes risk", found$bayes_risk[2], c(found$bayes_risk[1], 0))
}

sweep_posterior <- function(judge) {
  problem <- random_problem(plain = TRUE)
  model <- problem$model
  units <- problem$units
  prior <- random_sweep_prior(model)
  m <- random_data(model, prior)
  stated <- list(model$call(units), prior$call(units), statistic = model$statistic(m, units))
  posterior <- judge$run(as.call(c(quote(posterior_dist), stated)))
  found <- glance(posterior)
  rounding <- 2 * .Machine$double.eps * abs(units$shift)
  mean <- brute_average(model, prior, identity, m)
  sd <- sqrt(brute_average(model, prior, function(t) (t - mean[1])^2, m)[1])
  judge$equal("posterior mean", found$mean, c(in_units(mean[1], units), units$scale * (mean[2] + 1e-9 * sd)))
  judge$equal("posterior sd", found$sd, units$scale * c(sd, 1e-15 * abs(mean[1])))
  below <- function(q) brute_average(model, prior, function(t) t <= q, m, q)
  cut <- random_places(model, 1)
  judge$equal("posterior probability", prior_probability(posterior, -Inf, in_units(cut, units)), below(cut))
  level <- stats::runif(1)
  q <- standard_theta(quantile(posterior, level), units) + c(-1, 1) * (1e-8 * sd + rounding / units$scale + 1e-14)
  judge$at_least("quantile from below", level, below(q[1]))
  judge$at_least("quantile from above", below(q[2])[1], c(level, 0))
  marginal <- brute_mass(model, prior, function(t) 1, m) / brute_mass(model, prior, function(t) 1 + 0 * t)[1]
  found <- judge$run(as.call(c(quote(marginal_density), stated)))
  judge$equal("marginal density", found$density, marginal / model$jacobian(m, units), found$error)
}

sweep_bayes_action <- function(judge) {
  problem <- random_problem()
  model <- problem$model
  units <- problem$units
  prior <- random_sweep_prior(model)
  m <- random_data(model, prior)
  statistic <- model$statistic(m, units)
  other <- model$truth(random_places(model, 1))
  stated <- in_units(other, units)
  found <- judge$run(verb_call("posterior_risk", problem, prior, estimate = stated, statistic = statistic))
  cost <- function(action) brute_posterior_risk(problem, prior, m, action)
  judge$equal("posterior risk", found$posterior_risk, problem$size * cost(other), found[["error"]])
  bayes <- list(call = function(units) call("est_bayes", prior$call(units)))
  action <- judge$run(verb_call("estimates", problem, bayes, statistic = statistic))$estimate
  action <- standard_theta(action, units)
  # The action is rounded to the doubles of its units.
  beside <- action + c(0, -1, 1) * .Machine$double.eps * abs(units$shift) / units$scale
  least <- min(vapply(unique(beside), function(a) cost(a)[1], 0))
  for (rival in clamp_to(c(other, action + model$se * c(-3e-4, 3e-4)), sort(model$truth(model$range)))) {
    judge$at_least("Bayes action", sum(cost(rival)), c(least, 0))
  }
}

sweep_comparison <- function(judge) {
  problem <- random_problem(bounded = with_chance(0.8))
  rules <- list(a = rule_for(problem), b = rule_for(problem))
  found <- judge$run(verb_call("compare_risk", problem, rules_call(rules)))
  theta <- random_places(problem$model, 30, 5) + problem$model$se / pi / 1e3
  risks <- cbind(a = standard_curve(problem, rules$a)(theta), b = standard_curve(problem, rules$b)(theta))
  best <- as.character(found$best[findInterval(in_units(theta, problem$units), found$from)])
  for (i in which(best %in% names(rules))) {
    judge$at_least("best rule", min(risks[i, ]), risks[i, best[i]] * c(1, 1e-7))
  }
}

sweep_tuning <- function(judge) {
  problem <- random_problem(bounded = TRUE, plain = TRUE, loss = function(model) squared_sweep_loss())
  model <- problem$model
  theta <- random_places(model, 2)
  member <- function(value) coded_rule(model, bquote(.(value) * (m - a) + a), list(a = theta[2]))
  family <- list(call = function(units) bquote(function(value) .(member(quote(value))$call(units))))
  found <- judge$run(verb_call("tune_estimator", problem, family, c(0, 1), theta = in_units(theta[1], problem$units)))
  risk <- function(value) brute_risk(problem, member(value), theta[1])
  judge$equal("tuned risk", found$risk, problem$size * risk(found$value))
  judge$at_least("least risk", problem$size * stats::optimize(function(v) risk(v)[1], 0:1)$objective, c(found$risk, 0))
}

sweep_minimax <- function(judge) {
  repeat {
    problem <- random_problem(bounded = TRUE)
    model <- problem$model
    quick <- model$family %in% c("binomial", "poisson", "listed") && model$n < 30 ||
      is.null(problem$loss$kinks) && !model$family %in% c("own", "uniform") && model$n < 1e4
    if (quick && problem$loss$convex) break
  }
  fit <- judge$run(verb_call("minimax", problem))
  judge$at_least("minimax gap", fit$upper, c(fit$lower, 0))
  prior <- random_sweep_prior(model, "discrete")
  found <- judge$run(verb_call("minimax_bounds", problem, rule_for(problem), prior))
  judge$at_least("minimax above a Bayes risk", fit$upper, c(found$lower, 0))
  judge$at_least("minimax below a maximum", found$upper, c(fit$lower, 0))
  nouns <- lapply(list(model, problem$loss), function(noun) eval(noun$call(problem$units)))
  theta <- in_units(c(model$range, random_places(model, 9)), problem$units)
  risks <- risk_curve(nouns[[1]], fit$estimator, nouns[[2]], theta)
  judge$at_least("minimax rule's risk", fit$upper, c(max(risks$risk), max(risks$error)))
}

sweep_loss_value <- function(judge) {
  problem <- random_problem(plain = TRUE)
  at <- random_places(problem$model, 2)
  units <- problem$units
  stated <- in_units(at, units)
  found <- judge$run(call("loss_value", problem$loss$call(units), stated[1], stated[2], problem$model$call(units)))
  judge$equal("loss", found, problem$size * c(problem$loss$value(at[1], at[2]), 1e-15))
}

# James and Stein's risk is d - (d - 2)^2 E 1 / (d - 2 + 2 K), for a Poisson K with mean half the noncentrality.
sweep_mean_vector <- function(judge) {
  d <- round(log_uniform(3, 300))
  n <- random_size()
  se <- random_scale()
  z <- stats::rnorm(d) * log_uniform(0.01, 10)
  slope <- stats::runif(1)
  lambda <- stats::runif(1, 0.1, 3)
  found <- judge$run(bquote(risk_curve(
    model_mvnormal(.(d), n = .(n), cov = diag(.(n * se^2), .(d))),
    list(est_james_stein(), est_linear(.(slope)), est_soft_threshold(.(lambda * se))),
    theta = .(z * se)
  )))
  risks <- se^2 * c(
    d - (d - 2)^2 * poisson_mean(function(k) 1 / (d - 2 + 2 * k), sum(z^2) / 2),
    slope^2 * d + (1 - slope)^2 * sum(z^2), sum(soft_threshold_risk(z, lambda))
  )
  for (i in 1:3) {
    judge$equal("risk of a vector", found$risk[i], c(risks[i], 1e-14 * d * se^2), found$error[i])
    judge$equal("bias^2 + variance of a vector", found$bias[i]^2 + found$variance[i], c(risks[i], 0))
  }
}

sweep_finite <- function(judge) {
  size <- sample(2:5, 3, replace = TRUE)
  prob <- proportions(matrix(stats::rexp(size[1] * size[2])^3, size[1]), 1)
  table <- matrix(sample(0:9, size[1] * size[3], replace = TRUE), size[1]) * log_uniform(1e-6, 1e6)
  masses <- proportions(stats::runif(size[1]))
  model <- bquote(model_finite(matrix(.(c(prob)), .(size[1]))))
  loss <- bquote(loss_table(matrix(.(c(table)), .(size[1]))))
  least <- function(masses) sum(apply(crossprod(prob * masses, table), 1, min))
  prior <- call("prior_discrete", seq_len(size[1]), masses)
  found <- judge$run(bquote(bayes_risk(.(model), est_bayes(.(prior)), .(prior), .(loss))))
  judge$equal("finite Bayes risk", found$bayes_risk, c(least(masses), 0), found$error)
  fit <- judge$run(call("minimax", model, loss))
  atoms <- tidy(fit)
  judge$equal("finite lower bound", fit$lower, c(least(replace(0 * masses, atoms$theta, atoms$weight)), 0))
  risks <- risk_curve(eval(model), fit$estimator, eval(loss))$risk
  judge$equal("finite minimax risk", max(risks), fit$lower * c(1, 1e-8))
}
