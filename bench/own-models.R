# A user's own discrete and continuous models, and a finite game.

# Positive pools among 20 pools of 5 ------------------------------------------------------------------------------

counts <- 0:20
grid <- seq(0, 0.3, length.out = 1001)
estimate <- counts / 90

# The same distribution as vector code, and as code for one value at a time.
pmfs <- list(
  `vector code` = function(x, theta) dbinom(x, 20, 1 - (1 - theta)^5),
  `scalar code` = function(x, theta) {
    if (x == 0) (1 - theta)^100 else choose(20, x) * (1 - (1 - theta)^5)^x * (1 - theta)^(100 - 5 * x)
  }
)
chances <- list(
  `vector code` = function(theta) pmfs[[1]](counts, theta),
  `scalar code` = function(theta) vapply(counts, pmfs[[2]], 0, theta)
)

for (style in names(pmfs)) {
  pools <- model_discrete(pmfs[[style]], counts, space = c(0, 0.3))
  summed <- function(theta) vapply(theta, function(t) sum(chances[[style]](t) * abs(estimate - t)), 0)
  compare(
    sprintf("Own pmf as %s, risk curve, absolute loss, 21 outcomes, 1,001 points", style),
    points = grid,
    reference = summed(grid),
    entries = list(
      minimaxr = entry(function(theta) risk_curve(pools, ~ x / 90, loss_absolute(), theta)$risk),
      `base R` = entry(summed)
    )
  )
}

pmf <- pmfs[[1]]
pools <- model_discrete(pmf, counts, space = c(0, 0.3))

posterior_means <- function(x) {
  moment <- function(x, k) {
    integrate(function(t) t^k * pmf(x, t) * dbeta(t, 2, 8), 0, 0.3, rel.tol = 1e-11, abs.tol = 0)$value
  }
  vapply(x, function(x) moment(x, 1) / moment(x, 0), 0)
}

compare(
  "Own pmf, Bayes rule at 21 outcomes",
  points = counts,
  reference = posterior_means(counts),
  entries = list(
    minimaxr = entry(function(x) estimates(pools, est_bayes(prior_beta(2, 8)), statistic = x)$estimate),
    `base R` = entry(posterior_means)
  )
)

# The Bayes risk of a prior on a grid is concave in its weights, and its gradient is the risk of the Bayes rule.
grid_minimax <- function(theta, chances, size) {
  mass <- sapply(theta, chances)
  risks <- function(weight) {
    rule <- drop(mass %*% (weight * theta) / (mass %*% weight))
    colSums(mass * outer(rule, theta, "-")^2)
  }
  softmax <- function(z) prop.table(exp(z - max(z)))
  value <- function(z) sum(softmax(z) * risks(softmax(z)))
  gradient <- function(z) {
    weight <- softmax(z)
    risk <- risks(weight)
    weight * (risk - sum(weight * risk))
  }
  control <- list(fnscale = -size / 100, maxit = 5000, reltol = 1e-12)
  optim(0 * theta, value, gradient, method = "BFGS", control = control)$value
}

compare(
  "Own pmf, minimax risk",
  reference = minimax(pools, tol = 1e-11)$upper,
  entries = list(
    minimaxr = entry(function(...) minimax(pools)$upper),
    `base R` = entry(function(...) grid_minimax(seq(0, 0.3, length.out = 101), chances[[1]], 1e-3))
  )
)

# One observation from a density ------------------------------------------------------------------------------------

densities <- list(
  Laplace = list(f = function(x, theta) exp(-abs(x - theta)) / 2, support = c(-Inf, Inf)),
  logistic = list(f = function(x, theta) dlogis(x, theta), support = c(-Inf, Inf)),
  gamma = list(f = function(x, theta) dgamma(x, theta), support = c(0, Inf))
)
grid <- seq(0.5, 4, length.out = 1001)
observed <- seq(0.6, 4.6, by = 0.02)

for (name in names(densities)) {
  f <- densities[[name]]$f
  support <- densities[[name]]$support
  model <- model_continuous(f, support, space = c(0.5, 5))
  risk_by_hand <- split_at_truth(f, support[1], function(theta) support[2])
  compare(
    sprintf("Own %s density, risk curve, absolute loss, 1,001 points", name),
    points = grid,
    reference = risk_by_hand(grid),
    entries = list(
      minimaxr = entry(function(theta) risk_curve(model, ~x, loss_absolute(), theta)$risk),
      `base R` = entry(risk_by_hand)
    )
  )
  # Only the Laplace likelihood has a kink to cut at.
  by_hand <- function(observed) {
    vapply(observed, function(x) {
      total <- function(g) if (name == "Laplace") area(g, 0.5, x) + area(g, x, 5) else area(g, 0.5, 5)
      total(function(t) t * f(x, t) * dnorm(t, 2)) / total(function(t) f(x, t) * dnorm(t, 2))
    }, 0)
  }
  compare(
    sprintf("Own %s density, Bayes rule at 201 observations", name),
    points = observed,
    reference = by_hand(observed),
    entries = list(
      minimaxr = entry(function(x) estimates(model, est_bayes(prior_normal(2, 1)), statistic = x)$estimate),
      `base R` = entry(by_hand)
    )
  )
}

logistic <- model_continuous(densities$logistic$f, c(-Inf, Inf), space = c(-2, 2))
# The trapezoid rule is exact to rounding here.
nodes <- seq(-30, 30, by = 0.5)

compare(
  "Own logistic density, minimax risk",
  reference = minimax(logistic, tol = 1e-10)$upper,
  entries = list(
    minimaxr = entry(function(...) minimax(logistic)$upper),
    `base R` = entry(function(...) grid_minimax(seq(-2, 2, by = 0.1), function(t) dlogis(nodes, t) / 2, 1))
  )
)

compare_memory("Peak memory", list(
  `package alone` = quote(library(minimaxr)),
  `own pmf, 1,001 values` = quote({
    library(minimaxr)
    model <- model_discrete(function(x, theta) dbinom(x, 1000, theta), 0:1000, space = c(0, 1))
    risk_curve(model, ~ x / 1000, loss_absolute(), seq(0, 1, length.out = 1001))
  }),
  `own density, minimax` = quote({
    library(minimaxr)
    minimax(model_continuous(~ exp(-abs(x - theta)) / 2, c(-Inf, Inf), space = c(-5, 5)))
  }),
  `8,192 rules` = quote({
    library(minimaxr)
    model <- model_binomial(12, space = space_points(c(0.3, 0.6)))
    risk_set(model, all_rules(model, loss_zero_one()), loss_zero_one())
  })
))
