test_that("probabilities and quantiles agree with R's, for singular and narrow shapes too", {
  p <- c(1e-10, 0.2, 0.5)
  for (shapes in list(c(2, 5), c(0.05, 1), c(0.5, 0.5), c(4e6, 1e6), c(0.5, 1e8), c(0.3, 1e6), c(1.5, 1e9))) {
    prior <- prior_beta(shapes[1], shapes[2])
    q <- qbeta(p, shapes[1], shapes[2])
    expect_close(quantile(prior, p), q, info = format(prior))
    expect_close(prior_probability(prior, upper = q), p, info = format(prior))
  }
})
