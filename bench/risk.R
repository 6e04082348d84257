# Risk curves and maximum risks.

# Peers ------------------------------------------------------------------------------------------------------------

distrex_risk <- function(theta, law, loss) {
  vapply(theta, function(t) distrEx::E(law(t), fun = function(x) loss(x, t)), 0)
}

# Binomial data, the rule (x + 1) / (n + 2), absolute loss ---------------------------------------------------------

# Closed form. With k the last count whose estimate is at most p, de Moivre's identity gives
# E[(np - X); X <= k] = (n - k) p P(X = k), and |e| = e - 2 min(e, 0).
laplace_risk <- function(p, n) {
  k <- pmin(floor((n + 2) * p - 1), n)
  ((1 - 2 * p) * (1 - 2 * pbinom(k, n, p)) + 2 * (n - k) * p * dbinom(k, n, p)) / (n + 2)
}

laplace_sum <- function(n) {
  counts <- seq(0, n)
  estimate <- (counts + 1) / (n + 2)
  function(p) sum(abs(estimate - p) * dbinom(counts, n, p))
}

# The risk has a kink at each value of the rule and a peak between neighbours, so each piece is searched.
piecewise_maximum <- function(risk, n, tol) {
  kinks <- seq(0, n + 2) / (n + 2)
  peak <- function(from, to) optimize(risk, c(from, to), maximum = TRUE, tol = tol)$objective
  max(mapply(peak, head(kinks, -1), tail(kinks, -1)))
}

for (size in list(c(n = 10, points = 101), c(n = 1000, points = 2001), c(n = 10000, points = 1001))) {
  n <- size[["n"]]
  grid <- seq(0, 1, length.out = size[["points"]])
  loss <- function(x, p) abs((x + 1) / (n + 2) - p)
  compare(
    sprintf("Binomial risk curve, absolute loss, n = %d, %d points", n, length(grid)),
    points = grid,
    reference = laplace_risk(grid, n),
    entries = list(
      minimaxr = entry(function(p) risk_curve(model_binomial(n), ~ (x + 1) / (n + 2), loss_absolute(), p)$risk),
      `base R` = entry(function(p) vapply(p, laplace_sum(n), 0)),
      distrEx = entry(
        function(p) distrex_risk(p, function(t) distr::Binom(n, t), loss),
        needs = "distrEx", subset = 20
      ),
      SimDesign = entry(
        function(p) simdesign_risk(p, function(t) rbinom(1, n, t), loss),
        needs = "SimDesign", subset = 4
      )
    )
  )
}

# Neither peer searches for a maximum. distrEx can stand in for the sum; a simulated risk is too noisy to.
n <- 500
compare(
  sprintf("Binomial maximum risk, absolute loss, n = %d", n),
  reference = piecewise_maximum(function(p) laplace_risk(p, n), n, tol = 1e-12),
  entries = list(
    minimaxr = entry(function(...) max_risk(model_binomial(n), ~ (x + 1) / (n + 2), loss_absolute())$max_risk),
    `base R` = entry(function(...) piecewise_maximum(laplace_sum(n), n, tol = 1e-8)),
    distrEx = entry(
      function(...) {
        loss <- function(x, p) abs((x + 1) / (n + 2) - p)
        piecewise_maximum(function(p) distrex_risk(p, function(t) distr::Binom(n, t), loss), n, tol = 1e-8)
      },
      needs = "distrEx"
    )
  )
)

# One normal observation, soft thresholding at 1 written as a user's rule, squared loss ----------------------------

# Closed form: the error is z - 1 above the threshold, z + 1 below it and -theta between, for a standard normal z.
soft_risk <- function(theta) {
  inside <- pnorm(1 - theta) - pnorm(-1 - theta)
  2 + (theta^2 - 2) * inside - (1 + theta) * dnorm(1 - theta) - (1 - theta) * dnorm(1 + theta)
}

soft_loss <- function(x, theta) (sign(x) * pmax(abs(x) - 1, 0) - theta)^2

# integrate() is accurate only when split at the kinks. Beyond 9 standard errors nothing is left to add.
soft_integral <- function(theta) {
  breaks <- unique(pmin(pmax(c(-Inf, -1, 1, Inf), theta - 9), theta + 9))
  integrand <- function(x) soft_loss(x, theta) * dnorm(x - theta)
  piece <- function(from, to) integrate(integrand, from, to, rel.tol = 1e-9)$value
  sum(mapply(piece, breaks[-length(breaks)], breaks[-1]))
}

grid <- seq(-5, 5, length.out = 1001)
compare(
  sprintf("Normal risk curve, a user's rule, %d points", length(grid)),
  points = grid,
  reference = soft_risk(grid),
  entries = list(
    minimaxr = entry(function(t) risk_curve(model_normal(), ~ sign(x) * pmax(abs(x) - 1, 0), theta = t)$risk),
    `base R` = entry(function(t) vapply(t, soft_integral, 0)),
    distrEx = entry(function(t) distrex_risk(t, distr::Norm, soft_loss), needs = "distrEx", subset = 20),
    SimDesign = entry(
      function(t) simdesign_risk(t, function(mean) rnorm(1, mean), soft_loss),
      needs = "SimDesign", subset = 4
    )
  )
)

# Memory -----------------------------------------------------------------------------------------------------------

compare_memory(
  "Peak memory of a fresh process, binomial risk curve, absolute loss, n = 1e8, 101 points",
  expression(
    `loading minimaxr` = library(minimaxr),
    `loading and the curve` = {
      library(minimaxr)
      risk_curve(model_binomial(1e8), ~ (x + 1) / (n + 2), loss_absolute(), seq(0, 1, length.out = 101))
    }
  )
)
