# The minimax solver over its whole range. Every fit must close its gap.

sweep_fits <- function(title, sizes, fit_for) {
  cat("\n", title, "\n", sprintf("  %8s %12s %9s %6s\n", "size", "time (ms)", "gap", "atoms"), sep = "")
  for (size in sizes) {
    timed <- time_call(function() fit_for(size)) # nolint: object_usage_linter. The harness defines it.
    fit <- glance(timed$value)
    cat(sprintf("  %8g %12.1f %9.1e %6d\n", size, 1000 * timed$seconds, fit$gap, fit$atoms))
    stopifnot(fit$status == "solved")
  }
}

within_reach <- function(m) model_normal(space = c(-m, m))
trials <- c(1, 3, 10, 30, 100, 300, 1000)

sweep_fits("Normal mean within m, squared loss", c(0.1, 0.5, 1.06, 2, 3, 5, 9, 14, 20, 28, 37, 50), function(m) {
  minimax(within_reach(m))
})
sweep_fits("Normal mean within m, absolute loss", c(0.1, 1, 5, 20), function(m) {
  minimax(within_reach(m), loss_absolute())
})
sweep_fits("n trials, squared loss", trials, function(n) minimax(model_binomial(n), method = "numeric"))
sweep_fits("n trials, Kullback-Leibler loss", trials, function(n) minimax(model_binomial(n), loss_kl()))
sweep_fits("n trials, absolute loss", trials, function(n) minimax(model_binomial(n), loss_absolute()))
sizes <- c(1, 8, 20, 100)
sweep_fits("n Poisson counts, mean in [1, 3], absolute loss", sizes, function(n) {
  minimax(model_poisson(n, space = c(1, 3)), loss_absolute())
})
sweep_fits("n exponential values, rate in [1, 3], Stein's loss", sizes, function(n) {
  minimax(model_exponential(n, space = c(1, 3)), loss_stein())
})
sweep_fits("n uniform values, end in [1, 3], squared loss", sizes, function(n) {
  minimax(model_uniform(n, space = c(1, 3)))
})
sweep_fits("d means in a ball of radius 20", c(2, 10, 100), function(d) {
  minimax(model_mvnormal(d, space = space_ball(20)))
})

compare_memory("Peak memory of the largest fits", list(
  `m = 50` = quote(minimaxr::minimax(minimaxr::model_normal(space = c(-50, 50)))),
  `n = 1000, KL` = quote(minimaxr::minimax(minimaxr::model_binomial(1000), minimaxr::loss_kl())),
  `n = 200, absolute` = quote(minimaxr::minimax(minimaxr::model_binomial(200), minimaxr::loss_absolute()))
))
