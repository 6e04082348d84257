# Simulated risks. The errors shown are Monte Carlo noise.

theta <- seq(-1, 1, length.out = 5)
n <- 25

replicated <- function(rule) {
  function(theta) vapply(theta, function(t) mean(replicate(1e4, (rule(rnorm(n, t)) - t)^2)), 0)
}

simulated <- function(rule, model = model_normal(n)) {
  function(theta) risk_curve(model, rule, theta = theta, reps = 1e4)$risk
}

# The second moment of the middle order statistic.
middle <- (n + 1) / 2
median_risk <- integrate(function(x) x^2 * dbeta(pnorm(x), middle, middle) * dnorm(x), -Inf, Inf)$value

compare("The median of 25 normal values, 5 thetas, 10,000 samples", rep(median_risk, 5), points = theta, list(
  minimaxr = entry(simulated(median)),
  replicate = entry(replicated(median))
))

# A rule that costs almost nothing, so that what is timed is the machinery around it.
weights <- seq_len(n) / sum(seq_len(n))
weighted <- function(x) sum(weights * x)

compare("An opaque R function, 5 thetas, 10,000 samples", rep(sum(weights^2), 5), points = theta, list(
  minimaxr = entry(simulated(weighted)),
  sampler = entry(simulated(weighted, model_sampler(~ rnorm(n, theta), n = n, space = c(-1, 1)))),
  replicate = entry(replicated(weighted)),
  SimDesign = entry(needs = "SimDesign", subset = 1, function(theta) {
    simdesign_risk(theta, function(t) rnorm(n, t), function(x, t) (weighted(x) - t)^2, replications = 1e4)
  })
))

median_study <- function(reps) {
  bquote(minimaxr::risk_curve(minimaxr::model_normal(25), stats::median, theta = 0, reps = .(reps)))
}
compare_memory("Peak memory of the simulated median", lapply(c(`reps = 1e5` = 1e5, `reps = 1e7` = 1e7), median_study))
