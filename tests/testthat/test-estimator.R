test_that("labels are the given names, else readable and distinct", {
  shrink <- function(x) x / 2
  found <- risk_curve(model_normal(), list(own = ~x, shrink, ~ x + 1, est_mle(), est_mle()), theta = 0)
  expect_identical(found$estimator, c("own", "shrink", "x + 1", "MLE", "MLE #1"))
})

test_that("what is not an estimator is refused", {
  expect_snapshot(error = TRUE, {
    risk_curve(model_normal(), 3)
    risk_curve(model_normal(), list(est_mle(), prior_flat()))
  })
})
