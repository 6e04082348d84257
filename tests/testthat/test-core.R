# Every closed form, as a question whose answer must not change when the short cuts are off.
shortcuts <- local({
  coin <- model_binomial(9)
  bell <- model_normal(3, sd = 2)
  skewed <- prior_beta(2, 3.5)
  wide <- prior_normal(1, 3)
  atoms <- prior_discrete(c(0.1, 0.45, 0.8), c(3, 1, 2))
  blend <- prior_mixture(list(skewed, prior_discrete(0.5), prior_beta(9, 1)), 1:3)
  spiked <- prior_mixture(list(wide, atoms))
  rule <- function(model, prior, loss) function() bayes_action(model, prior, c(0, 2, 9), loss)
  posterior <- function(model, prior) function() summary_of(posterior_dist(model, prior, statistic = 2))
  on_scale <- function(model, prior, loss) function() bayes_action(model, prior, c(0.1, 2, 9), loss)
  gamma <- prior_gamma(2.5, rate = 2)
  inverse <- prior_inverse_gamma(3, 2)
  powers <- list(prior_flat(), prior_jeffreys())
  more <- list(stein = loss_stein())
  curve <- function(model, rules, loss = loss_squared(), theta = c(0, 0.35, 1)) {
    function() unlist(risk_curve(model, rules, loss, theta)[c("risk", "bias", "variance")])
  }
  losses <- list(
    loss_squared(), loss_absolute(), loss_linear(5, 2), loss_power(1.5), loss_power(3), loss_linex(-2), loss_kl(),
    loss_deviation(0.12), loss_predictive(loss_squared()), loss_weighted(loss_absolute(), ~ 1 + theta^2)
  )
  names(losses) <- vapply(losses, `[[`, "", "label")
  c(
    beta = lapply(losses, rule, model = coin, prior = skewed),
    uniform = lapply(losses, rule, model = coin, prior = prior_flat()),
    atoms = lapply(c(losses, zero_one = list(loss_zero_one())), rule, model = coin, prior = atoms),
    normal = lapply(c(losses, root = list(loss_power(0.5))), rule, model = bell, prior = wide),
    flat = lapply(losses, rule, model = bell, prior = prior_flat()),
    laplace = lapply(losses, rule, model = bell, prior = laplace_prior()),
    fitted = lapply(
      list(loss_custom(~ log1p((estimate - theta)^2)), loss_predictive(loss_linear(3, 1))), rule,
      model = bell, prior = laplace_prior()
    ),
    estimand = lapply(losses[c(1, 5, 6)], rule, model = model_binomial(9, estimand = ~ theta^2), prior = skewed),
    poisson = lapply(c(losses, more), rule, model = model_poisson(3), prior = gamma),
    poisson_jeffreys = lapply(losses[1:2], rule, model = model_poisson(3), prior = prior_jeffreys()),
    exponential = lapply(c(losses[-6], more), on_scale, model = model_exponential(3), prior = gamma),
    variance = lapply(c(losses[1:5], losses[7], more), on_scale, model = model_normal_variance(6), prior = inverse),
    pareto = lapply(c(losses[1:5], more), on_scale, model = model_uniform(3), prior = prior_pareto(2, 1)),
    poisson_posterior = lapply(c(powers, list(gamma)), posterior, model = model_poisson(3)),
    exponential_posterior = lapply(c(powers, list(gamma)), posterior, model = model_exponential(3)),
    variance_posterior = lapply(c(powers, list(inverse)), posterior, model = model_normal_variance(9)),
    uniform_posterior = lapply(c(powers, list(prior_pareto(2, 3))), posterior, model = model_uniform(5)),
    poisson_line = curve(model_poisson(3), list(est_mle(), est_linear(0.7, 0.1), est_bayes(gamma))),
    scale_line = lapply(
      list(model_exponential(4), model_normal_variance(4), model_uniform(4)), curve,
      rules = list(est_mle(), est_linear(0.7, 0.1), est_constant(0.4)), theta = c(0.35, 2)
    ),
    coin_posterior = lapply(list(skewed, prior_flat(), prior_jeffreys(), atoms, blend), posterior, model = coin),
    normal_posterior = lapply(list(wide, prior_flat(), atoms, spiked), posterior, model = bell),
    coin_line = curve(coin, list(est_mle(), est_linear(0.7, 0.1), est_constant(0.4), est_minimax())),
    normal_line = curve(bell, list(est_mle(), est_linear(-2, 1), est_constant(0.4), est_bayes(wide))),
    count_moments = lapply(list(loss_squared(), loss_linear(5, 2)), function(loss) {
      rules <- list(~ sqrt(x / n), ~ (x %% 7) / 7, ~ if (x == 150) 1e6 else 0.35, ~ 1 - x / n)
      function() risk_at(model_binomial(300), rules, c(1e-12, 0.35, 0.5, 1 - 1e-12), loss)
    }),
    code_line = curve(bell, list(~ sum(x) / n, ~ 1 - mean(x) / 2, ~ (3 * mean(x) - 1) * 2 - sum(x)), loss_absolute()),
    scale_code_line = Map(
      curve, list(model_exponential(4), model_normal_variance(4), model_uniform(4)),
      list(c(~ (n - 1) / sum(x), ~ mean(x), ~ 1 / mean(x) + mean(x)), ~ var(x) + 1, ~ max(x) * (n + 1) / n),
      MoreArgs = list(theta = c(0.35, 2))
    ),
    estimand_line = curve(model_normal(estimand = ~ theta^2), est_constant(2))
  )
})

test_that("every short cut agrees with the general path", {
  for (name in names(shortcuts)) {
    general <- withr::with_options(list(minimaxr.shortcuts = FALSE), shortcuts[[name]]())
    # The general path finds an action by minimising, which fixes a location less closely than a value.
    absolute <- if (grepl("_line|_moments", name)) 1e-12 else 1e-7
    expect_close(shortcuts[[name]](), general, absolute = absolute, info = name)
  }
})

test_that("the option does select the general path", {
  withr::local_options(minimaxr.shortcuts = FALSE)
  expect_identical(risk_curve(model_normal(), est_mle(), theta = 0)$method, "quadrature")
  expect_s3_class(posterior_dist(model_binomial(3), prior_beta(1, 1), 2), "minimaxr_prior_updated")
})

test_that("a failure in the core is an error of the user's call", {
  error <- expect_error(bayes_risk(model_normal(), est_mle(), prior_flat()), class = "minimaxr_problem")
  expect_identical(error$call[[1]], quote(bayes_risk))
})

test_that("a branch that is not taken raises no warning, in the core or in R", {
  rooted <- ~ if (theta > 0) sqrt(theta) else 1
  expect_no_warning(expect_equal(loss_value(loss_weighted(loss_squared(), rooted), c(-1, 4), 0), c(1, 32)))
  # Rmath warns of a count that is not whole.
  expect_no_warning({
    coin <- model_discrete(~ if (theta > 2) dpois(x + 0.5, 1) else dbinom(x, 2, theta), 0:2, space = c(0, 1))
    after <- posterior_dist(coin, prior_discrete(c(0.2, 0.5)), x = 2)
    autoplot(after)
  })
  expect_close(after$weights, c(4, 25) / 29)
})
