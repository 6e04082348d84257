# Each simulated value lies within 4 of its standard errors of what theory gives.
expect_within_noise <- function(result, want, column = "risk") {
  expect_true(all(result$method == "simulation"))
  expect_true(all(result$error > 0))
  expect_lt(max(abs(result[[column]] - want) / result$error), 4)
}

# The same rule, out of reach of the code analysis.
opaque <- function(rule) function(x) do.call(rule, list(x))

# The variance of the median of three standard normal values.
median_of_three <- 1 - sqrt(3) / pi
