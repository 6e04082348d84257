# Random losses, priors and rules for a model of the sweep. Each has `call(units)` for the package, and its own
# formulas for the oracles.

# In other units the loss is `scale^degree` times as large. It is not smooth where the error is one of `kinks`.
sweep_loss <- function(call, value, degree = 0, kinks = NULL, convex = TRUE) {
  list(call = call, value = value, degree = degree, kinks = kinks, convex = convex)
}

squared_sweep_loss <- function() sweep_loss(function(units) quote(loss_squared()), function(t, a) (a - t)^2, 2)

# exp(x) - x - 1, by its series where that would cancel.
exp_remainder <- function(x) {
  ifelse(abs(x) < 0.01, x^2 / 2 * (1 + x / 3 * (1 + x / 4 * (1 + x / 5 * (1 + x / 6 * (1 + x / 7))))), expm1(x) - x)
}

random_sweep_loss <- function(model) {
  p <- one_of(0.5, 1.5, 3, round(stats::runif(1, 0.6, 3), 2))
  costs <- round(stats::runif(2, 0.2, 5), 1)
  width <- dyadic(model$se * log_uniform(0.2, 4))
  a <- one_of(-1, 1) * log_uniform(0.05, 2) / model$se / (if (model$family == "binomial") 4 else 1)
  plain <- is.null(model$estimand)
  losses <- list(
    squared_sweep_loss(), squared_sweep_loss(),
    sweep_loss(function(units) quote(loss_absolute()), function(t, a) abs(a - t), 1, 0),
    sweep_loss(function(units) call("loss_power", p), function(t, a) abs(a - t)^p, p, 0, p >= 1),
    sweep_loss(
      function(units) call("loss_linear", costs[1], costs[2]),
      function(t, a) pmax(costs[1] * (t - a), costs[2] * (a - t)), 1, 0
    ),
    sweep_loss(
      function(units) call("loss_deviation", width * units$scale),
      function(t, a) as.numeric(abs(a - t) > width + 4 * .Machine$double.eps * pmax(abs(t), abs(a), width)),
      0, c(-width, width), FALSE
    ),
    sweep_loss(
      function(units) bquote(loss_custom(~ sqrt(1 + ((estimate - theta) / .(width * units$scale))^2))),
      function(t, a) sqrt(1 + ((a - t) / width)^2)
    ),
    sweep_loss(
      function(units) bquote(loss_weighted(loss_squared(), ~ 1 / (1 + ((theta - .(units$shift)) / .(units$scale))^2))),
      function(t, a) (a - t)^2 / (1 + t^2), 2
    )[if (plain) TRUE],
    if (model$family %in% c("normal", "binomial", "listed")) {
      sweep_loss(function(units) call("loss_linex", a / units$scale), function(t, d) exp_remainder(a * (d - t)))
    },
    # The oracle's divergences cancel in a large sample.
    if (plain && !is.null(model$divergence) && (model$n < 200 || model$family == "normal")) {
      c(sweep_loss(function(units) quote(loss_kl()), function(t, a) {
        ifelse(a + 0 * t < model$natural[1] | a > model$natural[2], Inf, suppressWarnings(model$divergence(t, a)))
      }), inside = TRUE)
    },
    if (plain && model$family %in% c("exponential", "variance", "uniform")) {
      c(sweep_loss(function(units) quote(loss_stein()), function(t, a) exp_remainder(log(a / t))), inside = TRUE)
    }
  )
  do.call(one_of, losses[lengths(losses) > 0])
}

sweep_priors <- c("discrete", "uniform", "density", "spiked", "usual", "usual", "mixture")

# A prior is `atoms` with `masses`, and a `density` that is smooth between its `knots`, before it meets the space.
random_sweep_prior <- function(model, kinds = sweep_priors) {
  at <- sort(random_places(model, 3))
  spread <- dyadic(model$se * log_uniform(0.2, 5))
  switch(sample(kinds, 1),
    discrete = {
      at <- unique(at)
      masses <- proportions(stats::runif(length(at), 0.1, 1))
      list(call = function(units) call("prior_discrete", in_units(at, units), masses), atoms = at, masses = masses)
    },
    uniform = {
      ends <- c(at[1], at[1] + spread)
      list(
        call = function(units) call("prior_uniform", in_units(ends[1], units), in_units(ends[2], units)),
        density = function(t) stats::dunif(t, ends[1], ends[2]), knots = ends
      )
    },
    density = list(
      call = function(units) {
        bquote(prior_density(
          ~ exp(-abs(theta - .(in_units(at[2], units))) / .(spread * units$scale)), .(in_units(model$natural, units))
        ))
      },
      density = function(t) exp(-abs(t - at[2]) / spread) / (2 * spread),
      knots = at[2] + spread * c(-100, -40, -15, -4, 0, 4, 15, 40, 100)
    ),
    spiked = {
      narrow <- spread / 2^sample(3:8, 1)
      list(
        call = function(units) {
          places <- in_units(at, units)
          sds <- c(narrow, spread) * units$scale
          bquote(prior_density(
            ~ dnorm(theta, .(places[2]), .(sds[2])) + dnorm(theta, .(places[1]), .(sds[1])) / 8,
            .(in_units(model$natural, units))
          ))
        },
        density = function(t) stats::dnorm(t, at[2], spread) + stats::dnorm(t, at[1], narrow) / 8,
        knots = c(at[2] + spread * normal_steps, at[1] + narrow * normal_steps)
      )
    },
    usual = usual_prior(model, at[2], spread),
    mixture = {
      parts <- list(random_sweep_prior(model, "discrete"), random_sweep_prior(model, "uniform"))
      share <- stats::runif(1, 0.1, 0.9)
      list(
        call = function(units) {
          bquote(prior_mixture(list(.(parts[[1]]$call(units)), .(parts[[2]]$call(units))), .(c(share, 1 - share))))
        },
        atoms = parts[[1]]$atoms, masses = share * parts[[1]]$masses, knots = parts[[2]]$knots,
        density = function(t) (1 - share) * parts[[2]]$density(t)
      )
    }
  )
}

usual_prior <- function(model, mean, sd) {
  if (model$natural[1] < 0) {
    return(list(
      call = function(units) call("prior_normal", in_units(mean, units), sd * units$scale),
      density = function(t) stats::dnorm(t, mean, sd), knots = mean + sd * normal_steps
    ))
  }
  if (model$natural[2] == 1) {
    shapes <- 1 + c(mean, 1 - mean) * mean * (1 - mean) / sd^2
    return(list(
      call = function(units) call("prior_beta", shapes[1], shapes[2]),
      density = function(t) stats::dbeta(t, shapes[1], shapes[2]), knots = c(0, 1, mean + sd * normal_steps)
    ))
  }
  shape <- 3 + (mean / sd)^2
  list(
    call = function(units) call("prior_gamma", shape, rate = shape / mean / units$scale),
    density = function(t) stats::dgamma(t, shape, shape / mean), knots = gamma_knots(shape, shape / mean)
  )
}

# `at(m)` is the estimate, monotone between the `knots`. `levels` are the estimates that have positive probability.
sweep_rule <- function(call, at, knots = NULL, levels = NULL) list(call = call, at = at, knots = knots, levels = levels)

# `body` is in `m` and the given `places` and `widths`, which move with the units.
coded_rule <- function(model, body, places = list(), widths = list(), ...) {
  fill <- function(m, units) {
    values <- c(list(m = m), lapply(places, in_units, units), lapply(widths, `*`, units$scale))
    estimate <- do.call(substitute, list(body, values))
    do.call(substitute, list(model$estimand %||% quote(theta), list(theta = estimate)))
  }
  at <- rlang::new_function(list(m = NULL), fill(quote(m), standard_units))
  sweep_rule(function(units) call("~", fill(model$mle, units)), at, ...)
}

posterior_mean_rule <- function(model) {
  prior <- random_sweep_prior(model, "discrete")
  at <- function(m) {
    logs <- lapply(prior$atoms, function(theta) model$log_density(m, theta))
    weights <- exp(do.call(cbind, logs) - do.call(pmax, logs))
    drop(weights %*% (prior$masses * model$truth(prior$atoms)) / weights %*% prior$masses)
  }
  sweep_rule(function(units) call("est_bayes", prior$call(units), quote(loss_squared())), at, prior$atoms)
}

# The posterior median under the usual prior, where that is conjugate.
conjugate_rule <- function(model, mean, sd) {
  prior <- usual_prior(model, mean, sd)
  given <- as.list(prior$call(standard_units))[-1]
  n <- model$n
  at <- switch(model$family,
    normal = function(m) mean + (m - mean) / (1 + (model$se / sd)^2),
    binomial = if (n < 300) function(m) stats::qbeta(0.5, given[[1]] + n * m, given[[2]] + n * (1 - m)),
    poisson = if (n < 30) function(m) stats::qgamma(0.5, given[[1]] + n * m, given[[2]] + n),
    exponential = function(m) stats::qgamma(0.5, given[[1]] + n) / (given[[2]] + n / m)
  )
  if (!is.null(at)) sweep_rule(function(units) call("est_bayes", prior$call(units), quote(loss_absolute())), at)
}

# With `inside`, the estimates stay in the natural space.
random_sweep_rule <- function(model, inside = FALSE) {
  at <- sort(random_places(model, 2))
  slope <- sample(15, 1) / 16
  width <- dyadic(model$se * log_uniform(0.3, 3))
  narrow <- width / 2^sample(1:8, 1)
  # Where the rule with a narrow bump turns.
  turns <- vapply(c(0, 7), function(end) root_of(function(z) 2 * z * exp(-z^2) - narrow / width, sort(c(end, 0.7))), 0)
  # No count ties with the cut.
  cut <- at[1] + if (is.null(model$outcomes)) 0 else width / pi / 64
  shrunk <- model$shrunk %||% 1
  truth <- model$truth
  built_in <- !model$family %in% c("own", "listed")
  plain <- is.null(model$estimand)
  free <- plain & !inside
  rules <- list(
    if (built_in) {
      sweep_rule(
        function(units) quote(est_mle()), function(m) truth(clamp_to(shrunk * m, model$range)), model$range / shrunk,
        truth(model$range)
      )
    },
    sweep_rule(
      function(units) call("est_constant", in_units(truth(at[1]), units)), function(m) truth(at[1]) + 0 * m,
      levels = truth(at[1])
    ),
    if (all(built_in, plain)) {
      sweep_rule(
        function(units) call("est_linear", slope, (1 - slope) * in_units(at[1], units)),
        function(m) slope * shrunk * m + (1 - slope) * at[1]
      )
    },
    coded_rule(model, quote(m)),
    coded_rule(model, bquote(.(slope) * m + .(1 - slope) * a), list(a = at[1])),
    coded_rule(model, quote(pmax(m, a)), list(a = at[1]), knots = at[1], levels = truth(at[1])),
    coded_rule(model, quote(ifelse(m > a, b, (m + b) / 2)), list(a = cut, b = at[2]), list(), cut, truth(at[2])),
    if (free) {
      coded_rule(
        model, quote(m + w * exp(-((m - a) / v)^2)), list(a = at[1]), list(w = width, v = narrow),
        at[1] + narrow * c(-7, -3, 0, 7, turns)
      )
    },
    if (all(plain, model$range == model$natural)) conjugate_rule(model, at[1], width),
    if (free) {
      coded_rule(model, quote(m - w * tanh((m - a) / w) / 2), list(a = at[1]), list(w = width), at[1] + width * -2:2)
    },
    if (model$family %in% c("normal", "binomial", "poisson", "exponential")) posterior_mean_rule(model),
    if (model$family == "normal" && model$units$shift == 0) {
      one_of(
        sweep_rule(
          function(units) call("est_soft_threshold", width * units$scale),
          function(m) sign(m) * pmax(abs(m) - width, 0), c(-width, width), 0
        ),
        sweep_rule(
          function(units) call("est_hard_threshold", width * units$scale),
          function(m) m * (abs(m) > width), c(-width, width), 0
        )
      )
    }
  )
  do.call(one_of, rules[lengths(rules) > 0])
}
