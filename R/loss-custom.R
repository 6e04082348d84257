#' Your own loss
#'
#' Any loss that you can write as a function of the truth and the estimate. It may be written for one pair at a time,
#' with `if` and `max()`.
#'
#' The function is sampled to find its kinks and jumps, so maxima and crossings are marked `searched`. Its Bayes
#' action is the global minimiser of the posterior risk, to about 1e-6.
#'
#' @param fn A function `fn(theta, estimate)` that returns one number, or a formula in those two names. `theta`
#'   is the true value of the estimand. It comes first, unless the names say otherwise: see [estimators].
#' @inherit loss_squared return
#' @family losses
#' @examples
#' huber <- function(theta, estimate) {
#'   error <- abs(estimate - theta)
#'   if (error < 1) error^2 / 2 else error - 1 / 2
#' }
#' risk_curve(model_normal(), est_linear(0.5), loss_custom(huber), theta = 0:2)
#' @export
loss_custom <- function(fn) {
  read_code(fn, loss_variables, "`fn`", needs = "estimate")
  name <- substitute(fn)
  body <- code_body(fn, loss_variables)
  new_loss("custom", if (is.symbol(name)) as.character(name) else code_text(body, 40),
    fn = keep_code(fn, loss_variables), formula = if (is.symbol(name)) code_text(body), convex = NA, of_error = FALSE
  )
}

loss_variables <- c("theta", "estimate")

#' @export
core_loss.minimaxr_loss_custom <- function(loss, model, call) {
  compiled <- compile_code(read_saved_code(loss$fn, loss_variables, "The loss", call, model))
  of_error <- !is.null(compiled$expr) && reads_only_difference(compiled$expr, loss_variables)
  c(list(kind = "custom", of_error = of_error, formula = core_formula(compiled$expr, loss_variables)), compiled)
}

# Whether the two variables occur only in their difference, or compared with each other.
reads_only_difference <- function(expr, variables) {
  if (!is.call(expr)) {
    return(!is.symbol(expr))
  }
  parts <- as.list(expr)[-1]
  paired <- rlang::is_call(expr, c("-", "<", "<=", ">", ">="), 2) && setequal(as.character(parts), variables)
  paired || all(vapply(parts, reads_only_difference, NA, variables))
}
