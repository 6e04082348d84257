# Runs the shares of a study, here or on the user's future plan, and pools their tallies in order.

run_shares <- function(study, shares, large) {
  report <- study_progress(study$problem$reps * length(study$thetas))
  # A plan can only have been set if future is loaded.
  if (large && isNamespaceLoaded("future") && !inherits(future::plan(), "sequential")) {
    return(run_on_workers(study, shares, report))
  }
  Reduce(function(tallies, share) core_pool_tallies(tallies, run_share(share, study, report)), shares, raw())
}

# A bar takes longer to set up than a small study takes to run, so it waits.
study_progress <- function(total, frame = caller_env()) {
  update <- progress_bar(frame)
  start <- proc.time()[[3]]
  done <- 0
  function(replicates) {
    done <<- done + replicates
    if (proc.time()[[3]] - start > 0.25) update(done / total)
  }
}

# In up to eight rounds, between which the bar moves.
run_on_workers <- function(study, shares, report) {
  needs <- worker_needs(c(study$problem[c("model", "loss", "prior")], lapply(study$rules, `[[`, "estimator")))
  workers <- min(future::nbrOfWorkers(), length(shares))
  chunks <- in_runs(shares, ceiling(length(shares) / (8 * workers)))
  tallies <- raw()
  for (round in in_runs(chunks, workers)) {
    futures <- lapply(round, function(chunk) {
      future::future(quote(lapply(.shares, .run_share, .study)),
        substitute = FALSE, seed = NULL, packages = needs$packages,
        globals = c(list(.shares = chunk, .run_share = run_share, .study = study), needs$globals)
      )
    })
    tallies <- Reduce(core_pool_tallies, unlist(future::value(futures), recursive = FALSE), tallies)
    report(sum(vapply(unlist(round, recursive = FALSE), `[[`, 0, "size")) * length(study$thetas))
  }
  tallies
}

in_runs <- function(items, size) unname(split(items, ceiling(seq_along(items) / size)))

# A function takes its own environment to a worker, but not the global variables and attached packages that it uses.
worker_needs <- function(nouns) {
  parts <- unlist(lapply(code_in(nouns), code_parts), recursive = FALSE)
  found <- lapply(parts, function(part) {
    definition <- call("function", formals(part$fn), body(part$fn))
    future::getGlobalsAndPackages(definition, environment(part$fn), maxSize = Inf)
  })
  names <- unlist(c(lapply(parts, `[[`, "names"), lapply(found, function(each) names(each$globals))))
  list(
    globals = frame_values(c(names, method_names(names, globalenv())), list(globalenv())),
    packages = unique(unlist(lapply(found, `[[`, "packages")))
  )
}
