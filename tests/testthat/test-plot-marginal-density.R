test_that("counts are spikes and a mean has a density", {
  counts <- autoplot(marginal_density(model_binomial(4), prior_beta(1, 1)))
  expect_equal(drawn(counts, "GeomLinerange")$ymax, rep(0.2, 5))
  expect_draws(counts)
  line <- drawn(autoplot(marginal_density(model_normal(), prior_normal(0, 1))), "GeomLine")
  expect_equal(line$y, dnorm(line$x, 0, sqrt(2)))
})
