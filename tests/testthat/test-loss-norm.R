test_that("losses of vectors are sums, norms and divergences", {
  model <- model_mvnormal(3, cov = tilted_cov)
  value <- function(loss) loss_value(loss, c(1, 1, 0), rbind(c(4, -3, 0), c(1, 1, 0)), model)
  expect_equal(value(loss_squared()), c(25, 0))
  expect_equal(value(loss_absolute()), c(7, 0))
  expect_equal(value(loss_norm(2)), c(5, 0))
  expect_equal(value(loss_norm(Inf)), c(4, 0))
  expect_equal(value(loss_norm(2000)), c(4, 0))
  expect_equal(value(loss_kl()), c(mahalanobis(c(3, -4, 0), 0, tilted_cov) / 2, 0))
  expect_equal(value(loss_weighted(loss_norm(2), ~ sum(theta))), c(10, 0))
  expect_identical(loss_value(loss_kl(), 1:3, rep(Inf, 3), model), Inf)
  expect_equal(loss_value(loss_norm(3), 1, c(3, -4)), c(2, 5))
})

test_that("the mean's risks are moments of the normal and chi distributions", {
  risk <- function(loss) risk_curve(model_mvnormal(40, n = 4), est_mle(), loss, theta = 1:40)$risk
  expect_equal(risk(loss_norm(2)), sqrt(2) * gamma(20.5) / gamma(20) / 2, tolerance = 1e-11)
  for (p in c(0.3, 1, 4, 60)) {
    expect_equal(risk(loss_power(p)), 40 * 2^(-p / 2) * gamma((p + 1) / 2) / sqrt(pi), tolerance = 1e-10)
  }
})

test_that("a shrunk mean's Euclidean error agrees with an integral over the plane", {
  want <- plane_mean(function(along, rest) sqrt((along - 3)^2 + rest^2), function(length) 0.7 * length, 3, 5)
  got <- risk_curve(model_mvnormal(5), est_linear(0.7), loss_norm(2), theta = off_axis(3, 5))
  expect_equal(got$risk, want, tolerance = 1e-9)
})

test_that("other norms are simulated", {
  set.seed(1)
  got <- max_risk(model_mvnormal(2, n = 1e12, cov = 1e12), est_mle(), loss_norm(Inf))
  expect_identical(got$method, "simulation")
  expect_within_noise(got, 2 / sqrt(pi), "max_risk")
})

test_that("bad losses are refused", {
  expect_error(loss_norm(0.5), "`p` must be at least 1, not 0.5")
  expect_error(risk_curve(model_mvnormal(2), est_mle(), loss_linex(1)), "defined for vectors")
  each <- loss_custom(function(theta, estimate) estimate - theta)
  expect_error(loss_value(each, 1:2, 3:4, model_mvnormal(2)), "single number")
})

test_that("minimax() refuses a norm whose risk can only be simulated", {
  expect_error(minimax(model_mvnormal(3), loss_norm(3)), "only be simulated", class = "minimaxr_problem")
  expect_close(minimax(model_mvnormal(3), loss_norm(2))$upper, sqrt(8 / pi))
})
