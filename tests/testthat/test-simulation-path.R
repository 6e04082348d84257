test_that("a sampler is searched and plotted on its own scale", {
  skip_on_cran()
  withr::local_seed(1)
  for (sd in c(1e-6, 1e4)) {
    model <- model_sampler(~ rnorm(n, theta, sd), n = 25, space = c(-Inf, Inf))
    found <- compare_risk(model, list(plain = mean, shrunk = ~ 0.9 * mean(x)), reps = 500)
    expect_equal(found$best[c(1, 3, 5)], c("plain", "shrunk", "plain"))
    # 0.81 se^2 + 0.01 theta^2 = se^2.
    expect_true(found$from[4] < sqrt(19) * sd / 5 && sqrt(19) * sd / 5 < found$to[4])
    expect_close(max(risk_curve(model, mean, reps = 10)$theta), 4 * sd / 5, 0.3)
  }
})

test_that("data that are not plain numbers get their scale from the rules", {
  withr::local_seed(2)
  model <- model_sampler(~ list(y = rnorm(4, theta, 2e5)), space = c(-Inf, Inf))
  expect_close(max(risk_curve(model, ~ mean(x$y), reps = 10)$theta), 4e5, 0.3)
})

test_that("the scales of the weight, the estimand and the loss are searched", {
  withr::local_seed(3)
  spike <- loss_weighted(loss_squared(), ~ 1 + 9 * exp(-(theta - 777)^2))
  expect_within_noise(max_risk(model_normal(3), median, spike, reps = 1000), 10 * median_of_three, "max_risk")
  # The median of two values is their mean.
  model <- model_normal(2, estimand = ~ plogis(theta - 300))
  want <- integrate(function(m) (plogis(m) - 0.5)^2 * dnorm(m, sd = sqrt(0.5)), -Inf, Inf)$value
  expect_within_noise(max_risk(model, ~ plogis(median(x) - 300), reps = 1000), want, "max_risk")
  expect_equal(max_risk(model_normal(3), ~ 0.999 * median(x), loss_deviation(1e4), reps = 100)$max_risk, 1)
})
