#' A Dirichlet prior
#'
#' A belief about the chances of several cells, worth `alpha[j]` imaginary draws in cell `j`. It is conjugate for
#' [model_multinomial()]: the counts are added to `alpha`.
#'
#' \deqn{\pi(\theta) \propto \prod_j \theta_j^{\alpha_j - 1}}{prior(theta) = constant * prod(theta^(alpha - 1))}
#'
#' If `alpha` sums to \eqn{A}, one chance is \eqn{Beta(\alpha_j, A - \alpha_j)}{Beta(alpha[j], A - alpha[j])}.
#' `density()` is that of all the chances but the last. For a multinomial, [prior_flat()] has every `alpha` 1, and
#' [prior_jeffreys()] 1/2.
#'
#' The Bayes rule is \eqn{(x + \alpha) / (n + A)}{(x + alpha) / (n + A)} under squared and Kullback-Leibler loss. Under
#' absolute loss it is each cell's posterior median, and these need not sum to 1.
#'
#' @param alpha A number above 0 for each cell. If it has names, named counts and thetas are put in that order.
#' @inherit prior_beta return
#' @family priors
#' @examples
#' die <- model_multinomial(12, 3)
#' belief <- prior_dirichlet(c(1, 1, 1))
#' glance(posterior_dist(die, belief, x = c(7, 5, 0)))
#' bayes_risk(die, list(est_mle(), est_bayes(belief)), belief)
#' @export
prior_dirichlet <- function(alpha) {
  named <- distinct_names(value_names(alpha))
  alpha <- check_numbers(alpha)
  if (length(alpha) < 2) {
    refuse(c("{.arg alpha} must have a value for each cell, not one.", i = "For `k` alike, use `rep({alpha}, k)`."))
  }
  check_each(alpha, alpha > 0, "above 0", "For a vague prior, use a small value such as 0.001.")
  shown <- number(alpha[unique(c(seq_len(min(5, length(alpha))), length(alpha)))])
  prior <- new_prior("dirichlet", paste0("Dirichlet(", listing(shown), ")"), c(0, 1),
    alpha = alpha, dimension = length(alpha), class = c("dirichlet", "joint", "vector")
  )
  prior$coordinates <- named
  prior
}

# The second shape of each cell's beta distribution. Taking `alpha` from the total would lose a small rest.
other_cells <- function(alpha) {
  k <- length(alpha)
  c(0, cumsum(alpha[-k])) + rev(c(0, cumsum(rev(alpha[-1]))))
}

cell_quantiles <- function(prior, p, upper = FALSE) {
  # Rmath warns where a quantile is below the smallest double.
  suppressWarnings(stats::qbeta(p, prior$alpha, other_cells(prior$alpha), lower.tail = !upper))
}

#' @export
coordinate_tails.minimaxr_prior_dirichlet <- function(prior, tail) {
  cbind(cell_quantiles(prior, tail), cell_quantiles(prior, tail, upper = TRUE))
}

#' @export
coordinate_summary.minimaxr_prior_dirichlet <- function(prior) {
  a <- prior$alpha
  b <- other_cells(a)
  mode <- ifelse(a > 1 & b > 1, (a - 1) / (a + b - 2), as.double(a >= 1 & a > b))
  tibble::tibble(
    mean = a / (a + b), median = cell_quantiles(prior, 0.5), mode = mode,
    sd = sqrt(a / (a + b) * b / (a + b) / (a + b + 1)), coordinate = seq_along(a)
  )
}

#' @export
joint_density.minimaxr_prior_dirichlet <- function(prior, at) {
  alpha <- prior$alpha
  at <- t(at)
  inside <- colSums(at < 0) == 0 & abs(colSums(at) - 1) <= simplex_slack
  logs <- (alpha - 1) * log(abs(at))
  logs[alpha == 1, ] <- 0
  ifelse(inside & colSums(logs == -Inf) == 0, exp(colSums(logs) + lgamma(sum(alpha)) - sum(lgamma(alpha))), 0)
}

# Gamma(a) is Gamma(a + 1) times U^(1 / a). On the log scale, that keeps the draws of a vague prior from underflowing.
#' @export
theta_source.minimaxr_prior_dirichlet <- function(prior, problem) {
  alpha <- check_dirichlet(prior, problem$model, problem$call)$alpha
  function(count) {
    shape <- repeat_each(alpha, count)
    logs <- matrix(log(stats::rgamma(length(shape), shape + 1)) + log(stats::runif(length(shape))) / shape, count)
    gammas <- exp(logs - logs[cbind(seq_len(count), max.col(logs, "first"))])
    gammas / rowSums(gammas)
  }
}

check_dirichlet <- function(prior, model, call) {
  problem <- if (model$kind != "multinomial") {
    c("{prior$label} is a prior for {.fn model_multinomial}, not for {format(model)}.")
  } else if (prior$kind != "dirichlet") {
    c("{.arg prior} must be on the chances of all the cells, not {prior$label}.", i = "Use {.fn prior_dirichlet}.")
  } else if (prior$dimension != model$k) {
    c("{.arg prior} must have an `alpha` for each of the model's {number(model$k)} cells, not {prior$dimension}.")
  } else if (is_restricted(model)) {
    c("A Dirichlet prior cannot be conditioned on {format(model$space)}.", i = "Leave the model its default space.")
  }
  if (!is.null(problem)) refuse(problem, "problem", call)
  at <- match_names(prior[["coordinates"]], model[["coordinates"]], "the prior's cells", "the model's", call)
  if (isTRUE(at)) prior else prior_dirichlet(rlang::set_names(prior$alpha, prior$coordinates)[at])
}

#' @export
prior_in.minimaxr_prior_dirichlet <- function(prior, model) check_dirichlet(prior, model, NULL)

#' @export
coordinate_priors.minimaxr_prior_dirichlet <- function(prior) Map(prior_beta, prior$alpha, other_cells(prior$alpha))

#' @export
update_joint.minimaxr_prior_dirichlet <- function(prior, model, statistic, call) {
  alpha <- check_dirichlet(prior, model, call)$alpha
  prior_dirichlet(rlang::set_names(alpha + c(statistic), prior[["coordinates"]]))
}

#' @export
log_evidence.minimaxr_prior_dirichlet <- function(prior, model, statistic, call) {
  alpha <- check_dirichlet(prior, model, call)$alpha
  seen <- statistic > 0
  lbeta(sum(alpha), model$n) + log(model$n) - sum(lbeta(alpha[seen], statistic[seen]) + log(statistic[seen]))
}

# Cells that a function cannot tell apart are merged, which leaves a Dirichlet distribution. Of three cells, the first
# has a beta share of the whole, and the second an independent beta share of the rest.
#' @export
as_pair.minimaxr_prior_dirichlet <- function(prior, of, call) {
  group <- cell_groups(of, prior$dimension)
  if (max(group) > 3) {
    refuse(c(
      "Under a Dirichlet prior, a function of theta can read at most three groups of cells, counting the rest as one.",
      i = "For more, apply it to draws from {.fn simulate}."
    ), "limit", call)
  }
  alpha <- c(rowsum(prior$alpha, group))
  shares <- switch(max(group),
    list(quote(second)),
    list(quote(second), quote(1 - second)),
    list(quote(first), quote((1 - first) * second), quote((1 - first) * (1 - second)))
  )
  priors <- switch(max(group),
    list(prior_discrete(0), prior_discrete(1)),
    list(prior_discrete(0), prior_beta(alpha[1], alpha[2])),
    list(prior_beta(alpha[1], alpha[2] + alpha[3]), prior_beta(alpha[2], alpha[3]))
  )
  theta <- replace(as.list(numeric(prior$dimension)), !duplicated(group), lapply(shares, without_brackets))
  list(priors = priors, theta = theta)
}

# The group of each cell, numbered as they first occur. Cells that `of` does not read share one. So do cells between
# which mass can move without changing it, if it is smooth and so cannot be constant only where it is tried.
cell_groups <- function(of, k) {
  if (!is.language(of$expr)) {
    return(seq_len(k))
  }
  group <- ifelse(of$variables %in% all.vars(of$expr), seq_len(k), 0)
  if (is_smooth(of$expr)) {
    trial <- trial_points(new_box(numeric(k), rep(1, k), simplex = TRUE))
    values <- of$fn(trial)
    alike <- function(i, j) {
      trial[, c(i, j)] <- cbind(trial[, i] + trial[, j], 0)
      all(is.finite(values)) && isTRUE(all(abs(suppressWarnings(of$fn(trial)) - values) <= 1e-13 * max(abs(values))))
    }
    read <- which(group > 0)
    for (j in read) group[j] <- Find(function(i) i == j || alike(i, j), read)
  }
  match(group, unique(group))
}
