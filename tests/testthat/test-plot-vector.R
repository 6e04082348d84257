test_that("risks are drawn against the norm, and joined only along one ray", {
  model <- model_mvnormal(4)
  curve <- risk_curve(model, est_james_stein(), theta = off_axis(0:20, 4))
  drawn <- ggplot2::layer_data(autoplot(curve))
  expect_equal(drawn$x, 0:20)
  expect_equal(drawn$y, curve$risk)
  scattered <- autoplot(risk_curve(model, est_james_stein(), theta = matrix(sin(1:80), 20)))
  expect_true(all(scattered$data$apart))
})

test_that("summaries of vector problems draw their numbers", {
  model <- model_mvnormal(4)
  rules <- list(est_mle(), est_james_stein())
  expect_equal(max(autoplot(max_risk(model, rules))$data$risk), 4)
  expect_equal(min(autoplot(compare_risk(model, rules))$data$risk), 2)
  expect_equal(autoplot(bayes_risk(model, rules, prior_mvnormal(0, 1)))$data$bayes_risk, c(4, 3))
  squeeze <- autoplot(minimax_bounds(model, est_mle(), lapply(c(1, 3, 7), prior_mvnormal, mean = 0)))
  expect_equal(squeeze$data$risk, c(4, 4, 4, 2, 3, 3.5))
})

test_that("a posterior is drawn between its prior and the data", {
  drawn <- autoplot(posterior_dist(model_mvnormal(2), prior_mvnormal(0, 1), x = c(2, 4)))$data
  expect_equal(drawn$mean, c(1, 2, 0, 0, 2, 4))
  expect_equal(drawn$margin, rep(c(sqrt(2), 2, 2), each = 2))
})
