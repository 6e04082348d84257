# Runs the problem of one seed, and lists what came of each comparison.

# An oracle's answer is a value and its doubt. A number may miss 1e-9 only after a warning, and then by no more than
# ten times its `error`, where it has one.
new_judge <- function() {
  judge <- new.env()
  judge$findings <- list()
  warned <- FALSE
  judge$note <- function(verdict, detail = "") {
    judge$findings[[length(judge$findings) + 1]] <- c(verdict = verdict, detail = detail, call = judge$call %||% "")
  }
  judge$warn <- function(w) {
    if (!warned) judge$note("accuracy warning", gsub("\\s+", " ", conditionMessage(w)))
    warned <<- TRUE
    invokeRestart("muffleWarning")
  }
  judge$run <- function(call) {
    judge$call <- deparse1(call, "", control = c("digits17", "niceNames"))
    eval(call, globalenv())
  }
  weigh <- function(what, value, truth, miss, error = NULL) {
    size <- if (is.finite(truth[1])) abs(truth[1]) else 0
    miss <- if (isTRUE(value == truth[1])) 0 else miss - (if (is.finite(truth[2])) truth[2] else 0) - 1e-280
    allowed <- 1e-9 * size + if (warned) 10 * (error %||% (1e-4 * size)) else 0
    verdict <- if (is.na(value)) {
      "NaN"
    } else if (is.na(miss)) {
      "oracle failed"
    } else if (miss > allowed) {
      "wrong number"
    } else if (miss > max(10 * (error %||% Inf), 1e-12 * size)) {
      "dishonest error"
    } else {
      "right"
    }
    judge$note(verdict, sprintf("%s: %.15g against %.15g, error %.2g", what, value, truth[1], error %||% NA_real_))
  }
  judge$equal <- function(what, value, truth, error = NULL) weigh(what, value, truth, abs(value - truth[1]), error)
  judge$at_least <- function(what, value, truth) weigh(what, value, truth, truth[1] - value)
  judge
}

sweep_seed <- function(seed) {
  set.seed(seed)
  check <- sample(names(sweep_checks), 1, prob = sweep_checks)
  judge <- new_judge()
  tryCatch(
    withCallingHandlers(get(check)(judge), minimaxr_accuracy = judge$warn),
    error = function(e) {
      verdict <- if (inherits(e, "minimaxr_error")) "refusal" else "oracle failed"
      judge$note(verdict, sub("\n.*", "", conditionMessage(e)))
    }
  )
  do.call(rbind, c(list(matrix("", 0, 3)), judge$findings))
}
