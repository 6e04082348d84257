test_that("crossings are marked and leaders named", {
  plot <- autoplot(compare_risk(model_normal(), list(data = est_mle(), guess = est_constant(3))))
  expect_equal(drawn(plot, "GeomVline")$xintercept, c(2, 4), tolerance = 1e-7)
  expect_equal(drawn(plot, "GeomText")$label, c("data", "guess", "data"))
  expect_draws(plot)
})

test_that("a tie throughout has no crossing and no tint", {
  plot <- autoplot(compare_risk(model_binomial(4), list(a = est_mle(), b = ~ x / n)))
  expect_null(drawn(plot, "GeomVline"))
  expect_null(drawn(plot, "GeomRect"))
  expect_draws(plot)
})

test_that("some of the stretches, or a stack of them, are drawn alone", {
  stretches <- compare_risk(model_binomial(10), two_coin_rules())
  expect_equal(drawn(autoplot(stretches[2, ]), "GeomSegment")$xend, stretches$to[2])
  expect_draws(autoplot(stack_sizes(compare_risk, c(5, 10), loss_kl())))
})
