test_that("each curve has its Bayes action marked", {
  plot <- autoplot(posterior_risk(model_binomial(10), prior_beta(1, 1), statistic = c(4, 1)))
  expect_equal(drawn_diamonds(plot)$x, c(5, 2) / 12)
  expect_match(legend_text(plot)[1], "total = 4")
  expect_draws(plot)
})

test_that("a few estimates are not joined, nor is the dip at an atom", {
  few <- posterior_risk(model_binomial(10), prior_beta(1, 1), 4, estimate = c(0.2, 0.6))
  expect_null(drawn(autoplot(few), "GeomLine"))
  sparse <- prior_mixture(list(prior_discrete(0), prior_normal(0, 3)))
  dip <- posterior_risk(model_normal(), sparse, 1, loss = loss_zero_one())
  expect_equal(range(drawn(autoplot(dip), "GeomLine")$y), c(1, 1))
})
