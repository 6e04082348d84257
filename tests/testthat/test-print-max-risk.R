test_that("a supremum that is not attained is said to be so", {
  half_line <- model_normal(space = c(0, Inf))
  worst <- max_risk(half_line, list(est_linear(1), est_soft_threshold(1), half = ~ abs(x) / 2))
  expect_snapshot(print_notes(worst))
})
