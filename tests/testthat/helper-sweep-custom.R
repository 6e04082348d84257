# Custom losses whose actions are not on the scale of theta, that jump, or that have a pole at an end of the space.

# The squared error in a function of a chance. Stated `actions` cut off some of that function's values.
rescaled_loss <- function() {
  scale <- one_of(bquote(.(one_of(-3, 0.01, 10, 1000)) * theta), quote(qlogis(theta)), quote(theta^2))
  target <- rlang::new_function(list(theta = NULL), scale)
  stated <- bquote(loss_custom(~ (estimate - .(scale))^2))
  if (with_chance(0.4)) stated$actions <- sort(target(stats::runif(2, c(0.05, 0.55), c(0.45, 0.95))))
  game_loss(stated, function(t, a) (a - target(t))^2, "mean", target, stated$actions %||% c(-Inf, Inf))
}

sweep_custom_action <- function(judge) {
  n <- sample(6, 1)
  shapes <- sample(2:5, 2, replace = TRUE)
  loss <- rescaled_loss()
  joint <- function(x, f) {
    integral(function(t) f(t) * stats::dbinom(x, n, t) * stats::dbeta(t, shapes[1], shapes[2]), c(0, 0.5, 1))
  }
  best <- clamp_to(vapply(0:n, function(x) joint(x, loss$target) / joint(x, function(t) 1), 0), loss$actions)
  model <- call("model_binomial", n)
  prior <- call("prior_beta", shapes[1], shapes[2])
  x <- sample(0:n, 1)
  found <- judge$run(call("estimates", model, call("est_bayes", prior), x, loss$call))
  judge$equal("rescaled Bayes action", found$estimate, c(best[x + 1], 1e-6 * max(abs(best))))
  least <- sum(vapply(0:n, function(x) joint(x, function(t) loss$value(t, best[x + 1])), 0))
  found <- judge$run(call("minimax_bounds", model, call("est_constant", best[x + 1]), prior, loss$call))
  judge$equal("rescaled lower bound", found$lower, c(least, 0))
  # The risk of a constant is convex in the target, so it is greatest at an end.
  judge$equal("rescaled upper bound", found$upper, c(max(loss$value(0:1, best[x + 1])), 0))
  judge$claim("a constant is said to be minimax", !isTRUE(found$is_minimax) || found$upper <= least * (1 + 1e-7))
}

# Between the ends of the intervals, those that cover belong to a fixed run of counts. The chance of such a run is
# unimodal in theta, so the supremum of a miss is a limit at one of those ends.
sweep_custom_jumps <- function(judge) {
  coins <- with_chance(0.7)
  n <- sample(if (coins) 3:25 else 1:4, 1)
  added <- one_of(0.5, 1, 2)
  size <- n + 2 * added
  range <- if (coins) one_of(c(0, 1), c(0.125, 0.75)) else c(0.5, sample(2:5, 1))
  counts <- 0:(if (coins) n else 150)
  variance <- if (coins) quote(estimate * (1 - estimate)) else quote(estimate)
  width <- bquote(.(stats::runif(1, 1, 2.6)) * sqrt(.(variance) / .(size)))
  estimate <- (counts + added) / size
  half <- eval(width)
  ends <- sort(unique(clamp_to(c(range, estimate - half, estimate + half), range)))
  limits <- vapply(seq_along(ends[-1]), function(i) {
    missed <- counts[abs(estimate - mean(ends[i + 0:1])) > half]
    vapply(ends[i + 0:1], function(t) sum(if (coins) stats::dbinom(missed, n, t) else stats::dpois(missed, n * t)), 0)
  }, numeric(2))
  found <- judge$run(bquote(max_risk(
    .(call(if (coins) "model_binomial" else "model_poisson", n, space = range)), ~ (sum(x) + .(added)) / .(size),
    loss_custom(~ abs(estimate - theta) > .(width))
  )))
  judge$equal("maximum of a jumping loss", found$max_risk, c(max(limits), 0))
}

# At a distance d from the pole, the risk of x / n is d^(1 - power) (1 - d) / n.
sweep_custom_pole <- function(judge) {
  n <- sample(2:30, 1)
  power <- one_of(0.5, 1, 1.25, 1.5, 2, 2)
  distance <- one_of(quote(theta), quote((1 - theta)))
  loss <- one_of(
    bquote(loss_custom(~ (estimate - theta)^2 / .(distance)^.(power))),
    bquote(loss_custom(~ ((estimate - theta) / .(distance)^.(power / 2))^2)),
    bquote(loss_weighted(loss_squared(), ~ 1 / .(distance)^.(power)))
  )
  found <- judge$run(bquote(max_risk(model_binomial(.(n)), ~ x / n, .(loss))))
  top <- (1 - power) / (2 - power)
  judge$equal("supremum at a pole", found$max_risk, c(if (power > 1) Inf else top^(1 - power) * (1 - top) / n, 0))
}
