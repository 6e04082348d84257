#' A discrete prior
#'
#' A belief that theta is one of a few values. One point alone is a point mass, such as the spike of a spike-and-slab
#' [prior_mixture()].
#'
#' @param points The values. The weights of repeated ones are added.
#' @param weights Their relative weights, at least 0. They are normalised, and equal by default. If both they
#'   and the items are named, they are matched by name.
#' @inherit prior_beta return
#' @family priors
#' @examples
#' estimates(model_normal(), est_bayes(prior_discrete(c(-1, 1), c(1, 1))), statistic = -2:2)
#' @export
prior_discrete <- function(points, weights = NULL) {
  if (is.table(points)) {
    refuse(c(
      "{.arg points} must be the values of theta, not a table of counts.",
      i = "For a table `tab`, use `prior_discrete(as.numeric(names(tab)), tab)`."
    ))
  }
  given <- check_numbers(points)
  labels <- point_names(value_names(weights), given, value_names(points))
  states <- distinct_names(value_names(points) %||% if (is.null(labels)) value_names(weights))
  weights <- check_weights(weights, length(given), "points", labels)
  points <- sort(unique(given))
  weights <- as.vector(rowsum(weights, match(given, points)))
  label <- paste0("{", listing(sprintf("%.5g: %.3g", points + 0, weights), 4), "}")
  prior <- new_prior("discrete", label, range(points[weights > 0]), points = points, weights = weights)
  prior$states <- if (length(points) == length(given)) states[order(given)]
  prior
}

#' @export
prior_in.minimaxr_prior_discrete <- function(prior, model) {
  space <- model$space
  named <- space$states[match(signif(prior$points, 14), signif(space$points %||% numeric(), 14))]
  i <- match(TRUE, prior$states != named)
  if (!is.na(i)) {
    refuse(c(
      "The prior's name for theta = {number(prior$points[i])} is {prior$states[i]}, but the model's is {named[i]}.",
      i = "List the prior's points and weights in the model's order: {listing(space$states)}."
    ), call = NULL)
  }
  prior
}

#' @export
update_prior.minimaxr_prior_discrete <- function(prior, problem, statistic) {
  updated <- updated_prior(prior, problem$model, statistic)
  shape <- summarise_prior(updated, core_prior_shape, numeric(), call = problem$call)
  # A weight that underflows could not be revived by later data, so it stays on the log scale.
  if (min(shape$weights) > 1e-290) prior_discrete(shape$points, shape$weights)
}
