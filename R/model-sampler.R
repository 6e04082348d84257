#' A model that you can only draw from
#'
#' How do estimators fare on data of any kind, given code that generates them?
#'
#' Every risk is [simulated][simulation]. There is no likelihood, so the estimators are your own formulas and
#' functions, [est_constant()], or [est_random()] among those. The other built-in estimators, posteriors, [loss_kl()]
#' and [loss_predictive()] are refused.
#'
#' The generator starts from the same state at each theta. Curves are smoothest if the sampler transforms a fixed
#' number of draws, as `theta + rt(n, 3)` does.
#'
#' @param sampler A function of `theta`, or a formula in it, that returns one data set. That can be any R object, and
#'   is the `x` that a rule sees.
#' @param space The values that theta can take: `c(lower, upper)` or [space_points()]. The sampler must work on all of
#'   it, finite ends included. Searches and default thetas take their unit from pilot draws of the sampler.
#' @param n A sample size, if there is one. It is `n` in the sampler and the rules, and a column of the results.
#' @inheritParams model
#' @inheritParams loss_custom
#' @inherit model return
#' @examples
#' heavy <- model_sampler(~ theta + rt(n, df = 3), n = 9, space = c(-Inf, Inf))
#' set.seed(1)
#' risk_curve(heavy, list(median, ~ mean(x, trim = 0.2)), theta = 0, reps = 2000)
#' @export
model_sampler <- function(sampler, ..., space, n = NULL, estimand = ~theta, label = NULL) {
  check_named(...)
  if (!is.null(n)) n <- check_sample_size(n, most_sample_size)
  read_code(sampler, "theta", "`sampler`", model = list(offered_n = n))
  space <- own_space(space)
  label <- check_label(label) %||% own_label(substitute(sampler), sampler, "theta")
  kept <- keep_code(sampler, "theta", list(offered_n = n))
  new_model("sampler", "sampler", label, n, c(-Inf, Inf), space, estimand, sampler = kept)
}

#' @export
has_likelihood.minimaxr_model_sampler <- function(model) FALSE

#' @export
data_text.minimaxr_model_sampler <- function(model) paste("X ~", model$label)

#' @export
check_data.minimaxr_model_sampler <- function(model, x, call) x

#' @export
statistic_of.minimaxr_model_sampler <- function(model, x) NA_real_

#' @export
check_statistic.minimaxr_model_sampler <- function(model, statistic, arg, call) {
  need_likelihood(model, "A sufficient `statistic`", call)
}

#' @export
typical_statistics.minimaxr_model_sampler <- function(model, theta) {
  need_likelihood(model, "A result without data `x`", NULL)
}

#' @export
jeffreys_prior.minimaxr_model_sampler <- function(model) need_likelihood(model, "The Jeffreys prior", NULL)

#' @export
sufficiency.minimaxr_model_sampler <- function(model) list(single = FALSE)

#' @export
drawn_model.minimaxr_model_sampler <- function(model, rules, call) {
  model$code <- read_kept_code(model$sampler, "theta", "The sampler", call, model)
  model
}

#' @export
draw_samples.minimaxr_model_sampler <- function(model, theta, reps) {
  code <- model[["code"]] %||% drawn_model(model, NULL, NULL)$code
  draw <- function(theta) map_replicates(theta, code$fn, code$what, theta, code$call)
  theta <- rep_len(theta, reps)
  before <- random_state()
  first <- draw(theta[1])
  after <- random_state()
  samples <- c(first, draw(theta[-1]))
  # Its draws always end in the same state, or it hides them by restoring the one that it found.
  reseeds <- !identical(before, after) || any(c("set.seed", "with_seed", "local_seed") %in% code$names)
  if (reps > 1 && reseeds && identical(after, random_state())) {
    refuse(c(
      "The sampler sets the seed, so it gives the same data each time.",
      i = "Take {.fn set.seed} out of it, and call that once before the simulation."
    ), "code", code$call)
  }
  samples
}

#' @export
search_ray.minimaxr_model_sampler <- function(model) list(space = model$space, theta = identity)

#' @export
default_theta.minimaxr_model_sampler <- function(problem, rules, detailed = TRUE) {
  path <- problem_path(problem, rules)
  with_features(even_theta(path), problem, rules, path)
}
