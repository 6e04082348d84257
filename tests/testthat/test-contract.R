# What must hold for every model, loss and prior together. A new one joins these lists.

space <- c(0.3, 0.8)
models <- list(
  binomial = model_binomial(6, space = space),
  normal = model_normal(2, sd = 0.3, space = space),
  poisson = model_poisson(3, space = space),
  exponential = model_exponential(4, space = space),
  variance = model_normal_variance(5, space = space),
  uniform = model_uniform(2, space = space),
  discrete = model_discrete(~ dbinom(x, 2, theta^2), 0:2, space = space),
  continuous = model_continuous(~ dlogis(x, theta, 0.2), c(-Inf, Inf), space = space)
)
losses <- list(
  loss_squared(), loss_absolute(), loss_power(3), loss_linear(3, 1), loss_linex(2), loss_stein(), loss_kl(),
  loss_deviation(0.1), loss_zero_one(), loss_weighted(loss_squared(), ~ 1 / theta), loss_predictive(loss_squared()),
  loss_custom(~ cosh(estimate - theta) - 1)
)
priors <- list(
  prior_beta(2, 3), prior_normal(0.5, 0.2), prior_gamma(3, rate = 5), prior_inverse_gamma(3, 1), prior_pareto(2, 0.4),
  prior_flat(), prior_jeffreys(), prior_discrete(c(0.3, 0.5, 0.8), 1:3),
  prior_density(~ exp(-abs(theta - 0.5)), c(0, 1)), prior_mixture(list(prior_beta(2, 2), prior_discrete(0.6)), 1:2)
)

is_own <- function(model) inherits(model, "minimaxr_model_own")
fits <- function(model, prior) !(is_own(model) && prior$kind == "jeffreys")
# Here each value of the loss or of the rule is an integral that calls R, so their own files test them in small.
is_slow <- function(model, loss) {
  on_counts <- model$kind %in% c("binomial", "poisson", "listed")
  (loss$kind == "custom" && !on_counts) || (model$kind == "density" && !loss$kind %in% c("squared", "weighted"))
}

# Every loss and every prior meet the model, and the pairs change from model to model.
pairings <- function(index) {
  model <- models[[index]]
  usable <- Filter(function(prior) fits(model, prior), priors)
  pairs <- Map(list, loss = losses, prior = usable[(seq_along(losses) + index) %% length(usable) + 1])
  Filter(function(pair) !is_slow(model, pair$loss), pairs)
}

for (index in seq_along(models)) {
  model <- models[[index]]

  test_that(paste("the", names(models)[index], "model keeps the contract"), {
    withr::local_seed(index)
    statistics <- stats::quantile(typical_statistics(model, space), c(0.2, 0.7), type = 1, names = FALSE)
    for (pair in pairings(index)) {
      loss <- pair$loss
      bayes <- est_bayes(pair$prior)
      info <- paste(loss$label, "loss,", pair$prior$label)

      quick <- bayes_action(model, pair$prior, statistics, loss)
      general <- withr::with_options(list(minimaxr.shortcuts = FALSE), {
        bayes_action(model, pair$prior, statistics, loss)
      })
      if (loss$kind != "zero_one") expect_close(quick, general, 1e-6, info = info)

      problem <- new_problem(model, loss, reps = 4000)
      rule <- resolve_rules(bayes, problem)[[1]]
      rules <- list(bayes = engine_on_batch(rule$engine, problem, rule))
      simulated <- run_study(problem, rules, list(0.55), seed = index)
      expect_close(risk_at(model, bayes, 0.55, loss), simulated$mean, 1e-3, 5 * simulated$error, info = info)

      averages <- average_risk(model, list(bayes, est_constant(0.8)), pair$prior, loss)
      # Under zero-one loss a Bayes rule's risk dips at single points, which are too sharp to place.
      worst <- max_risk(model, c(if (loss$kind != "zero_one") list(bayes), list(est_constant(0.8))), loss)$max_risk
      convex <- !isFALSE(loss$convex) && !(model$kind == "uniform" && loss$kind == "kl")
      fit <- if (convex) minimax(model, loss, tol = 0.01)

      expect_true(averages[1] <= averages[2] * (1 + 1e-9), info = info)
      expect_true(all(averages[1] <= c(fit$upper, worst) * (1 + 1e-9)), info = info)
      expect_true(all(fit$lower <= worst * (1 + 1e-9)), info = info)
    }
  })
}
