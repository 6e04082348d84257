# A small game for each route of minimax(). A game has the model's `call`, the `density` of its statistic, and the
# statistic's `outcomes` or `knots(theta)`. Its `space` is a range, or a set of points if it is `finite`.

new_game <- function(call, space, finite, se, density, ...) {
  call$space <- if (finite) call("space_points", space) else space
  list(call = call, space = space, finite = finite, se = se, density = density, ...)
}

# The best `reply` to a posterior is the mean of the `target`, one of its atoms, a listed action, or found by search.
game_loss <- function(call, value, reply = "search", target = identity, actions = c(-Inf, Inf)) {
  list(call = call, value = value, reply = reply, target = target, actions = actions)
}

squared_game_loss <- function() game_loss(quote(loss_squared()), function(t, a) (a - t)^2, "mean")

smooth_game_loss <- function(se) {
  slope <- one_of(-1, 1) * stats::runif(1, 0.2, 1) / se
  one_of(
    squared_game_loss(), squared_game_loss(),
    game_loss(call("loss_linex", slope), function(t, a) exp_remainder(slope * (a - t))),
    game_loss(bquote(loss_custom(~ cosh((estimate - theta) / .(2 * se)))), function(t, a) cosh((a - t) / (2 * se))),
    game_loss(
      bquote(loss_weighted(loss_squared(), ~ 2 + sin(theta / .(se)))), function(t, a) (2 + sin(t / se)) * (a - t)^2
    )
  )
}

power_game_loss <- function(p) game_loss(call("loss_power", p), function(t, a) abs(a - t)^p)

custom_game_loss <- function(body, se) {
  body <- do.call(substitute, list(body, list(e = bquote(abs(estimate - theta) / .(se)))))
  game_loss(bquote(loss_custom(~ .(body))), rlang::new_function(list(theta = NULL, estimate = NULL), body))
}

huber_game_loss <- function(se) custom_game_loss(quote(ifelse(e < 1, e^2 / 2, e - 1 / 2)), se)

linear_game_loss <- function() {
  costs <- one_of(c(1, 1), sample(4, 2))
  stated <- if (costs[1] == costs[2]) quote(loss_absolute()) else call("loss_linear", costs[1], costs[2])
  game_loss(stated, function(t, a) pmax(costs[1] * (t - a), costs[2] * (a - t)), "atom")
}

table_game_loss <- function(table, states) {
  value <- function(t, a) table[cbind(match(t, states), a)]
  game_loss(call("loss_table", matrix_call(table)), value, "listed", actions = seq_len(ncol(table)))
}

random_space <- function(lower, upper, finite) {
  if (finite) lower + (upper - lower) * sort(sample(0:16, sample(2:4, 1))) / 16 else c(lower, upper)
}

count_game <- function(finite = with_chance(0.25), coins = with_chance(0.75), inside = with_chance(0.5)) {
  n <- sample(if (coins) 16 else 2, 1)
  if (!coins) {
    space <- random_space(one_of(0, 0.5), sample(3, 1), finite)
    return(new_game(call("model_poisson", n), space, finite, 1, function(x, t) stats::dpois(x, n * t), outcomes = 0:45))
  }
  space <- if (inside) random_space(sample(6, 1) / 16, sample(9:15, 1) / 16, finite) else random_space(0, 1, finite)
  stated <- one_of(call("model_binomial", n), bquote(model_discrete(~ dbinom(x, .(n), theta), 0:.(n))))
  new_game(stated, space, finite, 0.5, function(x, t) stats::dbinom(x, n, t), outcomes = 0:n)
}

normal_game <- function(space, finite = FALSE, shift = one_of(0, sample(-50:50, 1)), se = 2^sample(-6:6, 1)) {
  new_game(call("model_normal", sd = se), se * (shift + space), finite, se, function(x, t) stats::dnorm(x, t, se),
    knots = function(theta) seq(min(theta) - 9 * se, max(theta) + 9 * se, length.out = 60)
  )
}

exponential_game <- function(space, finite) {
  n <- sample(2:6, 1)
  knots <- function(theta) 0:60 / min(theta)
  new_game(call("model_exponential", n), space, finite, 1, function(x, t) stats::dgamma(x, n, t), knots = knots)
}

# A location family whose density is smooth, has a kink, or is flat between two jumps.
own_game <- function(space, finite = FALSE, shape = sample(3, 1)) {
  body <- list(quote(dlogis(x, theta)), quote(exp(-abs(x - theta)) / 2), quote(dunif(x, theta - 1, theta + 1)))[[shape]]
  density <- rlang::new_function(list(x = NULL, theta = NULL), body)
  knots <- function(theta) if (shape == 3) c(theta - 1, theta + 1) else c(theta, -34:34)
  new_game(bquote(model_continuous(~ .(body), c(-Inf, Inf))), space, finite, 1, density, knots = knots)
}

play_game <- function(judge, game, loss, ..., size = NULL) {
  fit <- judge$run(rlang::call2("minimax", game$call, loss$call, ...))
  atoms <- tidy(fit)
  # A rule with hundreds of steps is integrated only as finely as its fit claims.
  precision <- max(1e-11, 1e-5 * fit$tol)
  grid <- seq(game$space[1], game$space[2], length.out = if (is.null(game$outcomes)) 41 else 2001)
  theta <- if (game$finite) game$space else c(grid, if (nrow(atoms) < 20) atoms$theta)
  least <- least_game_risk(game, loss, atoms$theta, atoms$weight, precision)
  judge$claim("the prior is on the space", all(atoms$theta >= min(game$space), atoms$theta <= max(game$space)))
  judge_bounds(judge, fit, least, game_risks(game, loss, fit, theta, precision), size %||% abs(fit$upper))
}

sweep_game_closed <- function(judge) {
  if (with_chance(0.5)) {
    n <- sample(200, 1)
    game <- new_game(call("model_binomial", n), 0:1, FALSE, 1, function(x, t) stats::dbinom(x, n, t), outcomes = 0:n)
    loss <- squared_game_loss()
    value <- 1 / (4 * (1 + sqrt(n))^2)
  } else {
    game <- normal_game(c(-3, 3))
    game$call$space <- NULL
    loss <- one_of(squared_game_loss(), linear_game_loss())
    costs <- loss$value(0, c(-1, 1))
    quantile_risk <- game$se * sum(costs) * stats::dnorm(stats::qnorm(costs[1] / sum(costs)))
    value <- if (loss$reply == "mean") game$se^2 else quantile_risk
  }
  fit <- judge$run(call("minimax", game$call, loss$call))
  theta <- seq(game$space[1], game$space[2], length.out = 9)
  judge_bounds(judge, fit, c(value, 0), game_risks(game, loss, fit, theta, 1e-11))
}

sweep_game_counts <- function(judge) {
  game <- count_game()
  loss <- one_of(
    smooth_game_loss(game$se), power_game_loss(one_of(1.2, 1.5, 1.75, 3)), linear_game_loss(),
    one_of(huber_game_loss(game$se / 4), custom_game_loss(quote(e + e^2), game$se))
  )
  play_game(judge, game, loss, method = "numeric")
}

sweep_game_custom <- function(judge) play_game(judge, count_game(coins = TRUE, inside = TRUE), rescaled_loss())

# On an interval, the powers and Huber's loss take the rough route, and a linear loss the grids.
sweep_game_line <- function(judge) {
  finite <- with_chance(0.3)
  reach <- sample(3:18, 1) / 8
  game <- if (with_chance(0.75)) {
    normal_game(random_space(-reach, reach, finite), finite)
  } else {
    exponential_game(random_space(1, 1 + reach, finite), finite)
  }
  loss <- one_of(
    smooth_game_loss(game$se), one_of(power_game_loss(one_of(1.75, 3)), huber_game_loss(game$se)), linear_game_loss()
  )
  # The default would give a thousand atoms, and the oracle's work goes as their square.
  play_game(judge, game, loss, tol = if (!finite && loss$reply == "atom") 1e-4)
}

sweep_game_uniform <- function(judge) {
  n <- sample(4, 1)
  finite <- with_chance(0.4)
  space <- 2^sample(-4:4, 1) * random_space(1, 1 + sample(8, 1) / 8, finite)
  density <- function(x, t) (x <= t) * n / t * (x / t)^(n - 1)
  game <- new_game(call("model_uniform", n), space, finite, space[1], density, knots = function(theta) c(0, theta))
  play_game(judge, game, one_of(squared_game_loss(), linear_game_loss()))
}

sweep_game_own <- function(judge) {
  finite <- with_chance(0.4)
  reach <- sample(2:6, 1) / 8
  play_game(judge, own_game(random_space(-reach, reach, finite), finite), squared_game_loss())
}

# Laplace and uniform densities have stretches of constant likelihood ratio, where a minimax rule may need a lottery.
sweep_game_actions <- function(judge) {
  finite <- with_chance(0.75)
  space <- random_space(-0.75, 0.75, finite)
  game <- one_of(count_game(finite), normal_game(space, finite), own_game(utils::head(space, 3), TRUE))
  states <- length(game$space)
  loss <- if (game$finite) {
    table_game_loss(matrix(sample(9, states^2, replace = TRUE), states) * (1 - diag(states)), game$space)
  } else {
    actions <- game$space[1] + diff(game$space) * sort(sample(0:8, sample(2:3, 1))) / 8
    stated <- call("loss_actions", quote(loss_squared()), actions)
    game_loss(stated, function(t, a) (a - t)^2, "listed", actions = actions)
  }
  play_game(judge, game, loss)
}

# Without information, a skew-symmetric table has the value 0.
sweep_game_fair <- function(judge) {
  states <- sample(3:5, 1)
  table <- matrix(sample(0:4, states^2, replace = TRUE), states) + upper.tri(diag(states)) / 2
  table <- (table - t(table)) * log_uniform(1e-6, 1e6)
  chances <- proportions(stats::runif(sample(3, 1)))
  model <- call("model_finite", matrix_call(outer(rep(1, states), chances)))
  game <- new_game(model, seq_len(states), TRUE, 1, function(x, t) chances[x], outcomes = seq_along(chances))
  play_game(judge, game, table_game_loss(table, game$space), size = max(table))
}

sweep_game_ball <- function(judge) {
  d <- sample(2:6, 1)
  se <- 2^sample(-6:6, 1)
  radius <- stats::runif(1, 0.5, 4)
  fit <- judge$run(bquote(minimax(model_mvnormal(.(d), cov = diag(.(se^2), .(d)), space = space_ball(.(radius * se))))))
  atoms <- tidy(fit)
  posterior_mean <- function(r) {
    law <- radial_law(r, atoms$radius / se, d)
    drop((law$density * law$along) %*% atoms$weight / law$density %*% atoms$weight)
  }
  fitted <- function(r) {
    found <- estimates(fit$model, fit$estimator, statistic = cbind(se * r, matrix(0, length(r), d - 1)))
    found$estimate[found$coordinate == 1] / se
  }
  least <- vapply(radial_risks(posterior_mean, atoms$radius / se, d), function(x) se^2 * sum(atoms$weight * x), 0)
  judge_bounds(judge, fit, least, lapply(radial_risks(fitted, radius * 0:20 / 20, d), `*`, se^2))
}
