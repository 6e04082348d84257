# Every verb on every built-in model, loss and kind of estimator, with constants drawn at random (bench/calls/).
# The goals: at classroom size, nine exact calls in ten take a tenth of the time that drawing a plot does, and none over
# five plots; a minimax fit takes no longer than the plot. Ten times the outcomes take no more than ten times the time
# and memory. Set SEED to repeat a run.

for (file in list.files("bench/calls", full.names = TRUE)) source(file, local = TRUE)

# The same seed gives the same calls at every `size`, a function that draws n for data in so many dimensions.
all_jobs <- function(size, seed) {
  set.seed(seed)
  scalar <- lapply(names(scalar_families(1)), function(name) c(scalar_jobs(name, size()), inference_jobs(name, size())))
  families <- several_families(size)
  jobs <- c(
    unlist(c(scalar, Map(several_jobs, names(families), families)), recursive = FALSE),
    multinomial_jobs(size), vector_jobs(size()), finite_jobs(sample(3:6, 1))
  )
  do.call(rbind, unname(jobs))
}

classroom <- function(dimensions = 1) round(exp(runif(1, log(4), log(100))))

# A size with `times` as many outcomes as n = 1,000, or as 100 by 100.
large <- function(times) function(dimensions = 1) round(c(1000, 100)[dimensions] * times^(1 / dimensions))

# The kernel measures the sum of these two times exactly, but only samples how it divides.
cpu_seconds <- function(code) {
  start <- proc.time()
  force(code)
  sum((proc.time() - start)[c("user.self", "sys.self")])
}

# The CPU time of a call's first run: Inf if it runs out of time, and NA if it is refused or simulated. It runs in this
# process, as a user's would. A forked child would pay for copying every page of R's heap that it touches.
time_once <- function(call, timeout = 3) {
  setTimeLimit(cpu = timeout, transient = TRUE)
  on.exit(setTimeLimit())
  run <- function() suppressWarnings(suppressMessages(eval(call, globalenv())))
  # The core reports the time limit as an interrupt.
  seconds <- cpu_seconds(result <- tryCatch(run(), error = function(e) NULL, interrupt = function(e) NULL))
  if (seconds > 0.99 * timeout) Inf else if (is.null(result) || "simulation" %in% result[["method"]]) NA else seconds
}

# The time of a call, and the megabytes that it adds to the peak of resident memory. Only Linux tells the second.
time_and_memory <- function(call) {
  if (!file.exists("/proc/self/clear_refs")) {
    return(c(time_once(call, 10), NA))
  }
  peak <- function() as.double(gsub("[^0-9]", "", grep("^VmHWM", readLines("/proc/self/status"), value = TRUE))) / 1024
  gc()
  # Sets the peak to the present size.
  cat("5", file = "/proc/self/clear_refs")
  before <- peak()
  c(time_once(call, 10), peak() - before)
}

plot_seconds <- function() {
  grDevices::png(tempfile(fileext = ".png"))
  on.exit(grDevices::dev.off())
  curves <- risk_curve(model_binomial(10), list(est_mle(), est_minimax()))
  median(replicate(7, cpu_seconds(print(autoplot(curves)))))
}

# Prints the share of the calls whose `figure` is within the `goal` and of those past the `limit`, its quantiles, and
# the worst calls.
report <- function(title, calls, figure, unit, goal, limit = NULL) {
  known <- figure[!is.na(figure)]
  cat(sprintf("\n%s: %.0f%% of %d within %.3g%s", title, 100 * mean(known <= goal), length(known), goal, unit))
  if (!is.null(limit)) {
    cat(sprintf(", and %d (%.1f%%) over %.3g%s", sum(known > limit), 100 * mean(known > limit), limit, unit))
  }
  cat(sprintf(" (%d more refused or simulated)\n", sum(is.na(figure))))
  shares <- quantile(known, c(0.5, 0.75, 0.9, 0.99, 1), type = 1)
  cat(" ", sprintf(" %s: %.0f%s ", names(shares), shares, unit), "\n")
  for (i in head(order(-figure, na.last = NA), 8)) {
    cat(sprintf("  %6.0f%s  %s\n", figure[i], unit, gsub(" +", " ", deparse1(calls[[i]]))))
  }
}

run_everywhere <- function(seed) {
  plot <- 1000 * plot_seconds()
  jobs <- all_jobs(classroom, seed)
  # A session loads each of the package's functions only once.
  invisible(eapply(asNamespace("minimaxr"), force, all.names = TRUE))
  cat(sprintf("\nSeed %d. Drawing a plot takes %.0f ms.\n", seed, plot))

  time <- 1000 * vapply(jobs$call, time_once, 0)
  fit <- jobs$kind == "minimax"
  report("Exact calls, n up to 100", jobs$call[!fit], time[!fit], " ms", plot / 10, 5 * plot)
  report("Minimax fits, n up to 100", jobs$call[fit], time[fit], " ms", plot, 5 * plot)

  chosen <- sample(nrow(jobs), 60)
  calls <- lapply(c(1, 10), function(times) all_jobs(large(times), seed)$call[chosen])
  cost <- lapply(calls, vapply, time_and_memory, c(0, 0))
  # A few ticks of the clock, or a few megabytes of R's garbage, have no ratio to speak of.
  growth <- cost[[2]] / pmax(cost[[1]], c(plot / 1e4, 10))
  report("Growth of time for ten times the outcomes", calls[[2]], growth[1, ], "x", 10)
  report("Growth of memory", calls[[2]], growth[2, ], "x", 10)
}

run_everywhere(as.integer(Sys.getenv("SEED", as.integer(Sys.time()) %% 10000)))
