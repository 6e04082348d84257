# What the models of several parameters share. Their thetas and statistics are matrices with a row for each point, and
# their space is a box.

# `default` is the estimand that `model$estimand = NULL` stands for. An estimate has `width` values, and the data `x`
# have `data_length`.
new_several_model <- function(class, label, n, natural, space, estimand, default, ..., data_length, offered = n,
                              call = caller_env()) {
  count <- length(natural$lower)
  fields <- list(
    kind = class[1], label = label, n = n, offered_n = offered, natural = natural, space = check_box(
      space, natural, call
    ),
    estimand = NULL, default_estimand = default, parameters = count, width = 1, data_length = data_length, ...
  )
  if (!rlang::is_formula(estimand, lhs = FALSE) || !identical(estimand[[2]], default)) {
    read_code(estimand, "theta", "`estimand`", call, fields)
    fields$estimand <- keep_code(estimand, "theta", fields)
    estimand_function(fields, call)$fn(trial_points(fields$space, 1))
  } else if (identical(default, quote(theta))) {
    fields$width <- count
  }
  new_noun(fields, "model", c(class, "several"))
}

has_several_parameters <- function(model) !is.null(model[["parameters"]])

# The estimand as `fn`, which takes a matrix of thetas and gives a value for each row, or the matrix itself if it is all
# of theta. `expr` is its translation in `theta1`, `theta2` and so on, if it has one.
estimand_function <- function(model, call) {
  if (model$width > 1) {
    return(list(fn = identity))
  }
  if (is.null(model$estimand)) {
    return(translate_on_rows(as_function("theta", model$default_estimand, baseenv()), "theta", model$parameters))
  }
  advice <- "It is one number made of the vector `theta`, such as `theta[2] - theta[1]`."
  code <- read_kept_code(model$estimand, "theta", "The estimand", call, model)
  compiled <- compile_on_rows(code, trial_points(model$space), advice = advice)
  if (model$natural$simplex) compiled$fn <- with_face_limits(compiled$fn)
  compiled
}

# Chances this small stand for 0 in a limit. A function that has one has the same value at both.
near_zero <- c(1e-200, 1e-300)

# Where `fn` is NaN for a chance of 0 but has a limit, as `theta * log(theta)` has, it takes that.
with_face_limits <- function(fn) {
  force(fn)
  function(theta) {
    values <- fn(theta)
    open <- which(is.nan(values))
    if (length(open) > 0) {
      points <- theta[open, , drop = FALSE]
      # The second approach is from another direction, so that a ratio of two such chances has no limit.
      near <- list(fn(pmax(points, near_zero[1])), fn(pmax(points, near_zero[2] * col(points))))
      settled <- which(abs(near[[1]] - near[[2]]) <= .Machine$double.eps)
      values[open[settled]] <- replace(near[[2]], abs(near[[2]]) < near_zero[1], 0)[settled]
    }
    values
  }
}

# Points inside a box that are the same each time, and have nothing special about them.
trial_points <- function(box, count = 5) {
  lower <- box$lower
  upper <- box$upper
  share <- matrix(scattered(count * length(lower)), count)
  if (box$simplex) {
    return(share / rowSums(share))
  }
  lower[lower == -Inf] <- pmin.int(upper[lower == -Inf], 1) - 3
  width <- upper - lower
  width[upper == Inf] <- 3
  rep(lower, each = count) + share * rep(width, each = count)
}

#' @export
core_problem.minimaxr_model_several <- function(model, loss, call) {
  list(estimand = estimand_function(model, call), shortcuts = use_shortcuts(), progress = invisible)
}

#' @export
check_points.minimaxr_model_several <- function(model, points, arg, call, finite = TRUE) {
  count <- if (arg == "estimate") model$width else model$parameters
  check_vectors(points, count, number(count), arg, call, finite, if (count > 1) model[["coordinates"]])
}

#' @export
check_parameter.minimaxr_model_several <- function(model, theta, call) {
  check_in_box(check_points(model, theta, "theta", call), model$space, call)
}

# For a model whose data are its statistic.
#' @export
check_data.minimaxr_model_several <- function(model, x, call) {
  named <- value_names(x)
  x <- check_numbers(if (is.data.frame(x)) as.matrix(x) else x, arg = "x", call = call)
  if (length(x) != model$data_length) {
    refuse(c(
      "{.arg x} must be the {number(model$data_length)} {model$statistic}, not of length {length(x)}.",
      i = "For several data sets, give {.arg statistic} a matrix with a row for each."
    ), call = call)
  }
  x <- x[match_names(named, model[["coordinates"]], "`x`", "the cells", call)]
  c(check_statistic(model, matrix(x, 1), "x", call))
}

#' @export
statistic_of.minimaxr_model_several <- function(model, x) matrix(x, 1)

#' @export
sufficiency.minimaxr_model_several <- function(model) list(single = TRUE)
