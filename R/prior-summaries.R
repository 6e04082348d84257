#' Summaries of a prior or posterior
#'
#' Where does a belief about theta lie, and how sure is it? These work on any proper prior, and so on the result of
#' [posterior_dist()].
#'
#' @section Priors on several parameters:
#' These have a mean, median, interval and row of a table for each coordinate, and a joint density. Of
#' [prior_spheres()], `glance()`, `summary()` and `tidy()` describe the norm of theta. Neither it nor [prior_mvnormal()]
#' has `quantile()` or `prior_probability()`.
#'
#' For two arms, a multinomial, or a normal mean and variance, `of` makes every summary that of one function of theta.
#' `quantile()` and `prior_probability()` need `of`. The answers come from nested quadrature, to a relative 1e-7 or
#' better, and a mode to about 1e-5 standard deviations. For a [prior_dirichlet()], the function may read up to three
#' groups of cells, such as `theta[1]`, `theta[2] + theta[3]` and the rest.
#'
#' @param x,object,prior A proper prior.
#' @param of A function of theta to summarise in its place, as a formula such as `~ theta[2] / theta[1]`.
#' @param probs Probabilities. The quantile is the smallest theta with at least that much probability at or below it.
#' @param lower,upper The ends of an interval, both included. They may be vectors, or the [names][naming] of
#'   states. A name alone stands for that one state.
#' @param at Values of theta. For a prior on a vector, one vector or a matrix with a row for each.
#' @param level The probability that the interval is to hold.
#' @param parm For a prior on a vector, the numbers or names of the coordinates. The default is all.
#' @param na.rm Ignored.
#' @param ... Must be empty.
#' @return
#' * `mean()` and `median()`: a number. A mean that does not exist is `NA`.
#' * `glance()`: a one-row tibble of `mean`, `median`, `mode` and `sd`. The mode is the heaviest atom if there is one,
#'   else the highest point of the density; of several, it is the smallest.
#' * `summary()`: the same, with the 2.5% and 97.5% quantiles as `q2.5` and `q97.5`.
#' * `confint()`: a matrix with the ends of the credible interval that has equal tails. Where there are atoms, it may
#'   hold more than `level`.
#' * `quantile()`, `prior_probability()` and `density()`: numeric vectors. Tiny probabilities keep their digits. At an
#'   atom, the density is the atom's probability.
#' * `tidy()`: the `theta` and `weight` of a discrete prior. For several parameters, `theta` is a matrix.
#' @seealso [prior_draws] for `simulate()`.
#' @examples
#' after <- posterior_dist(model_binomial(10), prior_beta(2, 3), x = 4)
#' mean(after)
#' summary(after)
#' confint(after, level = 0.9)
#' prior_probability(after, 0.5, 1)
#' density(after, c(0.2, 0.5))
#' tidy(posterior_dist(model_binomial(10), prior_discrete(1:3 / 4), x = 4))
#' @name prior_summaries
NULL

summarise_prior <- function(prior, entry, ..., call = caller_env()) {
  run_core(entry, core_prior(upgrade(prior, call), call), ..., call = call)
}

#' @rdname prior_summaries
#' @export
glance.minimaxr_prior <- function(x, ..., of = NULL) {
  rlang::check_dots_empty()
  x <- upgrade(x)
  if (!is.null(of)) {
    return(law_summary(prior_law(x, of, environment()), environment()))
  }
  if (is_joint_prior(x)) {
    return(coordinate_summary(x))
  }
  tibble::new_tibble(summarise_prior(x, core_prior_summary), nrow = 1L)
}

#' @rdname prior_summaries
#' @importFrom stats quantile
#' @export
quantile.minimaxr_prior <- function(x, probs = seq(0, 1, 0.25), ..., of = NULL) {
  rlang::check_dots_empty()
  probs <- check_numbers(probs)
  check_each(probs, probs >= 0 & probs <= 1, "between 0 and 1")
  x <- upgrade(x)
  if (!is.null(need_function(of, x))) {
    return(law_quantiles(prior_law(x, of, environment()), probs, environment()))
  }
  summarise_prior(x, core_prior_quantile, probs)
}

need_function <- function(of, prior, call = caller_env()) {
  if (is.null(of) && is_joint_prior(prior)) {
    refuse(c(
      "{.arg of} must say which function of the {prior$dimension} parameters is meant.",
      i = "Give one such as {.code of = ~ theta[1]} or {.code of = ~ theta[2] - theta[1]}."
    ), call = call)
  }
  of
}

#' @rdname prior_summaries
#' @export
prior_probability <- function(prior, lower = -Inf, upper = Inf, ..., of = NULL) {
  check_named(...)
  prior <- check_prior(prior)
  need_function(of, prior)
  if (missing(upper) && !is.null(text_values(lower))) upper <- lower
  lower <- as_numbered(lower, atom_names(prior), "`lower`", "states", environment())
  upper <- as_numbered(upper, atom_names(prior), "`upper`", "states", environment())
  ends <- check_paired(lower = check_numbers(lower, finite = FALSE), upper = check_numbers(upper, finite = FALSE))
  check_each(ends$upper, ends$upper >= ends$lower, "at least `lower`", arg = "upper")
  if (!is.null(of)) {
    return(law_chances(prior_law(prior, of, environment()), ends$lower, ends$upper, environment()))
  }
  summarise_prior(prior, core_prior_probability, ends$lower, ends$upper)
}

#' @rdname prior_summaries
#' @export
mean.minimaxr_prior <- function(x, ..., of = NULL, na.rm = FALSE) { # nolint: object_name_linter.
  rlang::check_dots_empty()
  centre(upgrade(x), "mean", of)
}

#' @rdname prior_summaries
#' @importFrom stats median
#' @export
median.minimaxr_prior <- function(x, na.rm = FALSE, ..., of = NULL) { # nolint: object_name_linter.
  rlang::check_dots_empty()
  centre(upgrade(x), "median", of)
}

centre <- function(prior, which, of, call = caller_env()) {
  if (!is.null(of)) {
    law <- prior_law(prior, of, call)
    return(if (which == "mean") law_moments(law, call)$mean else law_quantiles(law, 0.5, call))
  }
  if (is_joint_prior(prior)) {
    return(rlang::set_names(coordinate_summary(prior)[[which]], prior[["coordinates"]]))
  }
  if (prior$kind == "mvnormal") {
    return(rlang::set_names(prior$mean, prior[["coordinates"]]))
  }
  summarise_prior(prior, core_prior_summary, call = call)[[which]]
}

#' @rdname prior_summaries
#' @export
summary.minimaxr_prior <- function(object, ..., of = NULL) {
  rlang::check_dots_empty()
  prior <- upgrade(object)
  if (prior$kind == "spheres" && is.null(of)) prior <- prior_discrete(prior$radius, prior$weights)
  ends <- equal_tails(prior, 0.95, of)
  tibble::add_column(
    if (is.null(of)) glance(prior) else glance(prior, of = of), q2.5 = ends[, 1], q97.5 = ends[, 2], .after = "sd"
  )
}

#' @rdname prior_summaries
#' @importFrom stats confint
#' @export
confint.minimaxr_prior <- function(object, parm = NULL, level = 0.95, ..., of = NULL) {
  rlang::check_dots_empty()
  level <- check_number(level, "above 0 and below 1", function(x) x > 0 && x < 1, "For 90%, use `level = 0.9`.")
  prior <- upgrade(object)
  ends <- equal_tails(prior, level, of)
  rows <- prior[["coordinates"]] %||% if (nrow(ends) == 1) "theta" else sprintf("theta[%d]", seq_len(nrow(ends)))
  if (!is.null(of)) rows <- code_text(code_body(of, "theta"), 40)
  tails <- format(50 * (1 + c(-1, 1) * level), trim = TRUE, scientific = FALSE, digits = 3)
  dimnames(ends) <- list(rows, paste(tails, "%"))
  picked <- match(parm %||% rows, if (is.numeric(parm)) seq_along(rows) else rows)
  check_each(parm, !is.na(picked), paste("the number or name of", listing(rows)),
    "For another probability, name the argument, as in `level = 0.9`."
  )
  ends[picked, , drop = FALSE]
}

# A row for each coordinate.
equal_tails <- function(prior, level, of, call = caller_env()) {
  tail <- (1 - level) / 2
  if (!is.null(of)) {
    return(t(law_quantiles(prior_law(prior, of, call), c(tail, 1 - tail), call)))
  }
  if (is_joint_prior(prior)) {
    return(coordinate_tails(prior, tail))
  }
  if (prior$kind == "mvnormal") {
    reach <- stats::qnorm(tail, lower.tail = FALSE) * sqrt(variances(prior$cov))
    return(cbind(prior$mean - reach, prior$mean + reach))
  }
  t(summarise_prior(prior, core_prior_quantile, c(tail, 1 - tail), call = call))
}

#' @rdname prior_summaries
#' @importFrom stats density
#' @export
density.minimaxr_prior <- function(x, at, ...) {
  rlang::check_dots_empty()
  if (missing(at)) {
    refuse(c("{.arg at} must give the values of theta.", i = "To see the whole density, {.fn plot} the prior itself."))
  }
  prior <- upgrade(x)
  if (prior$kind == "mvnormal") {
    return(mvnormal_density(prior, at, environment()))
  }
  if (is_joint_prior(prior)) {
    count <- prior$dimension
    return(
      joint_density(
        prior, check_vectors(at, count, number(count), "at", environment(), coordinates = prior[["coordinates"]])
      )
    )
  }
  at <- as_numbered(at, atom_names(prior), "`at`", "states", environment())
  at <- check_numbers(at, finite = FALSE)
  possible <- is.finite(at) & at >= prior$support[1] & at <= prior$support[2]
  shape <- proper_shape(prior, at[possible])
  density <- replace(numeric(length(at)), possible, shape$density)
  atom <- match(signif(at, 14), signif(shape$points, 14))
  ifelse(is.na(atom), density, shape$weights[atom])
}

#' @rdname prior_summaries
#' @export
tidy.minimaxr_prior <- function(x, ...) {
  rlang::check_dots_empty()
  prior <- upgrade(x)
  if (prior$kind == "spheres") {
    return(tibble::tibble(radius = prior$radius, weight = prior$weights))
  }
  atoms <- if (prior$kind %in% c("discrete", "points")) {
    prior
  } else if (!inherits(prior, "minimaxr_prior_vector")) {
    proper_shape(prior, numeric())
  }
  if (abs(sum(atoms$weights) - 1) > bound_rounding) {
    refuse(c(
      "{.fn tidy} lists the points of a discrete prior, and {prior$label} has a density.",
      i = "Use {.fn summary}, {.fn density} or {.fn simulate}."
    ), "problem")
  }
  tibble::tibble(theta = atoms$points, state = prior[["states"]], weight = atoms$weights)
}

# The `density` at `theta`, and the `points` and `weights` of the atoms.
proper_shape <- function(prior, theta, call = caller_env()) {
  check_proper(prior, call)
  shape <- summarise_prior(prior, core_prior_shape, theta, call = call)
  # The parts of a mixture may share an atom.
  points <- sort(unique(shape$points))
  list(density = shape$density, points = points, weights = c(rowsum(shape$weights, match(shape$points, points))))
}

# The core stops if there is no total probability.
check_proper <- function(prior, call) summarise_prior(prior, core_prior_probability, -Inf, Inf, call = call)
