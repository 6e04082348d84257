# Maxima and comparisons of nested risks. Invariances reduce the space to a point or a line where they can, and a line
# goes to the searches for one parameter. A rectangle must be bounded.

rectangle_search <- list(
  # The most points in the first grid. Each takes a few milliseconds.
  points = 600,
  # Risks are rounded to so many digits, or a climb would follow their noise along a level ridge.
  digits = 10
)

rectangle_chart <- function(problem, box = problem$model$space) {
  c(box_chart(within_box(problem, box)$model, rectangle_search$points, problem$call), smooth = TRUE)
}

# The model of one parameter whose standard error spaces a search along side `i`.
side_model <- function(model, box, i) {
  margin <- nested_margins(model, box$upper)$models[[i]]
  replace(margin, "space", list(box_side(replace(box, "values", list(NULL)), i)))
}

# A reduced box as the `model` of one parameter t, and `theta(t)`, with a row for each t; NULL if it is a rectangle.
box_line <- function(reduced, model) {
  box <- reduced$box
  if (isTRUE(reduced$difference)) {
    range <- c(box$lower[2] - box$upper[1], box$upper[2] - box$lower[1])
    se <- sqrt(sum(vapply(model$arms, core_resolution, 0)^2))
    theta <- function(t) {
      first <- pmin(pmax(0, box$lower[1], box$lower[2] - t), box$upper[1], box$upper[2] - t)
      cbind(replace(first, is.nan(first), 0), replace(first + t, is.nan(first + t), t[is.nan(first + t)]))
    }
    return(list(model = list(kind = "normal", n = 1, sd = se, space = space_interval(range)), theta = theta))
  }
  free <- which(box$lower < box$upper)
  if (length(free) < 2) {
    i <- c(free, 1)[1]
    theta <- function(t) `[<-`(matrix(box$lower, length(t), 2, byrow = TRUE), , i, t)
    list(model = side_model(model, box, i), theta = theta)
  }
}

box_lines <- function(reduced, model) {
  parts <- if (isTRUE(reduced$edges)) lapply(box_edges(reduced$box), function(box) list(box = box)) else list(reduced)
  Filter(length, lapply(parts, box_line, model))
}

# The problem of one parameter along a line. Its estimand is that of the model.
line_problem <- function(line, problem) {
  estimand <- estimand_function(problem$model, problem$call)$fn
  along <- list(fn = function(t) suppressWarnings(estimand(line$theta(t))), hints = numeric())
  space <- line$model$space
  spec <- list(
    model = line$model, space = space, estimand = along, core_loss = loss_squared(), weight = NULL, shortcuts = TRUE
  )
  list(model = line$model, spec = spec, call = problem$call)
}

# The stretches of a line on which the estimand is within the `null`, as the rows of a matrix.
null_stretches <- function(line, problem, null) {
  spec <- line_problem(line, problem)$spec
  range <- spec$space$range
  if (range[1] == range[2]) {
    value <- spec$estimand$fn(range[1])
    return(rbind(range)[!misses(value, value, null), , drop = FALSE])
  }
  do.call(cbind, run_core(core_preimage, spec, null, call = problem$call)[c("lower", "upper")])
}

# Runs a generic of the engines along a line.
along_line <- function(generic, line, problem, rules, ..., centre = NULL) {
  within <- line_problem(line, problem)
  loss <- unweighted(problem$loss)
  # A search must know where the cost of a decision jumps.
  zeros <- if (loss$kind == "test") null_stretches(line, problem, loss$null)
  along <- within$spec$estimand$fn
  within$spec["estimand"] <- list(if (length(zeros) > 0) {
    is_false <- function(t) as.double(misses(along(t), along(t), loss$null))
    list(fn = is_false, zeros = list(lower = zeros[, 1], upper = zeros[, 2]))
  })
  named <- unlist(lapply(rules, function(rule) lapply(score_calls(rule, problem), translated_numbers)))
  scale_free <- line$model$kind == "normal_variance"
  anchors <- if (scale_free) c(1, abs(named), named^2) else centre %||% c(0, both_signs(named))
  anchors <- unique(anchors[is.finite(anchors)])
  generic(new_engine("scalar"), within, ..., rules = Map(function(rule, name) {
    risk <- nested_risk(problem, rule, name)
    fn <- function(t) unlist(risk(line$theta(t))[c("risk", "error")], use.names = FALSE)
    list(core = list(kind = "line", fn = fn, anchors = anchors), tolerance = nested_tolerance)
  }, rules, names(rules)))
}

# The space as a list of boxes without lists of values, cut to the `null` if that bounds one coordinate.
space_parts <- function(problem, null) {
  model <- problem$model
  boxes <- list(replace(model$space, "values", list(NULL)))
  for (i in which(lengths(model$space$values) > 0)) {
    boxes <- do.call(c, lapply(boxes, function(box) lapply(model$space$values[[i]], fixed_side, box = box, i = i)))
  }
  read <- which(c("theta1", "theta2") %in% all.names(estimand_function(model, problem$call)$expr))
  if (is.null(null) || length(read) != 1) {
    return(lapply(boxes, function(box) list(box = box, null = null)))
  }
  do.call(c, lapply(boxes, function(box) {
    other <- nearest_in(c(box$lower[3 - read], box$upper[3 - read]), 1)
    stretches <- null_stretches(box_line(list(box = fixed_side(box, 3 - read, other)), model), problem, null)
    lapply(seq_len(nrow(stretches)), function(j) {
      box$lower[read] <- stretches[j, 1]
      box$upper[read] <- stretches[j, 2]
      list(box = box)
    })
  }))
}

# A list of maxima, one for each stretch of a box that the `null` leaves.
part_maxima <- function(part, problem, rules) {
  model <- problem$model
  estimand <- estimand_function(model, problem$call)$expr
  kept <- if (!is.null(part$null)) list(if (!is.null(estimand)) misses_call(estimand, estimand, part$null))
  reduced <- reduced_box(part$box, score_calls(rules[[1]], problem), kept, model)
  lines <- box_lines(reduced, model)
  if (length(lines) == 0) {
    return(rectangle_maxima(within_box(problem, part$box), rules, part$null))
  }
  do.call(c, lapply(lines, line_maxima, reduced, problem, rules, part$null))
}

within_box <- function(problem, box) {
  problem$model$space <- box
  for (i in seq_along(problem$model[["arms"]])) problem$model$arms[[i]]$space <- box_side(box, i)
  problem
}

rectangle_maxima <- function(problem, rules, null) {
  chart <- rectangle_chart(problem)
  regions <- loss_regions(problem, several_scoring(problem), null)
  found <- searched_maximum(rules[[1]], names(rules), problem, regions, chart, nested_surface)
  if (!is.null(found)) {
    check_accuracy(found$value, found$error, names(rules), problem, nested_tolerance)
    list(c(found, list(risk = found$value, searched = TRUE)))
  }
}

# As risk_surface(). The climbs of a search meet, so each risk is kept.
nested_surface <- function(rule, name, problem, scoring = several_scoring(problem)) {
  risk <- nested_risk(problem, rule, name, scoring = scoring)
  known <- new.env(parent = emptyenv())
  at_point <- function(point) {
    rlang::env_cache(known, sprintf("%a %a", point[1], point[2]), {
      defined <- !anyNA(suppressWarnings(c(scoring$truth(t(point)), scoring$weight(t(point)))))
      found <- if (defined) risk(point) else list(risk = NA_real_, error = NA_real_)
      rounded <- signif(found$risk, rectangle_search$digits)
      list(risk = rounded, error = found$error + if (is.finite(rounded)) abs(rounded - found$risk) else 0)
    })
  }
  function(theta) at_each_theta(at_point, theta)
}

line_maxima <- function(line, reduced, problem, rules, null) {
  stretches <- if (is.null(null)) rbind(line$model$space$range) else null_stretches(line, problem, null)
  lapply(seq_len(nrow(stretches)), function(j) {
    line$model$space$range <- ends <- unname(stretches[j, ])
    found <- if (ends[1] == ends[2]) {
      at <- engine_curves(rules[[1]]$engine, problem, rules, line$theta(ends[1]))
      list(risk = at$risk, error = at$error, least = at$risk, theta = ends[1], attained = TRUE, searched = FALSE)
    } else {
      replace(along_line(engine_maxima, line, problem, rules, centre = reduced$centre), "searched", TRUE)
    }
    # A limit at a jump in the cost is found one subnormal step beyond it.
    found$theta <- line$theta(found$theta * (abs(found$theta) >= .Machine$double.xmin))
    if (!is.null(reduced$without_bound) && found$risk > 0 && found$risk < Inf) {
      found$theta[2] <- reduced$without_bound
      found[c("risk", "error", "attained")] <- list(Inf, 0, FALSE)
    }
    found
  })
}

# The greatest risks over the space, or over the part of it where a `null` holds.
nested_maxima <- function(problem, rules, null = NULL) {
  parts <- space_parts(problem, null)
  stack_columns(lapply(names(rules), function(name) {
    check_nested_actions(rules[[name]], name, problem, trial_points(problem$model$space))
    maxima <- do.call(c, lapply(parts, part_maxima, problem, rules[name]))
    if (length(maxima) == 0) refuse_empty_null(problem$model$space, null, problem$call)
    field <- function(name) unlist(lapply(maxima, `[[`, name))
    best <- maxima[[which.max(field("risk"))]]
    list(
      risk = best$risk, theta = list(c(best$theta)), attained = best$attained, searched = any(field("searched")),
      method = "quadrature", error = best$error, least = min(field("least"))
    )
  }))
}

#' @export
engine_maxima.minimaxr_engine_nested <- function(engine, problem, rules) nested_maxima(problem, rules)

#' @export
engine_sizes.minimaxr_engine_nested <- function(engine, problem, rules, null) nested_maxima(problem, rules, null)

#' @export
engine_comparison.minimaxr_engine_nested <- function(engine, problem, rules) {
  for (name in names(rules)) check_nested_actions(rules[[name]], name, problem, trial_points(problem$model$space))
  scores <- do.call(c, unname(lapply(rules, score_calls, problem)))
  found <- do.call(c, lapply(space_parts(problem, NULL), function(part) {
    reduced <- reduced_box(part$box, scores, NULL, problem$model)
    lines <- box_lines(reduced, problem$model)
    if (length(lines) > 0) {
      return(lapply(lines, line_comparison, reduced, problem, rules))
    }
    chart <- rectangle_chart(problem, part$box)
    list(box_comparison(Map(nested_surface, rules, names(rules), MoreArgs = list(problem)), chart, "quadrature"))
  }))
  joined <- function(field, join) Reduce(join, lapply(found, `[[`, field))
  list(
    theta = joined("theta", rbind), best = joined("best", c), beats = joined("beats", `|`),
    searched = joined("searched", `|`), method = "quadrature"
  )
}

# Each stretch of a line is given by a theta inside it.
line_comparison <- function(line, reduced, problem, rules) {
  range <- line$model$space$range
  if (range[1] == range[2]) {
    point <- c(line$theta(range[1]))
    chart <- rectangle_chart(problem, new_box(point, point))
    return(box_comparison(Map(nested_surface, rules, names(rules), MoreArgs = list(problem)), chart, "quadrature"))
  }
  found <- along_line(engine_comparison, line, problem, rules, centre = reduced$centre)
  step <- 2 * core_resolution(line$model)
  inside <- unlist(Map(function(from, to) {
    Find(is.finite, c((from + to) / 2, from + step, to - step, reduced$centre, 0))
  }, found$from, found$to))
  list(theta = line$theta(inside), best = found$best, beats = found$beats, searched = TRUE)
}
