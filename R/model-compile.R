# A user's own model holds only its code or table. This turns that into the functions and formulas that the core reads.

#' @export
core_model.minimaxr_model_own <- function(model) {
  compiled <- if (is.null(model[["prob"]])) compiled_own_code(model) else list(fn = table_lookup(model$prob))
  if (model$kind == "listed") {
    model$masses <- all_masses(compiled$fn, model$support)
    model$log_density <- log_mass_function(compiled$fn, compiled$far_log)
  } else {
    model$log_density <- log_density_function(compiled$fn, compiled$far_log, model$support)
  }
  model$log_likelihood <- sample_log_likelihood(model$log_density)
  fields <- c("hints", "formula", "far_formula", "underflows")
  replace(model, fields, compiled[fields])
}

#' @export
core_model.minimaxr_model_sample <- function(model) replace(model, "observation", list(core_model(model$observation)))

# Compiling takes about as long as a small verb, so the latest results are kept.
own_code_cache <- new.env(parent = emptyenv())
most_cached_codes <- 32

compiled_own_code <- function(model) {
  key <- list(model$written, model$offered_n)
  for (entry in own_code_cache$entries) {
    if (identical(entry$key, key)) {
      return(entry$compiled)
    }
  }
  what <- if (model$kind == "listed") "`pmf`" else "`density`"
  code <- read_kept_code(model$written, own_variables, what, NULL, model)
  compiled <- compile_own_code(code)
  # A translation holds the values that it read, and those in an environment can change.
  if (is.null(compiled$expr) || !reads_environment(code)) {
    entries <- c(list(list(key = key, compiled = compiled)), own_code_cache$entries)
    own_code_cache$entries <- utils::head(entries, most_cached_codes)
  }
  compiled
}

reads_environment <- function(code) any(rapply(lapply(code$parts, `[[`, "values"), is.environment, how = "unlist"))

# Adds `far_log`, which gives the logarithm where the value `underflows`, and both as the core's formulas.
compile_own_code <- function(code) {
  compiled <- compile_code(code)
  log_expr <- log_form(compiled, code$variables)
  far_formula <- core_formula(log_expr, code$variables)
  # The core needs both formulas, or calls R for both.
  formula <- if (is.null(log_expr) || !is.null(far_formula)) core_formula(compiled$expr, code$variables)
  far_log <- if (!is.null(log_expr)) batch_function(log_expr, code$variables)
  c(compiled, list(far_log = far_log, formula = formula, far_formula = far_formula, underflows = is.null(log_expr)))
}

# The logarithms of the code's `values`. Those below 1e-300 have begun to lose digits.
logs_past_underflow <- function(values, far_log, x, theta) {
  logs <- log(values)
  far <- which(!(values > 1e-300) | is.na(values))
  if (length(far) > 0) logs[far] <- if (is.null(far_log)) -Inf else far_log(x[far], theta[far])
  replace(logs, is.na(logs), -Inf)
}

# A function from a sample to its log-likelihood, a function of theta. `log_density(x, theta)` works pair by pair.
sample_log_likelihood <- function(log_density) {
  force(log_density)
  function(sample) {
    values <- unique(sample)
    counts <- tabulate(match(sample, values))
    function(theta) {
      logs <- log_density(rep.int(values, length(theta)), repeat_each(theta, length(values)))
      .colSums(counts * logs, length(values), length(theta))
    }
  }
}
