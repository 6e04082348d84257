# Maxima and comparisons of two rules, `first` and `second`, whose risks have closed forms.

said_to_dominate <- function(found) {
  printed <- paste(utils::capture.output(print(found)), collapse = " ")
  c(grepl("first\\W*\\sdominates", printed), grepl("second\\W*\\sdominates", printed))
}

# `risks(theta)` has a column for each rule, and `theta` is dense enough to show every change in their order.
judge_comparison <- function(judge, found, risks, theta) {
  lower <- function(theta, i, by) risks(theta)[, i] < risks(theta)[, 3 - i] * (1 - by)
  said <- said_to_dominate(found)
  simulated <- found$method[1] == "simulation"
  for (i in 1:2) {
    name <- c("first", "second")[i]
    if (said[i]) judge$claim(paste(name, "is said to dominate"), !any(lower(theta, 3 - i, 1e-6)))
    if (!simulated && all(lower(theta, i, 0.01))) judge$claim(paste(name, "is not said to dominate"), said[i])
    for (row in which(found$best == name)) {
      wrong <- lower(theta[theta > found$from[row] & theta < found$to[row]], 3 - i, 1e-6)
      # A simulation places the ends of a stretch only roughly.
      if (length(wrong) > 0) judge$claim(paste(name, "is said to be best"), !(if (simulated) all else any)(wrong))
    }
  }
}

# The MLE that est_linear() multiplies ignores the space, so the risk is a quadratic in theta.
sweep_own_linear <- function(judge) {
  n <- sample(2:8, 1)
  case <- one_of(
    list(bquote(model_discrete(~ dbinom(x, .(n), theta), 0:.(n))), function(t) t * (1 - t) / n, bquote(x / .(n))),
    list(bquote(model_continuous(~ dnorm(x, theta, .(1 / n)), c(-Inf, Inf))), function(t) 1 / n^2, quote(x)),
    list(quote(model_continuous(~ 2 * exp(-4 * abs(x - theta)), c(-Inf, Inf))), function(t) 1 / 8, quote(x))
  )
  range <- round(stats::runif(2, c(0.05, 0.6), c(0.4, 0.95)), 2)
  model <- rlang::call_modify(case[[1]], space = range)
  slope <- sample(4:15, 1) / 16
  intercept <- (1 - slope) * stats::runif(1)
  risks <- function(t) cbind(case[[2]](t) + 0 * t, slope^2 * case[[2]](t) + (intercept - (1 - slope) * t)^2)
  shrunk <- one_of(call("est_linear", slope, intercept), bquote(~ .(slope) * .(case[[3]]) + .(intercept)))
  inner <- stats::optimize(function(t) risks(t)[, 2], range, maximum = TRUE, tol = 1e-9)$maximum
  found <- judge$run(call("max_risk", model, shrunk))
  judge$equal("maximum in an own model", found$max_risk, c(max(risks(c(range, inner))[, 2]), 0))
  found <- judge$run(bquote(compare_risk(.(model), list(first = ~ .(case[[3]]), second = .(shrunk)))))
  judge_comparison(judge, found, risks, seq(range[1], range[2], length.out = 201))
}

# The plug-in's risk is linear in cos(2 k theta), so it is greatest where k theta is 0 or pi / 2.
sweep_scale_estimand <- function(judge) {
  se <- log_uniform(1e-3, 10)
  spread <- log_uniform(1e-3, 4)
  k <- spread / se
  level <- one_of(-1, 1, round(stats::runif(1, -1, 1), 2))
  risks <- function(t) {
    variance <- -expm1(-spread^2) * (2 * sin(k * t)^2 - expm1(-spread^2) * cos(2 * k * t)) / 2
    cbind(variance + (expm1(-spread^2 / 2) * cos(k * t))^2, (level - cos(k * t))^2)
  }
  model <- bquote(model_normal(sd = .(se), estimand = ~ cos(.(k) * theta)))
  if (with_chance(0.4)) model$space <- c(-4, 4) / k
  plug_in <- if (is.null(model$space)) quote(est_mle()) else bquote(~ cos(.(k) * x))
  found <- judge$run(call("max_risk", model, plug_in))
  judge$equal("maximum for a periodic estimand", found$max_risk, c(max(risks(c(0, pi / 2) / k)[, 1]), 0))
  found <- judge$run(bquote(compare_risk(.(model), list(first = .(plug_in), second = est_constant(.(level))))))
  judge_comparison(judge, found, risks, c(seq(-3.9, 3.9, length.out = 200), c(-1, 1) * acos(level)) / k)
}

sweep_scale_weight <- function(judge) {
  se <- log_uniform(1e-3, 100)
  width <- se * one_of(log_uniform(0.01, 0.2), log_uniform(10, 1e4))
  center <- stats::runif(1, -3, 3) * max(se, width)
  model <- call("model_normal", sd = se)
  loss <- bquote(loss_weighted(loss_squared(), ~ 1 + 3 * exp(-((theta - .(center)) / .(width))^2)))
  judge$equal("maximum under a weight", judge$run(call("max_risk", model, quote(~x), loss))$max_risk, c(4 * se^2, 0))
  # Shrinking gains only within a few standard errors of 0, and a positive weight changes no order.
  found <- judge$run(bquote(compare_risk(.(model), list(first = ~x, second = ~ x / 2), .(loss))))
  judge_comparison(judge, found, function(t) cbind(se^2 + 0 * t, (se^2 + t^2) / 4), se * seq(-6, 6, 0.1))
}

# Whether the first count is 0, against its mean given the total. The event is common or is never seen.
zero_count_pair <- function() {
  n <- sample(3:10, 1)
  range <- one_of(c(0.25, 2), c(12, 20))
  list(
    model = bquote(model_poisson(.(n), estimand = ~ exp(-theta), space = .(range))),
    first = quote(~ x[1] == 0), second = quote(~ (1 - 1 / n)^sum(x)), theta = seq(range[1], range[2], length.out = 50),
    risks = function(t) exp(-2 * t) * cbind(expm1(t), expm1(t / n))
  )
}

first_toss_pair <- function() {
  n <- sample(22:40, 1)
  range <- one_of(c(0.2, 0.7), c(1e-7, 1e-6))
  list(
    model = call("model_bernoulli", n, space = range), first = quote(~ (x[1] + x[n]) / 2), second = quote(~ mean(x)),
    theta = seq(range[1], range[2], length.out = 50), risks = function(t) outer(t * (1 - t), 1 / c(2, n))
  )
}

shrinkage_pair <- function() {
  n <- sample(2:9, 1)
  se <- 10^sample(-4:4, 1)
  shift <- se * one_of(0, round(one_of(-1, 1) * log_uniform(3, 1e4)))
  slope <- sample(2:6, 1) / 8
  list(
    model = bquote(model_sampler(~ rnorm(n, theta, .(se * sqrt(n))), n = .(n), space = c(-Inf, Inf))),
    first = bquote(~ .(shift) + .(slope) * (mean(x) - .(shift))), second = quote(~ mean(x)),
    theta = shift + se * seq(-8, 8, 0.1),
    risks = function(t) cbind((slope * se)^2 + ((1 - slope) * (t - shift))^2, se^2 + 0 * t)
  )
}

sweep_simulated_pair <- function(judge) {
  pair <- one_of(zero_count_pair, first_toss_pair, shrinkage_pair)()
  theta <- sample(pair$theta, 1)
  found <- judge$run(call("risk_curve", pair$model, pair$first, theta = theta, reps = 1000))
  judge$equal("simulated risk", found$risk, c(pair$risks(theta)[1], 5 * found$error))
  rules <- call("list", first = pair$first, second = pair$second)
  judge_comparison(judge, judge$run(call("compare_risk", pair$model, rules, reps = 400)), pair$risks, pair$theta)
}

# The second rule is better where the unknown mean is the one that it guesses, and far worse elsewhere.
sweep_simulated_nuisance <- function(judge) {
  mean <- one_of(0, sample(-20:20, 1))
  comparison <- bquote(compare_risk(
    model_normal_variance(.(sample(3:6, 1)), mean = .(mean)),
    list(first = ~ var(x), second = ~ sum((x - .(mean))^2) / (n + 2)),
    reps = 1000
  ))
  refused <- function(e) if (!grepl("mean", conditionMessage(e))) stop(e)
  found <- tryCatch(judge$run(comparison), minimaxr_error = refused)
  decided <- !is.null(found) && any(said_to_dominate(found), found$best %in% c("first", "second"))
  judge$claim("a winner is named whatever the mean", !decided)
}
