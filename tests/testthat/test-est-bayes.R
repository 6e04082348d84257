test_that("four heads in ten move a Beta(50, 50) belief to 54/110", {
  found <- estimates(model_bernoulli(10), list(mean, est_bayes(prior_beta(50, 50))), rep(1:0, c(4, 6)))$estimate
  expect_close(found, c(0.4, 54 / 110))
  expect_identical(round(found[2], 3), 0.491)
})

test_that("a beta posterior mean has risk variance plus squared bias", {
  theta <- seq(0, 1, 0.125)
  for (shapes in list(c(50, 50), c(0.5, 3))) {
    found <- risk_curve(model_bernoulli(10), est_bayes(prior_beta(shapes[1], shapes[2])), theta = theta)
    bias <- (10 * theta + shapes[1]) / (sum(shapes) + 10) - theta
    variance <- 10 * theta * (1 - theta) / (sum(shapes) + 10)^2
    expect_close(c(found$bias, found$variance, found$risk), c(bias, variance, variance + bias^2), absolute = 1e-16)
  }
})

test_that("a normal posterior mean weighs the sample mean and the prior mean by each other's variance", {
  x <- c(4.1, 6.3, 2.2, 5.9, 7.5)
  found <- estimates(model_normal(5, sd = 2), est_bayes(prior_normal(-1, 3)), x)$estimate
  expect_close(found, weighted.mean(c(mean(x), -1), c(3^2, 2^2 / 5)))
  expect_close(found, average_of(identity, function(t) dnorm(t, -1, 3) * dnorm(mean(x), t, 2 / sqrt(5)), c(-9, 5, 19)))
})

test_that("squared, absolute and zero-one loss give the mean, median and mode", {
  losses <- list(loss_squared(), loss_absolute(), loss_zero_one())
  found <- sapply(losses, bayes_action, model = model_binomial(7), prior = prior_beta(3, 2), statistic = 1)
  expect_close(found, c(4 / 12, qbeta(0.5, 4, 8), 3 / 10))
})

test_that("an estimator's own loss outranks the call's", {
  found <- estimates(model_binomial(7), est_bayes(prior_flat(), loss_squared()), 1, loss_absolute())
  expect_close(found$estimate, 2 / 9)
  expect_match(found$rule, "posterior mean")
})

test_that("a Laplace prior's rule and risk are right at any location and scale", {
  risk <- normal_risk(laplace_mean, c(0, 3))
  for (frame in list(c(0, 1), c(1e6, 1), c(0, 1e-6))) {
    model <- model_normal(sd = frame[2])
    prior <- on_line(~ exp(-abs(theta - frame[1]) / frame[2]))
    place <- function(z) frame[1] + frame[2] * z
    expect_close((bayes_action(model, prior, place(c(-2, 1, 30))) - frame[1]) / frame[2], laplace_mean(c(-2, 1, 30)))
    expect_close(risk_at(model, est_bayes(prior), place(c(0, 3))) / frame[2]^2, risk)
  }
})

test_that("a posterior stays right at huge n and when prior and data conflict", {
  for (n in 10^(4:8)) {
    found <- bayes_action(model_binomial(n), prior_jeffreys(), 0:1, loss_absolute())
    expect_close(found, qbeta(0.5, 0:1 + 0.5, n - 0:1 + 0.5))
  }
  expect_close(bayes_action(model_binomial(1e8), prior_density(~ theta^2, 0:1), 4e7), (4e7 + 3) / (1e8 + 4))
  expect_close(bayes_action(model_normal(), prior_uniform(0, 1), -1e6), 1e-6)
  expect_close(bayes_action(model_normal(), prior_discrete(c(-2, 2)), c(0.1, 900)), 2 * tanh(c(0.2, 1800)))
})

test_that("a Bayes rule refers to the estimand", {
  counts <- c(0, 3, 10)
  found <- bayes_action(model_binomial(10, estimand = ~ qlogis(theta)), prior_jeffreys(), counts)
  expect_close(found, digamma(counts + 0.5) - digamma(10.5 - counts))
  expect_close(bayes_action(model_normal(estimand = ~ exp(theta)), prior_flat(), 2), exp(2.5))
})

test_that("of several Bayes actions, it takes the midpoint of an interval, else the smallest, and says so", {
  ends <- est_bayes(prior_discrete(c(-1, 5)))
  interval <- estimates(model_normal(), ends, statistic = 2:3, loss = loss_absolute())
  expect_close(interval$estimate, c(2, 5))
  expect_identical(interval$unique, c(FALSE, TRUE))
  pair <- estimates(model_normal(), ends, 2, loss_power(0.5))
  expect_close(pair$estimate, -1)
  expect_false(pair$unique)
})

test_that("data that the prior rules out get the prior's own best action", {
  expect_close(bayes_action(model_binomial(4), prior_discrete(0:1, c(3, 1)), c(0, 2, 4)), c(0, 0.25, 1))
})

test_that("there is no Bayes action where every risk is infinite", {
  odds <- model_binomial(10, estimand = ~ 1 / theta)
  expect_error(bayes_action(odds, prior_flat(), 0, loss_absolute()), "infinite for every action")
  expect_snapshot(error = TRUE, {
    estimates(odds, est_bayes(prior_flat()), 0)
    estimates(model_binomial(10), est_bayes(haldane_prior()), 10)
  })
})

test_that("a posterior that is narrower than the doubles around it is a point", {
  expect_close(bayes_action(model_normal(), prior_normal(0, 2), c(-1e20, 1e17), loss_linear(3, 1)), c(-8e19, 8e16))
})
