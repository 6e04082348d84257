# Time and error of minimaxr beside base R and other packages.
# From the top of the checkout: Rscript bench/run.R [GROUP ...]
# A group is a file bench/GROUP.R that calls compare() once for each job; the default is every group.

source("bench/harness.R")

known <- setdiff(sub("[.]R$", "", list.files("bench", "[.]R$")), c("harness", "run"))
groups <- commandArgs(trailingOnly = TRUE)
if (!all(groups %in% known)) {
  stop("Unknown group ", toString(setdiff(groups, known)), ". The groups are: ", toString(known), ".", call. = FALSE)
}

source("tools/setup.R")
install_checkout()
library(minimaxr)

# SimDesign looks up the time zone, which is slow and noisy where none is set.
Sys.setenv(TZ = "UTC")

cat("\n", R.version.string, ", ", R.version$platform, ", ", parallel::detectCores(), " cores\n", sep = "")
for (group in if (length(groups) > 0) groups else known) {
  set.seed(1)
  source(file.path("bench", paste0(group, ".R")), local = new.env())
}
