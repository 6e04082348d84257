# Exact risks for a normal mean vector. A rule's `form` says how it reduces the problem: see form-*.R.

new_form <- function(name, ...) `class<-`(list(...), c(paste0("minimaxr_form_", name), "minimaxr_form"))

# The estimates for sample means. Both are the columns of a matrix.
form_estimates <- function(form, model, means) UseMethod("form_estimates")

# Whether the risk has an exact route, under this loss and covariance. Only then are the next three asked.
form_reduces <- function(form, problem) UseMethod("form_reduces")

# The columns of the engine's generics, for one rule. A maximum or an average is NULL where the form knows none.
form_curve <- function(form, problem, theta) UseMethod("form_curve")
form_maximum <- function(form, problem) UseMethod("form_maximum")
form_average <- function(form, problem, prior) UseMethod("form_average")

#' @export
engine_curves.minimaxr_engine_vector <- function(engine, problem, rules, theta) {
  columns <- c("risk", "bias", "variance", "method", "error")
  curves <- stack_columns(lapply(rules, function(rule) form_curve(rule$form, problem, theta)[columns]))
  check_accuracy(curves$risk, curves$error, names(rules), problem)
  curves
}

#' @export
engine_maxima.minimaxr_engine_vector <- function(engine, problem, rules) {
  columns <- c("risk", "theta", "attained", "searched", "method", "error", "least")
  found <- stack_columns(Map(function(rule, name) {
    (form_maximum(rule$form, problem) %||% refuse_search(name, problem))[columns]
  }, rules, names(rules)))
  check_accuracy(found$risk, found$error, names(rules), problem)
  found
}

#' @export
engine_averages.minimaxr_engine_vector <- function(engine, problem, rules, prior) {
  prior <- check_vector_prior(prior, problem$model, problem$call)
  if (prior$kind == "mvnormal") prior$mean <- rep_len(prior$mean, problem$model$d)
  stack_columns(lapply(names(rules), function(name) {
    found <- form_average(rules[[name]]$form, problem, prior)
    if (is.null(found)) {
      found <- engine_averages(new_engine("simulated"), problem, lapply(rules[name], on_sample_means, problem), prior)
    } else {
      check_accuracy(found$value, found$error, name, problem)
    }
    found[c("value", "method", "error")]
  }))
}

#' @export
engine_estimates.minimaxr_engine_vector <- function(engine, problem, rules, statistic, x) {
  estimate <- lapply(rules, function(rule) form_estimates(rule$form, problem$model, t(statistic)))
  applied_estimates(unlist(estimate, use.names = FALSE))
}

#' @export
engine_comparison.minimaxr_engine_vector <- function(engine, problem, rules) {
  rays <- Map(function(rule, name) {
    list(core = ray_rule(rule$form, problem) %||% refuse_search(name, problem))
  }, rules, names(rules))
  center <- shared_center(rules, problem)
  found <- engine_comparison(new_engine("scalar"), ray_problem(problem, center), rays)
  found$searched <- found$searched || any(vapply(rules, function(rule) is_coded(rule$form), NA))
  found$center <- center
  found
}

#' @export
form_reduces.minimaxr_form <- function(form, problem) FALSE

#' @export
form_estimates.minimaxr_form_nearest <- function(form, model, means) core_nearest_in_ball(model, form$radius, means)
