#' Answer keys
#'
#' What is the right answer to an exercise? A key states the problem, and [grade_answer()] compares answers with its
#' exact solution.
#'
#' | Key | The answer is | It is right if |
#' | --- | --- | --- |
#' | `key_number()` | one or more numbers | each agrees with `value` to `digits` significant digits |
#' | `key_risk()` | a function of `theta` | it is the risk of `estimator` |
#' | `key_rule()` | an estimator, or a function of `x` | it gives the estimates that `estimator` gives |
#' | `key_function()` | a function of the first argument of `fn` | it equals `fn` on `space` |
#' | `key_least_favourable()` | a prior | its Bayes risk is the minimax risk, so any least favourable prior passes |
#'
#' Functions must agree to a relative 1e-6 at every point that is tried: all points of a finite space and all counts
#' (up to 10,000 of them), or else some 400 points that are not round, among them points near the ends, far out, and
#' beside the answer's own constants. Vectors point in many directions. A rule of several observations is tried on 200
#' samples, the same each time, or at every total of Bernoulli trials if it reads no more than that. A formula for a
#' risk may be `NaN` at a round point such as 0, where it reads 0 / 0.
#'
#' An answer with decimal constants is right if it is a right one with those constants rounded to `digits` or more
#' significant digits. So `0.0760 * x + 0.120` passes for (x + 1.581...) / 13.162..., but `(x + 2) / 14.05` does not
#' pass for (x + 2) / 14. Whole numbers are taken as exact. A prior's constants are read in the same way.
#'
#' @param value The right numbers.
#' @param ordered Must they come in that order? Use `FALSE` for the roots of an equation.
#' @param slips Wrong answers to expect, as a list or vector that is named by what to say about each.
#' @param digits The significant digits that a rounded number must keep.
#' @param model A [model]. `key_risk()` and `key_rule()` take one parameter or a mean vector, and for `key_rule()`
#'   the size of the sample has a [limit][minimaxr-package].
#' @param estimator The right [estimator][estimators], or the one whose risk is asked for. The rule for `key_rule()`
#'   must not be randomised, and the risk for `key_risk()` must not need simulation.
#' @param loss A loss, such as [loss_squared()]. It also says what a rule gives: an interval under [loss_miss()], and a
#'   test under [loss_test()].
#' @param fn The right function, of one number. It may call verbs such as [bayes_risk()].
#' @param space Where the functions must agree: a finite `c(lower, upper)`, or [space_points()].
#' @param ... Must be empty: the arguments after it are named in full.
#' @return A key, for [grade_answer()] or [grade_learnr()]. It prints without giving the answer away.
#' @examples
#' coin <- model_binomial(10)
#' grade_answer(0.4, key_number(3 / 7, slips = c("That ignores the prior." = 0.4)))
#' grade_answer(~ p * (1 - p), key_risk(coin, est_mle()))
#' grade_answer(~ (x + 1.58) / 13.16, key_rule(coin, est_minimax()))
#' grade_answer(prior_beta(1, 1), key_least_favourable(coin))
#'
#' worst <- function(n) max_risk(model_binomial(n), est_mle())$max_risk
#' grade_answer(1 / (4 * n), key_function(worst, space_points(1:20)))
#' @export
key_number <- function(value, ..., slips = NULL, digits = 3, ordered = TRUE) {
  check_named(...)
  ordered <- check_flag(ordered)
  value <- check_numbers(value, finite = FALSE)
  fits <- function(slip) is.numeric(slip) && length(slip) == length(value) && !anyNA(slip)
  if (length(slips) > 0 && !(rlang::is_named(slips) && all(vapply(slips, fits, NA)))) {
    refuse(c(
      "{.arg slips} must be wrong answers as long as {.arg value}, each with a name, not {describe(slips)}.",
      i = "The name is the feedback, as in `c(\"That is the variance.\" = 0.025)`."
    ))
  }
  wanted <- if (length(value) == 1) "one number" else paste(length(value), "numbers")
  arranged <- if (ordered) identity else sort
  new_key("number", wanted, digits, value = arranged(value), slips = lapply(slips, arranged), ordered = ordered)
}

#' @rdname key_number
#' @export
key_risk <- function(model, estimator, loss = loss_squared(), ..., digits = 3) {
  check_named(...)
  key <- estimator_key("risk", "a formula or function of theta", "theta", model, estimator, loss, digits)
  problem <- new_problem(model, loss, 2)
  if (any(is_simulated(resolve_rules(estimator, problem)))) {
    refuse(c(
      "The risk of {.arg estimator} can only be simulated, so a formula cannot be held against it.",
      i = "Give the right formula to {.fn key_function}."
    ), "problem")
  }
  key
}

#' @rdname key_number
#' @export
key_rule <- function(model, estimator, loss = loss_squared(), ..., digits = 3) {
  check_named(...)
  key <- estimator_key("rule", "an estimator, or a formula or function of x", "x", model, estimator, loss, digits)
  need_likelihood(model, "A key for a rule", environment())
  size <- (if (sufficiency(model)$single) 1 else model$n) * parameter_count(model)
  if (size > 1e4) refuse("A sample of {.arg model} must hold at most 10000 values, not {number(size)}.", "limit")
  # A rule that fails must do so here, where the lecturer sees it, and not in a student's grade.
  rule_values(key$estimator, key, rule_points(key), environment())
  key
}

#' @rdname key_number
#' @export
key_function <- function(fn, space, ..., digits = 3) {
  check_named(...)
  if (!is.function(fn) || length(setdiff(names(formals(fn))[1], "...")) == 0) {
    refuse("{.arg fn} must be a function that names its variable, such as `function(a) a^2`, not {describe(fn)}.")
  }
  space <- check_space(space, c(-Inf, Inf))
  check_each(space$range, is.finite(space$range), "bounded", arg = "space")
  variable <- names(formals(fn))[1]
  key <- new_key("function", paste("a formula or function of", variable), digits,
    variable = variable, fn = keep_code(fn, variable), space = space
  )
  key$points <- points_in(space, space$range, numeric())
  key$exact <- function_values(fn, key$points$at, key, "`fn`", environment())
  if (anyNA(key$exact)) refuse("{.arg fn} gives NA at {variable} = {number(key$points$at[is.na(key$exact)][1])}.")
  key
}

#' @rdname key_number
#' @export
key_least_favourable <- function(model, loss = loss_squared(), ..., digits = 3) {
  check_named(...)
  model <- check_model(model)
  loss <- check_loss(loss)
  fit <- fit_minimax(model, loss, call = environment())
  if (is.null(fit$prior)) refuse("No proper prior is least favourable in this problem.", "problem")
  new_key("least_favourable", "a prior, such as prior_beta(2, 2)", digits, model = model, loss = loss, risk = fit$lower)
}

# `wanted` says what kind of answer fits.
new_key <- function(class, wanted, digits, ..., call = caller_env()) {
  digits <- check_count(digits, 8, call = call)
  new_noun(list(label = paste("Answer key for", wanted), wanted = wanted, digits = digits, ...), "key", class)
}

estimator_key <- function(class, wanted, variable, model, estimator, loss, digits, call = caller_env()) {
  model <- check_model(model, call)
  loss <- check_loss(loss, call = call)
  if (has_several_parameters(model)) {
    refuse(c(
      "{.arg model} must have one parameter or a mean vector, not be {format(model)}.",
      i = "Ask for a value with {.fn key_number}, or for a function along one line with {.fn key_function}."
    ), "problem", call)
  }
  if (!is_estimator(estimator)) {
    refuse("{.arg estimator} must be one estimator, such as `est_mle()` or `~ x / n`, not {describe(estimator)}.",
      call = call
    )
  }
  key <- new_key(class, wanted, digits,
    variable = variable, model = model, estimator = keep_code(upgrade(estimator, call), "x", model), loss = loss,
    call = call
  )
  key$window <- key_window(key)
  key
}
