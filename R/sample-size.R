#' How large a sample is needed?
#'
#' The least n at which a rule's maximum risk, or its Bayes risk under a prior, is at most `target`. The loss may be
#' any: [loss_deviation()] for a margin of error, [loss_length()] for an interval, or [loss_test()] for a test's two
#' errors.
#'
#' On discrete data the risk does not fall steadily with n, so a bisection would stop at the wrong n. Here every smaller
#' n is ruled out, up to 10,000 of them. A larger sample may then miss the target again, as the plot shows. For
#' continuous data and simulated risks, all n up to 16 are tried and the rest is a bisection, which `searched` marks.
#'
#' A tiny sample can meet a target by accident: Wald's interval has length 0 after one toss. A warning says so if twice
#' that n misses the target. To start the search later, give a `family` such as `function(n) model_binomial(max(n, 2))`.
#'
#' @inheritParams risk_curve
#' @param family A function from n to a model, such as `model_binomial` or `function(n) model_normal(n, sd = 3)`. The
#'   first few n may be ones that it refuses.
#' @param estimator A rule, or a list of them. One that depends on the sample size reads it as `n`.
#' @param target The greatest risk that will do.
#' @param prior A prior for the Bayes risk. By default the maximum risk counts.
#' @return A tibble with a row for each rule: `estimator`, `n`, the `risk` there and the `target`, whether some smaller
#'   n were passed over (`searched`), `method`, `error`, `model` and `loss`. [autoplot()] draws the risk against n.
#' @export
#' @examples
#' # A poll that is within 5 points, 19 times in 20
#' sample_size(model_binomial, est_mle(), 0.05, loss_deviation(0.05))
#'
#' # Both errors of a test at most 0.1
#' two_means <- function(n) model_normal(n, space = space_points(c(0, 0.5)))
#' sample_size(two_means, ~ mean(x) > 0.25, 0.1, loss_test(0))
sample_size <- function(family, estimator, target, loss = loss_squared(), prior = NULL, ..., reps = 10000,
                        simulate = FALSE) {
  check_named(...)
  if (any_list(prior)) return(for_each(prior))
  call <- environment()
  if (rlang::is_formula(family, lhs = FALSE)) family <- function_of_n(family[[2]], environment(family))
  if (!is.function(family)) {
    refuse(c(
      "{.arg family} must be a function from n to a model, not {describe(family)}.",
      i = "Write it as in `function(n) model_normal(n, sd = 3)`."
    ))
  }
  estimators <- as_estimator_list(estimator, call)
  names(estimators) <- label_estimators(estimators, substitute(estimator))
  design <- list(
    family = family, target = check_number(target), loss = check_loss(loss),
    prior = if (!is.null(prior)) check_prior(prior), reps = reps, simulate = simulate, call = call
  )
  found <- lapply(seq_along(estimators), function(i) least_size(design, estimators[i]))
  field <- function(name) unlist(lapply(found, `[[`, name))
  columns <- list(
    estimator = names(estimators), n = field("n"), risk = field("risk"), target = design$target,
    searched = field("searched"), method = field("method"), error = field("error"), prior = design$prior$label
  )
  kept <- list(
    family = keep_family(family), estimators = lapply(estimators, keep_code, "x", found[[1]]$problem$model),
    loss = design$loss, prior = design$prior, reps = reps, simulate = simulate
  )
  new_result(Filter(length, columns), "sample_size", found[[1]]$problem, source = kept)
}

# A saved result holds no function of the package, so a constructor is kept by its name.
keep_family <- function(family) {
  constructors <- grep("^model_", getNamespaceExports(topenv()), value = TRUE)
  name <- Find(function(name) identical(family, get(name)), constructors)
  if (is.null(name)) keep_code(family, "n") else function_of_n(str2lang(sprintf("minimaxr::%s(n)", name)), baseenv())
}

function_of_n <- function(body, env) rlang::new_function(formals(function(n) NULL), body, env)

size_search <- list(
  # Each of these n is tried, as a risk can do anything in a tiny sample. Then n doubles.
  every_up_to = 16,
  # On discrete data, how many n below a bisection's answer are ruled out one by one. Each takes a millisecond or two.
  most_ruled_out = 1e4,
  # The search gives up here, or once this many doublings have brought no fall in the risk.
  largest = 2^33, idle_doublings = 8
)

# What design_risk() gives at the least n, and whether that was `searched` for.
least_size <- function(design, estimator) {
  seed <- withr::with_preserve_seed(draw_seeds(1))
  # A simulation uses the same random numbers at each n, so that noise moves all the risks together.
  at <- function(n, theta = NULL) withr::with_seed(seed, design_risk(design, estimator, n, theta))
  ladder <- climb_sizes(at, design)
  best <- ladder$meets
  low <- ladder$fails
  while (best$n - low > 1) {
    middle <- at(floor((low + best$n) / 2))
    if (middle$meets) best <- middle else low <- middle$n
  }
  if (best$n <= size_search$every_up_to) warn_if_accidental(best$n, peek(at(2 * best$n)), names(estimator), design)
  passed_over <- best$n > size_search$every_up_to + 2
  if (!passed_over || !best$discrete) {
    return(replace(best, "searched", best$searched || passed_over))
  }
  first <- max(size_search$every_up_to + 1, best$n - size_search$most_ruled_out)
  best <- first_meeting(at, first:(best$n - 1), design$call) %||% best
  replace(best, "searched", best$searched || first > size_search$every_up_to + 1)
}

# A saw-tooth can miss the target again just above the least n. A miss at twice that n is more than a tooth.
warn_if_accidental <- function(n, doubled, label, design) {
  if (is.null(doubled) || doubled$meets) return()
  cli::cli_warn(c(
    "{.code {label}} meets the target at n = {n}, but its risk is {short_number(doubled$risk)} at n = {doubled$n}.",
    i = "To pass over such small samples, let {.arg family} use `max(n, {doubled$n})` in place of `n`."
  ), class = "minimaxr_small_sample", call = design$call)
}

# The first n that `meets` the target on the way up, and the one before, which `fails`.
climb_sizes <- function(at, design) {
  last <- NULL
  lowest <- list(risk = Inf, n = size_search$every_up_to)
  for (n in unique(c(seq_len(size_search$every_up_to), 2^seq_len(log2(size_search$largest))))) {
    # A model or a rule may need a few observations, as a variance does.
    may_refuse <- is.null(last) && n < size_search$every_up_to
    found <- if (may_refuse) tryCatch(at(n), minimaxr_error = function(e) NULL) else at(n)
    if (isTRUE(found$meets)) {
      return(list(meets = found, fails = last$n %||% (n - 1)))
    }
    if (isTRUE(found$risk + found$error < lowest$risk * (1 - bound_rounding))) lowest <- found
    if (n >= max(lowest$n, size_search$every_up_to) * 2^size_search$idle_doublings) break
    last <- found
  }
  refuse(c(
    "No n that was tried, up to {number(n)}, brings the risk down to {number(design$target)}.",
    i = "The least was {number(lowest$risk)}. Raise {.arg target}, or narrow the model's {.arg space}.",
    i = if (identical(design$loss[["scores"]], "test")) {
      "No test tells the null from alternatives right beside it: name the two thetas with {.fn space_points}."
    }
  ), "problem", design$call)
}

# A maximum is ruled out by any theta with too high a risk, and the worst theta of one n often serves for the next.
first_meeting <- function(at, sizes, call) {
  report <- progress_bar(environment())
  theta <- NULL
  for (n in sizes) {
    report((n - sizes[1]) / length(sizes))
    if (!is.null(theta) && !at(n, theta)$meets) next
    found <- at(n)
    if (found$meets) {
      return(found)
    }
    theta <- if (isTRUE(found$attained) && !is_vector_model(found$problem$model)) found$theta[[1]]
  }
}

# The `risk` of a list of one estimator at n, with its `method` and `error`, and whether it `meets` the target. Given a
# `theta` of the space, it is the risk there alone.
design_risk <- function(design, estimator, n, theta = NULL) {
  model <- design$family(n)
  if (!inherits(model, "minimaxr_model")) {
    refuse("{.arg family} must return a model, not {describe(model)}.", call = design$call)
  }
  problem <- new_problem(model, design$loss, design$reps, design$call, design$simulate)
  rules <- resolve_rules(estimator, problem)
  if (!is.null(theta)) theta <- peek(check_parameter(problem$model, theta, design$call))
  found <- if (!is.null(design$prior)) {
    by_engine(prior_averages, problem, rules, prior_in(design$prior, problem$model))
  } else if (!is.null(theta)) {
    by_engine(engine_curves, problem, rules, theta)
  } else {
    by_engine(engine_maxima, problem, rules)
  }
  risk <- found$risk %||% found$value
  simulated <- found$method == "simulation"
  list(
    n = as.double(n), risk = risk, error = found$error, method = found$method, theta = found$theta,
    attained = found$attained, searched = simulated || isTRUE(found$searched), problem = problem,
    # A risk that equals the target on paper meets it.
    meets = isTRUE(risk <= design$target + if (simulated) 0 else found$error),
    discrete = !simulated && has_discrete_data(problem$model)
  )
}

has_discrete_data <- function(model) {
  if (has_several_parameters(model)) {
    return(model$kind == "multinomial" || has_count_arms(model))
  }
  has_likelihood(model) && !is_vector_model(model) && core_is_discrete(core_model(model))
}
