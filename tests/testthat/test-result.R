results <- function(model) {
  rules <- list(share = est_mle(), bayes = est_bayes(prior_beta(2, 2)))
  list(
    risk_curve(model, rules), max_risk(model, rules), bayes_risk(model, rules, prior_flat()),
    compare_risk(model, rules), estimates(model, rules), posterior_risk(model, prior_flat(), 1),
    marginal_density(model, prior_flat()), minimax_bounds(model, rules, prior_flat())
  )
}

test_that("results survive serialisation", {
  for (result in results(model_binomial(3))) expect_identical(unserialize(serialize(result, NULL)), result)
})

test_that("results for several n stack", {
  stacked <- Map(rbind, results(model_binomial(3)), results(model_binomial(5)))
  for (result in stacked) expect_setequal(result$n, c(3, 5))
})

test_that("the error column covers the true error", {
  theta <- c(0, 1.7, 6)
  found <- risk_curve(model_normal(), ~ sign(x) * max(abs(x) - 1.1, 0), theta = c(theta, 1e4, 1e6))
  expect_true(all(abs(found$risk - c(soft_threshold_risk(theta, 1.1), 2.21, 2.21)) <= 2 * found$error))
  found <- risk_curve(model_binomial(1e6), ~ x / n, theta = 0.25)
  expect_lte(abs(found$risk - 0.1875e-6), 2 * found$error)
})

test_that("a warning says so where nine digits cannot be had", {
  # At 1e12 the doubles are 1e-4 apart, so the rule itself cannot subtract 1.1.
  expect_warning(found <- risk_curve(model_normal(), ~ abs(x) - 1.1, theta = 1e12), class = "minimaxr_accuracy")
  expect_lte(abs(found$risk - 2.21), 2 * found$error)
})
