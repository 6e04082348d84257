# Brute force for the two bounds of a minimax fit. The package gives only the prior's atoms and the rule's estimates.

# Clenshaw and Curtis's nodes on [0, 1], and the weights with which those that are `used` integrate powers exactly.
panel_nodes <- (1 - cospi(0:8 / 8)) / 2
panel_weights <- function(used) {
  replace(numeric(9), used, solve(t(outer(panel_nodes[used], seq_along(used) - 1, `^`)), 1 / seq_along(used)))
}

# The integral of each column of `f(x)`, and its doubt. A panel is quartered until its rule of 9 nodes agrees with
# coarser ones to `precision` times the largest integral. All reach its ends, so no jump slips past them. One coarse
# rule would not do: a kink can lie where it is right by chance.
column_integrals <- function(f, knots, precision) {
  knots <- sort(unique(knots))
  from <- knots[-length(knots)]
  width <- diff(knots)
  fine <- panel_weights(1:9)
  contrasts <- fine - vapply(list(c(1, 3, 5, 7, 9), c(1, 2, 4, 6, 8, 9), c(1, 2, 4, 5, 7, 9)), panel_weights, fine)
  value <- doubt <- 0
  for (depth in 1:20) {
    values <- matrix(f(c(outer(clamp_to(panel_nodes, c(1e-12, 1 - 1e-12)), width)) + rep(from, each = 9)), 9)
    sums <- width * matrix(fine %*% values, length(from))
    misses <- width * matrix(colMeans(abs(crossprod(contrasts, values))), length(from))
    open <- rowSums(misses > precision * max(abs(value + colSums(sums)))) > 0 & depth < 20 & length(from) < 1e4
    value <- value + colSums(sums[!open, , drop = FALSE])
    doubt <- doubt + 4 * colSums(misses[!open, , drop = FALSE])
    if (!any(open)) break
    from <- c(from[open] + outer(width[open], 0:3 / 4))
    width <- rep(width[open] / 4, 4)
  }
  list(value = value, doubt = doubt)
}

over_data <- function(game, f, theta, precision) {
  if (is.null(game$outcomes)) {
    return(column_integrals(f, game$knots(theta), precision))
  }
  list(value = colSums(f(game$outcomes)), doubt = 0)
}

# What cannot occur costs nothing, even under an infinite loss.
weighted_costs <- function(weights, costs) replace(weights * costs, weights == 0, 0)

# Golden sections of a convex function, for many problems at once.
least_of_convex <- function(f, range, count) {
  from <- rep(range[1], count)
  width <- diff(range)
  for (i in 1:36) {
    from <- from + 0.382 * width * (f(from + 0.382 * width) > f(from + 0.618 * width))
    width <- 0.618 * width
  }
  f(from + width / 2)
}

# The Bayes risk of the best reply to these atoms, and its doubt.
least_game_risk <- function(game, loss, theta, masses, precision) {
  targets <- loss$target(theta)
  least <- function(x) {
    joint <- outer(x, theta, game$density) * rep(masses, each = length(x))
    cost <- function(a) rowSums(weighted_costs(joint, loss$value(rep(theta, each = length(x)), rep(a, length(theta)))))
    among <- function(actions) do.call(pmin, asplit(joint %*% outer(theta, actions, loss$value), 2))
    cbind(switch(loss$reply,
      mean = cost(clamp_to(drop(joint %*% targets) / pmax(rowSums(joint), 1e-300), loss$actions)),
      atom = among(targets),
      listed = among(loss$actions),
      search = pmin(among(targets), least_of_convex(cost, range(targets), length(x)))
    ))
  }
  unlist(over_data(game, least, theta, precision), use.names = FALSE)
}

# The risks of a fit's rule, which may be a lottery.
game_risks <- function(game, loss, fit, theta, precision) {
  rules <- fit$estimator[["estimators"]] %||% list(fit$estimator)
  found <- lapply(rules, function(rule) {
    over_data(game, function(x) {
      actions <- estimates(fit$model, rule, loss = fit$loss, statistic = x)$estimate
      weighted_costs(outer(x, theta, game$density), t(outer(theta, actions, loss$value)))
    }, theta, precision)
  })
  mixed <- function(part) Reduce(`+`, Map(function(one, p) p * one[[part]], found, fit$estimator[["weights"]] %||% 1))
  list(value = mixed("value"), doubt = mixed("doubt"))
}

# For d normal values whose mean has each of these `norms`: the density of their length `r`, and the mean of theta's
# component along the data. Both have a column for each norm.
radial_law <- function(r, norms, d) {
  norms <- rep(pmax(norms, 1e-12), each = length(r))
  bessel <- function(order) matrix(besselI(r * norms, order, TRUE), length(r))
  base <- bessel(d / 2 - 1)
  list(density = r * (r / norms)^(d / 2 - 1) * exp(-(r - norms)^2 / 2) * base, along = norms * bessel(d / 2) / base)
}

# The risks of the rule that keeps the data's direction and gives them the length `shrink(r)`.
radial_risks <- function(shrink, norms, d) {
  column_integrals(function(r) {
    law <- radial_law(r, norms, d)
    size <- shrink(r)
    law$density * (size^2 - 2 * size * law$along + rep(norms^2, each = length(r)))
  }, seq(0, max(norms) + 11, 0.25), 1e-11)
}

# `least` is the Bayes risk of the fit's prior with its doubt, and `size` the scale of a game whose value may be 0.
judge_bounds <- function(judge, fit, least, risks, size = abs(fit$upper)) {
  judge$bound("the prior's Bayes risk against `lower`", least[1], fit$lower, least[2] + 1e-9 * size)
  judge$bound("`upper` against the rule's risk", fit$upper, max(risks$value - risks$doubt), 1e-9 * size)
  judge$bound("`upper` against `lower`", fit$upper, fit$lower, 1e-12 * size)
  if (fit$status == "solved") judge$bound("`tol` against the gap", fit$tol * size, fit$upper - fit$lower, 1e-15 * size)
}
