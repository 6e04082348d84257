#' A weighted loss
#'
#' What if errors matter more at some values of theta? The loss is `weight` times `loss`.
#'
#' Where the weight is infinite at a single point, such as an end of the space, the risk there is its limit.
#'
#' @param loss A loss.
#' @param weight A formula in `theta`, or a function of it, with values of at least 0. It sees the parameter itself,
#'   not the estimand.
#' @inheritParams loss_custom
#' @inherit loss_squared return
#' @family losses
#' @examples
#' standardised <- loss_weighted(loss_squared(), ~ 1 / (theta * (1 - theta)))
#' risk_curve(model_binomial(10), est_mle(), standardised, theta = c(0, 0.3, 1))
#' @export
loss_weighted <- function(loss, weight, label = NULL) {
  loss <- check_loss(loss)
  read_code(weight, "theta", "`weight`", needs = NULL)
  label <- check_label(label) %||% paste0(loss$label, ", weighted by ", code_text(code_body(weight, "theta")))
  weight <- keep_code(weight, "theta")
  new_loss("weighted", label, loss = loss, weight = list(weight), convex = loss$convex, of_error = FALSE)
}

#' @export
core_loss.minimaxr_loss_weighted <- function(loss, model, call) core_loss(loss$loss, model, call)

# The product of a loss's weights, as the core reads it; NULL if it has none.
core_weight <- function(loss, model, call) {
  parts <- lapply(loss_weights(loss), function(weight) {
    compile_positive(read_kept_code(weight, "theta", "The weight", call, model))
  })
  if (length(parts) > 0) weight_product(parts)
}

weight_product <- function(parts) {
  if (length(parts) == 1) {
    return(parts[[1]])
  }
  list(
    fn = function(theta) Reduce(`*`, lapply(parts, function(part) part$fn(theta))),
    log_fn = function(theta) Reduce(`+`, lapply(parts, function(part) part$log_fn(theta))),
    hints = unlist(lapply(parts, `[[`, "hints"))
  )
}

unweighted <- function(loss) if (loss$kind == "weighted") unweighted(loss$loss) else loss

# The power of theta that the product of a loss's weights is a multiple of; NULL if their code does not show one.
weight_degree <- function(loss, model) {
  degrees <- lapply(loss_weights(loss), function(weight) {
    homogeneous_degree(compile_code(read_kept_code(weight, "theta", "The weight", NULL, model))$expr)
  })
  if (all(lengths(degrees) == 1)) sum(0, unlist(degrees))
}
