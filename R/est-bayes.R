#' The Bayes rule of a prior
#'
#' For each data set, the estimate with the least posterior risk. No rule has a lower Bayes risk under that prior.
#'
#' It is the posterior mean of the estimand under squared and Kullback-Leibler loss, the median under absolute loss, a
#' quantile under linear loss and the mode under zero-one loss. Otherwise the posterior risk is minimised globally.
#'
#' * A prior that reaches outside the model's space is conditioned on that space.
#' * Where a whole interval of estimates is best, the rule takes its midpoint. Among separate ones it takes the
#'   smallest. [estimates()] marks both with `unique = FALSE`.
#' * For data that the prior makes impossible, it takes the prior's own best estimate.
#' * An improper prior is fine, but an improper posterior is an error.
#'
#' @param prior A prior, such as [prior_beta()].
#' @param loss The loss that the rule is built for. By default, that of the call in which it is used.
#' @inherit est_mle return
#' @family estimators
#' @references Chapter 12 of Wasserman (2004) obtains the posterior mean, median and mode as Bayes rules. For a full
#' treatment see Berger (1985), or Chapter 4 of Lehmann and Casella (1998).
#' @template references
#' @templateVar sources berger1985 lehmann1998 wasserman2004
#' @examples
#' coin <- model_binomial(10)
#' estimates(coin, est_bayes(prior_beta(2, 2)), x = 4)
#' estimates(coin, est_bayes(prior_beta(2, 2)), x = 4, loss = loss_absolute())
#' @export
est_bayes <- function(prior, loss = NULL) {
  prior <- check_prior(prior)
  if (!is.null(loss)) loss <- check_loss(loss)
  label <- paste0("Bayes, ", prior$label, if (!is.null(loss)) paste0(", ", loss$label, " loss"))
  new_estimator("bayes", label, prior = prior, loss = loss)
}

#' @export
as_rule.minimaxr_estimator_bayes <- function(estimator, problem, name) {
  model <- problem$model
  loss <- loss_to_build_for(estimator, problem, name)
  if (identical(loss[["scores"]], "interval")) {
    return(bayes_interval(estimator$prior, loss, problem, name))
  }
  own <- if (!is.null(estimator$loss)) core_problem(model, loss, problem$call)
  prior <- prior_in(estimator$prior, model)
  usual <- loss$functional
  loss <- loss_in(loss, model)
  # An action is searched for under a custom loss, or where the loss's usual functional does not hold in this model.
  searched <- is.na(loss$convex) || loss$functional != usual
  unnamed <- if (loss$functional == "none") paste0(" for ", loss$label, " loss")
  text <- paste0(loss$summary, unnamed, ", ", conditioned_label(prior, model))
  line <- if (is_plain(model)) conjugate_rule(model, prior, loss)
  if (!is.null(line)) {
    return(c(straight_rule(text, line, shown = prior_landmarks(prior)), shape = "line"))
  }
  own <- as_squared_problem(own %||% problem$spec, problem$call) %||% own
  core <- list(kind = "bayes", prior = core_prior(prior, problem$call), problem = own, memory = new_memory())
  rule <- new_rule(text, core, shown = prior_landmarks(prior), tolerance = if (searched) 1e-5 else 1e-9)
  c(rule, shape = bayes_shape(prior, loss, model, own %||% problem$spec, problem$call))
}

# Whether a rule is the Bayes rule of this very prior and problem, and so has the least Bayes risk.
is_own_bayes <- function(rule, prior, problem) {
  inherits(rule[["estimator"]], "minimaxr_estimator_bayes") && rule$core$kind == "bayes" &&
    is.null(rule$core[["excluded"]]) && identical(rule$core[["prior"]], prior) &&
    identical(rule$estimator[["loss"]] %||% problem$loss, problem$loss)
}

# Whether conjugate_rule() may be asked.
is_plain <- function(model) use_shortcuts() && !is_restricted(model) && is.null(model$estimand)

# Where the core keeps the actions that it has found for one rule.
new_memory <- function() new.env(parent = emptyenv())

# The rule has steps if it must choose among the prior's atoms, or among finitely many actions. No line is sought
# under a user's loss or by nested quadrature, where each action is slow and has too few digits to show one.
bayes_shape <- function(prior, loss, model, spec, call) {
  at_atoms <- prior$kind == "discrete" && loss$functional %in% c("mode", "quantile")
  few_actions <- isFALSE(loss$convex) && length(run_core(core_actions, spec, call = call)) > 0
  plain <- loss_in(unweighted(loss), model)
  slow <- is.na(loss$convex) || (plain$kind == "predictive" && plain$functional == "none")
  if (at_atoms || few_actions) "steps" else if (!slow) "curve"
}
