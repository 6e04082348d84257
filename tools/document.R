# Regenerates man/, NAMESPACE and the Rcpp glue.
# From the top of the checkout: Rscript tools/document.R

# The output differs between roxygen2 versions, and CI compares it with what is committed.
pinned <- read.dcf("DESCRIPTION", "RoxygenNote")[[1]]
if (packageVersion("roxygen2") != pinned) {
  stop(
    "The help pages need roxygen2 ", pinned, ", not ", packageVersion("roxygen2"), ". ",
    "Install it with remotes::install_version(\"roxygen2\", \"", pinned, "\").",
    call. = FALSE
  )
}

# Sourcing R/ needs no compiler. roxygen2 goes first because compileAttributes() reads NAMESPACE.
roxygen2::roxygenise(load_code = "source")
Rcpp::compileAttributes()

# No Eigen type crosses into R, and this header is slow to compile.
glue <- readLines("src/RcppExports.cpp")
glue <- sub("<Rcpp.h>", "<Rcpp/Light>", glue[glue != "#include <RcppEigen.h>"], fixed = TRUE)
writeLines(glue, "src/RcppExports.cpp")
