# Random calls that estimate one parameter or a mean vector, and finite problems.

draw <- function(lower, upper) signif(runif(1, lower, upper), 3)

# ---- Nouns, as code ----

# Each model has a usual theta `at`, a conjugate prior and another, a `space` that minimax() can solve on, and the
# `mle` as code in x.
scalar_families <- function(n) {
  at <- draw(1, 3)
  shape <- draw(3, 6)
  positive <- function(model, mle, conjugate) {
    list(
      model = model, mle = mle, at = at, conjugate = conjugate, space = c(at / 2, 1.5 * at),
      other = bquote(prior_density(function(theta) dlnorm(theta, .(signif(log(at), 2)), 0.6), c(0, Inf)))
    )
  }
  gamma <- bquote(prior_gamma(.(shape), rate = .(signif(shape / at, 3))))
  inverse <- bquote(prior_inverse_gamma(.(shape), .(at)))
  list(
    binomial = list(
      model = bquote(model_binomial(.(n))), mle = quote(x / n), at = at / 6,
      space = c(draw(0.01, 0.2), draw(0.7, 0.99)),
      conjugate = bquote(prior_beta(.(draw(0.5, 3)), .(draw(0.5, 3)))),
      other = bquote(prior_normal(.(draw(0.3, 0.7)), .(draw(0.1, 0.3))))
    ),
    negative_binomial = list(
      model = bquote(model_negative_binomial(.(n))), mle = bquote(.(n) / (.(n) + x)), at = at / 6,
      space = c(draw(0.1, 0.25), draw(0.7, 0.99)),
      conjugate = bquote(prior_beta(.(draw(1.5, 4)), .(draw(0.5, 3)))),
      other = bquote(prior_normal(.(draw(0.3, 0.7)), .(draw(0.1, 0.3))))
    ),
    normal = list(
      model = bquote(model_normal(.(n), sd = .(signif(sqrt(n) * draw(0.3, 1), 3)))), mle = quote(mean(x)), at = at,
      space = c(at / 4, 2 * at), conjugate = bquote(prior_normal(.(draw(-1, 1)), .(draw(0.5, 2)))),
      other = bquote(prior_density(function(theta) dcauchy(theta, 0, .(draw(0.5, 2))), c(-Inf, Inf)))
    ),
    poisson = positive(bquote(model_poisson(.(n))), quote(mean(x)), gamma),
    exponential = positive(bquote(model_exponential(.(n))), quote(1 / mean(x)), gamma),
    variance = positive(bquote(model_normal_variance(.(n))), quote(var(x)), inverse),
    uniform = positive(bquote(model_uniform(.(n))), quote(max(x)), bquote(prior_pareto(.(shape), .(at / 2))))
  )
}

scalar_losses <- function(at) {
  corner <- signif(at * draw(0.1, 0.3), 2)
  list(
    squared = quote(loss_squared()),
    absolute = quote(loss_absolute()),
    power = bquote(loss_power(.(draw(1.2, 3.5)))),
    root = quote(loss_power(0.5)),
    zero_one = quote(loss_zero_one()),
    deviation = bquote(loss_deviation(.(corner))),
    kl = quote(loss_kl()),
    linear = bquote(loss_linear(.(draw(1, 4)), 1)),
    linex = bquote(loss_linex(.(sample(c(-1, 1), 1) * draw(0.2, 1)))),
    stein = quote(loss_stein()),
    weighted = bquote(loss_weighted(loss_squared(), ~ 1 / (.(draw(0.5, 2)) + theta^2))),
    predictive = bquote(loss_predictive(.(sample(expression(loss_squared(), loss_absolute()), 1)[[1]]))),
    actions = bquote(loss_actions(loss_squared(), .(signif(at, 2)) * 1:8 / 4)),
    huber = bquote(loss_custom(function(theta, a) {
      e <- abs(a - theta)
      if (e < .(corner)) e^2 / 2 else .(corner) * (e - .(corner) / 2)
    })),
    robust = bquote(loss_custom(function(theta, a) log1p(.(draw(0.5, 2)) * (a - theta)^2)))
  )
}

scalar_priors <- function(family) {
  at <- signif(family$at, 2)
  list(
    conjugate = family$conjugate,
    other = family$other,
    mixture = bquote(prior_mixture(list(.(family$conjugate), prior_normal(.(at), .(at / 10))), c(1, .(draw(0.5, 2))))),
    spike = bquote(prior_mixture(list(.(family$conjugate), prior_discrete(.(at))), c(1, .(draw(0.5, 2))))),
    discrete = bquote(prior_discrete(.(at) * c(0.5, 1, .(draw(1.3, 1.9))), c(1, .(draw(0.5, 2)), 1)))
  )
}

bayes_rules <- function(priors) lapply(priors, function(prior) bquote(est_bayes(.(prior))))

scalar_estimators <- function(family) {
  slope <- draw(0.6, 0.95)
  at <- signif(family$at, 2)
  c(
    mle = quote(est_mle()),
    formula = bquote(~ .(slope) * .(family$mle) + .(at / 10)),
    scalar = bquote(function(x) if (.(family$mle) < .(at)) .(at) else .(slope) * .(family$mle)),
    bayes_rules(scalar_priors(family))
  )
}

vector_nouns <- function(d) {
  conjugate <- bquote(prior_mvnormal(rep(0, .(d)), .(draw(0.5, 3)) * diag(.(d))))
  priors <- list(conjugate = conjugate, spheres = bquote(prior_spheres(c(0, .(draw(1, 4))))))
  list(
    model = bquote(model_mvnormal(.(d))),
    priors = priors,
    losses = list(squared = quote(loss_squared()), absolute = quote(loss_absolute()), norm = quote(loss_norm(2))),
    estimators = c(
      mle = quote(est_mle()), stein = quote(est_james_stein()), positive = quote(est_james_stein(positive = TRUE)),
      soft = bquote(est_soft_threshold(.(draw(0.5, 2)))), formula = bquote(~ .(draw(0.5, 0.9)) * x), bayes_rules(priors)
    )
  )
}

# ---- Calls ----

# The verbs that take an estimator. The others are asked once for each prior.
rule_calls <- function(model, estimator, loss, prior) {
  list(
    risk_curve = bquote(risk_curve(.(model), .(estimator), .(loss))),
    max_risk = bquote(max_risk(.(model), .(estimator), .(loss))),
    bayes_risk = bquote(bayes_risk(.(model), .(estimator), .(prior), .(loss))),
    compare_risk = bquote(compare_risk(.(model), list(a = .(estimator), b = est_mle()), .(loss))),
    estimates = bquote(estimates(.(model), .(estimator), loss = .(loss))),
    minimax_bounds = bquote(minimax_bounds(.(model), .(estimator), .(prior), .(loss)))
  )
}

bounded <- function(model, space) as.call(c(as.list(model), space = space))

job <- function(verb, model, loss, kind, call) tibble::tibble(verb, model, loss, kind, call = list(call))

# The verbs take turns, so each meets every model, loss and kind of estimator, and every pair of those.
rule_jobs <- function(name, model, losses, estimators, priors) {
  pairs <- expand.grid(loss = seq_along(losses), kind = seq_along(estimators))
  turns <- pairs$loss + pairs$kind + sample(6, 1)
  Map(pairs$loss, pairs$kind, turns, f = function(loss, kind, turn) {
    calls <- rule_calls(model, estimators[[kind]], losses[[loss]], sample(priors, 1)[[1]])
    verb <- turn %% length(calls) + 1
    job(names(calls)[verb], name, names(losses)[loss], names(estimators)[kind], calls[[verb]])
  })
}

scalar_jobs <- function(name, n) {
  family <- scalar_families(n)[[name]]
  model <- family$model
  losses <- scalar_losses(family$at)
  priors <- scalar_priors(family)
  statistic <- switch(name, normal = , uniform = family$at, exponential = n / family$at, ceiling(n * family$at))
  prior_jobs <- lapply(names(priors), function(kind) {
    prior <- priors[[kind]]
    loss <- sample(names(losses), 1)
    calls <- list(
      posterior_dist = bquote(posterior_dist(.(model), .(prior), statistic = .(statistic))),
      posterior_risk = bquote(posterior_risk(.(model), .(prior), loss = .(losses[[loss]]), statistic = .(statistic))),
      marginal_density = bquote(marginal_density(.(model), .(prior))),
      tune_estimator = bquote(tune_estimator(.(model), est_linear, c(0.5, 1), .(losses[[loss]]), prior = .(prior)))
    )
    do.call(rbind, Map(job, names(calls), name, loss, kind, calls))
  })
  small <- bounded(model, call("c", signif(family$space[1], 2), signif(family$space[2], 2)))
  convex <- setdiff(names(losses), c("root", "zero_one", "deviation", "robust"))
  fits <- lapply(convex, function(loss) job("minimax", name, loss, "minimax", call("minimax", small, losses[[loss]])))
  c(
    rule_jobs(name, model, losses, scalar_estimators(family), priors), prior_jobs, fits,
    rule_jobs(name, small, losses[sample(convex, 2)], list(minimax = quote(est_minimax())), priors)
  )
}

vector_jobs <- function(d) {
  nouns <- vector_nouns(d)
  ball <- bounded(nouns$model, bquote(space_ball(.(draw(1, 6)))))
  c(
    rule_jobs("mvnormal", nouns$model, nouns$losses, nouns$estimators, nouns$priors),
    list(job("minimax", "mvnormal", "squared", "minimax", call("minimax", ball)))
  )
}

finite_jobs <- function(outcomes) {
  model <- bquote(model_finite(proportions(outer(1:2, 1:.(outcomes), function(i, j) j^(.(draw(0.5, 2)) * i)), 1)))
  loss <- bquote(loss_table(rbind(c(0, .(draw(1, 3))), c(1, 0))))
  calls <- list(
    minimax = call("minimax", model, loss), all_rules = call("all_rules", model, loss),
    risk_set = bquote(risk_set(.(model), all_rules(.(model), .(loss)), .(loss)))
  )
  Map(job, names(calls), "finite", "table", c("minimax", "all", "all"), calls)
}
