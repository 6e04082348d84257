# Mean vectors.

# The positive-part James-Stein rule -------------------------------------------------------------------------------

# Given a Poisson count k, the squared length is a central chi-square, whose truncated moments are closed forms.
stein_series <- function(norm, d) {
  k <- 0:400
  df <- d + 2 * k
  inside <- df * pchisq(d - 2, df + 2) - d * pchisq(d - 2, df)
  above <- function(df) pchisq(d - 2, df, lower.tail = FALSE)
  outside <- d * above(df) - (d - 2)^2 / (df - 2) * above(df - 2)
  sum(dpois(k, norm^2 / 2) * (inside + outside))
}

stein_integral <- function(norm, d) {
  part <- function(f, from, to) integrate(function(s) f(s) * dchisq(s, d, norm^2), from, to, rel.tol = 1e-10)$value
  far <- function(s) d - (d - 2)^2 / s
  part(function(s) s - d, 0, d - 2) + part(far, d - 2, d + norm^2) + part(far, d + norm^2, Inf)
}

norms <- seq(0, 8, length.out = 201)
for (d in c(10, 100)) {
  compare(
    sprintf("Positive-part James-Stein, d = %d, 201 norms", d),
    points = norms,
    reference = vapply(norms, stein_series, 0, d),
    entries = list(
      minimaxr = entry(function(at) {
        risk_curve(model_mvnormal(d), est_james_stein(TRUE), theta = cbind(at, matrix(0, length(at), d - 1)))$risk
      }),
      `base R` = entry(function(at) vapply(at, stein_integral, 0, d))
    )
  )
}

# Memory -----------------------------------------------------------------------------------------------------------

compare_memory(
  "Peak memory of a fresh process, the risk at one point of a million means",
  expression(
    `loading minimaxr` = library(minimaxr),
    `James-Stein` = {
      library(minimaxr)
      risk_curve(model_mvnormal(1e6), est_james_stein(), theta = rep(0.5, 1e6))
    },
    `soft threshold` = {
      library(minimaxr)
      risk_curve(model_mvnormal(1e6), est_soft_threshold(2), theta = rep(0.5, 1e6))
    }
  )
)
