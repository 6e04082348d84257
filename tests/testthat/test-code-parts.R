test_that("nouns, results and keys keep the values that their code named, and nothing else", {
  made <- as_script({
    k <- 2
    power <- function(x) prod(rep(x, k))
    coin <- model_binomial(4)
    made <- list(
      loss = loss_custom(function(theta, estimate) power(theta - estimate)),
      weighted = loss_weighted(loss_squared(), ~k),
      prior = prior_density(~ power(theta), c(0, 1)),
      estimand = model_binomial(4, estimand = ~ k * theta),
      sampler = model_sampler(function(theta) k, space = c(0, 1)),
      discrete = model_discrete(~ c(1 - theta, theta)[x + k - 1], 0:1, space = c(0, 1)),
      continuous = model_continuous(~ dnorm(x, theta, k), c(-Inf, Inf), space = c(0, 1)),
      random = est_random(list(~ x / k)),
      result = max_risk(coin, ~ x / (2 * k)),
      key = key_rule(coin, ~ x / k)
    )
    k <- 3
    rm(power)
    made
  })
  expect_lt(length(serialize(made, NULL)), 4e5)
  expect_equal(loss_value(made$loss, 3, 0), 9)
  expect_equal(loss_value(made$weighted, 3, 0), 18)
  expect_equal(glance(made$prior)$mean, 3 / 4)
  expect_equal(risk_curve(made$estimand, est_constant(0), theta = 1)$risk, 4)
  expect_equal(risk_curve(made$sampler, ~x, theta = 0, reps = 2)$risk, 4)
  expect_equal(risk_curve(made$discrete, ~x, theta = 0.5)$risk, 0.25)
  expect_equal(risk_curve(made$continuous, ~x, theta = 0)$risk, 4)
  expect_equal(estimates(model_binomial(4), made$random, 1)$estimate, 0.5)
  expect_equal(max(drawn(autoplot(made$result), "GeomLine")$y), 1 / 16)
  expect_true(grade_answer(~ x / 2, made$key)$correct)
})

test_that("code still runs if it recurs, counts its calls, or names something later or indirectly", {
  made <- as_script({
    even <- function(i) if (i == 0) 1 else odd(i - 1)
    odd <- function(i) if (i == 0) 0 else even(i - 1)
    calls <- 0
    hidden <- 5
    made <- list(
      ring = loss_custom(function(theta, estimate) even(theta)),
      counting = loss_custom(function(theta, estimate) sign(calls <<- calls + 1)),
      later = loss_custom(function(theta, estimate) later),
      indirect = loss_custom(function(theta, estimate) get("hidden")),
      quoted = loss_custom(function(theta, estimate) sapply(theta, "odd")),
      calls = function() calls
    )
    later <- 7
    made
  })
  expect_equal(vapply(unname(made[1:5]), loss_value, 0, 4, 0), c(1, 1, 7, 5, 0))
  expect_gt(made$calls(), 0)
})

test_that("helpers in lists, behind Vectorize() and as S3 methods are kept too", {
  made <- as_script({
    k <- 2
    helpers <- list(inner = list(f = function(e) abs(e)^k))
    mean.boxed <- function(x, ...) unclass(x)^k # nolint: object_name_linter.
    made <- list(
      loss_custom(function(theta, estimate) helpers$inner$f(theta - estimate)),
      loss_custom(Vectorize(function(theta, estimate) abs(theta - estimate)^k)),
      loss_custom(function(theta, estimate, ...) abs(theta - estimate)^k),
      loss_custom(function(theta, estimate) mean(structure(theta - estimate, class = "boxed")))
    )
    k <- 1
    made
  })
  expect_equal(vapply(unserialize(serialize(made, NULL)), loss_value, 0, 0, 0.5), rep(0.25, 4))
})

test_that("a result's plot keeps the n that its rules had", {
  made <- as_script({
    made <- max_risk(model_binomial(4), function(x) x / n)
    n <- 100
    made
  })
  expect_equal(max(drawn(autoplot(made), "GeomLine")$y), 1 / 16)
})

test_that("the user's own formula is left as it was", {
  k <- 2
  weight <- ~ k * theta
  loss_weighted(loss_squared(), weight)
  k <- 3
  expect_equal(loss_value(loss_weighted(loss_squared(), weight), 1, 0), 3)
})

test_that("text that is no name, and arguments that have no value, hide no other variable", {
  frame_of <- function(absent, broken, a) environment()
  frame <- frame_of(broken = stop("never needed"), a = 2)
  names <- c("", "...", strrep("a", 2e4), "absent", "broken", "a", "a")
  expect_identical(frame_values(names, list(frame)), list(a = 2))
})
