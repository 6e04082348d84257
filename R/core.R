# The way into the C++ core.

# A model and a loss as the core reads them.
core_problem <- function(model, loss, call) UseMethod("core_problem")

#' @export
core_problem.default <- function(model, loss, call) {
  spec <- list(
    model = if (has_likelihood(model)) core_model(model),
    space = model$space,
    estimand = if (!is.null(model$estimand)) {
      compile_code(read_kept_code(model$estimand, "theta", "The estimand", call, model))
    },
    core_loss = core_loss(loss, model, call),
    weight = core_weight(loss, model, call),
    shortcuts = use_shortcuts(),
    progress = invisible
  )
  spec["estimand"] <- list(core_truth(innermost_loss(loss), spec, call))
  spec
}

# The tests turn the closed forms off, to hold them against the general path.
use_shortcuts <- function() getOption("minimaxr.shortcuts", TRUE)

# What every verb starts from.
new_problem <- function(model, loss, reps = NULL, call = caller_env(), simulate = FALSE) {
  model <- check_model(model, call)
  loss <- check_loss(loss, call = call)
  if (!is.null(reps)) reps <- check_reps(reps, call)
  simulate <- check_flag(simulate, call = call)
  spec <- core_problem(model, loss, call)
  list(model = model, loss = loss, reps = reps, simulate = simulate, spec = spec, call = call)
}

# A function of the share that is done, which may be NA. The bar ends with `frame`.
progress_bar <- function(frame) {
  # knitr would put the bar into the document.
  if (isTRUE(getOption("knitr.in.progress"))) {
    return(invisible)
  }
  force(frame)
  bar <- NULL
  function(share) {
    total <- if (is.na(share)) NA else 1000
    # A bar that is half made cannot be cleared away.
    suspendInterrupts(bar <<- bar %||% cli::cli_progress_bar("Computing", total = total, .envir = frame))
    cli::cli_progress_update(id = bar, set = if (!is.na(share)) min(999, total * share), total = total, .envir = frame)
  }
}

# Calls an entry point with a progress bar, and reports its failures as errors of the user's call. Any entry point that
# can reach users' code must go through here: Rmath warns from inside C++, and unless that is muffled, `warn = 2` or a
# caller's tryCatch() would jump over the core's destructors.
run_core <- function(entry, spec, ..., call) {
  spec$progress <- progress_bar(environment())
  skipped <- NULL
  report <- function(failure, parent = NULL, class = if (is.null(parent)) "problem" else "code") {
    # The last line is the advice.
    message <- gsub("([{}])", "\\1\\1", conditionMessage(failure))
    if (!is.null(parent)) message <- sub("` returns NA or NaN for", "` fails for", message, fixed = TRUE)
    refuse(c(sub("\n[^\n]*$", "", message), i = sub("^.*\n", "", message)), class, call, parent = parent)
  }
  found <- withCallingHandlers(
    entry(spec, ...),
    # The core tries users' code at values that may never matter. A NaN that does matter becomes an error.
    simpleWarning = function(w) tryInvokeRestart("muffleWarning"),
    minimaxr_skipped = function(signal) skipped <<- signal$error,
    `std::bad_alloc` = function(e) refuse("This computation needs more memory than is available.", "limit", call),
    `minimaxr::Failure` = report, `minimaxr::LostDigits` = report,
    `minimaxr::TooManyOutcomes` = function(e) report(e, class = c("no_sum", "limit")),
    `minimaxr::InfiniteRisk` = function(e) report(e, class = c("infinite", "problem")),
    `minimaxr::Breakdown` = function(e) report(e, skipped),
    `minimaxr::NoEstimate` = function(e) report(e, skipped)
  )
  if (is.list(found) && !is.null(found$omissions)) {
    if (length(found$omissions) > 0) warn_of_omissions(unique(found$omissions), skipped, call)
    found$omissions <- NULL
  }
  found
}

warn_of_omissions <- function(notes, error, call) {
  bullets <- rlang::set_names(sprintf("{notes[%d]}", seq_along(notes)), c("", rep("!", length(notes) - 1)))
  cli::cli_warn(c(bullets, i = if (!is.null(error)) "It stops there with: {conditionMessage(error)}"),
    class = c("minimaxr_omission", "minimaxr_accuracy"), call = call
  )
}

solve_problem <- function(problem, entry, ...) {
  if (is.null(problem$spec[["model"]])) need_likelihood(problem$model, "This computation", problem$call)
  if (is.null(problem$spec$core_loss)) {
    refuse(c(
      "{.arg model} must have one parameter for this computation, not be {format(problem$model)}.",
      i = "For a mean vector, {.fn posterior_dist} gives the posterior and {.fn estimates} the Bayes action."
    ), "problem", problem$call)
  }
  run_core(entry, problem$spec, ..., call = problem$call)
}
