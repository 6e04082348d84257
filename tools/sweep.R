# Holds the installed package against brute force on random problems, and prints the counts.
# Usage: Rscript tools/sweep.R FIRST LAST [SECONDS] [PATTERN]
# PATTERN keeps the seeds whose check has a matching name, so a seed is the same problem with it or without.
# The problems run in a forked child, which is ended once one has taken over SECONDS, so a crash or a hang is counted.
library(minimaxr)
options(cli.progress_show_after = Inf)
arguments <- commandArgs(trailingOnly = TRUE)
seeds <- as.numeric(arguments[1]):as.numeric(arguments[2])
optional <- arguments[-(1:2)]
numeric <- grepl("^[0-9.]+$", optional)
seconds <- as.numeric(c(optional[numeric], 5)[1])
pattern <- c(optional[!numeric], "")[1]

`%||%` <- rlang::`%||%`
for (file in Sys.glob(file.path("tests/testthat", c("helper-oracles.R", "helper-problems.R", "helper-sweep-*.R")))) {
  source(file)
}
seeds <- seeds[grepl(pattern, vapply(seeds, check_of_seed, ""))]
if (length(seeds) == 0) stop("No seed has a matching check. The checks are ", toString(names(sweep_checks)))
# Each problem makes its own closures, which are not worth compiling.
invisible(compiler::enableJIT(0))

# A fork costs more than most problems, so one child goes on until it fails. It leaves a file for each seed.
files <- file.path(tempdir(), seeds)
run_seed <- function(i) {
  found <- suppressWarnings(sweep_seed(seeds[i]))
  faults <- found[found[, 1] != "right", , drop = FALSE]
  calls <- ifelse(duplicated(faults[, 3], fromLast = TRUE), "", sprintf("  %s\n", faults[, 3]))
  cat(sprintf("seed %d: %s. %s\n%s", seeds[i], faults[, 1], faults[, 2], calls), sep = "")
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
    cat(sprintf("seed %d: %s in %s.\n", seeds[done + 1], verdict, check_of_seed(seeds[done + 1])))
    saveRDS(cbind(verdict, ""), files[done + 1])
  }
}
findings <- do.call(rbind, lapply(files, readRDS))

judged <- c("right", "wrong number", "NaN", "dishonest error", "false verdict")
verdicts <- c(judged[-1], "crash", "hang", "accuracy warning", "refusal", "oracle failed")
counts <- c(problems = length(seeds), checks = sum(findings[, 1] %in% judged), table(factor(findings[, 1], verdicts)))
reasons <- table(gsub("-?[0-9][0-9.e+-]*", "#", findings[findings[, 1] == "refusal", 2]))
cat("\n", sprintf("%7d %s\n", counts, names(counts)), sprintf("%11d %s\n", reasons, names(reasons)), sep = "")
quit(status = as.integer(any(counts[c(judged[-1], "crash")] > 0)))
