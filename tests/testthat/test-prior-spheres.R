# The posterior mean's length in three dimensions, where the Bessel functions are elementary.
three_spheres <- function(radius, weights) {
  Vectorize(function(length) {
    z <- length * radius
    joint <- log(weights) + z - radius^2 / 2 + log(-expm1(-2 * z) / z)
    joint <- exp(joint - max(joint))
    sum(joint * radius * (1 / tanh(z) - 1 / z)) / sum(joint)
  })
}

test_that("the Bayes rule is the posterior mean", {
  lengths <- c(0.2, 3, 8, 40)
  rule <- est_bayes(prior_spheres(c(1, 4), c(3, 1)))
  got <- estimates(model_mvnormal(3), rule, statistic = off_axis(lengths, 3))$estimate
  expect_equal(got, c(t(off_axis(three_spheres(c(1, 4), c(3, 1))(lengths), 3))), tolerance = 1e-12)
})

test_that("one sphere gives a ratio of Bessel functions in any dimension", {
  for (d in c(1, 2, 9, 52, 100)) {
    lengths <- c(0.5, 4.9, 5.1, 20, 100)
    statistic <- cbind(lengths, matrix(0, 5, d - 1))
    got <- estimates(model_mvnormal(d), est_bayes(prior_spheres(5)), statistic = statistic)
    want <- 5 * besselI(5 * lengths, d / 2, TRUE) / besselI(5 * lengths, d / 2 - 1, TRUE)
    expect_equal(got$estimate[got$coordinate == 1], want, tolerance = 1e-13)
  }
})

test_that("risk, bias and variance agree with an integral over the plane", {
  skip_on_cran()
  g <- three_spheres(c(1, 2), c(1, 1))
  for (norm in c(1.5, 12)) {
    got <- risk_curve(model_mvnormal(3), est_bayes(prior_spheres(1:2)), theta = off_axis(norm, 3))
    centre <- plane_mean(function(along, rest) along, g, norm, 3)
    variance <- plane_mean(function(along, rest) (along - centre)^2 + rest^2, g, norm, 3)
    expect_equal(got$bias, norm - centre, tolerance = 1e-9)
    expect_equal(got$variance, variance, tolerance = 1e-9)
    expect_equal(got$risk, variance + (norm - centre)^2, tolerance = 1e-9)
  }
})

test_that("in one dimension a sphere is two points", {
  vector <- bayes_risk(model_mvnormal(1, n = 3), est_bayes(prior_spheres(c(0, 2))), prior_spheres(c(0, 2)))
  points <- prior_discrete(c(-2, 0, 2), c(1, 2, 1))
  expect_equal(vector$bayes_risk, bayes_risk(model_normal(3), est_bayes(points), points)$bayes_risk, tolerance = 1e-9)
})

test_that("the boundary of a small ball is least favourable, and outer spheres are dropped", {
  model <- model_mvnormal(4, space = space_ball(1.5))
  prior <- prior_spheres(c(1.5, 9))
  bounds <- minimax_bounds(model, list(est_bayes(prior), est_mle()), prior)
  expect_identical(bounds$is_minimax, c(TRUE, FALSE))
  expect_match(bounds$prior, "conditioned on the ball")
  expect_error(bayes_risk(model, est_mle(), prior_spheres(9)), "some mass")
})

test_that("a linear rule's Bayes risk agrees with a simulation", {
  set.seed(1)
  model <- model_mvnormal(3, cov = tilted_cov)
  got <- bayes_risk(model, list(est_linear(0.5, 1:3), function(x) x[1:3] / 2 + 1:3), prior_spheres(c(1, 5), 2:1))
  expect_identical(got$method, c("exact", "simulation"))
  expect_within_noise(got[2, ], got$bayes_risk[1], "bayes_risk")
})

test_that("what is not served is refused", {
  expect_error(prior_spheres(-1), "`radius` must be 0 or more, not -1")
  expect_error(prior_spheres(1:2, 1), "each of the 2 radii")
  expect_error(risk_curve(model_mvnormal(3), est_bayes(prior_spheres(1)), loss_absolute()), "needs squared")
  expect_error(posterior_dist(model_mvnormal(3), prior_spheres(1), x = 1:3), "est_bayes")
  expect_error(bayes_risk(model_normal(), est_mle(), prior_spheres(1)), "is on a vector")
})
