test_that("the Bayes risks of a share and of a beta posterior mean are the textbook's", {
  for (n in c(1, 12, 1e8)) {
    found <- average_risk(model_binomial(n), list(~ x / n, est_bayes(prior_beta(3, 4))), prior_beta(3, 4))
    expect_close(found, 12 / (7 * 8) / c(n, n + 7))
  }
})

test_that("a normal posterior mean has the posterior variance as its Bayes risk", {
  for (spread in c(1e-6, 3, 1e6)) {
    prior <- prior_normal(0, spread)
    expect_close(average_risk(model_normal(6), est_bayes(prior), prior), 1 / (6 + 1 / spread^2))
  }
})

test_that("narrow, singular and heavy-tailed priors are integrated", {
  for (shapes in list(c(2e5, 6e5), c(0.01, 0.02), c(0.5, 1e8))) {
    spread <- prod(shapes) / (sum(shapes) * (sum(shapes) + 1))
    expect_close(average_risk(model_binomial(5), ~ x / n, prior_beta(shapes[1], shapes[2])), spread / 5)
  }
  expect_close(average_risk(model_normal(), list(~x, est_linear(0.9)), on_line(dcauchy)), c(1, Inf))
  expect_close(average_risk(model_normal(), est_constant(0), on_line(dcauchy), loss_power(0.5)), sqrt(2))
  expect_close(average_risk(model_normal(), est_constant(0), prior_normal(0, 1), loss_deviation(20)), 2 * pnorm(-20))
})

test_that("mass within rounding of an end is no tie with that end", {
  expect_close(average_risk(model_binomial(7), est_mle(), prior_beta(0.2, 0.2), loss_zero_one()), 1)
})

test_that("a prior is conditioned on the space, and the result says so", {
  found <- bayes_risk(model_normal(space = c(0, Inf)), est_constant(0), prior_normal(0, 3), loss_absolute())
  expect_close(found$bayes_risk, 3 * sqrt(2 / pi))
  expect_match(found$prior, "conditioned on")
})

test_that("the Bayes risk is the posterior risk averaged over the marginal", {
  withr::local_seed(1)
  for (trial in 1:40) {
    model <- model_binomial(sample(9, 1))
    prior <- random_prior()
    loss <- random_loss()
    guess <- runif(model$n + 1)
    after <- vapply(0:model$n, function(x) posterior_risk(model, prior, x, guess[x + 1], loss)$posterior_risk, 0)
    expect_close(
      average_risk(model, ~ guess[x + 1], prior, loss), sum(after * marginal_density(model, prior, 0:model$n)$density),
      info = paste(format(prior), format(loss))
    )
  }
})

test_that("the same holds on continuous data", {
  withr::local_seed(2)
  for (trial in 1:5) {
    model <- model_normal(sample(5, 1))
    prior <- random_prior()
    loss <- one_of(loss_squared(), loss_linex(runif(1)), loss_power(4))
    term <- function(means) {
      after <- function(m) posterior_risk(model, prior, statistic = m, estimate = tanh(m), loss = loss)$posterior_risk
      vapply(means, after, 0) * marginal_density(model, prior, means)$density
    }
    expect_close(average_risk(model, ~ tanh(mean(x)), prior, loss), integral(term, 0.5 + c(-9, 9) / sqrt(model$n)))
  }
})

test_that("no rule beats the Bayes rule's Bayes risk", {
  withr::local_seed(3)
  for (trial in 1:40) {
    model <- model_binomial(sample(12, 1))
    prior <- random_prior()
    loss <- random_loss()
    nudged <- bayes_action(model, prior, 0:model$n, loss) + rnorm(model$n + 1, sd = 1e-3)
    rules <- list(est_bayes(prior), ~ nudged[x + 1], est_mle(), est_bayes(random_prior()), est_constant(runif(1)))
    found <- average_risk(model, rules, prior, loss)
    expect_close(found[1], min(found), info = paste(format(prior), format(loss)))
  }
  for (trial in 1:8) {
    prior <- random_prior()
    loss <- one_of(loss_squared(), loss_linex(runif(1)), loss_power(3))
    rules <- list(est_bayes(prior), est_bayes(prior, loss_linex(-1)), est_mle(), est_linear(runif(1), runif(1)))
    found <- average_risk(model_normal(sample(20, 1)), rules, prior, loss)
    expect_close(found[1], min(found), info = paste(format(prior), format(loss)))
  }
})

test_that("priors that give no average are refused", {
  expect_snapshot(error = TRUE, {
    bayes_risk(model_normal(), est_mle(), prior_flat())
    bayes_risk(model_binomial(4), est_mle(), prior_uniform(-2, -1))
    bayes_risk(model_normal(space = space_points(0:1)), est_mle(), prior_normal(0, 1))
  })
})

test_that("the least Bayes risk of many atoms is the integral of the least posterior risk", {
  theta <- seq(-2, 2, length.out = 31) + 0.01
  mass <- (3 + sin(5 * theta)) / sum(3 + sin(5 * theta))
  prior <- prior_discrete(theta, mass)
  x <- seq(-10, 10, by = 0.04)
  least <- vapply(x, FUN.VALUE = 0, function(at) {
    optimize(function(a) sum(mass * dnorm(at, theta) * abs(a - theta)^1.5), c(-2, 2.1), tol = 1e-10)$objective
  })
  expect_equal(average_risk(model_normal(), est_bayes(prior), prior, loss_power(1.5)), 0.04 * sum(least),
    tolerance = 1e-6
  )

  # The mean of the risks at the atoms takes the other order. It must hold for another prior's or loss's rule too.
  logistic <- model_continuous(~ dlogis(x, theta), c(-Inf, Inf), space = c(-3, 3))
  problems <- list(
    list(model_normal(), loss_weighted(loss_linear(1, 3), ~ exp(theta))),
    list(model_normal(estimand = ~ theta^2), loss_absolute()),
    list(logistic, loss_absolute())
  )
  rules <- list(
    own = est_bayes(prior), prior = est_bayes(prior_discrete(theta, rev(mass))), loss = est_bayes(prior, loss_squared())
  )
  for (problem in problems) {
    risks <- matrix(risk_curve(problem[[1]], rules, loss = problem[[2]], theta = theta)$risk, length(theta))
    expect_close(average_risk(problem[[1]], rules, prior, problem[[2]]), colSums(mass * risks))
  }
})

test_that("the search among many atoms finds the best action at every count", {
  theta <- seq(0.01, 0.99, length.out = 60)
  prior <- prior_discrete(theta, rep(1 / 60, 60))
  huber <- function(theta, estimate) (estimate - theta)^2 / 2 - pmax(abs(estimate - theta) - 0.02, 0)^2 / 2
  least <- vapply(0:420, FUN.VALUE = 0, function(x) {
    optimize(function(a) mean(dbinom(x, 420, theta) * huber(theta, a)), 0:1, tol = 1e-10)$objective
  })
  expect_close(average_risk(model_binomial(420), est_bayes(prior), prior, loss_custom(huber)), sum(least))
})
