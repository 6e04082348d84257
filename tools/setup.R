# Shared by the scripts that run the package from a checkout. It uses base R alone: a dependency that is
# loaded here would stay at its old version for the rest of the process, even after an upgrade.

# Version bounds from DESCRIPTION, named by package; "0.0" where there is none.
required_versions <- function(fields) {
  text <- read.dcf("DESCRIPTION", fields)
  entries <- trimws(unlist(strsplit(text[!is.na(text)], ",")))
  bounds <- ifelse(grepl(">=", entries), gsub(".*>=|[[:space:])]", "", entries), "0.0")
  stats::setNames(bounds, sub("[[:space:](].*", "", entries))
}

unmet <- function(bounds) {
  is_met <- function(package, bound) nzchar(system.file(package = package)) && packageVersion(package) >= bound
  unique(names(bounds)[!mapply(is_met, names(bounds), bounds)])
}

cores <- function() max(1, parallel::detectCores(), na.rm = TRUE)

# Puts `lib` first on the path, here and in child processes, and installs into it whatever falls short of `bounds`.
install_unmet <- function(bounds, lib) {
  .libPaths(c(lib, .libPaths()))
  Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep), MAKEFLAGS = paste0("-j", cores()))
  if (length(unmet(bounds)) > 0) {
    repos <- getOption("repos")
    repos[repos == "@CRAN@"] <- "https://cloud.r-project.org"
    # This also upgrades, into `lib`, any indirect dependency that is too old.
    install.packages(unmet(bounds), lib = .libPaths()[1], repos = repos, Ncpus = cores())
  }
  # install.packages() reports a failure only as a warning.
  if (length(unmet(bounds)) > 0) {
    stop("Could not install ", toString(unmet(bounds)), "; see the output above.", call. = FALSE)
  }
}

# Installs the package, and whatever it lacks, into .lib, and puts that library first on the path.
install_checkout <- function(suggests = FALSE) {
  dir.create(".lib", showWarnings = FALSE)
  bounds <- required_versions(c("Depends", "Imports", "LinkingTo", if (suggests) "Suggests"))
  # knitr and rmarkdown only build the vignettes. The rest are slow to install, and their tests skip without them.
  optional <- c("knitr", "rmarkdown", "chromote", "dplyr", "learnr", "shiny")
  install_unmet(bounds[!names(bounds) %in% c("R", optional)], ".lib")

  # Objects that pkgload::load_all() left behind are not optimised, so all are rebuilt.
  status <- tools::Rcmd(c("INSTALL", "--preclean", shQuote(paste0("--library=", .libPaths()[1])), "."))
  if (status != 0) {
    stop("Could not install minimaxr; see the output above.", call. = FALSE)
  }
}
