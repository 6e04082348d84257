shown <- function(...) strsplit(script_text(explorer_script(explorer_inputs(...))), "\n")[[1]]

# The objects that a script makes before its plot.
made_by <- function(...) run_lines(utils::head(explorer_script(explorer_inputs(...)), -1))

some_theta <- function(name, model) {
  points <- list(difference = c(0.3, 0.6), better = c(0.3, 0.6), multinomial = c(0.2, 0.3, 0.5), mean_variance = 1:2)
  points[[name]] %||% mean(model$space$range)
}

test_that("a script defines just what its plot needs", {
  expect_equal(shown("normal", "least_favourable", n = 4L, model_space_bounded_bound = 1.1), c(
    "library(minimaxr)", "model <- model_normal(4, sd = 1, space = c(-1.1, 1.1))", "loss <- loss_squared()",
    "fit <- minimax(model, loss)", "autoplot(fit$prior)"
  ))
  rules <- c("bayes", "unbiased", "mle")
  expect_equal(shown("uniform", rules = rules, prior = "flat", model_space = "whole", loss = "stein"), c(
    "library(minimaxr)", "model <- model_uniform(5)", "loss <- loss_stein()", "prior <- prior_flat()",
    "rules <- list(mle = est_mle(), bayes = est_bayes(prior), unbiased = est_linear(6/5))",
    "autoplot(risk_curve(model, rules, loss))"
  ))
})

test_that("every loss, prior and estimator on offer fits its model", {
  skip_on_cran()
  models <- explorer_models()
  for (name in names(models)) {
    made <- function(...) made_by(name, ...)
    has_risks <- function(objects) {
      theta <- some_theta(name, objects$model)
      risks <- risk_curve(objects$model, objects$rules, objects$loss, theta = theta)$risk
      length(risks) == length(objects$rules) && all(risks >= 0)
    }
    options <- lapply(models[[name]], function(control) names(control$options))
    expect_true(has_risks(made(rules = setdiff(options$rules, "minimax"))), label = name)
    for (loss in options$loss) expect_true(has_risks(made(rules = "mle", loss = loss)), label = paste(name, loss))
    for (prior in options$prior) {
      expect_true(has_risks(made(rules = "bayes", prior = prior)), label = paste(name, prior))
    }
  }
})

test_that("every interval and test on offer fits its model", {
  skip_on_cran()
  models <- explorer_models()
  for (name in names(models)) {
    tests <- names(models[[name]]$tests$options)
    expect_equal(names(models[[name]]$intervals$options), setdiff(tests, "ump"))
    objects <- made_by(name, "power", tests = tests, n = 3)
    theta <- some_theta(name, objects$model)
    expect_equal(power_curve(objects$model, objects$tests, theta, objects$null)$estimator, tests)
  }
})

test_that("tests and intervals have the level that was chosen", {
  # With a standard error of 1, all of these are z tests.
  z <- stats::qnorm(c(0.9, 0.95))
  powers <- c(
    at_most = stats::pnorm(1 - z[1]), at_least = stats::pnorm(-1 - z[1]), equal = sum(stats::pnorm(c(-1, 1) - z[2]))
  )
  for (side in names(powers)) {
    tests <- c(if (side != "equal") "ump", "wald", "exact")
    objects <- made_by("normal", "power", tests = tests, alpha = 0.1, null_side = side, null_value = 0.5)
    expect_equal(power_curve(objects$model, objects$tests, 1.5, objects$null)$power, rep(powers[[side]], length(tests)))
  }
  objects <- made_by("normal", "coverage", level = 0.8)
  expect_equal(coverage_curve(objects$model, objects$intervals, 1)$coverage, c(0.8, 0.8))
})

test_that("the tests that are ticked at first serve a null of one value", {
  for (name in names(explorer_models())) {
    objects <- made_by(name, "power", null_side = "equal")
    expect_length(power_curve(objects$model, objects$tests, some_theta(name, objects$model), objects$null)$power, 2)
  }
})

test_that("the power for a normal mean and variance has its null and its level where they lie", {
  plot <- paste_and_run(shown("mean_variance", "power", tests = "wald", null_value = 1.2))
  paths <- drawn(plot, "GeomPath")
  expect_equal(range(paths$x[paths$linetype == "42"]), c(1.2, 1.2), tolerance = 0.005)
  nominal <- paths[paths$colour == "black", ]
  # Wald's statistic is a multiple of Student's.
  shift <- stats::uniroot(function(ncp) stats::pt(stats::qnorm(0.95) * sqrt(4 / 5), 4, ncp) - 0.95, c(-2, 0))$root
  expect_lt(max(abs(nominal$x - 1.2 - shift * sqrt(nominal$y / 5))), 0.005)
  expect_match(plot$labels$caption, "Black lines follow that level.* theta\\[1\\] = 1.2, is dashed")
})

test_that("a posterior's title says what its numbers are", {
  title <- paste_and_run(shown("mean_variance", "posterior"))$labels$subtitle
  expect_match(title, "mean and sum of squares = (1.5, 8)", fixed = TRUE)
})

test_that("a rule keeps its look when others are unticked", {
  skip_on_cran()
  looks <- function(geom, aesthetic, ...) {
    plot <- paste_and_run(script_text(explorer_script(explorer_inputs(..., n = 2))))
    expect_draws(plot)
    rows <- drawn(plot, geom)
    unique(paste(rows$colour, rows[[aesthetic]])[order(rows$group)])
  }
  lines <- function(...) looks("GeomLine", "linetype", ...)
  boxes <- c("mle", "bayes", "minimax", "linear", "constant")
  for (view in c("risk", "bayes_risk")) {
    expect_equal(lines("binomial", view, rules = boxes[c(2, 5)]), lines("binomial", view, rules = boxes)[c(2, 5)])
  }
  expect_equal(lines("binomial", "coverage", intervals = "score"), lines("binomial", "coverage")[2])
  expect_equal(lines("binomial", "power", tests = "score"), lines("binomial", "power")[2])
  points <- function(...) looks("GeomPoint", "shape", "difference", "bayes_risk", ...)
  expect_equal(points(rules = "bayes"), points(rules = c("mle", "bayes"))[2])
})

test_that("the unbiased estimators have no bias", {
  for (name in c("exponential", "variance", "uniform")) {
    objects <- run_lines(explorer_script(explorer_inputs(name, rules = "unbiased", n = 7))[c("model", "rules")])
    expect_equal(risk_curve(objects$model, objects$rules, theta = 2)$bias, 0, tolerance = 1e-9)
  }
  for (n in c(1, 4)) {
    objects <- run_lines(explorer_script(explorer_inputs("waiting", rules = "unbiased", n = n))[c("model", "rules")])
    expect_equal(risk_curve(objects$model, objects$rules, theta = 0.4)$bias, 0, tolerance = 1e-9)
  }
})

test_that("an observed summary becomes the statistic of a sample that has it", {
  expect_same_posterior <- function(x, ...) {
    objects <- made_by(..., view = "posterior", n = 4)
    from_slider <- posterior_dist(objects$model, objects$prior, statistic = objects$observed)
    expect_equal(glance(from_slider), glance(posterior_dist(objects$model, objects$prior, x = x)))
  }
  expect_same_posterior(c(1, 1, 0, 1), "bernoulli", observed_share = 0.75)
  expect_same_posterior(c(0, 1, 2, 3), "normal", observed_mean = 1.5)
  expect_same_posterior(c(0, 1, 2, 5), "poisson", observed_mean = 2)
  expect_same_posterior(c(1, 1, 2, 3), "exponential", observed_mean = 1.75)
  expect_same_posterior(c(0, 0, 0, 4), "variance", observed_var = 4)
  expect_same_posterior(c(1, 1, 2, 3), "uniform", observed_max = 3)
  expect_same_posterior(6, "waiting", observed_failures = 6)
  expect_same_posterior(c(1, 3), "difference", observed_first = 0.25, observed_second = 0.75)
  expect_same_posterior(c(1, 0, 3), "multinomial", observed_first = 0.25, observed_second = 0)
  expect_same_posterior(c(0, 0, 0, 4), "mean_variance", observed_mean = 1, observed_var = 4)
})

test_that("a view that a model lacks is not on offer", {
  expect_error(shown("mean_variance", "minimax"), "not one of those on offer")
})

test_that("every input that is read must be on offer", {
  forged <- list(
    "stop('ran')", quote(stop("ran")), quote(pi), list(1), list("mle"), NA, NA_real_, NA_character_, TRUE, Inf, -1e9,
    0.123456, c(1, 1, 1), numeric(), character(), Sys.Date(), factor("risk"), sum
  )
  inputs <- explorer_inputs("poisson", rules = c("bayes", "linear"), loss = "linex")
  unread <- c("poisson_observed_mean", "poisson_loss_linear_under", "poisson_loss_deviation_tolerance")
  unread <- c(unread, grep("^poisson_(level|intervals|null|alpha|tests)", names(inputs), value = TRUE))
  for (id in setdiff(names(inputs), unread)) {
    refused <- vapply(forged, function(value) {
      inputs[[id]] <- value
      inherits(tryCatch(explorer_script(inputs), error = identity), "minimaxr_argument")
    }, NA)
    expect_true(all(refused), label = id)
  }
  expect_error(shown("binomial", n = "10"), "not one of those on offer")
  expect_error(shown("binomial", n = 101), "not one of those on offer")
  expect_error(shown("binomial", rules = "soft"), "not one of those on offer")
})

test_that("names and attributes of an input stay out of the code", {
  expect_equal(shown("binomial", n = c(`stop()` = 10), rules = c(`stop()` = "mle")), shown("binomial", rules = "mle"))
})
