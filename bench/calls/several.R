# Random calls on models of several parameters. `size(2)` draws a count for data in two dimensions.

# As `scalar_families()`. `mle` is of the estimand, and `se` is about its standard error.
several_families <- function(size) {
  n <- c(size(2), size(2))
  one <- size()
  arms <- function(arm, ...) as.call(list(quote(model_two_arms), call(arm, n[1]), call(arm, n[2]), ...))
  independent <- function(prior) call("prior_independent", prior(), prior())
  shares <- quote(x[2] / n[2] - x[1] / n[1])
  list(
    binomial_arms = list(
      model = arms("model_binomial"), mle = shares, se = bquote(sqrt(sum(x / n * (1 - x / n) / n))),
      prior = function() independent(function() call("prior_beta", draw(0.5, 3), draw(0.5, 3))), lowest = -1
    ),
    poisson_arms = list(
      model = arms("model_poisson", space = call("space_box", 0, draw(1, 3))), mle = shares,
      se = quote(sqrt(sum(x / n^2))), lowest = -Inf,
      prior = function() independent(function() call("prior_gamma", draw(1, 3), rate = draw(2, 4)))
    ),
    normal_arms = list(
      model = arms("model_normal"), mle = quote(x[2] - x[1]), se = quote(sqrt(sum(1 / n))), lowest = -Inf,
      prior = function() independent(function() call("prior_normal", draw(-1, 1), draw(0.5, 2)))
    ),
    mean_variance = list(
      model = call("model_normal_mean_variance", one), mle = quote(mean(x)), se = quote(sd(x) / sqrt(n)), lowest = -Inf,
      prior = function() call("prior_normal_inverse_gamma", draw(-1, 1), draw(1, 4), draw(3, 6), draw(1, 4))
    )
  )
}

joint_priors <- function(prior) {
  list(conjugate = prior(), mixture = bquote(prior_mixture(list(.(prior()), .(prior())), c(1, .(draw(0.5, 2))))))
}

several_jobs <- function(name, family) {
  model <- family$model
  mle <- family$mle
  priors <- joint_priors(family$prior)
  estimators <- c(
    mle = quote(est_mle()), formula = bquote(~ .(draw(0.6, 0.95)) * (.(mle))),
    scalar = bquote(function(x) if (abs(.(mle)) < .(draw(0.05, 0.2))) 0 else .(mle)), bayes_rules(priors)
  )
  losses <- scalar_losses(0.5)[c("squared", "absolute", "power", "deviation", "linex", "huber")]
  level <- draw(0.8, 0.99)
  z <- signif(qnorm((1 + level) / 2), 3)
  intervals <- list(
    formula = bquote(~ .(mle) + c(-1, 1) * .(z) * .(family$se)),
    built_in = call(if (name == "mean_variance") "ci_exact" else "ci_wald", level),
    conjugate = call("ci_credible", priors$conjugate, level)
  )
  null <- call("c", family$lowest, 0)
  loss <- call("loss_test", null, type1 = draw(1, 20))
  tests <- list(formula = bquote(~ .(mle) > .(z) * .(family$se)), conjugate = call("est_bayes", priors$conjugate, loss))
  choices <- list(best = quote(est_best_arm()), formula = bquote(~ if (.(mle) > .(draw(0, 0.1))) 2 else 1))
  c(
    rule_jobs(name, model, losses, estimators, priors), interval_jobs(name, model, intervals, priors, level),
    test_jobs(name, model, tests, priors, null, loss),
    if (name != "mean_variance") rule_jobs(name, model, list(regret = quote(loss_regret())), choices, priors)
  )
}

# All the chances of any number of cells, and the entropy of three.
multinomial_jobs <- function(size) {
  n <- size()
  k <- sample(3:12, 1)
  dirichlet <- function(k) function() bquote(prior_dirichlet(rep(.(draw(0.5, 3)), .(k))))
  priors <- list(conjugate = dirichlet(k)())
  added <- draw(0.2, 1)
  estimators <- c(
    mle = quote(est_mle()), formula = bquote(~ (x + .(added)) / sum(x + .(added))),
    soft = bquote(~ pmax(x - .(added), 0) / n), bayes_rules(priors)
  )
  losses <- scalar_losses(0.5)[c("squared", "absolute", "power", "kl")]
  entropy <- bquote(model_multinomial(.(size(2)), 3, estimand = ~ -sum(theta * log(theta))))
  plug_in <- list(mle = quote(est_mle()), formula = bquote(~ log(n) - sum(x * log(x + .(added))) / n))
  c(
    rule_jobs("multinomial", call("model_multinomial", n, k), losses, estimators, priors),
    rule_jobs("entropy", entropy, losses[1:3], plug_in, joint_priors(dirichlet(3)))
  )
}
