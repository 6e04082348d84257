#' Linear and constant estimators
#'
#' `est_linear()` is `slope` times the unrestricted maximum likelihood estimate, plus `intercept`. It may leave the
#' space: in a model of your own, as far as your code is still a distribution. `est_constant()` ignores the data.
#'
#' @param slope A finite number.
#' @param intercept,value A finite number, or for [model_mvnormal()] one for each coordinate. `value` may
#'   be the [name][naming] of an action.
#' @inherit est_mle return
#' @family estimators
#' @examples
#' compare_risk(model_normal(), list(est_linear(1), est_linear(0.5), est_constant(3)))
#' @export
est_linear <- function(slope, intercept = 0) {
  slope <- check_number(slope)
  named <- value_names(intercept)
  intercept <- check_numbers(intercept)
  linear_estimator(linear_text(slope, intercept), slope, intercept, named)
}

linear_text <- function(slope, intercept) {
  sign <- if (all(intercept < 0)) -1 else 1
  shift <- if (any(intercept != 0)) paste(if (sign > 0) " +" else " -", vector_text(sign * intercept))
  paste0(number(slope), " MLE", shift)
}

#' @rdname est_linear
#' @export
est_constant <- function(value) {
  action <- name_values(value)
  if (length(action) == 1) {
    return(new_estimator("linear", paste("always", action), slope = 0, action = action))
  }
  numbers <- check_numbers(value)
  linear_estimator(paste("constant", vector_text(numbers)), 0, numbers, value_names(value))
}

# A constant that names its action takes the number that this has in the problem.
with_action_numbered <- function(estimator, problem, name) {
  if (inherits(estimator, "minimaxr_estimator_linear") && !is.null(estimator[["action"]])) {
    estimator$intercept <- as_actions(estimator$action, problem$model, problem$loss, rule_name(name), problem$call)
  }
  estimator
}

linear_estimator <- function(label, slope, intercept, coordinates) {
  estimator <- new_estimator("linear", label, slope = slope, intercept = intercept)
  estimator$coordinates <- if (length(intercept) > 1) coordinates
  estimator
}

#' @export
as_rule.minimaxr_estimator_linear <- function(estimator, problem, name) {
  check_intercept(estimator, problem$call)
  if (!has_likelihood(problem$model)) {
    return(new_rule(estimator$label, fn = function(x) estimator$intercept, shown = estimator$intercept))
  }
  # A fit gives its rule another label.
  text <- if (estimator$slope == 0) paste("constant", number(estimator$intercept))
  text <- text %||% linear_text(estimator$slope, estimator$intercept)
  new_rule(text, list(kind = "linear", slope = estimator$slope, intercept = estimator$intercept))
}

check_intercept <- function(estimator, call) check_value_count(estimator$intercept, estimator, "constant", 1, call)

# `what` names the estimator's `values`.
check_value_count <- function(values, estimator, what, d, call) {
  count <- length(values)
  if (count != 1 && count != d) {
    refuse(c(
      "The {what} in {.code {estimator$label}} must have {number(d)} value{if (d > 1) 's' else ''}, not {count}.",
      i = "Give a single number, or one for each of the model's parameters."
    ), call = call)
  }
  values
}
