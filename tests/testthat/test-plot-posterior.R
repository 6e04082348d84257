test_that("a posterior comes with its prior, its likelihood and three estimates", {
  plot <- autoplot(posterior_dist(model_binomial(10), prior_beta(2, 8), x = 6))
  lines <- split(drawn(plot, "GeomLine"), ~colour)[series_colours[1:3]]
  expect_equal(lines[[1]]$y, dbeta(lines[[1]]$x, 8, 12))
  expect_equal(lines[[2]]$y, dbeta(lines[[2]]$x, 2, 8))
  expect_equal(cor(lines[[3]]$y, dbinom(6, 10, lines[[3]]$x)), 1)
  expect_equal(sort(drawn(plot, "GeomPoint")$x), c(7 / 18, qbeta(0.5, 8, 12), 0.4), tolerance = 1e-6)
  expect_draws(plot)
})

test_that("the prior is conditioned on the space", {
  plot <- autoplot(posterior_dist(model_normal(space = c(0, Inf)), prior_normal(0, 1), x = 1))
  prior <- split(drawn(plot, "GeomLine"), ~colour)[[series_colours[2]]]
  expect_equal(prior$y, 2 * dnorm(prior$x))
})

test_that("a narrow posterior fills the view", {
  line <- drawn(autoplot(posterior_dist(model_binomial(1e8), prior_beta(1, 1), x = 3e7)), "GeomLine")
  expect_lt(diff(range(line$x)), 0.01)
})

test_that("atoms, singular ends and improper priors draw", {
  skip_on_cran()
  sparse <- prior_mixture(list(prior_discrete(0), prior_normal(0, 3)))
  expect_draws(autoplot(posterior_dist(model_normal(), sparse, x = 2)))
  expect_draws(autoplot(posterior_dist(model_normal(), prior_discrete(0), x = 2)))
  expect_draws(autoplot(posterior_dist(model_normal(space = space_points(0:2)), prior_flat(), x = 2)))
  expect_draws(autoplot(posterior_dist(model_binomial(5), prior_jeffreys(), x = 0)))
  expect_match(legend_text(autoplot(posterior_dist(model_normal(), prior_flat(), x = 2)))[2], "improper")
})
