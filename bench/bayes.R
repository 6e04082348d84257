# Bayes rules that have no closed form.

# A Cauchy prior for a normal mean ---------------------------------------------------------------------------------

nested_risk <- function(theta, tolerance) {
  over <- function(f, centre) {
    sum(vapply(c(-10, 0), function(from) integrate(f, centre + from, centre + from + 10, rel.tol = tolerance)$value, 0))
  }
  posterior_mean <- function(x) {
    joint <- function(t) dcauchy(t) * dnorm(x - t)
    x + over(function(t) (t - x) * joint(t), x) / over(joint, x)
  }
  vapply(theta, function(t) over(function(x) (vapply(x, posterior_mean, 0) - t)^2 * dnorm(x - t), t), 0)
}

grid <- seq(0, 5, length.out = 21)
compare(
  "Risk curve of the Bayes rule of a Cauchy prior, 21 points",
  points = grid,
  reference = nested_risk(grid, 1e-12),
  entries = list(
    minimaxr = entry(function(theta) {
      risk_curve(model_normal(), est_bayes(prior_density(dcauchy, c(-Inf, Inf))), theta = theta)$risk
    }),
    `base R` = entry(function(theta) nested_risk(theta, 1e-9))
  )
)

# Power loss for 100 trials ----------------------------------------------------------------------------------------

balance_point <- function(counts, tolerance) {
  vapply(counts, function(x) {
    pull <- function(a, from, to) {
      integrate(function(p) sqrt(abs(p - a)) * dbeta(p, x + 2, 102 - x), from, to, rel.tol = tolerance)$value
    }
    uniroot(function(a) pull(a, a, 1) - pull(a, 0, a), qbeta(c(0.2, 0.8), x + 2, 102 - x), tol = tolerance / 10)$root
  }, 0)
}

compare(
  "Bayes rule under power loss 1.5, n = 100",
  points = 0:100,
  reference = balance_point(0:100, 1e-12),
  entries = list(
    minimaxr = entry(function(x) {
      estimates(model_binomial(100), est_bayes(prior_beta(2, 2), loss_power(1.5)), statistic = x)$estimate
    }),
    `base R` = entry(function(x) balance_point(x, 1e-9))
  )
)

# Every prior with every loss --------------------------------------------------------------------------------------

losses <- list(
  squared = loss_squared(), absolute = loss_absolute(), `power 0.5` = loss_power(0.5), `power 1.3` = loss_power(1.3),
  `power 3` = loss_power(3), `zero-one` = loss_zero_one(), deviation = loss_deviation(0.2), KL = loss_kl(),
  linear = loss_linear(3, 1), LINEX = loss_linex(1), weighted = loss_weighted(loss_squared(), ~ 1 / (1 + theta^2)),
  custom = loss_custom(~ sqrt(1 + (estimate - theta)^2) - 1), predictive = loss_predictive(loss_absolute())
)
priors <- list(
  beta = prior_beta(2, 3), normal = prior_normal(0.3, 2), uniform = prior_uniform(-1, 2),
  discrete = prior_discrete(c(0.1, 0.5, 0.9)), mixture = prior_mixture(list(prior_normal(-2, 1), prior_normal(3, 0.2))),
  spike = prior_mixture(list(prior_discrete(0), prior_normal(0, 3))), Cauchy = prior_density(dcauchy, c(-Inf, Inf)),
  Laplace = prior_density(~ exp(-abs(theta)), c(-Inf, Inf)), Jeffreys = prior_jeffreys()
)

for (model in list(model_binomial(100), model_normal())) {
  theta <- if (model$n == 1) seq(-5, 5, length.out = 201) else seq(0, 1, length.out = 201)
  milliseconds <- function(loss, prior) {
    1000 * system.time(risk_curve(model, est_bayes(prior), loss, theta), gcFirst = FALSE)[["elapsed"]]
  }
  cat("\nMilliseconds for a 201-point curve of each Bayes rule, ", format(model), "\n", sep = "")
  print(round(sapply(priors, function(prior) sapply(losses, milliseconds, prior))))
}

compare_memory("Peak memory", list(
  `package alone` = quote(library(minimaxr)),
  `slowest curve` = quote({
    library(minimaxr)
    laplace <- prior_density(~ exp(-abs(theta)), c(-Inf, Inf))
    risk_curve(model_normal(), est_bayes(laplace), loss_power(0.5), seq(-5, 5, length.out = 201))
  })
))
