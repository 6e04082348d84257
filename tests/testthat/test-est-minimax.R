test_that("adding sqrt(n) / 2 heads and tails makes the risk constant", {
  for (n in c(1, 10, 400)) {
    prior <- prior_beta(sqrt(n / 4), sqrt(n / 4))
    rules <- list(~ (sum(x) + sqrt(n / 4)) / (n + sqrt(n)), est_bayes(prior), est_minimax())
    expect_close(risk_at(model_bernoulli(n), rules, seq(0, 1, length.out = 100)), n / (4 * (n + sqrt(n))^2))
  }
})

test_that("the minimax rule for a normal mean is the mean, shifted under a lopsided loss", {
  model <- model_normal(4, sd = 2)
  expect_close(estimates(model, est_minimax(), statistic = 7)$estimate, 7)
  expect_close(estimates(model, est_minimax(loss_linear(9, 1)), statistic = 7)$estimate, qnorm(0.9, 7))
})
