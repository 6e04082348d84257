test_that("it is literal in a risk", {
  found <- risk_at(model_binomial(10), est_mle(), c(0.1 + 0.2, 0.31), loss_zero_one())
  expect_close(found, c(1 - dbinom(3, 10, 0.3), 1))
  expect_close(risk_at(model_normal(), est_hard_threshold(2), c(0, 1), loss_zero_one()), c(2 * pnorm(-2), 1))
})

test_that("its Bayes rule is the posterior mode, on the boundary where it lies there", {
  expect_close(bayes_action(model_binomial(6), prior_jeffreys(), c(0, 2, 6), loss_zero_one()), c(0, 0.3, 1))
  expect_close(bayes_action(model_normal(), laplace_prior(), c(-4, 0.9, 2), loss_zero_one()), c(-3, 0, 1), 0, 1e-7)
  expect_close(bayes_action(model_binomial(6, estimand = ~ theta^2), prior_flat(), 3, loss_zero_one()), 0.25)
})

test_that("two classes are told apart at the likelihood-ratio threshold", {
  prior <- prior_discrete(c(0, 3), c(4, 1))
  cut <- 1.5 + log(4) / 3
  found <- average_risk(model_normal(space = space_points(c(0, 3))), est_bayes(prior), prior, loss_zero_one())
  expect_close(found, 0.8 * pnorm(-cut) + 0.2 * pnorm(cut - 3))
})

test_that("a test picks the likelier hypothesis, which need not hold the mode", {
  model <- model_binomial(10, estimand = ~ theta > 0.31)
  above <- pbeta(0.31, 1:11, 11:1, lower.tail = FALSE)
  expect_close(bayes_action(model, prior_flat(), 0:10, loss_zero_one()), as.numeric(above > 0.5))
  expect_close(posterior_risk(model, prior_flat(), 3, 0:1, loss_zero_one())$posterior_risk, c(above[4], 1 - above[4]))
})
