# Nested quadrature over two independent statistics, of which at least one is normal. A rule's `action` is an expression
# in them, `x1` and `x2`, that the core can work out: see nested-rule.R.

nested_tolerance <- 1e-7

# The models of the two statistics at one theta, and the `order` in which the core takes them: a normal one is inner.
# Each statistic is the core's variable times its `factor`.
nested_margins <- function(model, theta) UseMethod("nested_margins")

#' @export
nested_margins.minimaxr_model_two_arms <- function(model, theta) {
  spread <- vapply(model$arms, function(arm) if (arm$kind == "normal") core_resolution(arm) else 0, 0)
  list(models = lapply(model$arms, core_model), order = order(-spread), factor = c(1, 1))
}

#' @export
nested_margins.minimaxr_model_normal_mean_variance <- function(model, theta) {
  n <- model$n
  mean <- list(kind = "normal", n = n, sd = sqrt(theta[2]))
  squares <- list(kind = "normal_variance", n = n, freedom = n - 1, mean = 0)
  list(models = list(mean, squares), order = 1:2, factor = c(1, n))
}

# The risk of a rule is the sum of those of its terms, each times its `factor`. A term scores an `action` by a `loss`
# of the core, against the truth of the problem's several_scoring().
nested_terms <- function(rule, problem, core = several_scoring(problem)$spec$core_loss) {
  if (!is.null(rule[["parts"]])) {
    scale <- function(part, chance) {
      lapply(nested_terms(part, problem, core), function(term) replace(term, "factor", chance * term$factor))
    }
    return(do.call(c, unname(Map(scale, rule$parts, rule$chances))))
  }
  base <- unweighted(problem$loss)
  ends <- lapply(rule[["ends"]], `[[`, "action")
  if (!is.null(base[["ends"]])) {
    return(Map(list, action = ends, loss = base$ends, factor = base$factors))
  }
  action <- if (length(ends) == 0) {
    rule$action
  } else if (base$kind == "length") {
    call("-", ends[[2]], ends[[1]])
  } else {
    misses_call(ends[[1]], ends[[2]], base$null)
  }
  list(list(action = action, loss = core, factor = 1))
}

misses_call <- function(lower, upper, null) {
  sides <- list(if (null[2] < Inf) call(">", lower, null[2]), if (null[1] > -Inf) call("<", upper, null[1]))
  Reduce(function(a, b) call("|", a, b), Filter(length, sides)) %||% 0
}

# A function from the rows of `theta` to the rule's `risk`, `error`, `bias` and `variance` there.
nested_risk <- function(problem, rule, name, with_moments = FALSE, scoring = several_scoring(problem)) {
  model <- problem$model
  call <- problem$call
  terms <- nested_terms(rule, problem, scoring$spec$core_loss)
  margins <- nested_margins(model, c(0, 1))
  specs <- lapply(terms, term_spec, margins)
  factors <- vapply(terms, `[[`, 0, "factor")
  function(theta) {
    theta <- matrix(theta, ncol = 2)
    count <- nrow(theta)
    truth <- check_defined(suppressWarnings(scoring$truth(theta)), theta, "the estimand", call)
    weight <- rep_len(check_defined(scoring$weight(theta), theta, "the weight", call), count)
    points <- list(inner = theta[, margins$order[1]], outer = theta[, margins$order[2]], truth = rep_len(truth, count))
    stretch <- if (model$kind == "normal_mean_variance") sqrt(theta[, 2]) else rep(1, count)
    found <- lapply(specs, function(spec) {
      found <- run_core(core_nested_moments, spec, c(points, list(se = spec$se * stretch)), with_moments, call = call)
      place <- found$undefined[margins$order] * margins$factor
      if (length(place) > 0) refuse_undefined(name, place, theta[found$row, ], call)
      found
    })
    # A row for each term.
    field <- function(name) matrix(unlist(lapply(found, `[[`, name)), ncol = count, byrow = TRUE)
    risk <- weigh(weight, colSums(factors * field("risk")))
    bias <- colSums(factors * field("bias"))
    variance <- colSums(factors * (field("variance") + (field("bias") - rep(bias, each = length(factors)))^2))
    list(
      risk = risk, error = replace(weigh(abs(weight), colSums(abs(factors) * field("error"))), !is.finite(risk), 0),
      bias = bias, variance = replace(variance, !is.finite(bias), Inf), truncated = colSums(field("truncated")) > 0
    )
  }
}

term_spec <- function(term, margins) {
  variables <- c("x1", "x2")
  scaled <- lapply(rlang::set_names(variables), as.name)
  if (margins$factor[2] != 1) scaled$x2 <- call("*", quote(x2), margins$factor[2])
  models <- margins$models[margins$order]
  ratio <- if (use_shortcuts()) combination_ratio(term$action, margins$order) else NA
  inner_only <- !is.na(ratio) && (ratio == 0 || models[[2]]$kind == "normal")
  list(
    outer = models[[2]], inner_only = inner_only,
    se = sqrt(core_resolution(models[[1]])^2 + if (inner_only) (ratio * core_resolution(models[[2]]))^2 else 0),
    formula = placed_formula(with_singular_places(replace_names(term$action, scaled)), variables[margins$order]),
    infinite = any(is.infinite(translated_numbers(term$action))), loss = term$loss,
    hints = if (innermost_loss(term$loss)$kind == "custom") c(0, innermost_loss(term$loss)$hints)
  )
}

# The r for which an expression reads the statistics only as inner + r * outer, which is normal if both are. NA if there
# is none.
combination_ratio <- function(expr, order) {
  slopes <- straight_slopes(expr)
  ratios <- slopes[, order[2]] / slopes[, order[1]]
  alike <- all(is.finite(ratios)) && all(abs(ratios - ratios[1]) <= ratio_tolerance * abs(ratios[1]))
  if (is.null(slopes)) 0 else if (alike) ratios[1] else NA
}

# Allows for the rounding of slopes that are equal on paper.
ratio_tolerance <- 1e-12

# The slopes in `x1` and `x2` of the largest straight parts of an expression, in a row for each.
straight_slopes <- function(expr) {
  if (!any(c("x1", "x2") %in% all.vars(expr))) {
    NULL
  } else if (polynomial_degree(expr, c(x1 = 1, x2 = 1)) <= 1) {
    values <- nested_actions(list(action = expr), rbind(0, diag(2)))
    rbind(values[-1] - values[1])
  } else {
    do.call(rbind, lapply(as.list(expr)[-1], straight_slopes))
  }
}

# Declares the zeros of denominators, and of whatever has a power or a logarithm taken.
with_singular_places <- function(expr) {
  if (!is.call(expr)) {
    return(expr)
  }
  expr[-1] <- lapply(as.list(expr)[-1], with_singular_places)
  at <- switch(as.character(expr[[1]]), `/` = 3, `^` = , sqrt = , log = 2)
  if (!is.null(at) && is.language(expr[[at]])) expr[[at]] <- call("split_at", expr[[at]], 0)
  expr
}

refuse_undefined <- function(name, statistic, theta, call) {
  refuse(c(
    "{rule_name(name)} returns NA or NaN for the statistic {vector_text(statistic)}, which can occur at
     theta = {vector_text(c(theta))}.",
    i = "It must give an estimate for every possible sample. If it underflows or overflows, work with logarithms."
  ), "code", call)
}

# The columns that a function of one theta gives at each row of `theta`.
at_each_theta <- function(risk, theta) {
  report <- progress_bar(environment())
  stack_columns(lapply(seq_len(nrow(theta)), function(i) {
    report((i - 1) / nrow(theta))
    risk(theta[i, ])
  }))
}

#' @export
engine_curves.minimaxr_engine_nested <- function(engine, problem, rules, theta) {
  measured <- is.null(problem$loss[["scores"]])
  curves <- stack_columns(Map(function(rule, name) {
    check_nested_actions(rule, name, problem, theta)
    first <- first_alike(theta, rule, problem, measured)
    solved <- unique(first)
    found <- nested_risk(problem, rule, name, measured)(theta[solved, , drop = FALSE])
    found <- lapply(found, `[`, match(first, solved))
    if (any(found$truncated)) {
      note <- paste(rule_name(name), "has no finite value for some data of negligible chance, which are left out.")
      warn_of_omissions(note, NULL, problem$call)
    }
    if (!measured) found$variance[] <- NA
    found[c("risk", "bias", "variance", "error")]
  }, rules, names(rules)))
  curves$method <- rep("quadrature", length(curves$risk))
  check_accuracy(curves$risk, curves$error, names(rules), problem, nested_tolerance)
  curves
}

# Tries an interval for the order of its ends, and any other rule for what it decides, on typical data.
check_nested_actions <- function(rule, name, problem, theta) {
  for (i in seq_along(rule[["parts"]])) check_nested_actions(rule$parts[[i]], names(rule$parts)[i], problem, theta)
  scores <- problem$loss[["scores"]]
  if (is.null(scores) || !is.null(rule[["parts"]])) {
    return(invisible())
  }
  for (i in unique(round(seq(1, nrow(theta), length.out = 5)))) {
    statistic <- typical_statistics(problem$model, theta[i, , drop = FALSE])
    if (is.null(rule[["ends"]])) {
      check_choices(c(stats::na.omit(nested_actions(rule, statistic))), scores, name, problem$call)
    } else {
      check_ends(vapply(rule$ends, nested_actions, statistic[, 1], statistic), rule_name(name), problem$call)
    }
  }
}

nested_actions <- function(rule, statistic) {
  suppressWarnings(batch_function(rule$action, c("x1", "x2"))(statistic[, 1], statistic[, 2]))
}

#' @export
engine_estimates.minimaxr_engine_nested <- function(engine, problem, rules, statistic, x) {
  applied_estimates(unlist(use.names = FALSE, Map(function(rule, name) {
    values <- nested_actions(rule, statistic)
    if (anyNA(values)) {
      refuse(c(
        "{rule_name(name)} returns NA or NaN for the statistic {vector_text(statistic[which.max(is.na(values)), ])}.",
        i = "It must give an estimate for every possible sample."
      ), "code", problem$call)
    }
    values
  }, rules, names(rules))))
}

#' @export
engine_on_batch.minimaxr_engine_nested <- function(engine, problem, rule) {
  if (is.null(rule$on_batch)) {
    action <- rule["action"]
    rule$quick <- TRUE
    rule$on_batch <- function(batch) nested_actions(action, batch_sufficient(problem$model, batch))
  }
  rule
}
