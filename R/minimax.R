#' Solve for the minimax rule
#'
#' Which rule has the least maximum risk, and what is that risk?
#'
#' \deqn{\inf_\delta \sup_\theta R(\theta, \delta) = \sup_\pi \inf_\delta B(\pi, \delta)}{
#'   the least maximum risk of any rule = the greatest Bayes risk of any prior}
#'
#' The answer comes with its own proof. `lower` is the Bayes risk of the returned prior and `upper` is the maximum risk
#' of the returned rule over the whole space, so the minimax risk lies between them. Where the prior is a fine grid,
#' `lower` may be rounded down by a small part of `tol`. A fit that falls short of `tol` warns, and its bounds are
#' still true.
#'
#' @section What can be solved:
#' * Any convex loss, with any estimand, on a bounded interval or on [space_points()].
#' * Any loss with finitely many actions, on the same spaces: [loss_table()], [loss_actions()], [loss_test()], and
#'   [loss_zero_one()] if the truth, or the value to be predicted, has finitely many values. On discrete data the rule
#'   may be randomised.
#' * A normal mean in a [space_ball()], with a multiple of the identity as covariance, under squared or
#'   Kullback-Leibler loss.
#' * [model_two_arms()] of counts on a bounded space, and [model_multinomial()]. The loss is [loss_regret()],
#'   [loss_test()], [loss_actions()], or a smooth built-in such as squared or Kullback-Leibler loss, with any weight.
#'   The rule is a table over the outcomes.
#'
#' Each has [limits][minimaxr-package] on its size. These need no solver:
#'
#' * Coin tosses under squared loss: \eqn{(T + \sqrt{n} / 2) / (n + \sqrt{n})}{(T + sqrt(n) / 2) / (n + sqrt(n))} for
#'   the total \eqn{T}, and the like for a multinomial.
#' * Binomial arms of one size under regret: [est_best_arm()].
#' * An unbounded normal mean under any built-in loss of the error: the sample mean plus a constant.
#' * An unbounded normal mean or mean vector under a symmetric or Kullback-Leibler loss: the MLE, if its risk is exact.
#' * Poisson counts under a multiple of `(estimate - theta)^2 / theta`, written with [loss_weighted()]: the MLE. The
#'   space must have no upper end.
#' * An exponential rate, a normal variance or the end of a uniform distribution, or a power of one, under a loss that
#'   rescaling leaves alone: the best multiple of the MLE. Such losses are [loss_stein()], [loss_kl()] but for the
#'   uniform, a relative error such as `loss_weighted(loss_squared(), ~ 1 / theta^2)`, and a [loss_custom()] that falls
#'   and then rises in `estimate / theta`. The space must reach to 0 or to infinity.
#'
#' @section Improving on a rule:
#' Can your estimator \eqn{\delta_0}{delta0} be beaten everywhere? With `relative_to`, the bounds are on
#'
#' \deqn{\inf_\delta \sup_\theta \{R(\theta, \delta) - R(\theta, \delta_0)\}}{
#'   the least, over all rules, of the greatest excess of their risk over that of delta0}
#'
#' * If `upper` is negative, `$estimator` dominates your rule: its risk is lower by at least `-upper` at every theta.
#' * Otherwise `upper` is 0, and `$estimator` is your own rule.
#' * Either way, `$prior` shows that no rule gains more than `-lower` at every theta.
#'
#' Bounds of 0 do not prove a rule admissible. Another may tie with it at the prior's atoms and be better elsewhere.
#' Your rule's risk must be exact and finite, and the space bounded.
#'
#' @section A prior with a density:
#' On continuous data, no prior with few atoms seems to be least favourable under absolute and linear loss and low
#' powers, or under any loss with [model_uniform()] or a density of your own whose kink, jump or end moves with theta.
#' The same can happen under Huber's loss or a power of 3. The fit's prior is then a grid of atoms that stands in for a
#' density, and its rule is made of short straight pieces.
#'
#' The default `tol` there is 1e-6 if a grid of a few thousand atoms and under a second will do. Otherwise it is the
#' power of 10 that was reached, at most 1e-3. The fit's `tol` says which, and a smaller `tol` of your own takes longer.
#' * Under absolute and linear loss, and with [model_uniform()], a gap of 1e-6 takes some 400 atoms for each standard
#'   error. So the default is 1e-6 for a space up to about 8 standard errors wide, 1e-5 up to 26, and 1e-4 beyond. With
#'   a density of your own, those widths are 2 and 6.
#' * With both such a loss and a density that jumps, as the uniform does, it is usually 1e-4 or 1e-3.
#' * Custom losses and powers are slower to work with, and may stop earlier.
#' * Under a loss with a kink, over 400 close [space_points()] are solved as an interval is, and so are over 60 under
#'   a custom loss or a power below 2. The gap is then about a tenth of their squared spacing in standard errors, or
#'   less.
#'
#' @inheritParams risk_curve
#' @param method `"auto"` uses a closed form where one is known. `"numeric"` always runs the solver.
#' @param tol The relative gap between the bounds at which to stop. The default is 1e-8, or 1e-6 for several
#'   parameters. It is wider where the prior has a density: see below. The gap fixes the prior and the rule only to
#'   about its square root.
#' @param relative_to One [estimator][estimators] to improve on.
#' @return A fit: a list of
#'
#'   * `lower` and `upper`, the bounds. Where they meet, rounding can leave either one the larger.
#'   * `estimator`, the rule, for any verb.
#'   * `prior`, the least favourable prior, or `NULL` where no proper one exists.
#'   * `status`: `"solved"` if `upper - lower <= tol * scale`, else `"gap not closed"`.
#'   * `scale`: the size of `upper`, or the prior's mean of how far the loss can fall below 0 if that is more. So a
#'     fair game, whose value is 0, can be solved. With `relative_to` it is at least that rule's typical risk.
#'   * `searched`: `TRUE` if `upper` rests on samples of your own code over an interval, which could miss a very narrow
#'     feature.
#'   * `grid`: `TRUE` if the prior's atoms are only a grid that stands in for a density, so that their number and
#'     places mean nothing.
#'   * `algorithm`, which names the solver that found the rule, and its number of `iterations`.
#'   * `method`, `tol`, `model`, `loss`, and `relative_to` as a list of one named rule.
#'
#'   `tidy()` gives a discrete prior as `theta` and `weight`, or `radius` and `weight` on a ball; it has no rows for any
#'   other. `glance()` gives one row: `lower`, `upper`, `gap`, `status`, `atoms`, `method`, `model`, `n`, `loss`,
#'   `algorithm` and `iterations`. For up to four parameters, `tidy()` also has `theta1`, `theta2` and so on.
#' @seealso [minimax_bounds()] to test a rule of your own, under any loss.
#' @references Wald (1950) founded the theory, and Section 5.1 of Lehmann and Casella (1998) is a textbook account. The
#' rule for coin tosses is from Hodges and Lehmann (1950). For a bounded normal mean, Casella and Strawderman (1981)
#' solve short intervals exactly, and Donoho, Liu and MacGibbon (1990) bound the risk numerically. Kempthorne (1987)
#' computes a least favourable prior by adding atoms where the risk is highest.
#' @template references
#' @templateVar sources casella1981 donoho1990 hodges1950 kempthorne1987 lehmann1998 wald1950
#' @examples
#' fit <- minimax(model_normal(space = c(-3, 3)))
#' fit
#' tidy(fit)
#' glance(minimax(model_binomial(10), loss_kl()))
#'
#' # If the chance of heads is between 0.2 and 0.8, the MLE can be beaten everywhere
#' minimax(model_binomial(10, space = c(0.2, 0.8)), relative_to = est_mle())
#'
#' # Which of two treatments to adopt, after a trial with unequal arms
#' minimax(model_two_arms(model_binomial(5), model_binomial(10)), loss_regret())
#' @export
minimax <- function(model, loss = loss_squared(), method = c("auto", "numeric"), tol = NULL, relative_to = NULL) {
  if (!is.null(relative_to)) relative_to <- check_rival(relative_to, substitute(relative_to))
  if (any_list(model)) return(for_each(model))
  model <- check_model(model)
  loss <- check_loss(loss)
  method <- rlang::arg_match0(method, c("auto", "numeric"))
  if (!is.null(tol)) {
    tol <- check_number(tol, "at least 1e-14 and below 1", function(x) x >= 1e-14 && x < 1, "`tol` is a relative gap.")
  }
  with_reading(fit_minimax(model, loss, method, tol, relative_to, environment()))
}

fit_minimax <- function(model, loss, method = "auto", tol = NULL, relative_to = NULL, call) {
  need_likelihood(model, "A minimax rule", call)
  problem <- new_problem(model, loss, call = call)
  unit <- without_multiple(problem)
  known <- if (method == "auto" && is.null(relative_to)) known_solution(unit)
  found <- if (is.null(known)) {
    solve_game(model, unit, tol %||% NA_real_, rival_rules(relative_to, unit))
  } else {
    closed_form_game(known, unit)
  }
  if (is.null(known) && found$lower == Inf) {
    refuse(c(
      "Under {loss$label} loss every rule has an infinite risk somewhere, so all are minimax.",
      i = "Keep {.arg space} away from where the loss is infinite."
    ), "problem", call)
  }
  found <- in_loss_units(found, loss, c("lower", "upper", "scale"))
  found$estimator$label <- if (is.null(relative_to)) "minimax" else paste("improved", names(relative_to))
  scale <- max(abs(found$upper), found$scale)
  if (!is.null(relative_to)) found <- or_rival(found, relative_to[[1]], scale)
  check_order(found$lower, found$upper, scale, call = call)
  tol <- tol %||% found$tol
  solved <- is.finite(found$upper) && found$upper - found$lower <= tol * scale
  if (!solved) {
    cli::cli_warn(c(
      "The solver did not close the gap to {number(tol)}.",
      i = "The {if (is.null(relative_to)) 'minimax risk' else 'least greatest excess'} lies between
           {sprintf('%.12g', found$lower)} and {sprintf('%.12g', found$upper)}."
    ), class = "minimaxr_accuracy", call = call)
  }
  structure(
    list(
      lower = found$lower, upper = found$upper, estimator = found$estimator, prior = found$prior,
      status = if (solved) "solved" else "gap not closed", method = if (is.null(known)) "numeric" else "closed form",
      tol = tol, scale = scale, searched = found$searched, model = model, loss = loss, relative_to = relative_to,
      algorithm = found$algorithm, iterations = found$iterations, grid = isTRUE(found$grid)
    ),
    class = "minimaxr_fit", format_version = format_version
  )
}

# The two bounds come from separate sums or integrals, which are good to this share of their size.
bound_rounding <- 1e-9

# `error` is what the bounds are known to be uncertain by, besides rounding.
check_order <- function(lower, upper, scale, error = 0, call) {
  crossed <- which(lower - upper > bound_rounding * scale + error)[1]
  if (!is.na(crossed)) {
    refuse(c(
      "The lower bound {sprintf('%.12g', lower[crossed])} exceeds the upper bound {sprintf('%.12g', upper[crossed])}.",
      i = "One of them is wrong, so they prove nothing."
    ), "internal", call, .internal = TRUE)
  }
}

known_solution <- function(problem) {
  equivariant_minimax(problem) %||% if (is.null(problem$model$estimand)) known_minimax(problem$model, problem$loss)
}

closed_form_game <- function(known, problem) {
  rules <- resolve_rules(known$estimator, problem)
  if (is_simulated(rules)) {
    refuse(c(
      "The minimax risk under {problem$loss$label} loss can only be simulated here, so it has no certain bounds.",
      i = "The minimax rule is the {known$estimator$label}. {.fn risk_curve} simulates its risk, which is constant."
    ), "problem", problem$call)
  }
  least <- least_bayes_risk(known$prior, problem)
  lower <- if (is.finite(least$value)) least$value - least$error else least$value
  top <- by_engine(engine_maxima, problem, rules)
  prior <- if (!isTRUE(least$limit)) known$prior
  list(
    lower = lower, upper = top$risk, searched = top$searched, estimator = known$estimator, prior = prior, tol = 1e-8,
    algorithm = "closed form", iterations = 0L
  )
}

#' @rdname minimax
#' @param x A fit.
#' @param ... Must be empty.
#' @export
tidy.minimaxr_fit <- function(x, ...) {
  rlang::check_dots_empty()
  x <- upgrade(x)
  prior <- x$prior
  atoms <- switch(prior$kind %||% "none",
    discrete = list(theta = prior$points, weight = prior$weights),
    points = list(theta = core_rows(prior$points), weight = prior$weights),
    spheres = list(radius = prior$radius, weight = prior$weights),
    list(theta = numeric(), weight = numeric())
  )
  if (identical(prior$kind, "points")) atoms <- with_coordinate_columns(atoms)
  tibble::new_tibble(with_name_columns(atoms, x$model, x$loss), nrow = length(atoms$weight))
}

#' @rdname minimax
#' @export
glance.minimaxr_fit <- function(x, ...) {
  rlang::check_dots_empty()
  x <- upgrade(x)
  atoms <- nrow(tidy(x))
  columns <- list(
    lower = x$lower, upper = x$upper, gap = relative_gap(x, x$scale), status = x$status,
    atoms = if (atoms > 0) atoms else NA_integer_, method = x$method, model = model_label(x$model), n = x$model$n,
    loss = x$loss$label, algorithm = x[["algorithm"]] %||% NA_character_,
    iterations = x[["iterations"]] %||% NA_integer_
  )
  tibble::new_tibble(columns, nrow = 1L)
}

relative_gap <- function(fit, scale) {
  if (fit$upper <= fit$lower) 0 else if (is.finite(fit$upper)) (fit$upper - fit$lower) / scale else 1
}
