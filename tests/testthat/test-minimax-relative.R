# Both bounds again, by the other verbs.
expect_excess_bounds <- function(fit, theta) {
  risk <- function(rule) risk_curve(fit$model, rule, fit$loss, theta = theta)$risk
  average <- function(rule) bayes_risk(fit$model, rule, fit$prior, fit$loss)$bayes_risk
  expect_identical(fit$status, "solved")
  expect_lte(max(risk(fit$estimator) - risk(fit$relative_to)), fit$upper + 1e-9 * fit$scale)
  expect_gte(average(est_bayes(fit$prior)) - average(fit$relative_to), fit$lower - 1e-9 * fit$scale)
}

middle <- model_binomial(10, space = c(0.2, 0.8))

test_that("a rule that ignores the space is dominated, as plain sums confirm", {
  fit <- minimax(middle, relative_to = est_mle())
  theta <- seq(0.2, 0.8, length.out = 601)
  risk <- function(rule) vapply(theta, function(p) sum(dbinom(0:10, 10, p) * (rule - p)^2), 0)
  excess <- risk(predict(fit, statistic = 0:10)) - risk(pmin(pmax(0:10 / 10, 0.2), 0.8))
  expect_equal(c(fit$lower, fit$upper, max(excess)), rep(-0.000234815855, 3), tolerance = 1e-6)
  expect_match(format(fit), "dominated.*at least 0.0002348 at every theta", all = FALSE)
  expect_match(format(fit), "no rule gains more than 0.0002349", all = FALSE)
})

test_that("the excess over a constant risk is the minimax risk less that constant", {
  bounded <- model_normal(space = c(-3, 3))
  expect_equal(minimax(bounded, relative_to = ~x)$upper, minimax(bounded)$upper - 1, tolerance = 1e-7)
  ball <- model_mvnormal(5, n = 4, space = space_ball(2))
  expect_equal(minimax(ball, relative_to = ~ colMeans(x))$upper, minimax(ball)$upper - 5 / 4, tolerance = 1e-7)
})

test_that("a Bayes rule is not improved on, and is returned itself", {
  rule <- est_bayes(prior_beta(2, 3))
  fit <- minimax(model_binomial(10), relative_to = rule)
  expect_identical(fit$upper, 0)
  expect_gt(fit$lower, -1e-9)
  expect_identical(fit$estimator, rule)
  expect_match(format(fit), "Not proved: that it is admissible", all = FALSE)
  expect_equal(predict(minimax(model_binomial(10), relative_to = ~ x / n), x = 3), 0.3)
})

test_that("every route honours the rule's risk", {
  within <- function(model) seq(model$space$range[1], model$space$range[2], length.out = 201)
  check <- function(model, loss, rule, theta = within(model)) {
    fit <- minimax(model, loss, relative_to = rule)
    expect_lt(fit$upper, 0)
    expect_excess_bounds(fit, theta)
  }
  check(middle, 3 * loss_absolute(), ~ x / n)
  check(middle, loss_kl(), est_mle())
  check(middle, loss_actions(loss_squared(), 2:8 / 10), ~ ifelse(x %% 2 == 0, 0.2, 0.8))
  check(model_bernoulli(6, space = c(0.2, 0.8)), loss_squared(), ~ x[1])
  check(model_poisson(5, space = c(0, 4)), loss_weighted(loss_squared(), ~ 1 / theta), mean)
  check(model_exponential(5, space = c(1, 10)), loss_squared(), ~ 1 / mean(x))
  check(model_uniform(5, space = c(1, 4)), loss_squared(), ~ 2 * max(x))
  check(model_normal(space = c(-2, 2)), loss_absolute(), est_hard_threshold(1))
  check(model_normal(space = space_points(0:1)), loss_zero_one(), ~ as.numeric(abs(x) > 1), 0:1)
  for (rule in list(est_james_stein(), est_mle())) {
    check(model_mvnormal(3, space = space_ball(3)), loss_squared(), rule, cbind(0:30 / 10, 0, 0))
  }
})

test_that("a fit keeps the values that its rule named", {
  pad <- 1
  fit <- minimax(middle, relative_to = ~ (x + pad) / n)
  before <- ggplot2::layer_data(autoplot(fit), 4)
  pad <- 5
  expect_identical(ggplot2::layer_data(autoplot(fit), 4), before)
})

test_that("the plot shows both risks and their difference", {
  rows <- autoplot(minimax(middle, relative_to = list(clipped = est_mle())), show = "risk")$data
  expect_setequal(as.character(rows$series), c("improved clipped", "clipped"))
  expect_equal(max(rows$y[rows$panel == "Excess risk"]), -0.000234815855, tolerance = 1e-5)
  expect_s3_class(ggplot2::ggplotGrob(autoplot(minimax(model_binomial(5), relative_to = ~ x / n))), "gtable")
  first_toss <- minimax(model_bernoulli(4, space = c(0.1, 0.9)), relative_to = list(first = ~ x[1]))
  expect_identical(levels(autoplot(first_toss, show = "rule")$data$series), "improved first")
})

test_that("a rule that cannot be improved on with a proof is refused", {
  expect_error(minimax(middle, loss_kl(), relative_to = ~ x / n), "infinite near theta")
  expect_error(minimax(model_normal(5, space = c(-2, 2)), relative_to = median), "only be simulated")
  expect_error(minimax(middle, relative_to = list(est_mle(), est_mle())), "one estimator")
  expect_error(minimax(middle, relative_to = minimax(middle)), "estimator")
  expect_error(minimax(model_normal(), relative_to = ~x), "bounded space")
  off_centre <- est_james_stein(center = c(1, 0, 0))
  expect_error(minimax(model_mvnormal(3, space = space_ball(3)), relative_to = off_centre), "length of theta")
})

test_that("a fit names its algorithm", {
  summary <- glance(minimax(middle))
  expect_identical(summary$algorithm, "prior ascent")
  expect_gte(summary$iterations, 1)
  expect_identical(glance(minimax(model_binomial(10)))$iterations, 0L)
})

test_that("a rule on several counts is improved on", {
  grid <- as.matrix(expand.grid(seq(0.3, 0.7, 0.02), seq(0.3, 0.7, 0.02)))
  arms <- model_two_arms(model_binomial(3, space = c(0.3, 0.7)), model_binomial(4, space = c(0.3, 0.7)))
  fit <- minimax(arms, relative_to = ~ x[2] / 4 - x[1] / 3)
  expect_lt(fit$upper, -0.05)
  expect_excess_bounds(fit, grid)
  expect_s3_class(ggplot2::ggplotGrob(autoplot(fit)), "gtable")

  apart <- model_two_arms(model_binomial(3, space = space_points(c(0.3, 0.7))), model_binomial(4, space = c(0.4, 0.6)))
  fit <- minimax(apart, loss_regret(), relative_to = est_random(list(est_best_arm(), ~ 1 + (x[1] == 2))))
  expect_lt(fit$upper, 0)
  expect_excess_bounds(fit, as.matrix(expand.grid(c(0.3, 0.7), seq(0.4, 0.6, 0.01))))

  expect_identical(minimax(model_multinomial(3, 3), relative_to = est_bayes(prior_dirichlet(1:3)))$upper, 0)
  expect_error(minimax(model_multinomial(3, 3), loss_kl(), relative_to = est_mle()), "infinite near theta")
})
