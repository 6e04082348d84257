# A covariance is held as a matrix, or as one number if it is that multiple of the identity.

# Returns it as `cov`, with its lower triangular `root` and any names of its `coordinates`.
check_covariance <- function(cov, d, call = caller_env()) {
  if (is.data.frame(cov)) cov <- as.matrix(cov)
  if (!is.numeric(cov) || !(if (is.matrix(cov)) all(dim(cov) == d) else length(cov) == 1)) {
    refuse(c(
      "{.arg cov} must be a {number(d)} by {number(d)} matrix or one number, not
       {if (is.matrix(cov) && is.numeric(cov)) paste(dim(cov), collapse = ' by ') else describe(cov)}.",
      i = "For independent coordinates with their own variances, use `diag(variances)`."
    ), call = call)
  }
  check_each(cov, is.finite(cov), "finite", call = call)
  coordinates <- colnames(cov) %||% rownames(cov)
  rows <- match_names(rownames(cov), colnames(cov), "the rows of `cov`", "its columns", call)
  if (is.matrix(cov)) cov <- cov[rows, , drop = FALSE]
  cov <- if (sum(cov != 0) == d && all(variances(cov) == cov[1])) as.double(cov[1]) else check_symmetric(cov, call)
  root <- core_cholesky(cov)
  if (is.null(root)) {
    least <- min(eigen(cov, symmetric = TRUE, only.values = TRUE)$values)
    refuse(c(
      sprintf("{.arg cov} must be positive definite, but its least eigenvalue is %s.", short_number(least)),
      i = "Every combination of the coordinates needs a variance above 0. Drop any that the others determine."
    ), call = call)
  }
  list(cov = cov, root = root, coordinates = coordinates)
}

# Allows for the rounding of a computed covariance.
check_symmetric <- function(cov, call) {
  if (!is.matrix(cov)) {
    return(as.double(cov))
  }
  odd <- which(abs(cov - t(cov)) > 1e-10 * tcrossprod(sqrt(abs(diag(cov)))), arr.ind = TRUE)
  if (nrow(odd) > 0) {
    refuse(c(
      "{.arg cov} must be symmetric, but has {describe(cov[odd][1])} at [{toString(odd[1, ])}] and
       {describe(t(cov)[odd][1])} at [{toString(rev(odd[1, ]))}].",
      i = "Give the whole covariance matrix, not one triangle or a root of it."
    ), call = call)
  }
  unname(cov / 2 + t(cov) / 2)
}

is_spherical <- function(cov) !is.matrix(cov)

is_diagonal <- function(cov) is_spherical(cov) || sum(cov != 0) == nrow(cov)

# One number stands for all the coordinates.
variances <- function(cov) if (is.matrix(cov)) diag(cov) else cov

covariance_text <- function(cov) {
  if (is_spherical(cov)) {
    if (cov == 1) "I" else paste(number(cov), "I")
  } else if (is_diagonal(cov)) {
    paste0("diag", vector_text(diag(cov)))
  } else if (nrow(cov) == 2) {
    do.call(sprintf, c("[%.4g, %.4g; %.4g, %.4g]", as.list(cov + 0)))
  } else {
    sprintf("cov of trace %.4g and sum %.4g", sum(diag(cov)), sum(cov))
  }
}
