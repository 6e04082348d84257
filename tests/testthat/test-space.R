test_that("a theta that misses the space by rounding is moved onto it", {
  expect_identical(risk_curve(model_binomial(3, space = c(0, 0.3)), est_mle(), theta = 0.1 * 3)$theta, 0.3)
  expect_identical(risk_curve(model_normal(space = space_points(c(2, 0.3))), est_mle())$theta, c(0.3, 2))
})

test_that("bad spaces, and thetas outside them, are refused", {
  expect_snapshot(error = TRUE, {
    model_binomial(3, space = c(0, 2))
    model_normal(space = 1:3)
    risk_curve(model_binomial(3), est_mle(), theta = 1.5)
    risk_curve(model_normal(space = space_points(0:1)), est_mle(), theta = 0.5)
  })
})

test_that("ends that differ only in late digits print apart", {
  expect_match(format(model_normal(space = 1e6 + c(-0.003, 0.003))), "[999999.997, 1000000.003]", fixed = TRUE)
})
