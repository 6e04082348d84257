# Holds the installed package against plain R on random programs, and prints each disagreement and the counts.
# Usage: Rscript tools/fuzz.R FROM TO
library(minimaxr)
options(cli.progress_show_after = Inf, width = 120)
arguments <- as.integer(commandArgs(trailingOnly = TRUE))

helpers <- c("helper-problems.R", "helper-sweep-models.R", "helper-fuzz-*.R")
for (file in Sys.glob(file.path("tests/testthat", helpers))) source(file)
# Each program makes its own closures, which are not worth compiling.
invisible(compiler::enableJIT(0))

findings <- vapply(arguments[1]:arguments[2], function(seed) {
  found <- fuzz_seed(seed)
  if (!found[["verdict"]] %in% fuzz_agreements) cat(found[["report"]])
  found[c("role", "verdict")]
}, character(2))

verdicts <- c(fuzz_agreements, "wrong number", "refusal", "not refused", "error", "oracle failed")
print(addmargins(table(factor(findings[1, ], names(fuzz_roles)), factor(findings[2, ], verdicts))))
quit(status = as.integer(!all(findings[2, ] %in% fuzz_agreements)))
