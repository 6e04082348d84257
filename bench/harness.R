# One way of doing a job. `run(points)` returns a number for each point, or one number if the job has no points.
# A slow way sets `subset`, the number of points it is run on, and its time is scaled up to all of them.
entry <- function(run, needs = NULL, subset = NULL) {
  list(run = run, needs = needs, subset = subset)
}

# Seconds per call: the median of five batches, each long enough for the clock. A slow call is timed once.
time_call <- function(call) {
  elapsed <- function(code) {
    start <- Sys.time()
    force(code)
    as.double(Sys.time() - start, units = "secs")
  }
  first <- elapsed(value <- call())
  if (first > 1) {
    return(list(value = value, seconds = first))
  }
  # The first call also pays for lazy loading, so a second one sizes the batches.
  calls <- ceiling(0.1 / max(elapsed(call()), 1e-5))
  batches <- replicate(5, elapsed(for (i in seq_len(calls)) call()))
  list(value = value, seconds = median(batches) / calls)
}

measure <- function(entry, points, reference) {
  chosen <- seq_along(reference)
  if (!is.null(entry$subset)) {
    # The middle of each of `subset` equal parts, since the ends of a range are often unusually cheap.
    chosen <- ceiling((seq_len(entry$subset) - 0.5) * length(points) / entry$subset)
  }
  at <- points[chosen]
  truth <- reference[chosen]
  result <- time_call(function() entry$run(at))
  stopifnot(length(result$value) == length(truth))
  data.frame(
    seconds = result$seconds * length(reference) / length(chosen),
    error = max(abs(result$value - truth) / ifelse(truth == 0, 1, abs(truth))),
    note = if (is.null(entry$subset)) "" else sprintf("scaled from %d of %d points", length(at), length(points))
  )
}

# Prints a row for each named entry: its time, that time over the first entry's, and its largest relative
# error against `reference`.
compare <- function(title, reference, entries, points = NULL) {
  print_row <- function(...) cat(trimws(sprintf("  %-10s %12s %10s %11s  %s", ...), "right"), "\n", sep = "")
  figure <- function(x) format(signif(x, 3), big.mark = ",", scientific = FALSE)
  cat("\n", title, "\n", sep = "")
  print_row("", "time (ms)", "ratio", "rel. error", "")
  unit <- NULL
  for (name in names(entries)) {
    needs <- entries[[name]]$needs
    if (!is.null(needs) && !suppressMessages(requireNamespace(needs, quietly = TRUE))) {
      cat(sprintf("  %-10s skipped: %s is not installed\n", name, needs))
      next
    }
    row <- measure(entries[[name]], points, reference)
    if (is.null(unit)) {
      unit <- row$seconds
    }
    print_row(name, figure(1000 * row$seconds), figure(row$seconds / unit), sprintf("%.1e", row$error), row$note)
  }
}

# Prints the peak resident memory of a fresh R process that runs each named expression. R's own counters
# miss what C++ allocates, so the figure is the kernel's.
compare_memory <- function(title, expressions) {
  cat("\n", title, "\n", sep = "")
  if (!file.exists("/proc/self/status")) {
    cat("  skipped: peak memory is measured on Linux only\n")
    return(invisible())
  }
  script <- tempfile(fileext = ".R")
  on.exit(unlink(script))
  for (name in names(expressions)) {
    writeLines(c("invisible(", deparse(expressions[[name]]), ")", 'writeLines(readLines("/proc/self/status"))'), script)
    output <- system2(file.path(R.home("bin"), "Rscript"), shQuote(script), stdout = TRUE)
    stopifnot(is.null(attr(output, "status")))
    kilobytes <- as.double(gsub("[^0-9]", "", grep("^VmHWM", output, value = TRUE)))
    cat(sprintf("  %-22s %6.0f MB\n", name, kilobytes / 1024))
  }
}

# The risk by SimDesign, which several groups compare with.
# `draw(theta)` gives one data set and `loss(x, theta)` the loss that the rule suffers on it.
# The time is proportional to the number of points.
simdesign_risk <- function(theta, draw, loss, replications = 1000) {
  SimDesign::runSimulation(
    design = SimDesign::createDesign(theta = theta),
    replications = replications,
    generate = function(condition, fixed_objects) draw(condition$theta),
    analyse = function(condition, dat, fixed_objects) c(loss = loss(dat, condition$theta)),
    summarise = function(condition, results, fixed_objects) c(risk = mean(results$loss)),
    seed = seq_along(theta), save = FALSE, store_results = FALSE, verbose = FALSE
  )$risk
}

area <- function(f, from, to) if (from < to) integrate(f, from, to, rel.tol = 1e-10, abs.tol = 0)$value else 0

# The risk of `m` itself under absolute loss, by base R. Its density runs from `bottom` to `top(theta)`.
split_at_truth <- function(density, bottom, top) {
  function(theta) {
    vapply(theta, function(t) {
      f <- function(m) abs(m - t) * density(m, t)
      area(f, bottom, t) + area(f, t, top(t))
    }, 0)
  }
}
