test_that("it is the divergence for one observation", {
  p <- c(0.8, 0.2)
  expect_close(loss_value(loss_kl(), 0.2, 0.5, model_binomial(7)), sum(p * log(p / 0.5)))
  expected <- integral(function(x) dnorm(x, 1, 3) * log(dnorm(x, 1, 3) / dnorm(x, 2, 3)), c(-40, 1, 40))
  expect_close(loss_value(loss_kl(), 1, 2, model_normal(7, sd = 3)), expected)
})

test_that("0 log 0 is 0, and an outcome that cannot occur adds nothing", {
  found <- risk_at(model_binomial(6), list(est_mle(), ~ (x + 1) / 8), 0:1, loss_kl())
  expect_close(found, rep(c(0, log(8 / 7)), each = 2))
})

test_that("a risk is infinite even where the probability that causes it underflows", {
  expect_close(risk_at(model_binomial(1e5), est_mle(), 0.5, loss_kl()), Inf)
})

test_that("it needs a model with the default estimand", {
  expect_snapshot(error = TRUE, {
    loss_value(loss_kl(), 0.2, 0.3)
    max_risk(model_binomial(3, estimand = ~ 1 - theta), est_mle(), loss_kl())
  })
})

test_that("a posterior without a mean has no Bayes action under KL loss", {
  for (n in 2:3) {
    variance <- model_normal_variance(n)
    expect_error(estimates(variance, est_bayes(prior_jeffreys()), statistic = 1, loss = loss_kl()), "infinite")
    expect_error(minimax(variance, loss_kl()), "infinite maximum risk")
  }
})
