# A user's own discrete model, and a finite game.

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
grid_minimax <- function(theta) {
  mass <- vapply(theta, chances[[1]], estimate)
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
  control <- list(fnscale = -1e-5, maxit = 5000, reltol = 1e-12)
  optim(0 * theta, value, gradient, method = "BFGS", control = control)$value
}

compare(
  "Own pmf, minimax risk",
  reference = minimax(pools, tol = 1e-11)$upper,
  entries = list(
    minimaxr = entry(function(...) minimax(pools)$upper),
    `base R` = entry(function(...) grid_minimax(seq(0, 0.3, length.out = 101)))
  )
)

compare_memory("Peak memory", list(
  `package alone` = quote(library(minimaxr)),
  `own pmf, 1,001 values` = quote({
    library(minimaxr)
    model <- model_discrete(function(x, theta) dbinom(x, 1000, theta), 0:1000, space = c(0, 1))
    risk_curve(model, ~ x / 1000, loss_absolute(), seq(0, 1, length.out = 1001))
  }),
  `8,192 rules` = quote({
    library(minimaxr)
    model <- model_binomial(12, space = space_points(c(0.3, 0.6)))
    risk_set(model, all_rules(model, loss_zero_one()), loss_zero_one())
  })
))
