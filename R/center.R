# The centre about which a rule for a mean vector is the same in every direction: NULL for the origin, a point, or
# "mean" for the line on which all the coordinates are equal.

as_center <- function(center) if (any(center != 0)) center

center_text <- function(center) if (is.character(center)) "the grand mean" else vector_text(center %||% 0)

# Two routes to one point differ by rounding.
same_center <- function(a, b) {
  if (is.numeric(a) && is.numeric(b)) all(abs(a - b) <= 16 * .Machine$double.eps * max(abs(a))) else identical(a, b)
}

# The centre for each column of `points`, in the metric of the model's covariance.
center_values <- function(center, model, points) {
  if (!is.character(center)) {
    return(center %||% 0)
  }
  weights <- if (is_spherical(model$cov)) rep(1, model$d) else solve(model$cov, rep(1, model$d))
  repeat_each(c(weights %*% points) / sum(weights), model$d)
}

center_distances <- function(center, model, theta) {
  points <- t.default(theta)
  core_lengths(if (is.null(center)) points else points - center_values(center, model, points), model$d)
}

# Of the centre from the origin.
center_offset <- function(center, model) center_distances(center, model, on_first_axis(model, 0))

# Points with these norms, on a line through the origin along which the distance from the centre changes as fast.
on_center_axis <- function(center, model, norms) {
  if (is.null(as_center(center))) {
    return(on_first_axis(model, norms))
  }
  direction <- if (is.character(center)) c(1, -1, numeric(model$d - 2)) else rep_len(center, model$d)
  points <- outer(norms, direction / row_norms(t(direction)))
  replace(points, is.nan(points), 0)
}

# Points at these distances from the centre. They go past the origin, and so are in any ball that has such points.
at_distances <- function(center, model, distances) {
  on_center_axis(center, model, if (is.numeric(center)) center_offset(center, model) - distances else distances)
}
