#' Arguments that all models share
#'
#' @param ... Must be empty, so that the arguments after it are named in full.
#' @param space The values that theta can take: `c(lower, upper)` or [space_points()]. The default is all that
#'   the model allows.
#' @param estimand What is to be estimated, as a formula in `theta`. Losses, the bias, the MLE and Bayes rules all
#'   refer to it.
#' @return A model, for [risk_curve()] and the other verbs.
#' @name model
#' @keywords internal
NULL

# `kind` names the model in the core. `label` leaves n out, so that results for several n share it. `offered` is the n
# that users' code is to see: NULL if the user gave none.
new_model <- function(class, kind, label, n, natural, space, estimand, ..., offered = n, call = caller_env()) {
  space <- check_space(space, natural, call)
  fields <- list(
    kind = kind, label = label, n = n, offered_n = offered %||% NA, natural = natural, space = space, estimand = NULL,
    ...
  )
  if (!rlang::is_formula(estimand, lhs = FALSE) || !identical(estimand[[2]], quote(theta))) {
    read_code(estimand, "theta", "`estimand`", call, fields)
    fields$estimand <- keep_code(estimand, "theta", fields)
  }
  new_noun(fields, "model", class)
}

check_model <- function(model, call = caller_env()) {
  check_noun(model, "model", "model_binomial(10)", "model", call,
    from_code = c("model_discrete", "model_continuous", "model_sampler")
  )
}

check_sample_size <- function(n, most = 1e10, least = 1, call = caller_env()) {
  check_count(n, most, "`n` is the sample size.", least, arg = "n", call = call)
}

has_one_parameter <- function(model) !is_vector_model(model) && !has_several_parameters(model)

is_restricted <- function(model) {
  space <- model$space
  !is.null(space$points) || !identical(if (has_several_parameters(model)) space else space$range, model$natural)
}

is_vector_model <- function(model) !is.null(model[["d"]])

# The lengths of theta, of an estimate and of the data `x`.
parameter_count <- function(model) model[["d"]] %||% model[["parameters"]] %||% 1

estimate_width <- function(model) model[["d"]] %||% model[["width"]] %||% 1

data_length <- function(model) model[["data_length"]] %||% (model$n * parameter_count(model))

estimand_text <- function(model) {
  if (!is.null(model$estimand)) paste0(", estimating ", code_text(code_body(model$estimand, "theta")))
}

model_label <- function(model) {
  paste0(model$label, if (is_restricted(model)) paste(", theta in", format(model$space)), estimand_text(model))
}

# What prints and plots need to know of the model behind a row of a result.
model_traits <- function(model) {
  c(finite_space = !is.null(model$space$points), vector = is_vector_model(model), estimand = !is.null(model$estimand))
}

#' @export
format.minimaxr_model <- function(x, ...) {
  x <- upgrade(x)
  paste0(data_text(x), ", theta in ", format(x$space), estimand_text(x))
}

# For a sample whose total is sufficient.
total_sufficiency <- function(n, values = NULL) {
  calls <- list(sum = quote(.statistic), mean = call("/", quote(.statistic), n), length = n)
  list(single = n == 1, calls = calls, values = values)
}

has_likelihood <- function(model) UseMethod("has_likelihood")

#' @export
has_likelihood.default <- function(model) TRUE

# `what` begins the sentence.
need_likelihood <- function(model, what, call) {
  if (!has_likelihood(model)) {
    refuse(c(
      "{what} needs a likelihood, and {.fn model_sampler} has none: it can only draw data.",
      i = "Use a model with a known distribution, or simulate the risk of a formula or function of {.var x}."
    ), "likelihood", call)
  }
}

# What a model must define, with `draw_samples()` ----

# The data in plain form, or an error.
check_data <- function(model, x, call) UseMethod("check_data")

statistic_of <- function(model, x) UseMethod("statistic_of")

check_statistic <- function(model, statistic, arg, call) UseMethod("check_statistic")

# Values of the statistic at which to tabulate a rule, given the thetas of interest.
typical_statistics <- function(model, theta) UseMethod("typical_statistics")

# How a rule may read `x` and still be exact. `single` says that x is the statistic itself. `calls` gives, for each
# sufficient function of x, an expression in `.statistic`. `refused` gives the advice for functions that mislead.
# `values` are some that an observation can take, if it is discrete. In a sample of counts whose total is sufficient, a
# rule may also read up to `most_read` single observations.
sufficiency <- function(model) UseMethod("sufficiency")

jeffreys_prior <- function(model) UseMethod("jeffreys_prior")

# What a model may define, where the default does not fit it. ----

# How the data are distributed, in textbook notation.
data_text <- function(model) UseMethod("data_text")

#' @export
data_text.default <- function(model) {
  paste(if (model$n <= 2) c("X", "X1, X2")[model$n] else sprintf("X1, ..., X%.0f", model$n), "~", model$label)
}

# The values of the statistic, if they are finitely many.
finite_outcomes <- function(model) UseMethod("finite_outcomes")

#' @export
finite_outcomes.default <- function(model) NULL

# The model with the data attached, where its likelihood needs more of them than a statistic.
given_sample <- function(model, x, call = caller_env()) UseMethod("given_sample")

#' @export
given_sample.default <- function(model, x, call = caller_env()) model

# The model as the core reads it.
core_model <- function(model) UseMethod("core_model")

#' @export
core_model.default <- function(model) model

# What an estimator becomes in this model, where that is not what as_rule() makes of it.
model_rule <- function(model, estimator, problem, name) UseMethod("model_rule")

#' @export
model_rule.default <- function(model, estimator, problem, name) NULL

# The statistic as a `monomial()` of the MLE, for a model whose straight rules are better held as lines.
statistic_monomial <- function(model) UseMethod("statistic_monomial")

#' @export
statistic_monomial.default <- function(model) NULL

# The MLEs at which a rule with these constants may change. They are in the units of a mean.
mle_hints <- function(model, constants) UseMethod("mle_hints")

#' @export
mle_hints.default <- function(model, constants) constants

# Whether theta is the mean `of` one "observation", or of an exponential family's natural "statistic".
theta_is_mean <- function(model, of) UseMethod("theta_is_mean")

#' @export
theta_is_mean.default <- function(model, of) TRUE

# What a model of several parameters defines besides. Its thetas and statistics are matrices with a row for each. ----

# Values of the statistic, or estimates, in plain form.
check_points <- function(model, points, arg, call, finite = TRUE) UseMethod("check_points")

#' @export
check_points.default <- function(model, points, arg, call, finite = TRUE) check_numbers(points, finite, arg, call)

check_parameter <- function(model, theta, call) UseMethod("check_parameter")

#' @export
check_parameter.default <- function(model, theta, call) check_theta(as_states(theta, model, call), model$space, call)

# Short cuts that a model may define. Each returns NULL where it knows none. ----

# The posterior, as a prior of the same family.
conjugate_posterior <- function(model, prior, statistic) UseMethod("conjugate_posterior")

#' @export
conjugate_posterior.default <- function(model, prior, statistic) NULL

# The Bayes rule on the natural space, as a `segment()` of the MLE.
conjugate_rule <- function(model, prior, loss) UseMethod("conjugate_rule")

#' @export
conjugate_rule.default <- function(model, prior, loss) NULL

# A list of the minimax `estimator` and the least favourable `prior`, which is flat where only a limit exists.
known_minimax <- function(model, loss) UseMethod("known_minimax")

#' @export
known_minimax.default <- function(model, loss) NULL
