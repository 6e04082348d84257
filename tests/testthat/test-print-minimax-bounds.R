test_that("what has been proved is said", {
  expect_snapshot(print_notes(minimax_bounds(model_binomial(4), two_coin_rules(), prior_beta(1, 1))))
  expect_snapshot(print_notes(minimax_bounds(model_normal(), est_mle(), prior_normal(0, 2))))
})

test_that("a limit of priors is not called least favourable", {
  expect_snapshot(print_notes(minimax_bounds(model_normal(), est_mle(), list(wide = prior_flat()))))
})

test_that("stacked problems are judged apart", {
  stacked <- stack_sizes(minimax_bounds, c(4, 10), prior_beta(1, 1))
  expect_snapshot(print_notes(stacked))
  expect_false(any(grepl("minimax risk", format(stacked[names(stacked) != "n"]))))
})
