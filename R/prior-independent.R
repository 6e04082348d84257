#' Independent priors on two arms
#'
#' A belief about [model_two_arms()] in which each arm has a prior of its own, and neither says anything about the
#' other.
#'
#' An arm's prior is any prior on one number. A [prior_mixture()] of an informative and a vague part borrows from
#' earlier trials, and lets go where the new data disagree. For arms that are not independent, mix several of these
#' priors, or add a [prior_discrete()] on pairs. The posterior is again of the same form, and `of =` in
#' [prior_summaries] asks about a function of both arms.
#'
#' @section Bayes rules:
#' [est_bayes()] serves any estimand, under [loss_test()], [loss_regret()], [loss_interval()] and the losses for
#' estimates, except weighted and zero-one loss, which need a discrete prior. [ci_credible()] gives intervals. Posterior
#' chances come from nested quadrature, to a relative 1e-7 or better. At a tie, a test accepts and a choice takes arm 1.
#'
#' Posterior means of differences, ratios and odds ratios, and tests of them, are quick for thousands in each arm.
#' Quantiles take about a millisecond for each outcome, and the other actions far longer, so those suit small arms or
#' the data at hand.
#'
#' @param first,second Priors on one number, for `theta[1]` and `theta[2]`. They may be improper, as for one parameter.
#' @inherit prior_beta return
#' @family priors
#' @examples
#' control <- prior_mixture(list(prior_beta(4, 16), prior_beta(1, 1)), c(0.8, 0.2))
#' belief <- prior_independent(control, prior_beta(1, 1))
#' trial <- model_two_arms(model_binomial(20), model_binomial(40))
#'
#' after <- posterior_dist(trial, belief, x = c(5, 19))
#' prior_probability(after, lower = 0, of = ~ theta[2] - theta[1])
#' summary(after, of = ~ theta[2] / theta[1])
#'
#' # Go on if the second arm is better with posterior chance above 39 / 40.
#' go <- est_bayes(belief, loss_test(c(-1, 0), type1 = 39))
#' power_curve(trial, go, theta = rbind(c(0.2, 0.2), c(0.2, 0.5)))
#' @export
prior_independent <- function(first, second) {
  if (missing(first) || missing(second)) {
    refuse("Give a prior for each arm, as in {.code prior_independent(prior_beta(1, 1), prior_beta(1, 1))}.")
  }
  arms <- list(check_arm_prior(first), check_arm_prior(second))
  labels <- vapply(arms, function(arm) if (arm$kind == "mixture") paste0("(", arm$label, ")") else arm$label, "")
  new_joint_prior("independent", paste(labels, collapse = " x "), range(lapply(arms, `[[`, "support")), 2, arms = arms)
}

check_arm_prior <- function(prior, arg = caller_arg(prior), call = caller_env()) {
  checked <- check_prior(prior, arg, call)
  if (inherits(checked, "minimaxr_prior_vector")) {
    refuse("{.arg {arg}} must be a prior on one number, not {checked$label}.", call = call)
  }
  checked$source <- NULL
  checked
}

#' @export
prior_in.minimaxr_prior_independent <- function(prior, model) {
  if (model$kind != "two_arms") {
    refuse("{prior$label} is a prior for {.fn model_two_arms}, not for {format(model)}.", "problem", NULL)
  }
  prior_independent(prior_in(prior$arms[[1]], model$arms[[1]]), prior_in(prior$arms[[2]], model$arms[[2]]))
}

#' @export
jeffreys_prior.minimaxr_model_two_arms <- function(model) prior_independent(prior_jeffreys(), prior_jeffreys())

# The same question of each arm, with its prior.
for_each_arm <- function(prior, model, call, ask) {
  lapply(1:2, function(i) ask(prior$arms[[i]], new_problem(model$arms[[i]], loss_squared(), call = call), i))
}

#' @export
update_joint.minimaxr_prior_independent <- function(prior, model, statistic, call) {
  arms <- for_each_arm(prior, model, call, function(arm, alone, i) update_belief(alone$model, arm, statistic[i], alone))
  prior_independent(arms[[1]], arms[[2]])
}

#' @export
log_evidence.minimaxr_prior_independent <- function(prior, model, statistic, call) {
  sum(unlist(for_each_arm(prior, model, call, function(arm, alone, i) {
    solve_problem(alone, core_log_marginal, core_prior(arm, call), statistic[i], conditioned = TRUE)
  })))
}

#' @export
space_share.minimaxr_prior_independent <- function(prior, model) {
  prod(unlist(Map(function(arm, space) {
    sum(prior_probability(arm, space$points %||% space$range[1], space$points %||% space$range[2]))
  }, prior$arms, lapply(model$arms, `[[`, "space"))))
}

#' @export
coordinate_priors.minimaxr_prior_independent <- function(prior) prior$arms

#' @export
joint_density.minimaxr_prior_independent <- function(prior, at) {
  weigh(stats::density(prior$arms[[1]], at[, 1]), stats::density(prior$arms[[2]], at[, 2]))
}

#' @export
as_pair.minimaxr_prior_independent <- function(prior, of, call) list(priors = prior$arms, theta = pair_variables)

#' @export
theta_source.minimaxr_prior_independent <- function(prior, problem) {
  draws <- for_each_arm(prior, problem$model, problem$call, function(arm, alone, i) theta_source(arm, alone))
  function(count) cbind(draws[[1]](count), draws[[2]](count))
}

#' @export
draw_prior.minimaxr_prior_independent <- function(prior, count, problem) {
  do.call(cbind, lapply(prior$arms, function(arm) stats::simulate(arm, count)$theta))
}
