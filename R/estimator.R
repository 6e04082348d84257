#' Estimators
#'
#' Wherever a verb takes `estimators`, give one of these or a list of them. Names in the list become labels.
#'
#' * A built-in: [est_mle()], [est_constant()], [est_linear()], [est_soft_threshold()], [est_hard_threshold()],
#'   [est_james_stein()], [est_bayes()], [est_minimax()], [est_rao_blackwell()] or [est_random()].
#' * A one-sided formula in `x`, or a function of it. `x` is the data as the model describes them. Code for one sample
#'   at a time, with `if` and `max()`, is fine.
#' * An [interval or a test][intervals], or a choice between two arms such as [est_best_arm()].
#'
#' @section Your code:
#' These rules hold for losses, weights, estimands, densities and samplers too.
#'
#' * Code means what it means in R. A faster form is used only where every step is understood and a few trial values
#'   agree. Otherwise your code is called.
#' * If you gave the model an `n`, a formula sees that. So does a function, through an argument `n` with no default or
#'   where R finds no number `n`; one that has another `n` of its own is refused. If you gave none, `n` is whatever R
#'   finds, or else 1. A prior belongs to no model, and sees only your own `n`.
#' * Arguments go by place, unless a name says otherwise: `x`; `theta`, `truth` or `true`; `estimate`, `action`,
#'   `guess`, a name that ends in `hat`, and the like. Any further one needs a default.
#' * Where a rule underflows or overflows for data that hardly ever occur, as `dnorm(x) / pnorm(x)` does below -37,
#'   those are left out and a warning says where. A search stops short of them. A pole such as `1 / x` stays infinite.
#' * Code that calls `integrate()`, `uniroot()` or an optimiser is only as smooth as that solver's tolerance.
#'   The noise is measured and included in `error`. Ask the solver for a smaller tolerance to get more digits.
#' * Names on weights, tables and coordinates are matched, or a mismatch is refused.
#' * A rule that draws random numbers is simulated. Other code must not draw any, and a sampler must not set the seed.
#'
#' @section Exact or simulated:
#' Your rule is computed exactly if `x` is one value, or if it and its helpers read `x` only through `length()` and the
#' functions that the model declares sufficient, such as `sum()` and `mean()`. That is read from the code and never
#' guessed from trial values. For Bernoulli data these include `median()`, `var()`, `sd()`, `min()` and `max()`.
#'
#' Samples of counts are also summed outcome by outcome:
#'
#' | | [model_bernoulli()] | [model_poisson()] |
#' | --- | --- | --- |
#' | any rule | `n` up to 20 | `n` up to 5 |
#' | one that reads fixed places beside those functions, as `x[1] - mean(x)` does | up to 20 places | up to 5 places |
#'
#' The sum at one theta may go through 17 million outcomes, or 2 million if your code has to be called for each. Two
#' Poisson counts, or one and the total, rarely come near that. More do for large theta, and so in a search over an
#' unbounded space. Twenty tosses can mean a million calls of your code; for a quicker, rougher answer use
#' `simulate = TRUE`. Under a loss other than squared, a verb may evaluate the loss 1e9 times for a rule, which matters
#' only if it has tens of thousands of distinct estimates.
#'
#' Any other rule is simulated, as is one past those limits, and the `method` column says so. See [simulation].
#'
#' An exact computation also tries your code on data that may never matter, so it hides the code's warnings. To see
#' them, call the function yourself.
#'
#' @section What is refused:
#' * `mean()`, `median()`, `var()`, `sd()` or `length()` of a binomial count. Write `x / n`.
#' * A result of the wrong length, such as `~ x / n` on Bernoulli data.
#' * A rule that reads `theta`, which no estimator can know.
#' * A formula that reads a variable of yours but never `x`, such as `~ X / n`. For a constant use [est_constant()].
#' * A rule that has no estimate for a single count, or for data whose chance is 1e-10 or more.
#'
#' @examples
#' rules <- list(
#'   share = mean,
#'   laplace = ~ (sum(x) + 1) / (n + 2),
#'   floor = function(x) max(mean(x), 0.1)
#' )
#' max_risk(model_bernoulli(10), rules)
#' @name estimators
NULL

new_estimator <- function(class, label, ...) new_noun(list(label = label, ...), "estimator", class)

#' @export
format.minimaxr_estimator <- function(x, ...) paste(c("Estimator", upgrade(x)$label, x[["reading"]]), collapse = ": ")

# What an estimator becomes in one problem: see new_rule().
as_rule <- function(estimator, problem, name) {
  rule <- model_rule(problem$model, estimator, problem, name)
  if (is.null(rule)) UseMethod("as_rule") else rule
}

# `text` says what the rule is, and `engine` how its numbers are got. `core` is the rule as the core reads it, and `fn`
# the rule as a function of one sample. `shown` are thetas that a default plot should cover. `tolerance` is the
# promised accuracy.
#
# Some rules have more fields: `on_batch(batch)` gives the estimates of a whole batch, and is `quick` if no R code runs
# for each sample; `form` reduces a vector problem; `applied` gives the estimates, where `engine` gives only risks;
# `parts` and `chances` make a lottery; `estimator` is what it was made from, and `constants` the numbers in its code.
# `loss` is the one that it was built for, `shape` says how to put it in words (print-rule.R), and the `text` of a
# `nameless` rule adds nothing to those.
# The risk of a `summed` rule is a sum over samples, which gives way to a simulation if it is too long.
new_rule <- function(text, core = NULL, fn = NULL, shown = NULL, tolerance = 1e-9,
                     engine = if (is.null(core)) "simulated" else "scalar") {
  list(text = text, engine = new_engine(engine), core = core, fn = fn, shown = shown, tolerance = tolerance)
}

# One straight stretch of a rule in the unrestricted MLE, which starts at `from` and holds it if `closed`.
segment <- function(from = -Inf, pivot = 0, value = 0, slope = 0, excess = slope - 1, closed = TRUE) {
  cbind(from, pivot, value, slope, excess, closed)
}

straight_rule <- function(text, ..., shown = NULL) {
  new_rule(text, list(kind = "straight", segments = rbind(...)), shown = shown)
}

is_estimator <- function(x) inherits(x, c("minimaxr_estimator", "formula")) || is.function(x)

as_estimator_list <- function(estimators, call) {
  if (is_estimator(estimators)) {
    return(list(upgrade(estimators, call)))
  }
  plain <- is.list(estimators) && !is.object(estimators) && length(estimators) > 0
  if (!plain || !all(vapply(estimators, is_estimator, NA))) {
    wrong <- if (plain) estimators[[Position(Negate(is_estimator), estimators)]] else estimators
    refuse(c(
      "{.arg estimators} must be an estimator or a list of them, not {describe(wrong)}.",
      i = if (inherits(wrong, "minimaxr_prior")) {
        "For a prior's Bayes rule, use {.fn est_bayes}."
      } else if (inherits(wrong, "minimaxr_fit")) {
        "The rule of a {.fn minimax} fit is its {.code $estimator}."
      } else if ("label" %in% names(estimators)) {
        "Combine estimators with {.fn list}: {.fn c} takes them apart."
      } else {
        "Use a built-in such as `est_mle()` or `est_constant(0.5)`, a formula such as `~ mean(x)`, or a function."
      }
    ), call = call)
  }
  lapply(estimators, upgrade, call)
}

# A list of rules, named by their labels. `expr` is how the caller wrote the estimators, which names functions.
resolve_rules <- function(estimators, problem, expr = NULL) {
  estimators <- as_estimator_list(estimators, problem$call)
  labels <- label_estimators(estimators, expr)
  rules <- vector("list", length(labels))
  names(rules) <- labels
  for (i in seq_along(rules)) rules[[i]] <- resolve_rule(estimators[[i]], problem, labels[i])
  rules
}

resolve_rule <- function(estimator, problem, name) {
  built_in <- inherits(estimator, "minimaxr_estimator")
  if (built_in && !has_likelihood(problem$model) && reads_likelihood(estimator)) {
    need_likelihood(problem$model, rule_name(name), problem$call)
  }
  rule <- as_rule(if (built_in) with_action_numbered(estimator, problem, name) else estimator, problem, name)
  if (built_in) rule$loss <- built_for(estimator, problem)
  rule$estimator <- estimator
  if (!is.null(rule$core)) rule$core$name <- name
  rule <- fitted_to_loss(rule, problem, name)
  if (isTRUE(problem$simulate)) as_simulated(rule, problem) else rule
}

# The loss that an estimator was built for; NULL if it owes nothing to one.
built_for <- function(estimator, problem) {
  adapts <- inherits(estimator, c("minimaxr_estimator_bayes", "minimaxr_estimator_minimax"))
  estimator[["loss"]] %||% if (adapts) problem$loss
}

# Every built-in but a constant or a lottery is defined through the likelihood or its sufficient statistic.
reads_likelihood <- function(estimator) {
  inherits(estimator, "minimaxr_estimator") && is.null(estimator[["estimators"]]) && !identical(estimator$slope, 0)
}

rule_name <- function(label) paste0("The rule `", label, "`")

label_estimators <- function(estimators, expr) {
  labels <- names(estimators) %||% character(length(estimators))
  for (i in seq_along(labels)[is.na(labels) | !nzchar(labels)]) {
    labels[i] <- estimator_label(estimators[[i]], written_item(expr, i, length(labels)))
  }
  if (length(labels) > 1) make.unique(labels, " #") else labels
}

# How the caller wrote one of `count` estimators, if `expr` shows that.
written_item <- function(expr, i, count) {
  written <- if (rlang::is_call(expr, c("list", "c"))) as.list(expr)[-1] else list(expr)
  if (length(written) == count) written[[i]]
}

estimator_label <- function(estimator, written) {
  if (inherits(estimator, "minimaxr_estimator")) {
    estimator$label
  } else if (is.function(estimator) && is.symbol(written)) {
    as.character(written)
  } else {
    code_text(code_body(estimator, "x"), 40)
  }
}

rule_texts <- function(rules) vapply(rules, `[[`, "", "text", USE.NAMES = FALSE)

rule_tolerances <- function(rules) vapply(rules, `[[`, 0, "tolerance", USE.NAMES = FALSE)
