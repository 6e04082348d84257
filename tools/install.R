# Installs the package and its lessons into your own library.
# With the top of the checkout as the working directory: source("tools/install.R")

local({
  source("tools/setup.R", local = TRUE)
  # R's own library is often not writable, and a new installation of R has no other yet.
  lib <- if (file.access(.libPaths()[1], 2) == 0) .libPaths()[1] else Sys.getenv("R_LIBS_USER")
  dir.create(lib, showWarnings = FALSE, recursive = TRUE)
  install_checkout(lib, also = c("knitr", "rmarkdown"))
})
