# Shared by the scripts that run the package from a checkout. It loads no dependency before all are installed, since
# that one would stay at its old version for the rest of the process, even after an upgrade.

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

# The package is built from a copy, which keeps its compiled objects from one install to the next. Those that
# pkgload::load_all() leaves in the checkout are not optimised.
build_folder <- file.path(".lib", paste0(".source-", getRversion()))

package_files <- function() {
  files <- list.files(c("R", "src", "man", "inst", "vignettes"), recursive = TRUE, full.names = TRUE)
  c("DESCRIPTION", "NAMESPACE", grep("[.](o|so|dll)$", files, value = TRUE, invert = TRUE))
}

# The copies keep their dates, by which make knows whether to compile.
copy_sources <- function(files) {
  old <- list.files(build_folder, recursive = TRUE, full.names = TRUE)
  unlink(old[!endsWith(old, ".o")])
  copies <- file.path(build_folder, files)
  for (folder in unique(dirname(copies))) dir.create(folder, showWarnings = FALSE, recursive = TRUE)
  stopifnot(file.copy(files, copies, copy.date = TRUE))
}

install_copy <- function(options = NULL) {
  # Debugging symbols would take a third of the compiler's time.
  makevars <- tempfile()
  writeLines(c(unlist(lapply(tools::makevars_user(), readLines)), "CXX17FLAGS += -g0"), makevars)
  withr::local_envvar(R_MAKEVARS_USER = makevars)
  if (tools::Rcmd(c("INSTALL", options, shQuote(paste0("--library=", .libPaths()[1])), build_folder)) != 0) {
    stop("Could not install minimaxr; see the output above.", call. = FALSE)
  }
}

# The lessons run the package, so it is first installed in haste. R CMD build would compile it a second time.
build_lessons <- function() {
  install_copy(c("--no-byte-compile", "--no-docs"))
  message("Running the lessons")
  doc <- file.path(build_folder, "inst", "doc")
  dir.create(doc, showWarnings = FALSE)
  file.copy(list.files("vignettes", "[.]Rmd$|^references[.]R$", full.names = TRUE), doc)
  lessons <- normalizePath(list.files(doc, "[.]Rmd$", full.names = TRUE))
  workers <- parallel::makeCluster(min(cores(), length(lessons)))
  on.exit(parallel::stopCluster(workers))
  parallel::clusterApplyLB(workers, lessons, tools::buildVignette,
    dir = dirname(lessons[1]), clean = FALSE, buildPkg = "knitr"
  )
}

# Installs the package, whatever it lacks and any packages `also` wanted into `lib`, which is put first on the path.
install_checkout <- function(lib = ".lib", also = character()) {
  dir.create(build_folder, showWarnings = FALSE, recursive = TRUE)
  bounds <- c(required_versions(c("Depends", "Imports", "LinkingTo")), required_versions("Suggests")[also])
  install_unmet(bounds[names(bounds) != "R"], lib)

  lessons <- length(unmet(required_versions("Suggests")["rmarkdown"])) == 0 && rmarkdown::pandoc_available()
  if (!lessons) message("The lessons are left out, as they need the rmarkdown package and Pandoc.")
  files <- package_files()
  state <- list(tools::md5sum(files), lessons, R.version.string)
  record <- file.path(.libPaths()[1], "minimaxr", "built-from.rds")
  if (file.exists(record) && identical(readRDS(record), state)) {
    return(invisible())
  }
  copy_sources(files)
  if (lessons) build_lessons()
  install_copy()
  saveRDS(state, record)
}
