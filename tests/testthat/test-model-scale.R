test_that("a maximum may be approached at 0", {
  found <- max_risk(model_uniform(3, space = c(0, 1)), est_constant(0.8))
  expect_supremum(found, 0.64, FALSE)
  expect_identical(found$theta, 0)
  expect_identical(drawn_diamonds(autoplot(found))$x, 0)
})

test_that("an equivariant rule has one risk under a loss of the ratio", {
  expect_supremum(max_risk(model_exponential(5), ~ 4 / sum(x), loss_stein()), digamma(5) - log(4), TRUE)
})

test_that("crossings are found at any scale", {
  for (unit in c(1e-9, 1, 1e9)) {
    found <- crossings(model_normal_variance(9), list(~ var(x), est_constant(unit)))
    expect_close(found / unit, c(2 / 3, 2), 1e-7)
  }
})

test_that("a minimax risk scales with its space, which may start at 0", {
  for (model in list(model_exponential, model_normal_variance, model_uniform)) {
    for (range in list(c(1, 3), c(0, 1))) {
      fits <- lapply(c(1, 1e-6), function(unit) minimax(model(3, space = unit * range)))
      expect_identical(c(fits[[1]]$status, fits[[2]]$status), c("solved", "solved"))
      expect_close(fits[[2]]$upper * 1e12, fits[[1]]$upper, 2 * fits[[1]]$tol)
    }
  }
})

test_that("a simulated search runs to both open ends", {
  withr::local_seed(1)
  worst <- function(loss) max_risk(model_uniform(4), ~ 2 * mean(x), loss, reps = 500)
  expect_identical(unlist(worst(loss_squared())[c("max_risk", "theta")], use.names = FALSE), c(Inf, Inf))
  expect_identical(worst(loss_weighted(loss_squared(), ~ theta^-3))$theta, 0)
})

test_that("0 is no scale", {
  expect_snapshot(error = TRUE, {
    risk_curve(model_exponential(3), est_mle(), theta = 0:2)
    model_uniform(space = space_points(0:1))
    estimates(model_exponential(2), est_mle(), c(1, -1))
    estimates(model_normal_variance(2), est_mle(), c(3, 3))
    model_normal_variance(1)
  })
})
