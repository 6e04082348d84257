# Short ways to ask for one column, and problems that several files share.

risk_at <- function(model, rules, theta, loss = loss_squared()) risk_curve(model, rules, loss, theta)$risk

average_risk <- function(...) bayes_risk(...)$bayes_risk

bayes_action <- function(model, prior, statistic, loss = loss_squared()) {
  estimates(model, est_bayes(prior), statistic = statistic, loss = loss)$estimate
}

crossings <- function(...) {
  found <- compare_risk(...)
  found$to[found$to > found$from & found$to < max(found$to)]
}

summary_of <- function(prior) unlist(glance(prior)[c("mean", "median", "mode", "sd")], use.names = FALSE)

on_line <- function(density, ...) prior_density(density, c(-Inf, Inf), ...)
laplace_prior <- function() on_line(~ exp(-abs(theta)))
haldane_prior <- function() prior_density(~ 1 / (theta * (1 - theta)), c(0, 1))
standardised_loss <- function() loss_weighted(loss_squared(), ~ 1 / (theta * (1 - theta)))

one_of <- function(...) list(...)[[sample.int(...length(), 1)]]

# On (0, 1), so that it suits every model.
random_prior <- function() {
  shape <- stats::runif(4, 0.6, 6)
  points <- stats::runif(3, 0.05, 0.95)
  one_of(
    prior_beta(shape[1], shape[2]),
    prior_uniform(min(points), max(points)),
    prior_discrete(points, shape[1:3]),
    prior_density(function(theta) exp(-shape[1] * abs(theta - points[1])), c(0, 1)),
    prior_mixture(list(prior_discrete(points[1]), prior_beta(shape[1], shape[2])), shape[3:4])
  )
}

random_loss <- function() {
  size <- stats::runif(2, 0.5, 3)
  one_of(
    loss_squared(), loss_absolute(), loss_power(size[1]), loss_linear(size[1], size[2]), loss_linex(size[1] - 4),
    loss_deviation(size[1] / 10), loss_kl(), loss_weighted(loss_squared(), ~ size[1] + theta),
    loss_predictive(loss_squared())
  )
}

# Runs code as a user's script would: outside the package, and with a large variable at hand.
as_script <- function(code) {
  eval(substitute(code), list2env(list(large = as.double(1:1e5) + 0), parent = globalenv()))
}
