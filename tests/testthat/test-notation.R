test_that("nouns survive serialisation", {
  nouns <- list(
    model = model_normal(2, space = c(-3, 3), estimand = ~ theta^3),
    estimators = list(est_bayes(prior_discrete(-1:1)), est_soft_threshold(1), ~ mean(x)^3),
    prior = posterior_dist(model_normal(), prior_mixture(list(laplace_prior(), prior_discrete(0))), 1),
    loss = loss_weighted(loss_squared(), function(theta) max(theta, 1))
  )
  copies <- unserialize(serialize(nouns, NULL))
  expect_identical(do.call(average_risk, copies), do.call(average_risk, nouns))
  expect_identical(format(copies$prior), format(nouns$prior))
})
