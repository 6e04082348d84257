#' Your own loss
#'
#' Any loss that you can write as a function of the truth and the estimate. It may be written for one pair at a time,
#' with `if` and `max()`.
#'
#' The function is sampled to find its kinks and jumps, so maxima and crossings are marked `searched`.
#'
#' A loss that is plain arithmetic and quadratic in the estimate, such as `~ (estimate / theta - 1)^2`, is recognised as
#' a weighted squared error. Its Bayes and minimax rules are then as quick and as accurate as that loss's.
#'
#' @param fn A function `fn(theta, estimate)` that returns one number, or a formula in those two names. `theta`
#'   is the true value of the estimand. It comes first, unless the names say otherwise: see [estimators].
#' @param actions `c(lower, upper)`, the estimates that are allowed. The loss is never called at any other, and a rule
#'   that gives one is an error. By default Bayes and minimax rules choose among all numbers, out from the estimand's
#'   values to where the loss is undefined or infinite, so the estimate need not be in the units of `theta`. Of equally
#'   good actions they prefer one that the estimand can take. For finitely many, see [loss_actions()].
#' @param label What to call it in prints, tables and plots. The default is made from your code.
#' @inherit loss_squared return
#' @family losses
#' @examples
#' huber <- function(theta, estimate) {
#'   error <- abs(estimate - theta)
#'   if (error < 1) error^2 / 2 else error - 1 / 2
#' }
#' risk_curve(model_normal(), est_linear(0.5), loss_custom(huber), theta = 0:2)
#' @export
loss_custom <- function(fn, actions = NULL, label = NULL) {
  read_code(fn, loss_variables, "`fn`", needs = "estimate")
  if (!is.null(actions)) actions <- check_interval(actions)
  name <- substitute(fn)
  body <- code_body(fn, loss_variables)
  label <- check_label(label) %||% if (is.symbol(name)) as.character(name)
  new_loss("custom", label %||% code_text(body, 40),
    fn = keep_code(fn, loss_variables), formula = if (!is.null(label)) code_text(body), convex = NA, of_error = FALSE,
    allowed = actions
  )
}

loss_variables <- c("theta", "estimate")

#' @export
core_loss.minimaxr_loss_custom <- function(loss, model, call) {
  code <- read_kept_code(loss$fn, loss_variables, "The loss", call, model)
  allowed <- loss$allowed %||% c(-Inf, Inf)
  estimates <- rep_len(loss$listed %||% nearest_in(allowed, trial_values[[2]]), length(trial_values[[2]]))
  compiled <- compile_code(code, trial = list(trial_values[[1]], estimates))
  translated <- !is.null(compiled$expr)
  c(compiled, list(
    kind = "custom", formula = core_formula(compiled$expr, loss_variables), allowed = allowed,
    of_error = translated && is.null(loss$allowed) && reads_only_difference(compiled$expr, loss_variables),
    # A translation is plain arithmetic, so it can be studied between the listed actions.
    listed = as.double(if (!translated) loss$listed),
    lenient = undefined_as_nan(if (translated) compiled$fn else function(...) unlist(.mapply(code$fn, list(...), NULL)))
  ))
}

undefined_as_nan <- function(fn) {
  function(theta, estimate) {
    values <- peek(as.double(fn(theta, estimate)))
    if (length(values) == length(theta)) values else rep(NaN, length(theta))
  }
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
