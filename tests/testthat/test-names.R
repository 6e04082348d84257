screen <- model_finite(rbind(well = c(0.7, 0.3), ill = c(0.1, 0.9)))

test_that("weights are matched by name", {
  low <- prior_beta(1, 9)
  high <- prior_beta(9, 1)
  means <- function(...) vapply(list(...), function(prior) glance(prior)$mean, 0)
  expect_close(means(
    prior_mixture(list(a = low, b = high), c(b = 0.9, a = 0.1)), prior_mixture(list(low, high), c(high = 9, low = 1)),
    prior_mixture(list(low, high), c(rare = 1, usual = 9)), prior_discrete(c(a = 0.1, b = 0.9), c(b = 9, a = 1)),
    prior_discrete(c(0.9, 0.1), table(c(0.1, rep(0.9, 9))))
  ), 0.82)
  lottery <- est_random(list(a = est_constant(0), b = est_constant(1)), c(b = 3, a = 1))
  expect_close(risk_at(model_binomial(1), lottery, 0), 0.75)
  expect_identical(prior_spheres(c(a = 1, b = 2), c(b = 3, a = 1))$weights, c(0.25, 0.75))
})

test_that("a table's rows are matched with the model's states or points", {
  costs <- rbind(ill = c(10, 0), well = c(0, 1))
  expect_equal(risk_curve(screen, est_constant(1), loss_table(costs))$risk, c(0, 10))
  named <- model_normal(space = space_points(c(well = 5, ill = 2)))
  expect_equal(risk_curve(named, est_constant(1), loss_table(costs[2:1, ]))$risk, c(10, 0))
  rownames(costs) <- c(5, 2)
  expect_equal(risk_curve(named, est_constant(1), loss_table(costs))$risk, c(0, 10))
})

test_that("coordinates are matched with those of the covariance or the prior", {
  spread <- matrix(c(1, 0, 0, 3), 2, dimnames = list(c("a", "b"), c("a", "b")))
  belief <- prior_mvnormal(c(b = 4, a = 0), 1)
  after <- posterior_dist(model_mvnormal(2, cov = spread), belief, x = data.frame(b = 8, a = 2))
  expect_equal(glance(after)$mean, c(1, 5))
  expect_equal(estimates(model_mvnormal(2), est_bayes(belief), x = c(a = 2, b = 8))$estimate, c(6, 1))
  expect_equal(risk_at(model_mvnormal(2, cov = spread), est_constant(c(b = 1, a = 2)), c(a = 2, b = 1)), 0)
})

test_that("names that do not fit are refused", {
  expect_snapshot(error = TRUE, {
    prior_discrete(c(a = 1, b = 2), c(a = 1, c = 2))
    prior_discrete(c(a = 1, b = 2), c(b = 1, 2))
    prior_discrete(table(c(2, 2, 5)))
    risk_curve(screen, est_constant(1), loss_table(rbind(treat = 0:1, wait = 1:0)))
    risk_curve(screen, est_mle(), loss_table(cbind(ill = 1:0, well = 0:1)))
    bayes_risk(screen, est_mle(), prior_discrete(1:2, c(ill = 1, well = 9)))
  })
})

test_that("a rule sees the names of the coordinates, and those of its result are matched", {
  model <- model_mvnormal(2, cov = matrix(c(1, 0, 0, 3), 2, dimnames = list(NULL, c("a", "b"))))
  expect_equal(estimates(model, ~ c(b = x[["b"]], a = x[["a"]]), x = c(a = 0, b = 3))$estimate, c(0, 3))
})
