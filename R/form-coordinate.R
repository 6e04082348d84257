# An estimator of one mean, applied to each coordinate. Under a loss that adds over coordinates only their own
# variances matter, whatever the correlations.

#' @export
form_reduces.minimaxr_form_coordinate <- function(form, problem) {
  kind <- problem$spec$vector_loss$kind
  kind == "power" || (kind == "divergence" && is_diagonal(problem$model$cov))
}

# Calls `solve(scalar problem, its rule, columns)` once for each set of coordinates that are alike in their variance and
# in `...`.
by_coordinates <- function(form, problem, solve, ...) {
  model <- problem$model
  sd <- sqrt(variances(model$cov))
  group <- Reduce(function(group, trait) {
    key <- group + model$d * match(trait, trait)
    match(key, key)
  }, list(sd, ...), 0)
  groups <- if (length(group) == 1) list(seq_len(model$d)) else unname(split(seq_len(model$d), group))
  lapply(groups, function(columns) {
    one <- new_problem(model_normal(model$n, sd = sd[min(columns[1], length(sd))]), problem$loss, call = problem$call)
    solve(one, core_rules(resolve_rules(form$estimator, one)), columns)
  })
}

add_up <- function(parts, name) Reduce(`+`, lapply(parts, `[[`, name))

#' @export
form_estimates.minimaxr_form_coordinate <- function(form, model, means) {
  one <- new_problem(model_normal(), loss_squared())
  matrix(solve_problem(one, core_rule_values, resolve_rules(form$estimator, one)[[1]]$core, c(means)), model$d)
}

#' @export
form_curve.minimaxr_form_coordinate <- function(form, problem, theta) {
  parts <- by_coordinates(form, problem, function(one, rule, columns) {
    solve_problem(one, core_coordinate_sums, rule, theta, columns)
  })
  list(
    risk = add_up(parts, "risk"), error = add_up(parts, "error"), variance = add_up(parts, "variance"),
    bias = row_norms(do.call(cbind, lapply(parts, `[[`, "bias"))), method = rep("quadrature", nrow(theta))
  )
}

# Each coordinate can be at its worst at once, unless a ball ties them together.
#' @export
form_maximum.minimaxr_form_coordinate <- function(form, problem) {
  if (is_restricted(problem$model)) {
    return(NULL)
  }
  parts <- by_coordinates(form, problem, function(one, rule, columns) {
    found <- solve_problem(one, core_max_risk, rule)
    c(lapply(found[c("risk", "error", "least")], `*`, length(columns)), found["theta"], list(columns = columns))
  })
  theta <- numeric(problem$model$d)
  for (part in parts) theta[part$columns] <- part$theta
  list(
    risk = add_up(parts, "risk"), error = add_up(parts, "error"), least = add_up(parts, "least"), theta = list(theta),
    attained = all(is.finite(theta)), searched = FALSE, method = "quadrature"
  )
}

#' @export
form_average.minimaxr_form_coordinate <- function(form, problem, prior) {
  if (prior$kind != "mvnormal") {
    return(NULL)
  }
  spread <- rep_len(sqrt(variances(prior$cov)), problem$model$d)
  parts <- by_coordinates(form, problem, function(one, rule, columns) {
    found <- solve_problem(one, core_bayes_risk, rule, prior_normal(prior$mean[columns[1]], spread[columns[1]]))
    lapply(found[c("value", "error")], `*`, length(columns))
  }, prior$mean, spread)
  list(value = add_up(parts, "value"), error = add_up(parts, "error"), method = "quadrature")
}
