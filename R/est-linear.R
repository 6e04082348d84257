#' Linear and constant estimators
#'
#' `est_linear()` is `slope` times the unrestricted maximum likelihood estimate, plus `intercept`. It may leave the
#' space. `est_constant()` ignores the data.
#'
#' @param slope,intercept,value Finite numbers.
#' @inherit est_mle return
#' @family estimators
#' @examples
#' compare_risk(model_normal(), list(est_linear(1), est_linear(0.5), est_constant(3)))
#' @export
est_linear <- function(slope, intercept = 0) {
  slope <- check_number(slope)
  intercept <- check_number(intercept)
  shift <- if (intercept != 0) paste(if (intercept > 0) " +" else " -", number(abs(intercept)))
  new_estimator("linear", paste0(number(slope), " MLE", shift), slope = slope, intercept = intercept)
}

#' @rdname est_linear
#' @export
est_constant <- function(value) {
  value <- check_number(value)
  new_estimator("linear", paste("constant", number(value)), slope = 0, intercept = value)
}

#' @export
as_rule.minimaxr_estimator_linear <- function(estimator, problem, name) {
  if (!has_likelihood(problem$model)) {
    return(new_rule(estimator$label, fn = function(x) estimator$intercept, shown = estimator$intercept))
  }
  new_rule(estimator$label, list(kind = "linear", slope = estimator$slope, intercept = estimator$intercept))
}
