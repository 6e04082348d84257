test_that("in one dimension a ball is an interval", {
  ball <- model_mvnormal(1, n = 4, space = space_ball(1.5))
  line <- model_normal(4, space = c(-1.5, 1.5))
  theta <- c(0, 0.7, -1.5)
  got <- risk_curve(ball, est_mle(), theta = matrix(theta))
  want <- risk_curve(line, est_mle(), theta = theta)
  expect_equal(c(got$risk, got$bias, got$variance), c(want$risk, abs(want$bias), want$variance), tolerance = 1e-9)
  expect_equal(max_risk(ball, est_mle())$max_risk, max_risk(line, est_mle())$max_risk, tolerance = 1e-9)
})

test_that("at the centre the projected mean risks a truncated chi-square", {
  for (radius in c(1e-8, 2, 30)) {
    got <- risk_curve(model_mvnormal(5, space = space_ball(radius)), est_mle(), theta = numeric(5))$risk
    want <- 5 * pchisq(radius^2, 7) + radius^2 * pchisq(radius^2, 5, lower.tail = FALSE)
    expect_equal(got / want, 1, tolerance = 1e-10)
  }
})

test_that("with a full covariance the MLE meets Lagrange's condition", {
  model <- model_mvnormal(3, cov = tilted_cov, space = space_ball(1))
  fit <- estimates(model, est_mle(), x = c(3, 1, -2))$estimate
  score <- solve(tilted_cov, c(3, 1, -2) - fit)
  expect_equal(fit, score / sqrt(sum(score^2)), tolerance = 1e-12)
  expect_identical(estimates(model, est_mle(), x = c(0.1, 0.2, 0))$estimate, c(0.1, 0.2, 0))
})

test_that("a linear rule is worst where no other direction is worse", {
  model <- model_mvnormal(2, cov = tilted_cov[1:2, 1:2], space = space_ball(2))
  rules <- list(est_linear(0.5, c(3, -4)), est_linear(1.5, c(3, -4)))
  angle <- seq(0, 2 * pi, length.out = 2001)
  around <- risk_curve(model, rules, theta = 2 * cbind(cos(angle), sin(angle)))
  worst <- max_risk(model, rules)
  expect_equal(worst$max_risk, as.vector(tapply(around$risk, around$estimator, max)), tolerance = 1e-6)
  expect_equal(worst$theta, list(c(-1.2, 1.6), c(1.2, -1.6)))
})

test_that("bad spaces and points are refused", {
  expect_error(space_ball(0), "`radius` must be a finite number above 0, not 0")
  expect_error(model_normal(space = space_ball(1)), "interval")
  expect_error(model_mvnormal(2, space = c(-1, 1)), "space_ball")
  ball <- model_mvnormal(2, space = space_ball(1))
  expect_error(risk_curve(ball, est_mle(), theta = c(3, 4)), "norm at most 1, not 5")
  expect_error(max_risk(ball, est_soft_threshold(1)), "direction")
  expect_error(bayes_risk(ball, est_mle(), prior_mvnormal(0, 1)), "prior_spheres")
})
