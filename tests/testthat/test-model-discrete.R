test_that("a coded binomial agrees with the built-in one in every verb", {
  rules <- list(est_mle(), est_bayes(prior_beta(0.5, 2)), ~ x / 8, est_linear(0.8, 0.1))
  prior <- prior_beta(2, 3)
  verbs <- list(
    function(model) unlist(risk_curve(model, rules, loss_linex(2), c(0, 0.3, 1))[c("risk", "variance")]),
    function(model) max_risk(model, rules, loss_absolute())$max_risk,
    function(model) max_risk(model, rules[3], loss_deviation(0.2))$max_risk,
    function(model) bayes_risk(model, rules, prior)$bayes_risk,
    function(model) estimates(model, rules, loss = loss_linear(3, 1))$estimate,
    function(model) posterior_risk(model, prior, 2, c(0.1, 0.6))$posterior_risk,
    function(model) marginal_density(model, prior)$density
  )
  for (verb in verbs) expect_close(verb(coded_count(7)), verb(model_binomial(7)), absolute = 1e-15)
  expect_close(compare_risk(coded_count(7), rules)$to, compare_risk(model_binomial(7), rules)$to, 1e-7)
  expect_solved(minimax(coded_count(7)), 1 / (4 * (1 + sqrt(7))^2))
  expect_solved(minimax(coded_count(3), loss_absolute()), minimax(model_binomial(3), loss_absolute())$upper)
})

test_that("the support may be any numbers, in any order, and a rule need not cover impossible ones", {
  model <- model_discrete(~ if (x == 9) 0 else if (x < 0) theta else 1 - theta, c(2.5, 9, -1), space = c(0, 1))
  rule <- ~ if (x == 9) NA else x
  expect_close(risk_curve(model, rule, theta = 0.25)$risk, 0.25 * 1.25^2 + 0.75 * 2.25^2)
  expect_identical(estimates(model, est_mle(), statistic = c(-1, 2.5))$estimate, c(1, 0))
  expect_error(estimates(model, est_mle(), x = 3), "outcomes")
})

test_that("the losses that a model defines do not take theta for its mean", {
  model <- model_discrete(~ if (x == 5) theta^2 else 1 - theta^2, c(1, 5), space = c(0, 1))
  expect_close(loss_value(loss_kl(), 0.5, 0.8, model), 0.25 * log(0.25 / 0.64) + 0.75 * log(0.75 / 0.36))
  expect_close(loss_value(loss_predictive(loss_squared()), 0.5, 3, model), 4)
  # After x = 5 a uniform prior gives the next 5 the chance 3 / 5.
  best <- function(loss) estimates(model, est_bayes(prior_flat()), 5, loss)$estimate
  expect_close(c(best(loss_kl()), best(loss_predictive(loss_squared()))), c(sqrt(0.6), 3.4), 1e-6)
  expect_identical(best(loss_predictive(loss_zero_one())), 5)
})

test_that("an unbounded space works, although the code loses its digits far out", {
  model <- model_discrete(function(x, theta) dbinom(x, 4, plogis(theta)), 0:4, space = c(-Inf, Inf))
  expect_close(estimates(model, est_mle())$estimate, qlogis(0:4 / 4), absolute = 1e-9)
  moment <- function(k) {
    integrate(function(t) t^k * dbinom(3, 4, plogis(t)) * dnorm(t, 0, 3), -40, 40, rel.tol = 1e-12)$value
  }
  expect_close(estimates(model, est_bayes(prior_normal(0, 3)), 3)$estimate, moment(1) / moment(0))
})

test_that("chances that are not a distribution are refused, with the place", {
  expect_error(model_discrete(~ dpois(x, theta), 0:3, space = c(0, 2)), "sums to 0.857.* at theta = 2")
  expect_error(model_discrete(~ if (x == 1) theta else 1 - theta, 0:1, space = c(0, 2)), "is -.* at x = 0")
  gap <- model_discrete(~ if (theta == 0.123) 0.4 else 0.5, 0:1, space = c(0, 1))
  expect_error(risk_curve(gap, ~x, theta = 0.123), "sums to 0.8 at theta = 0.123")
  expect_error(model_discrete(~0.5, 0:1), "`space` must be given")
  expect_error(model_discrete(~0.5, c(1, 1), space = c(0, 1)), "repeats")
})

test_that("posterior means that share their nodes are right under steep, singular and far-reaching priors", {
  coins <- model_discrete(~ dbinom(x, 300, theta), 0:300, space = c(0, 1))
  for (shapes in list(c(2, 8), c(0.5, 0.5), c(0.01, 0.3), c(4e4, 1e4))) {
    found <- estimates(coins, est_bayes(prior_beta(shapes[1], shapes[2])))$estimate
    expect_close(found, (0:300 + shapes[1]) / (300 + sum(shapes)))
  }
  counts <- model_discrete(~ if (x < 30) dpois(x, theta) else pgamma(theta, 30), 0:30, space = c(0, Inf))
  expect_close(estimates(counts, est_bayes(prior_gamma(3, rate = 2)), statistic = 0:29)$estimate, (0:29 + 3) / 3)
})

test_that("a jump of the chances in theta is located", {
  # The chance of a 1 creeps up to 0.9 over a short stretch, and then falls back.
  chance <- function(theta) if (theta > 0.41 && theta < 0.413) 0.9 - (0.413 - theta) else 0.1
  model <- model_discrete(~ dbinom(x, 1, chance(theta)), 0:1, space = c(0, 1), estimand = ~ 0 * theta)
  expect_close(max_risk(model, ~x)$max_risk, 0.9)
  expect_close(bayes_risk(model, ~x, prior_flat())$bayes_risk, 0.1 + 0.8 * 0.003 - 0.003^2 / 2)
})
