# Risk curves, Bayes rules and minimax fits for Poisson, exponential, variance and uniform data.

n <- 8
grid <- seq(0.5, 4, length.out = 1001)

# Each model has the density of its MLE, and the likelihood of a statistic.
families <- list(
  exponential = list(
    model = model_exponential, rule = ~ 1 / mean(x),
    density = function(m, theta) dgamma(1 / m, n, n * theta) / m^2, top = function(theta) Inf,
    # A gamma density over its variable is a gamma density of one shape less.
    risk = function(theta) theta * (2 * (n / (n - 1) * pgamma(n, n - 1) - pgamma(n, n)) - 1 / (n - 1)),
    likelihood = function(theta, total) dgamma(total, n, theta), least = function(total) 0
  ),
  variance = list(
    model = model_normal_variance, rule = ~ var(x) * (n - 1) / n,
    density = function(m, theta) dgamma(m, (n - 1) / 2, n / (2 * theta)), top = function(theta) Inf,
    risk = function(theta) theta * (2 * (pchisq(n, n - 1) - (n - 1) / n * pchisq(n, n + 1)) - 1 / n),
    likelihood = function(theta, squares) dchisq(squares / theta, n - 1) / theta, least = function(squares) 0
  ),
  uniform = list(
    model = model_uniform, rule = ~ max(x),
    density = function(m, theta) n * m^(n - 1) / theta^n * (m <= theta), top = identity,
    risk = function(theta) theta / (n + 1),
    likelihood = function(theta, largest) theta^-n, least = identity
  )
)

# Curves: the MLE under absolute loss -------------------------------------------------------------------------------

curve_of <- function(model, rule) entry(function(theta) risk_curve(model, rule, loss_absolute(), theta)$risk)
counts <- 0:150

compare("Poisson risk curve, absolute loss, 1001 points",
  points = grid, reference = 2 * grid * dpois(floor(n * grid), n * grid),
  entries = list(
    minimaxr = curve_of(model_poisson(n), ~ mean(x)),
    `base R` = entry(function(theta) vapply(theta, function(t) sum(abs(counts / n - t) * dpois(counts, n * t)), 0))
  )
)
for (name in names(families)) {
  family <- families[[name]]
  compare(paste("Risk curve for", name, "data, absolute loss, 1001 points"),
    points = grid, reference = family$risk(grid),
    entries = list(
      minimaxr = curve_of(family$model(n), family$rule),
      `base R` = entry(split_at_truth(family$density, 0, family$top))
    )
  )
}
compare("The same for a normal mean, as a yardstick",
  points = grid, reference = rep(sqrt(2 / (pi * n)), length(grid)),
  entries = list(minimaxr = curve_of(model_normal(n), ~ mean(x)))
)

# Bayes rules: the posterior mean under a half-Cauchy prior ---------------------------------------------------------

families$poisson <- list(
  model = model_poisson, likelihood = function(theta, total) dpois(total, n * theta), least = function(total) 0,
  density = function(m, theta) dpois(round(n * m), n * theta)
)
# The normal mean is a yardstick.
families$normal <- list(
  model = function(n, space = c(0, Inf)) model_normal(n, space = space),
  likelihood = function(theta, mean) dnorm(mean, theta, 1 / sqrt(n)), least = function(mean) 0,
  density = function(m, theta) dnorm(m, theta, 1 / sqrt(n))
)
half_cauchy <- function(theta) 1 / (1 + theta^2)
for (name in names(families)) {
  family <- families[[name]]
  by_hand <- function(statistics) {
    vapply(statistics, function(s) {
      posterior <- function(theta) family$likelihood(theta, s) * half_cauchy(theta)
      area(function(theta) theta * posterior(theta), family$least(s), Inf) / area(posterior, family$least(s), Inf)
    }, 0)
  }
  bayes <- est_bayes(prior_density(half_cauchy, c(0, Inf)))
  statistics <- switch(name, poisson = 0:200, normal = seq(0, 4, by = 0.02), seq(1, 21, by = 0.1))
  compare(paste("Bayes rule for", name, "data, 201 statistics"),
    points = statistics, reference = by_hand(statistics),
    entries = list(
      minimaxr = entry(function(s) estimates(family$model(n), bayes, statistic = s)$estimate),
      `base R` = entry(by_hand)
    )
  )
}

# Minimax risks under squared loss, for theta in [1, 3] -------------------------------------------------------------

# The Bayes risk of a prior on a grid, maximised over its weights. Its gradient is the risk of the Bayes rule.
grid_minimax <- function(masses, theta) {
  risks <- function(weights) {
    rule <- drop(crossprod(masses, weights * theta) / pmax(crossprod(masses, weights), 1e-300))
    rowSums(masses * outer(theta, rule, `-`)^2)
  }
  weights_of <- function(roots) roots^2 / sum(roots^2)
  value <- function(roots) sum(weights_of(roots) * risks(weights_of(roots)))
  gradient <- function(roots) 2 * roots / sum(roots^2) * (risks(weights_of(roots)) - value(roots))
  control <- list(fnscale = -1, reltol = 1e-12, maxit = 2000)
  optim(rep(1, length(theta)), value, gradient, method = "BFGS", control = control)$value
}

atoms <- exp(seq(0, log(3), length.out = 101))
nodes <- exp(seq(-9, 5, by = 0.05))
for (name in names(families)) {
  family <- families[[name]]
  masses <- switch(name,
    poisson = outer(atoms, counts / n, function(theta, m) family$density(m, theta)),
    normal = outer(atoms, seq(-2, 6, by = 0.05), function(theta, m) 0.05 * family$density(m, theta)),
    uniform = t(diff(outer(c(0, atoms), atoms, function(m, theta) pmin(m / theta, 1)^n))),
    outer(atoms, nodes, function(theta, m) 0.05 * m * family$density(m, theta))
  )
  fit <- function(...) minimax(family$model(n, space = c(1, 3)))$lower
  compare(paste("Minimax risk for", name, "data"),
    reference = fit(),
    entries = list(minimaxr = entry(fit), `base R` = entry(function(...) grid_minimax(masses, atoms)))
  )
}

compare_memory("Peak memory", list(
  `loading the package` = quote(library(minimaxr)),
  `Poisson maximum risk` = quote(with(asNamespace("minimaxr"), max_risk(model_poisson(8), mean, loss_absolute()))),
  `exponential Bayes rule` = quote(with(asNamespace("minimaxr"), {
    max_risk(model_exponential(8), est_bayes(prior_gamma(2, rate = 1)), loss_stein())
  })),
  `uniform minimax fit` = quote(with(asNamespace("minimaxr"), minimax(model_uniform(8, space = c(1, 3)))))
))
