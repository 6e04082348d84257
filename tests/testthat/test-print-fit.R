test_that("a fit prints its problem, value, prior and rule", {
  expect_snapshot({
    minimax(model_normal(space = c(-1, 1)))
    minimax(model_binomial(4))
    minimax(model_normal(4))
  })
})
