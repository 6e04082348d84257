belief_cov <- rbind(c(1, -0.5, 0), c(-0.5, 3, 1), c(0, 1, 2))

test_that("precisions add, and updating twice is updating once", {
  x <- rbind(c(1, 0, 2), c(3, 2, -1))
  prior <- prior_mvnormal(c(1, -1, 0), belief_cov)
  after <- posterior_dist(model_mvnormal(3, n = 2, cov = tilted_cov), prior, x = as.data.frame(x))
  precision <- solve(belief_cov) + 2 * solve(tilted_cov)
  expect_equal(after$cov, solve(precision))
  expect_equal(after$mean, solve(precision, solve(belief_cov, c(1, -1, 0)) + solve(tilted_cov, colSums(x))))
  expect_equal(glance(after)$sd, sqrt(diag(solve(precision))))

  one <- model_mvnormal(3, cov = tilted_cov)
  twice <- posterior_dist(one, posterior_dist(one, prior, x = x[1, ]), x = x[2, ])
  expect_equal(twice[c("mean", "cov")], after[c("mean", "cov")])
  flat <- posterior_dist(one, prior_flat(), x = x[1, ])
  expect_equal(flat[c("mean", "cov")], list(mean = x[1, ], cov = tilted_cov))
})

test_that("the least Bayes risk is the posterior's spread", {
  model <- model_mvnormal(3, n = 2, cov = tilted_cov)
  prior <- prior_mvnormal(1:3, belief_cov)
  spread <- solve(solve(belief_cov) + 2 * solve(tilted_cov))
  least <- function(loss) bayes_risk(model, est_bayes(prior), prior, loss)$bayes_risk
  expect_equal(least(loss_squared()), sum(diag(spread)), tolerance = 1e-12)
  expect_equal(least(loss_kl()), sum(diag(solve(tilted_cov, spread))) / 2, tolerance = 1e-12)
  expect_equal(least(loss_absolute()), sum(sqrt(2 / pi * diag(spread))), tolerance = 1e-10)

  set.seed(1)
  own <- loss_custom(function(theta, estimate) sum((theta - estimate)^2))
  drawn <- bayes_risk(model, est_bayes(prior, loss_squared()), prior, own)
  expect_within_noise(drawn, sum(diag(spread)), "bayes_risk")
})

test_that("a very wide prior keeps the digits of its bias", {
  got <- risk_curve(model_mvnormal(3, cov = tilted_cov), est_bayes(prior_mvnormal(0, 1e20)), theta = c(1, 0, 0))
  expect_equal(got$bias * 1e20, sqrt(sum(tilted_cov[, 1]^2)), tolerance = 1e-12)
})

test_that("ever wider priors squeeze the minimax risk to d / n", {
  widths <- c(0.5, 2, 10)
  priors <- c(lapply(widths^2, prior_mvnormal, mean = 0), list(prior_flat()))
  bounds <- minimax_bounds(model_mvnormal(5, n = 8), est_minimax(), priors)
  expect_equal(bounds$lower, c(5 / (8 + 1 / widths^2), 5 / 8))
  expect_identical(bounds$is_minimax, c(NA, NA, NA, TRUE))
})

test_that("a prior that does not fit is refused", {
  expect_error(prior_mvnormal(1:2, diag(3)), "2 by 2 matrix or one number, not 3 by 3")
  expect_error(prior_mvnormal(0, -1), "positive definite")
  expect_error(bayes_risk(model_mvnormal(3), est_mle(), prior_mvnormal(1:2, 1)), "d = 3, not 2")
  expect_error(bayes_risk(model_mvnormal(3), est_mle(), prior_normal(0, 1)), "prior_mvnormal")
  expect_error(bayes_risk(model_mvnormal(3), est_mle(), prior_flat()), "proper")
})
