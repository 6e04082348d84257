#' Two independent arms
#'
#' How do two treatments differ, and which is better? Each arm is a model of one parameter, and `theta` holds both.
#'
#' The data `x` are the two arms' sufficient statistics: the total of a binomial, Bernoulli or Poisson arm, and the mean
#' of a normal one. In a rule, `n` has two values too, so `x / n` gives both shares. The column `n` of a result is their
#' sum.
#'
#' What the estimand does not read is a nuisance parameter, and maxima and verdicts cover every value of it.
#'
#' With a normal arm, a rule that is plain arithmetic has its risk integrated, to a relative 1e-7.
#'
#' @section Two arms of counts:
#' Risks are exact sums, within the [limits][minimaxr-package]. A rule that is arithmetic in the counts, with any `if`,
#' is worked out for all pairs at once. Any other is called for each pair.
#'
#' A maximum is proved for [loss_regret()], and for a test's size, [loss_test()] and squared loss if the estimand is
#' linear in theta. Other maxima, those below about 1e-5, and comparisons come from a search, and are marked `searched`.
#' All of them need bounds on a Poisson arm.
#'
#' @param first,second The arms: each a [model_binomial()], [model_bernoulli()], [model_poisson()] or [model_normal()],
#'   with a `space` of its own if need be.
#' @param space A [space_box()] within the arms' own spaces.
#' @param estimand One number, as a formula in the vector `theta`.
#' @inheritParams model
#' @inherit model return
#' @seealso [loss_regret()], [prior_independent()], [plot_surface]
#' @examples
#' trial <- model_two_arms(model_binomial(10), model_binomial(25))
#' risk_curve(trial, est_mle(), theta = rbind(c(0.2, 0.5), c(0.5, 0.5)))
#' test_size(trial, ~ x[2] / n[2] - x[1] / n[1] > 0.3, null = c(-1, 0))
#' @export
model_two_arms <- function(first, second, ..., space = NULL, estimand = ~ theta[2] - theta[1]) {
  check_named(...)
  arms <- list(check_arm(first), check_arm(second))
  sizes <- c(arms[[1]]$n, arms[[2]]$n)
  side <- function(end) vapply(arms, function(arm) arm$space$range[end], 0)
  natural <- new_box(side(1), side(2), values = lapply(arms, function(arm) arm$space$points))
  model <-
    new_several_model("two_arms", paste(arm_texts(arms), collapse = " and "), sum(sizes), natural, space, estimand,
    quote(theta[2] - theta[1]),
    statistic = "arms' statistics", sizes = sizes, data_length = 2, offered = sizes
  )
  model$natural <- new_box(c(arms[[1]]$natural[1], arms[[2]]$natural[1]), c(arms[[1]]$natural[2], arms[[2]]$natural[2]))
  model$arms <- lapply(1:2, function(i) replace(arms[[i]], "space", list(box_side(model$space, i))))
  model
}

check_arm <- function(arm, arg = caller_arg(arm), call = caller_env()) {
  model <- check_noun(arm, "model", "model_binomial(10)", arg, call)
  if (!model$kind %in% c("binomial", "poisson", "normal")) {
    refuse("{.arg {arg}} must be a binomial, Bernoulli, Poisson or normal model, not {format(model)}.", call = call)
  }
  if (!is.null(model$estimand)) {
    refuse(c(
      "{.arg {arg}} must have no estimand of its own.",
      i = "Give {.fn model_two_arms} one, such as `estimand = ~ log(theta[2] / theta[1])`."
    ), call = call)
  }
  model
}

arm_texts <- function(arms) {
  vapply(1:2, function(i) {
    arm <- arms[[i]]
    text <- if (arm$kind == "binomial") {
      sprintf("Binomial(%.0f, theta)", arm$n)
    } else {
      paste0(if (arm$n > 1) sprintf("%.0f of ", arm$n), arm$label)
    }
    sub("theta", paste0("theta", i), text, fixed = TRUE)
  }, "")
}

has_count_arms <- function(model) {
  model$kind == "two_arms" && model$arms[[1]]$kind != "normal" && model$arms[[2]]$kind != "normal"
}

#' @export
data_text.minimaxr_model_two_arms <- function(model) paste("Two arms:", model$label)

#' @export
check_statistic.minimaxr_model_two_arms <- function(model, statistic, arg, call) {
  for (i in 1:2) statistic[, i] <- check_statistic(model$arms[[i]], statistic[, i], arg, call)
  statistic
}

#' @export
typical_statistics.minimaxr_model_two_arms <- function(model, theta) {
  sides <- lapply(1:2, function(i) {
    values <- typical_statistics(model$arms[[i]], theta[, i])
    values[unique(round(seq(1, length(values), length.out = 101)))]
  })
  all_pairs(sides[[1]], sides[[2]])
}

# The first varies fastest, as in a matrix with a row for each of its values.
all_pairs <- function(first, second) cbind(rep.int(first, length(second)), repeat_each(second, length(first)))

#' @export
default_theta.minimaxr_model_two_arms <- function(problem, rules, detailed = TRUE) {
  count <- if (!detailed) 2 else if (any(is_simulated(rules))) 11 else 41
  sides <- lapply(problem$model$arms, function(arm) {
    ends <- if (all(is.finite(arm$space$range))) arm$space$range else range(sparse_theta(arm))
    arm$space$points %||% unique(seq(ends[1], ends[2], length.out = count))
  })
  theta <- all_pairs(sides[[1]], sides[[2]])
  if (detailed) allowed_sites(theta, problem) else theta
}
