# The moves of theta that provably leave a nested risk as it is, or multiply it by a known factor. The data move with
# theta, so it is enough that the loss, as an expression in both, loses the move once its like terms are collected.

# Expressions in `x1`, `x2`, `theta1` and `theta2` that have the invariances of the rule's loss, and no others. One is
# NULL where code was not translated.
score_calls <- function(rule, problem) {
  estimand <- estimand_function(problem$model, problem$call)$expr
  base <- unweighted(problem$loss)
  truth <- switch(base$kind,
    regret = quote(theta2 > theta1), rejection = , length = 0,
    test = if (!is.null(estimand)) misses_call(estimand, estimand, base$null),
    estimand
  )
  factors <- c(weight_calls(problem$loss, problem), if (base$kind == "regret") quote(abs(theta2 - theta1)))
  lapply(nested_terms(rule, problem), function(term) {
    product_call(c(list(if (!is.null(truth)) loss_call(term$loss, term$action, truth)), factors))
  })
}

weight_calls <- function(loss, problem) {
  lapply(loss_weights(loss), function(weight) {
    code <- read_kept_code(weight, "theta", "The weight", problem$call, problem$model)
    compile_on_rows(code, trial_points(problem$model$space))$expr
  })
}

product_call <- function(factors) if (all(lengths(factors) > 0)) Reduce(function(a, b) call("*", a, b), factors, 1)

# exp() stands for any function at all.
loss_call <- function(loss, action, truth) {
  error <- call("-", action, truth)
  power <- switch(loss$kind, squared = 2, linear = 1, power = loss$p, one_sided = , zero_one = 0)
  if (!is.null(power)) {
    call("^", if (power == 2) error else call("abs", error), power)
  } else if (loss$kind == "custom") {
    replace_names(loss$expr, list(theta = truth, estimate = action))
  } else if (loss$kind == "stein") {
    call("exp", call("/", action, truth))
  } else if (isTRUE(loss$of_error)) {
    call("exp", error)
  } else {
    call("+", call("exp", action), call("exp", truth))
  }
}

# Whether the scores stay the same when one number is added to the thetas and the normal statistics of these `sides`.
survive_shift <- function(scores, sides) {
  moved <- c(paste0("x", sides), paste0("theta", sides))
  moves <- lapply(rlang::set_names(moved), function(name) call("+", as.name(name), quote(shift)))
  stays <- function(score) !is.null(score) && !"shift" %in% all.names(collected(replace_names(score, moves)))
  all(vapply(scores, stays, NA))
}

# For each row of `theta`, the first from which it differs only by a shift that leaves the rule's risk as it is, and its
# errors too if those are `measured`.
first_alike <- function(theta, rule, problem, measured) {
  model <- problem$model
  scores <- score_calls(rule, problem)
  if (measured) {
    estimand <- estimand_function(model, problem$call)$expr
    error <- function(term) if (!is.null(estimand)) call("-", term$action, estimand)
    scores <- c(scores, lapply(nested_terms(rule, problem), error))
  }
  idle <- if (use_shortcuts()) Find(function(i) survive_shift(scores, i), normal_sides(model))
  if (is.null(idle)) seq_len(nrow(theta)) else match(theta[, 3 - idle], theta[, 3 - idle])
}

normal_sides <- function(model) {
  if (model$kind == "normal_mean_variance") 1 else which(vapply(model$arms, `[[`, "", "kind") == "normal")
}

# For a normal sample that is stretched about `centre`, the power of the stretch by which all the scores grow; NULL if
# there is none.
stretch_degree <- function(scores, centre) {
  # Each variable then has the units of the data.
  moves <- list(
    x1 = call("+", quote(x1), centre), theta1 = call("+", quote(theta1), centre),
    x2 = quote(x2^2), theta2 = quote(theta2^2)
  )
  degree_of <- function(score) if (!is.null(score)) homogeneous_degree(collected(replace_names(score, moves)))
  degrees <- lapply(scores, degree_of)
  known <- unique(Filter(Negate(is.na), unlist(degrees)))
  if (all(lengths(degrees) == 1) && length(known) <= 1) sum(0, known)
}

fixed_side <- function(box, i, value) {
  box$lower[i] <- box$upper[i] <- value
  box
}

# A part of the box on which the risks reach their maxima, and rank in every way that they do anywhere. `kept` are
# expressions that the moves must leave as they are. The result has the `box`, and may say that only `edges` matter, or
# only the `difference` of the thetas. Risks that grow `without_bound` do so towards that variance.
reduced_box <- function(box, scores, kept, model) {
  spread <- model$kind == "normal_mean_variance"
  normal <- normal_sides(model)
  for (i in normal) {
    if (survive_shift(c(scores, kept), i)) box <- fixed_side(box, i, nearest_in(c(box$lower[i], box$upper[i]), 0))
  }
  if (spread && box$lower[2] < box$upper[2]) {
    means <- unique(Filter(is.finite, c(box$lower[1], box$upper[1])))
    return(stretched_box(box, means, find_stretch(scores, kept, means, model$n)))
  }
  list(box = box, difference = length(normal) == 2 && all(box$lower < box$upper) && survive_shift(c(scores, kept), 1:2))
}

# A `centre` about which the scores have a `degree`: one of the `means`, 0, or a mean or a total that the code names.
find_stretch <- function(scores, kept, means, n) {
  named <- both_signs(as.double(unlist(lapply(c(scores, kept), translated_numbers))))
  for (centre in unique(c(means, 0, named, named / n))) {
    degree <- stretch_degree(scores, centre)
    if (!is.null(degree) && identical(stretch_degree(kept, centre), 0)) {
      return(list(centre = centre, degree = degree))
    }
  }
}

# A stretch moves theta along a ray, on which the risk is a power of the standard deviation. If the box's finite `means`
# are the centre, every ray crosses it at each variance. Otherwise a ray is followed to the edges, if it meets them.
stretched_box <- function(box, means, stretch) {
  variances <- c(box$lower[2], box$upper[2])
  degree <- stretch$degree
  if (!is.null(stretch) && all(means == stretch$centre)) {
    highest <- if (degree == 0) nearest_in(variances, 1) else variances[1 + (degree > 0)]
    endless <- highest %in% c(0, Inf)
    box <- fixed_side(box, 2, if (endless) nearest_in(variances, 1) else highest)
    return(list(box = box, centre = stretch$centre, without_bound = if (endless) highest))
  }
  closed <- !variances %in% c(0, Inf)
  meets_edges <- !is.null(stretch) && (all(closed) || (length(means) == 2 && (closed[1] || degree >= 0)))
  edges <- meets_edges && box$lower[1] < box$upper[1]
  list(box = box, centre = stretch$centre, edges = edges)
}

# The finite sides of a box of means and variances.
box_edges <- function(box) {
  do.call(c, lapply(1:2, function(i) {
    ends <- Filter(function(end) is.finite(end) && (i == 1 || end > 0), c(box$lower[i], box$upper[i]))
    lapply(ends, fixed_side, box = box, i = i)
  }))
}
