# Holds the installed package against brute force on random problems, and prints the counts.
# Usage: Rscript tools/sweep.R FIRST LAST [SECONDS]
# The problems run in a forked child, which is ended once one has taken over SECONDS, so a crash or a hang is counted.
library(minimaxr)
options(cli.progress_show_after = Inf)
arguments <- as.numeric(commandArgs(trailingOnly = TRUE))
seeds <- arguments[1]:arguments[2]
seconds <- c(arguments[-(1:2)], 5)[1]

`%||%` <- rlang::`%||%`
for (file in Sys.glob(file.path("tests/testthat", c("helper-oracles.R", "helper-problems.R", "helper-sweep-*.R")))) {
  source(file)
}
# Each problem makes its own closures, which are not worth compiling.
invisible(compiler::enableJIT(0))

# A fork costs more than most problems, so one child goes on until it fails. It leaves a file for each seed.
files <- file.path(tempdir(), seeds)
run_seed <- function(i) {
  found <- suppressWarnings(sweep_seed(seeds[i]))
  faults <- found[found[, 1] != "right", , drop = FALSE]
  if (nrow(faults) > 0) {
    cat(sprintf("seed %d: %s. %s\n", seeds[i], faults[, 1], faults[, 2]), "  ", faults[1, 3], "\n", sep = "")
  }
  saveRDS(found[, 1:2, drop = FALSE], files[i])
}

while ((done <- sum(file.exists(files))) < length(seeds)) {
  child <- parallel::mcparallel(for (i in (done + 1):length(seeds)) run_seed(i))
  repeat {
    ended <- !is.null(suppressWarnings(parallel::mccollect(child, wait = FALSE, timeout = seconds)))
    before <- done
    done <- sum(file.exists(files))
    if (ended || done == before) break
  }
  if (!ended) {
    tools::pskill(child$pid, tools::SIGKILL)
    suppressWarnings(parallel::mccollect(child))
  }
  if (done < length(seeds)) {
    verdict <- if (ended) "crash" else "hang"
    cat(sprintf("seed %d: %s.\n", seeds[done + 1], verdict))
    saveRDS(cbind(verdict, ""), files[done + 1])
  }
}
findings <- do.call(rbind, lapply(files, readRDS))

judged <- c("right", "wrong number", "NaN", "dishonest error")
verdicts <- c(judged[-1], "crash", "hang", "accuracy warning", "refusal", "oracle failed")
counts <- c(problems = length(seeds), checks = sum(findings[, 1] %in% judged), table(factor(findings[, 1], verdicts)))
reasons <- table(gsub("-?[0-9][0-9.e+-]*", "#", findings[findings[, 1] == "refusal", 2]))
cat("\n", sprintf("%7d %s\n", counts, names(counts)), sprintf("%11d %s\n", reasons, names(reasons)), sep = "")
quit(status = as.integer(any(counts[c(judged[-1], "crash")] > 0)))
