test_that("a spike and a slab are weighed by their marginal densities", {
  x <- c(0.5, 4, 30)
  prior <- prior_mixture(list(prior_discrete(0), prior_normal(0, 2)), c(4, 1))
  slab <- plogis(dnorm(x, sd = sqrt(5), log = TRUE) - dnorm(x, log = TRUE) - log(4))
  expect_close(bayes_action(model_normal(), prior, x), slab * 0.8 * x)
  expect_close(prior_probability(posterior_dist(model_normal(), prior, 4), 0, 0), 1 - slab[2])
})

test_that("a part is normalised before it is weighed", {
  expect_close(glance(prior_mixture(list(prior_density(~1000, 0:1), prior_uniform(2, 3))))$mean, 1.5)
})
