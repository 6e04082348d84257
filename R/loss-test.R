#' The loss of a test
#'
#' A wrong rejection costs `type1`, and a wrong acceptance `type2`. The actions are 1 or `TRUE` to reject, and 0 or
#' `FALSE` to accept.
#'
#' The Bayes test, `est_bayes(prior, loss_test(null))`, rejects where the posterior probability of the null is below
#' `type2 / (type1 + type2)`. A null of one point needs a prior with an atom there, as [prior_mixture()] makes.
#' [minimax()] gives the minimax test. An interval counts as the test that rejects where it misses the null.
#'
#' @inheritParams test_ump
#' @param type1,type2 The two costs, above 0.
#' @return A loss.
#' @seealso [power_curve()], [sample_size()]
#' @export
#' @family losses
#' @examples
#' strict <- loss_test(c(0, 0.5), type1 = 19)
#' estimates(model_binomial(20), est_bayes(prior_beta(1, 1), strict), statistic = 12:15)
#' minimax(model_normal(4, space = space_points(0:1)), loss_test(0, type2 = 5))
loss_test <- function(null, type1 = 1, type2 = 1) {
  null <- check_null(null)
  type1 <- check_positive(type1, "`type1` is the cost of rejecting a true null.")
  type2 <- check_positive(type2, "`type2` is the cost of accepting a false null.")
  costs <- if (type1 != 1 || type2 != 1) paste0(", ", number(type1), ", ", number(type2))
  test_loss("test", paste0("test(null ", null_text(null), costs, ")"), null, type1, type2,
    formula = sprintf("%s for a wrong rejection and %s for a wrong acceptance", number(type1), number(type2))
  )
}

test_loss <- function(kind, label, null, type1 = 1, type2 = 1, ...) {
  new_loss(kind, label,
    null = null, type1 = type1, type2 = type2, ..., scores = "test", summary = "Bayes test", convex = FALSE,
    of_error = FALSE, class = unique(c(kind, "test"))
  )
}

# 1 for every rejection, so that the risk is the power. `null` serves only to make tests of intervals.
rejection_loss <- function(null) test_loss("rejection", "rejection", null)

# A test estimates the truth 1 if the null is false, and 0 if it holds.
#' @export
core_loss.minimaxr_loss_test <- function(loss, model, call) {
  list(kind = "actions", loss = list(kind = "linear", under = loss$type2, over = loss$type1), actions = c(0, 1))
}

#' @export
core_truth.minimaxr_loss_test <- function(loss, spec, call) {
  estimand <- spec$estimand$fn %||% identity
  is_false <- function(theta) as.double(misses(estimand(theta), estimand(theta), loss$null))
  list(fn = is_false, zeros = if (!is.null(spec$space)) null_thetas(spec, loss$null, call), of = spec$estimand)
}

#' @export
core_truth.minimaxr_loss_rejection <- function(loss, spec, call) zero_truth(spec)

check_null <- function(null, call = caller_env()) {
  if (!(is.numeric(null) && length(null) %in% 1:2 && !anyNA(null) && null[1] <= null[length(null)])) {
    refuse(c(
      "{.arg null} must be a value of the estimand, or `c(lower, upper)` in that order, not {describe(null)}.",
      i = "A one-sided null has an infinite end, as in `c(-Inf, 0)`."
    ), call = call)
  }
  rep_len(as.double(null), 2)
}

null_text <- function(null) if (null[1] == null[2]) number(null[1]) else interval_text(null)

# The `lower` and `upper` ends of the stretches of the space on which the null holds.
null_thetas <- function(spec, null, call) {
  thetas <- run_core(core_preimage, spec, null, call = call)
  if (length(thetas$lower) == 0) refuse_empty_null(spec$space, null, call)
  thetas
}

refuse_empty_null <- function(space, null, call) {
  refuse(c(
    "No theta in {format(space)} satisfies the null {null_text(null)}.",
    i = "{.arg null} holds values of the model's estimand."
  ), call = call)
}
