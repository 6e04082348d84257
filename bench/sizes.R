# minimax() has no cliffs: on every model and loss, at sizes drawn at random, a fit closes its gap and takes about as
# long as those a little smaller and larger. Set SEED to repeat a run, and FITS to change their number.

neighbours <- c(0.93, 1.07) # sizes, as multiples of the one drawn
shortest <- 0.02 # seconds, below which times are too near the clock's tick to have a ratio

# Each model is code in `s`, with the range of that size.
sized_models <- list(
  binomial = list(quote(model_binomial(round(s))), c(3, 1000)),
  restricted = list(quote(model_binomial(round(s), space = c(0.13, 0.71))), c(3, 2000)),
  corner = list(quote(model_binomial(round(s), estimand = ~ abs(theta - 0.4))), c(3, 200)),
  poisson = list(quote(model_poisson(round(s), space = c(0.3, 4.1))), c(2, 200)),
  negative_binomial = list(quote(model_negative_binomial(round(s), space = c(0.35, 0.9))), c(2, 300)),
  normal = list(quote(model_normal(space = 100 + c(-s, s))), c(0.3, 45)),
  exponential = list(quote(model_exponential(round(s), space = c(0.7, 3.1))), c(2, 1500)),
  variance = list(quote(model_normal_variance(round(s), space = c(0.7, 3.1))), c(3, 3000)),
  uniform = list(quote(model_uniform(round(s), space = c(1.1, 2.3))), c(2, 80)),
  own_counts = list(
    quote(model_discrete(~ dbinom(x, round(s), theta^2), 0:round(s), space = c(0.2, 0.9))), c(3, 200)
  ),
  own_smooth = list(quote(model_continuous(~ dlogis(x, theta), c(-Inf, Inf), space = 20 + c(-s, s))), c(0.5, 12)),
  own_kinked = list(
    quote(model_continuous(~ exp(-abs(x - theta)) / 2, c(-Inf, Inf), space = 20 + c(-s, s))), c(0.5, 6)
  ),
  count_points = list(quote(model_binomial(40, space = space_points(1:round(s) / (round(s) + 1)))), c(3, 1200)),
  normal_points = list(quote(model_normal(space = space_points(seq(1, 9, length.out = round(s))))), c(3, 1200))
)

# Each is code in `truths`, the range of the estimand, and `error`, a usual error of an estimate.
sized_losses <- alist(
  squared = loss_squared(), absolute = loss_absolute(), linear = loss_linear(3, 1), kl = loss_kl(),
  power_1.3 = loss_power(1.3), power_3 = loss_power(3), linex = loss_linex(0.3 / error), stein = loss_stein(),
  weighted = loss_weighted(loss_squared(), ~ 1 / (1 + theta^2)),
  huber = loss_custom(~ ifelse(abs(estimate - theta) < error, (estimate - theta)^2 / 2,
                               error * (abs(estimate - theta) - error / 2))),
  quadratic = loss_custom(~ (estimate - theta)^2 / (1 + theta^2)),
  actions = loss_actions(loss_absolute(), seq(truths[1], truths[2], length.out = 7))
)

# NULL if the problem is refused, as it is under Stein's loss where the truth can be 0.
timed_fit <- function(model, loss, size) {
  model <- eval(sized_models[[model]][[1]], list(s = size), globalenv())
  scales <- list(truths = model$space$range, error = max_risk(model, est_mle(), loss_absolute())$max_risk)
  loss <- eval(sized_losses[[loss]], scales, globalenv())
  setTimeLimit(cpu = 10)
  on.exit(setTimeLimit())
  solve <- function() suppressWarnings(minimax(model, loss, "numeric"))
  times <- system.time(fit <- tryCatch(solve(), minimaxr_error = function(e) NULL, error = identity), gcFirst = FALSE)
  seconds <- sum(times[c("user.self", "sys.self")])
  if (inherits(fit, "error")) {
    data.frame(seconds, status = "out of time", tol = NA, atoms = NA)
  } else if (!is.null(fit)) {
    data.frame(seconds, status = fit$status, tol = fit$tol, atoms = nrow(tidy(fit)))
  }
}

# The pairs of model and loss come in a random order, and each comes once before any comes again.
run_sizes <- function(seed, count) {
  set.seed(seed)
  pairs <- expand.grid(model = names(sized_models), loss = names(sized_losses), stringsAsFactors = FALSE)
  pairs <- pairs[sample(nrow(pairs)), ]
  rows <- NULL
  turn <- 0
  while (NROW(rows) < count) {
    pair <- pairs[turn %% nrow(pairs) + 1, ]
    turn <- turn + 1
    range <- log(sized_models[[pair$model]][[2]])
    size <- signif(exp(runif(1, range[1], range[2])), 4)
    fit <- timed_fit(pair$model, pair$loss, size)
    if (is.null(fit)) next
    beside <- do.call(rbind, lapply(size * neighbours, timed_fit, model = pair$model, loss = pair$loss))
    ratio <- max(fit$seconds, shortest) / exp(mean(log(pmax(c(beside$seconds), shortest))))
    rows <- rbind(rows, cbind(pair, size, fit, ratio, open_beside = sum(beside$status != "solved")))
  }
  cat(sprintf("\nSeed %d: %d of %d fits are solved, and all but %d of their neighbours. %d problems were refused.\n",
              seed, sum(rows$status == "solved"), count, sum(rows$open_beside), turn - count))
  shares <- c(0.5, 0.9, 0.99, 1)
  print(signif(rbind(seconds = quantile(rows$seconds, shares), `to neighbours` = quantile(rows$ratio, shares)), 2))
  print(table(`Default tolerance` = rows$tol))
  show <- function(title, chosen) {
    cat("\n", title, "\n", sep = "")
    print(rows[chosen, ], digits = 3, row.names = FALSE)
  }
  show("Slowest", head(order(-rows$seconds), 12))
  show("Slowest for their neighbours", head(order(-rows$ratio), 8))
  show("Not solved, or beside one that is not", rows$status != "solved" | rows$open_beside > 0)
}

run_sizes(as.integer(Sys.getenv("SEED", as.integer(Sys.time()) %% 10000)), as.integer(Sys.getenv("FITS", 300)))
