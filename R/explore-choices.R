# What can be chosen in the explorer. A model is a list of groups of controls, each named for the object that it makes.

explorer_models <- function() {
  list(
    binomial = coin_choices("Binomial", ~ model_binomial(.(n), space = .(space))),
    bernoulli = coin_choices("Bernoulli", ~ model_bernoulli(.(n), space = .(space))),
    normal = normal_choices(), poisson = poisson_choices(), exponential = exponential_choices(),
    variance = variance_choices(), uniform = uniform_choices(), waiting = waiting_choices(),
    difference = difference_choices(), better = better_arm_choices(), multinomial = multinomial_choices(),
    mean_variance = mean_variance_choices()
  )
}

coin_choices <- function(label, code) {
  c(inference_choices(null_slider(0.01, 0.99, 0.01, 0.5)), list(
    n = slider("n", 1, 100, 1, 10),
    model = recipe(label, code, space = space_choices(ends_choice(0, 1, 0.01, 0.2, 0.8), bounded = FALSE)),
    loss = loss_choices(slider("Tolerance", 0.01, 0.5, 0.01, 0.1)),
    rules = rule_choices(
      linear = linear_choice(slider("Intercept", 0, 1, 0.01, 0.1)),
      constant = recipe("Constant", ~ est_constant(.(value)), value = slider("Value", 0, 1, 0.01, 0.5))
    ),
    prior = prior_choices(beta = beta_choice()),
    observed = recipe("Data", ~ .(round(n * share)), share = slider("Observed share of 1s", 0, 1, 0.01, 0.7))
  ))
}

normal_choices <- function() {
  space <- pick_one("Space", list(
    bounded = recipe("Bounded", ~ .(c(-bound, bound)), bound = slider("Bound on |\u03b8|", 0.1, 5, 0.1, 3)),
    whole = recipe("Whole", ~NULL)
  ))
  threshold <- function(label, code) recipe(label, code, lambda = slider(label, 0, 4, 0.1, 1))
  c(inference_choices(null_slider(-4.9, 4.9, 0.1, 0)), list(
    n = slider("n", 1, 25, 1, 1),
    model = recipe("Normal mean", ~ model_normal(.(n), sd = .(sd), space = .(space)),
      sd = slider("Sd of one value", 0.5, 5, 0.1, 1), space = space
    ),
    loss = loss_choices(slider("Tolerance", 0.1, 3, 0.1, 1)),
    rules = rule_choices(
      mean = recipe("Sample mean", ~ est_linear(1)), linear = linear_choice(slider("Intercept", -2, 2, 0.1, 0)),
      soft = threshold("Soft threshold", ~ est_soft_threshold(.(lambda))),
      hard = threshold("Hard threshold", ~ est_hard_threshold(.(lambda)))
    ),
    prior = prior_choices(normal = recipe("Normal", ~ prior_normal(.(mean), .(sd)),
      mean = slider("Mean", -5, 5, 0.1, 0), sd = slider("Sd", 0.1, 5, 0.1, 1)
    )),
    observed = recipe("Data", ~ .(mean), mean = slider("Observed mean", -6, 6, 0.1, 1.5))
  ))
}

poisson_choices <- function() {
  c(inference_choices(null_slider(0.1, 9.9, 0.1, 2)), list(
    n = slider("n", 1, 25, 1, 1),
    model = recipe("Poisson", ~ model_poisson(.(n), space = .(space)),
      space = space_choices(ends_choice(0, 10, 0.1, 0, 5))
    ),
    loss = loss_choices(slider("Tolerance", 0.1, 3, 0.1, 1)),
    rules = rule_choices(
      mean = recipe("Sample mean", ~ est_linear(1)), linear = linear_choice(slider("Intercept", 0, 5, 0.1, 0.5))
    ),
    prior = prior_choices(gamma = gamma_choice()),
    observed = recipe("Data", ~ .(round(n * mean)), mean = slider("Observed mean", 0, 10, 0.04, 3))
  ))
}

exponential_choices <- function() {
  scale_choices("Exponential rate", ~ model_exponential(.(n), space = .(space)),
    unbiased = ~ est_linear(.(n - 1) / .(n)), gamma = gamma_choice(),
    observed = recipe("Data", ~ .(round(n * mean, 2)), mean = slider("Observed mean", 0.05, 5, 0.05, 0.5))
  )
}

variance_choices <- function() {
  inverse_gamma <- recipe("Inverse gamma", ~ prior_inverse_gamma(.(shape), .(scale)),
    shape = slider("Shape", 0.1, 20, 0.1, 3), scale = slider("Scale", 0.1, 20, 0.1, 4)
  )
  scale_choices("Normal variance", ~ model_normal_variance(.(n), space = .(space)),
    unbiased = ~ est_linear(.(n) / .(n - 1)), inverse_gamma = inverse_gamma,
    observed = recipe("Data", ~ .(round((n - 1) * var, 1)), var = slider("Observed variance", 0.1, 10, 0.1, 2))
  )
}

uniform_choices <- function() {
  pareto <- recipe("Pareto", ~ prior_pareto(.(shape), .(minimum)),
    shape = slider("Shape", 0.1, 20, 0.1, 3), minimum = slider("Minimum", 0.1, 10, 0.1, 1)
  )
  pareto <- needing(pareto, ~ all(minimum < model$space[2]), 'Move the prior\'s "Minimum" below "Upper end".')
  observed <- needing(
    recipe("Data", ~ .(max), max = slider("Observed maximum", 0.1, 10, 0.1, 2)),
    ~ all(max < model$space[2]), 'No value can exceed theta. Move "Observed maximum" below "Upper end".'
  )
  # This model has no Fisher information.
  choices <- scale_choices("Uniform upper end", ~ model_uniform(.(n), space = .(space)),
    unbiased = ~ est_linear(.(n + 1) / .(n)), pareto = pareto, observed = observed, without = c("wald", "score")
  )
  # Here the minimax rule takes seconds, and Kullback-Leibler loss is infinite for any estimate that is too low.
  choices$rules$options <- choices$rules$options[c("mle", "bayes", "unbiased", "multiple", "minimax")]
  choices$rules$value <- c("mle", "bayes", "unbiased")
  choices$loss$options$kl <- NULL
  choices
}

# `...` is the conjugate prior.
scale_choices <- function(label, code, unbiased, observed, ..., without = NULL) {
  c(inference_choices(null_slider(0.6, 9.9, 0.1, 2), without), list(
    n = slider("n", 2, 25, 1, 5),
    model = recipe(label, code, space = space_choices(ends_choice(0.5, 10, 0.1, 1, 4))),
    loss = loss_choices(slider("Tolerance", 0.1, 3, 0.1, 0.5),
      relative = recipe("Relative squared", ~ loss_weighted(loss_squared(), ~ 1 / theta^2)),
      stein = recipe("Stein", ~ loss_stein())
    ),
    rules = rule_choices(
      unbiased = recipe("Unbiased", unbiased),
      multiple = recipe("Multiple of the MLE", ~ est_linear(.(slope)), slope = slider("Factor", 0.1, 2, 0.01, 0.8))
    ),
    prior = prior_choices(...), observed = observed
  ))
}

# A sum takes time in proportion to 1 / theta, so the space stays clear of 0.
waiting_choices <- function() {
  choices <- c(inference_choices(null_slider(0.21, 0.99, 0.01, 0.5)), list(
    n = slider("Successes", 1, 10, 1, 5),
    model = recipe("Negative binomial", ~ model_negative_binomial(.(n), space = .(space)),
      space = ends_choice(0.2, 1, 0.01, 0.2, 0.8)
    ),
    loss = loss_choices(slider("Tolerance", 0.01, 0.5, 0.01, 0.1)),
    rules = rule_choices(unbiased = recipe("Unbiased", ~ ~ if (x == 0) 1 else .(n - 1) / (.(n - 1) + x))),
    prior = prior_choices(beta = beta_choice()),
    observed = recipe("Data", ~ .(failures), failures = slider("Observed failures", 0, 40, 1, 4))
  ))
  choices$loss$options[c("deviation", "kl")] <- NULL
  choices
}

difference_choices <- function() {
  label <- "Two arms: \u03b8\u2082 \u2212 \u03b8\u2081"
  arms_choices(label, 8, squared = recipe("Squared", ~ loss_squared()), rules = rule_choices())
}

better_arm_choices <- function() {
  rules <- rule_choices()
  rules$options$mle <- recipe("Larger MLE", ~ est_best_arm())
  arms_choices("Two arms: which is better", 15, regret = recipe("Regret", ~ loss_regret()), rules = rules)
}

# `most` is the largest arm, and `...` the losses.
arms_choices <- function(label, most, rules, ...) {
  shape <- function(label) slider(label, 0.5, 5, 0.5, 2)
  betas <- recipe("Two betas", ~ prior_independent(prior_beta(.(a1), .(b1)), prior_beta(.(a2), .(b2))),
    a1 = shape("Arm 1, shape 1"), b1 = shape("Arm 1, shape 2"),
    a2 = shape("Arm 2, shape 1"), b2 = shape("Arm 2, shape 2")
  )
  with_surfaces(c(inference_choices(null_slider(-0.9, 0.9, 0.05, 0), without = c("ump", "exact")), list(
    n = slider("n in each arm", 1, most, 1, 5),
    model = recipe(label, ~ model_two_arms(model_binomial(.(n)), model_binomial(.(n)))),
    loss = pick_one("Loss", list(...)), rules = rules, prior = pick_one("Prior", list(betas = betas)),
    observed = recipe("Data", ~ .(round(n * c(first, second))),
      first = slider("Observed share in arm 1", 0, 1, 0.01, 0.4),
      second = slider("Observed share in arm 2", 0, 1, 0.01, 0.8)
    )
  )))
}

# Under other losses the minimax rule takes seconds, or is refused.
multinomial_choices <- function() {
  alpha <- function(cell) slider(paste("Alpha", cell), 0.1, 20, 0.1, 2)
  dirichlet <- recipe("Dirichlet", ~ prior_dirichlet(.(c(a1, a2, a3))), a1 = alpha(1), a2 = alpha(2), a3 = alpha(3))
  observed <- recipe("Data", ~ .(diff(c(0, round(n * cumsum(c(first, second))), n))),
    first = slider("Observed share in cell 1", 0, 1, 0.01, 0.2),
    second = slider("Observed share in cell 2", 0, 1, 0.01, 0.3)
  )
  observed <- needing(observed, ~ round(first + second, 8) <= 1,
    advice = 'The shares add up to more than 1. Lower "Observed share in cell 1" or "Observed share in cell 2".'
  )
  # An interval or test is about one number.
  one_cell <- list(defines = list(model = recipe("First cell", ~ model_multinomial(.(n), 3, estimand = ~ theta[1]))))
  lacking <- c("ump", "wald", "score", "likelihood", "exact")
  with_surfaces(coverage = one_cell, power = one_cell, c(
    inference_choices(null_slider(0.05, 0.95, 0.05, 0.3), lacking),
    list(
      n = slider("n", 1, 30, 1, 10),
      model = recipe("Multinomial, three cells", ~ model_multinomial(.(n), 3)),
      loss = pick_one("Loss", list(squared = recipe("Squared", ~ loss_squared()))),
      rules = rule_choices(), prior = pick_one("Prior", list(dirichlet = dirichlet)), observed = observed
    )
  ))
}

# The solver does not serve this model. A search for a Bayes rule's maximum needs a box, which its prior cannot have.
mean_variance_choices <- function() {
  estimand <- pick_one("Estimand", list(
    mean = recipe("Mean", ~ ~ theta[1]), variance = recipe("Variance", ~ ~ theta[2])
  ))
  rules <- rule_choices()
  conjugate <- recipe("Normal-inverse-gamma", ~ prior_normal_inverse_gamma(.(mean), .(weight), .(shape), .(scale)),
    mean = slider("Mean", -5, 5, 0.1, 0), weight = slider("Worth in observations", 0.5, 20, 0.5, 1),
    shape = slider("Shape", 2.5, 20, 0.5, 3), scale = slider("Scale", 0.5, 20, 0.5, 4)
  )
  inference <- inference_choices(null_slider(-3, 3, 0.1, 1), without = "ump")
  inference$null <- needing(inference$null, ~ value > 0 || identical(model$estimand, quote(~ theta[1])),
    advice = 'A variance is positive. Move "Null value" above 0.'
  )
  choices <- c(inference, list(
    n = slider("n", 2, 25, 1, 5),
    model = recipe("Normal mean and variance", ~ model_normal_mean_variance(.(n), estimand = .(estimand)),
      estimand = estimand
    ),
    loss = pick_one("Loss", list(squared = recipe("Squared", ~ loss_squared()))),
    rules = pick_some(rules$label, rules$options[c("mle", "bayes")], c("mle", "bayes")),
    prior = pick_one("Prior", list(conjugate = conjugate)),
    observed = recipe("Data", ~ .(c(mean, round((n - 1) * var, 1))),
      mean = slider("Observed mean", -6, 6, 0.1, 1.5), var = slider("Observed variance", 0.1, 10, 0.1, 2)
    )
  ))
  # Each value is a double integral, so the default grid takes seconds.
  coarse <- quote(cbind(rep(-6:6 / 2, 8), rep(1:8 / 2, each = 13)))
  # Power changes fastest at the edge of the null, so its grid runs through that.
  about_null <- recipe("Grid", ~ .(
    if (identical(model$estimand, quote(~ theta[1]))) {
      substitute(expand.grid(edge + -8:8 / 4, 1:8 / 2), list(edge = null[is.finite(null)]))
    } else {
      substitute(expand.grid(-2:2, edge * 1:20 / 5), list(edge = null[is.finite(null)]))
    }
  ))
  with_surfaces(choices,
    risk = list(code = bquote(autoplot(risk_curve(model, rules, loss, theta = .(coarse))))),
    coverage = list(code = bquote(autoplot(coverage_curve(model, intervals, theta = .(coarse))))),
    power = list(
      code = quote(autoplot(power_curve(model, tests, theta = grid, null = null), level = alpha)),
      defines = list(grid = about_null)
    ),
    max_risk = NULL, least_favourable = NULL, minimax = NULL
  )
}

ends_choice <- function(min, max, step, lower, upper) {
  ends <- recipe("Bounded", ~ .(c(lower, upper)),
    lower = slider("Lower end", min, max, step, lower), upper = slider("Upper end", min, max, step, upper)
  )
  needing(ends, ~ lower < upper, 'Move "Lower end" below "Upper end".')
}

space_choices <- function(ends, bounded = TRUE) {
  options <- list(bounded = ends, whole = recipe("Whole", ~NULL))
  pick_one("Space", if (bounded) options else rev(options))
}

loss_choices <- function(tolerance, ...) {
  pick_one("Loss", list(
    squared = recipe("Squared", ~ loss_squared()), absolute = recipe("Absolute", ~ loss_absolute()), ...,
    linear = recipe("Linear", ~ loss_linear(under = .(under), over = 1),
      under = slider("Cost of too low", 0.1, 5, 0.1, 2)
    ),
    linex = needing(
      recipe("Linex", ~ loss_linex(.(a)), a = slider("Asymmetry", -3, 3, 0.1, 1)),
      ~ a != 0, 'Move "Asymmetry" away from 0.'
    ),
    deviation = recipe("Large deviation", ~ loss_deviation(.(tolerance)), tolerance = tolerance),
    kl = recipe("Kullback-Leibler", ~ loss_kl())
  ))
}

rule_choices <- function(...) {
  pick_some("Estimators", value = c("mle", "bayes", "minimax"), list(
    mle = recipe("MLE", ~ est_mle()), bayes = recipe("Bayes", ~ est_bayes(prior)),
    minimax = recipe("Minimax", ~ fit$estimator), ...
  ))
}

linear_choice <- function(intercept) {
  recipe("Linear", ~ est_linear(.(slope), .(intercept)),
    slope = slider("Slope", 0, 1.5, 0.01, 0.8), intercept = intercept
  )
}

prior_choices <- function(...) {
  pick_one("Prior", list(..., flat = recipe("Flat", ~ prior_flat()), jeffreys = recipe("Jeffreys", ~ prior_jeffreys())))
}

beta_choice <- function() {
  recipe("Beta", ~ prior_beta(.(shape1), .(shape2)),
    shape1 = slider("Shape 1", 0.1, 20, 0.1, 2), shape2 = slider("Shape 2", 0.1, 20, 0.1, 2)
  )
}

gamma_choice <- function() {
  recipe("Gamma", ~ prior_gamma(.(shape), rate = .(rate)),
    shape = slider("Shape", 0.1, 20, 0.1, 2), rate = slider("Rate", 0.1, 10, 0.1, 1)
  )
}
