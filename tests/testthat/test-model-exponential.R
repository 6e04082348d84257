test_that("risks are the integrals over the total, at any size and scale", {
  for (n in c(2, 5, 300, 1e8)) {
    expected <- gamma_mean(function(total) abs(n / total - 1), n, 1, knots = n)
    theta <- c(1e-6, 1, 1e6)
    found <- risk_at(model_exponential(n), list(est_mle(), ~ 1 / mean(x)), theta, loss_absolute())
    expect_close(found / theta, expected)
  }
})

test_that("the MLE has n - 1 moments", {
  curve <- function(n) risk_curve(model_exponential(n), list(est_mle(), ~ n / sum(x)), theta = 2)
  expect_close(unlist(curve(1)[c("risk", "bias")]), Inf)
  expect_close(unlist(curve(2)[c("risk", "bias", "variance")]), rep(c(Inf, 2, Inf), each = 2))
  expect_close(curve(4)$risk, 4)
  expect_identical(risk_at(model_exponential(50), est_mle(), 1, loss_linex(1e-9)), Inf)
})

test_that("LINEX loss on the mean is finite only while the density outweighs it", {
  theta <- c(0.6, 0.7, 5)
  expect_close(
    risk_at(model_exponential(3, estimand = ~ 1 / theta), mean, theta, loss_linex(2)),
    c(Inf, (exp(-2 / theta) * (1 - 2 / (3 * theta))^-3 - 1)[-1])
  )
})

test_that("Kullback-Leibler loss leads to the harmonic mean, and says so", {
  found <- estimates(model_exponential(3), est_bayes(prior_gamma(2, rate = 1)), statistic = 4, loss = loss_kl())
  expect_close(found$estimate, 4 / 5)
  expect_no_match(found$rule, "posterior mean")
})

test_that("a prediction is of a waiting time, not of the rate", {
  predict <- function(loss) bayes_action(model_exponential(3), prior_gamma(2, rate = 1), 4, loss_predictive(loss))
  expect_close(predict(loss_squared()), 5 / 4)
  expect_close(predict(loss_absolute()), 5 * (2^(1 / 5) - 1), 1e-6)
})

test_that("a Bayes risk is the mean posterior variance", {
  prior <- prior_gamma(3, rate = 2e-6)
  expect_close(average_risk(model_exponential(4), est_bayes(prior), prior), 3 * 4 / (2e-6^2 * 8))
})

test_that("a risk that overflows where the prior underflows has a finite average", {
  model <- model_exponential(100)
  weighed <- function(theta) risk_curve(model, est_mle(), loss_linex(-0.5), theta)$risk * dgamma(theta, 3, 2)
  found <- bayes_risk(model, est_mle(), prior_gamma(3, rate = 2), loss_linex(-0.5))
  expect_close(found$bayes_risk, integrate(weighed, 0, 60, rel.tol = 1e-11)$value)
})
