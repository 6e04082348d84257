# Installs the package and runs its tests. A warning counts as a failure.
# From the top of the checkout: Rscript tools/test.R

source("tools/setup.R")
# These are slow to install, and their tests skip without them.
optional <- c("knitr", "rmarkdown", "chromote", "dplyr", "learnr", "shiny")
install_checkout(also = setdiff(names(required_versions("Suggests")), optional))

cat("C++ unit tests\n")
cpp_failed <- system2(file.path(R.home("bin"), "Rscript"), "tools/test-cpp.R") != 0

# testthat skips snapshots unless it is told that this is not CRAN.
Sys.setenv(NOT_CRAN = "true")
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  package = "minimaxr", load_package = "installed", reporter = "check", stop_on_failure = FALSE
))

failed <- sum(results$failed, results$error, results$warning, cpp_failed)
cat(sprintf("%d passed, %d failed\n", sum(results$passed), failed))
quit(status = as.integer(failed > 0))
