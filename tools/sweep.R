# Holds the installed package against brute force on random problems, and prints the counts.
# Usage: Rscript tools/sweep.R FIRST LAST [SECONDS]
# Each problem runs in a forked child, which is ended after SECONDS, so a crash or a hang is counted.
library(minimaxr)
options(cli.progress_show_after = Inf)
arguments <- as.numeric(commandArgs(trailingOnly = TRUE))
seeds <- arguments[1]:arguments[2]
seconds <- c(arguments[-(1:2)], 5)[1]

`%||%` <- rlang::`%||%`
for (file in Sys.glob(file.path("tests/testthat", c("helper-oracles.R", "helper-problems.R", "helper-sweep-*.R")))) {
  source(file)
}
# What the parent has loaded and not compiled, no child need load or compile.
invisible(compiler::enableJIT(0))
invisible(eapply(asNamespace("minimaxr"), force))
invisible(suppressWarnings(lapply(1:10, sweep_seed)))

# A fork costs more than most problems, so a child takes several. If it fails, each gets a child of its own.
in_child <- function(seeds) {
  child <- parallel::mcparallel(lapply(seeds, function(seed) suppressWarnings(sweep_seed(seed))))
  result <- parallel::mccollect(child, wait = FALSE, timeout = seconds)
  if (is.null(result)) {
    tools::pskill(child$pid, tools::SIGKILL)
    parallel::mccollect(child)
  }
  if (is.list(result[[1]])) {
    result[[1]]
  } else if (length(seeds) > 1) {
    do.call(c, lapply(seeds, in_child))
  } else {
    list(cbind(if (is.null(result)) "hang" else "crash", "", ""))
  }
}

report <- function(seed, found) {
  faults <- found[found[, 1] != "right", , drop = FALSE]
  if (nrow(faults) > 0) {
    cat(sprintf("seed %d: %s. %s\n", seed, faults[, 1], faults[, 2]), "  ", faults[1, 3], "\n", sep = "")
  }
  found[, 1:2, drop = FALSE]
}

findings <- do.call(rbind, lapply(split(seeds, seq_along(seeds) %/% 15), function(batch) {
  do.call(rbind, Map(report, batch, suppressWarnings(in_child(batch))))
}))

judged <- c("right", "wrong number", "NaN", "dishonest error")
verdicts <- c(judged[-1], "crash", "hang", "accuracy warning", "refusal", "oracle failed")
counts <- c(problems = length(seeds), checks = sum(findings[, 1] %in% judged), table(factor(findings[, 1], verdicts)))
reasons <- table(gsub("-?[0-9][0-9.e+-]*", "#", findings[findings[, 1] == "refusal", 2]))
cat("\n", sprintf("%7d %s\n", counts, names(counts)), sprintf("%11d %s\n", reasons, names(reasons)), sep = "")
quit(status = as.integer(any(counts[c(judged[-1], "crash")] > 0)))
