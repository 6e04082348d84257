# A loss in a model of several parameters. It is weight(theta) times a loss of one truth(theta) and one action.

# Returns that loss as the core reads it in `spec`, and the two functions, which take a matrix of thetas. The
# weight is the product of the loss's own `gap` and the user's `weights`.
several_scoring <- function(problem) {
  model <- problem$model
  call <- problem$call
  base <- unweighted(problem$loss)
  if (innermost_loss(base)$kind %in% c(if (model$kind != "multinomial") "kl", "table") || base$kind == "predictive") {
    refuse(c(
      "The {base$label} loss is not defined for {format(model)}.",
      i = "Use a loss of the estimand and its estimate, such as {.fn loss_squared} or {.fn loss_custom}."
    ), "problem", call)
  }
  if (model$width > 1 && (base$kind == "test" || !is.null(base[["null"]]))) {
    refuse(c(
      "A null is about one number, not all of theta.", i = "Give the model an {.arg estimand} such as `~ theta[1]`."
    ), call = call)
  }
  estimand <- problem$spec$estimand$fn
  zero <- function(theta) numeric(nrow(theta))
  scoring <- switch(base$kind,
    regret = list(
      truth = function(theta) 1 + (theta[, 2] > theta[, 1]), gap = function(theta) abs(theta[, 2] - theta[, 1])
    ),
    test = list(truth = function(theta) as.double(!in_null(estimand(theta), base$null, theta))),
    rejection = ,
    length = list(truth = zero),
    list(truth = estimand)
  )
  core <- core_loss(base, model, call)
  # The loss of a test is linear in the chance of rejecting.
  scoring$spec <- list(model = NULL, core_loss = if (identical(base[["scores"]], "test")) core$loss else core)
  scoring$weights <- lapply(loss_weights(problem$loss), function(weight) {
    compile_on_rows(read_kept_code(weight, "theta", "The weight", call, model), trial_points(model$space))$fn
  })
  factors <- c(scoring$gap, scoring$weights)
  scoring$weight <- function(theta) {
    product <- rep(1, nrow(theta))
    for (factor in factors) product <- product * factor(theta)
    product
  }
  scoring
}

# An estimand such as 0.4 - 0.3 has the rounding of its operands.
in_null <- function(values, null, theta) {
  slack <- 2 * .Machine$double.eps * rowSums(abs(theta))
  !misses(values - slack, values + slack, null)
}

check_defined <- function(values, theta, what, call) {
  if (anyNA(values)) {
    at <- theta[(which.max(is.na(values)) - 1) %% nrow(theta) + 1, ]
    refuse(paste0("{.arg theta} must be where {what} is defined, not c(", listing(number(at)), ")."), call = call)
  }
  values
}

# A product in which 0 outweighs an infinity.
weigh <- function(weight, value) replace(weight * value, which(weight == 0 | value == 0), 0)

#' @export
pair_losses.minimaxr_model_several <- function(model, loss, theta, estimate, call) {
  problem <- new_problem(model, loss, call = call)
  refuse_interval_loss(problem, "`loss_value()` in a model of several parameters")
  theta <- check_parameter(model, theta, call)
  single <- estimate_width(model) == 1 || !is.null(loss[["scores"]])
  estimate <- if (single) as.matrix(check_numbers(estimate, FALSE, call = call)) else check_points(
    model, estimate, "estimate", call, FALSE
  )
  rows <- check_paired(theta = seq_len(nrow(theta)), estimate = seq_len(nrow(estimate)), call = call)
  batch_losses(model, problem, theta[rows$theta, , drop = FALSE], estimate[rows$estimate, , drop = single])
}
