# The greatest risk of a rule on several counts. It is proved where the loss is a polynomial in theta on two arms, and
# otherwise searched for.

#' @export
engine_maxima.minimaxr_engine_counts <- function(engine, problem, rules) counts_maxima(problem, rules)

#' @export
engine_sizes.minimaxr_engine_counts <- function(engine, problem, rules, null) counts_maxima(problem, rules, null)

counts_maxima <- function(problem, rules, null = NULL) {
  scoring <- several_scoring(problem)
  need_bounds(problem$model$space, problem$call)
  regions <- loss_regions(problem, scoring, null)
  columns <- c("risk", "theta", "attained", "searched", "method", "error", "least")
  found <- stack_columns(
    Map(function(rule, name) counts_maximum(rule, name, problem, regions)[columns], rules, names(rules))
  )
  check_accuracy(found$risk, found$error, names(rules), problem, rule_tolerances(rules))
  found
}

# The parts of the space on which a loss has one formula. Each has the `allowed` values of the estimand, which leave out
# their ends if it is `open`, and its own `scoring`. A `null` is all that a test's size looks at.
loss_regions <- function(problem, scoring, null) {
  loss <- unweighted(problem$loss)
  if (loss$kind != "test") {
    return(list(list(allowed = null %||% c(-Inf, Inf), open = FALSE, scoring = scoring)))
  }
  region <- function(allowed, open) {
    list(allowed = allowed, open = open, scoring = replace(
      scoring, "truth", list(function(theta) rep(open + 0, nrow(theta)))
    ))
  }
  Filter(function(part) !part$open || part$allowed[1] < part$allowed[2], list(
    region(loss$null, FALSE), region(c(-Inf, loss$null[1]), TRUE), region(c(loss$null[2], Inf), TRUE)
  ))
}

counts_maximum <- function(rule, name, problem, regions) {
  if (innermost_loss(problem$loss)$kind %in% c("miss", "deviation")) {
    return(greatest_miss(as_margin(rule, problem), name, problem))
  }
  proof <- proved_maximum(rule, name, problem, regions)
  found <- if (isTRUE(proof$proved)) proof else higher_of(list(proof, searched_maximum(rule, name, problem, regions)))
  if (is.null(found)) refuse_empty_null(problem$model$space, regions[[1]]$allowed, problem$call)
  if (!found$attained && found$region$open) found <- attained_elsewhere(found, rule, name, problem)
  list(
    risk = found$value, theta = list(found$theta), attained = found$attained,
    searched = !isTRUE(proof$proved) && !is_listed_box(problem$model$space), method = "exact", error = found$error,
    least = min(found$least, found$value)
  )
}

# Whether it has finitely many points, which a search visits one by one.
is_listed_box <- function(box) all(box$lower == box$upper | lengths(box$values %||% list(NULL)) > 0)

# A deviation of more than c is a miss of the interval that reaches c to each side of the estimate.
as_margin <- function(rule, problem) {
  margin <- innermost_loss(problem$loss)[["c"]]
  if (is.null(margin)) {
    rule
  } else if (!is.null(rule$parts)) {
    replace(rule, "parts", list(lapply(rule$parts, as_margin, problem)))
  } else {
    c(counts_rule(
      rule$text, function(statistic) outer(rule$actions(statistic), c(-margin, margin), "+"), 2
    ), scale = margin)
  }
}

# A test that never rejects has its greatest risk at every alternative, and not only beside the null.
attained_elsewhere <- function(found, rule, name, problem) {
  chart <- box_chart(problem$model, 25, problem$call)
  theta <- chart_theta(chart, chart_places(chart))
  risk <- risk_surface(rule, name, problem, several_scoring(problem))(theta)$risk
  at <- which(risk >= found$value - found$error)
  if (length(at) == 0) found else replace(found, c("theta", "attained"), list(theta[at[1], ], TRUE))
}

# A function from a matrix of thetas to their `risk` and `error`, which are NA where the estimand or a weight is.
risk_surface <- function(rule, name, problem, scoring) {
  force(rule)
  force(name)
  force(scoring)
  reach <- rbind(problem$model$space$upper)
  function(theta) {
    defined <- suppressWarnings(stats::complete.cases(scoring$truth(theta), scoring$weight(theta)))
    found <- if (any(defined)) counts_curve(rule, name, problem, scoring, theta[defined, , drop = FALSE], reach)
    lapply(
      c(risk = "risk", error = "error"), function(field) replace(rep(NA_real_, nrow(theta)), defined, found[[field]])
    )
  }
}

# A grid sums over about this many outcomes in all, which takes a second or two.
grid_work <- 1e9

# On a simplex, a step of a climb tries each direction, and a sum passes through each cell. This takes about a minute.
most_climb_work <- 2e7

counts_chart <- function(problem) {
  model <- problem$model
  size <- count_outcomes(model, rbind(model$space$upper), problem$call)$size
  dimension <- parameter_count(model) - model$space$simplex
  likely <- min(size, sqrt(size) * 8^dimension) * estimate_width(model)
  if (model$space$simplex && likely * dimension^2 > most_climb_work) {
    refuse(c(
      "A search over {model$k} cells with {number(size)} outcomes would take too long.",
      i = "Use fewer draws or cells, or {.fn risk_curve} at thetas of your choice.",
      i = "`simulate = TRUE` asks for a rough search."
    ), "limit", problem$call)
  }
  box_chart(model, nearest_in(c(400, 2e4), grid_work / likely), problem$call)
}

searched_maximum <- function(rule, name, problem, regions, chart = counts_chart(problem), surface_of = risk_surface) {
  estimand <- function(theta) suppressWarnings(problem$spec$estimand$fn(theta))
  maxima <- lapply(regions, function(region) {
    surface <- surface_of(rule, name, problem, region$scoring)
    risk <- function(theta) surface(theta)$risk
    whole <- all(is.infinite(region$allowed))
    found <- if (whole) highest_theta(risk, chart) else highest_within(
      risk, chart, estimand, region$allowed, region$open
    )
    if (!is.null(found)) {
      error <- if (found$attained) surface(t(found$theta))$error else bound_rounding * abs(found$value)
      c(found, list(error = if (found$value == Inf) 0 else error, region = region))
    }
  })
  found <- higher_of(maxima)
  if (!is.null(found)) replace(found, "least", min(unlist(lapply(maxima, `[[`, "least"))))
}

# Proofs ----

# A proof counts if it leaves the maximum open by no more than this share.
proof_tolerance <- 1e-9

has_polynomial_risk <- function(model, loss) {
  loss$kind %in% c("regret", "rejection", "test", "squared", "length") && model$kind == "two_arms" &&
    is.null(model$space$values)
}

# The risk as risk_pieces(); NULL unless the rule's actions and the estimand's `plane` are finite.
polynomial_pieces <- function(rule, name, problem, regions, plane, outcomes) {
  parts <- plain_rules(rlang::set_names(list(rule), name))
  tables <- lapply(parts, function(part) scored_tables(part, name, problem, outcomes)[[1]])
  chances <- vapply(parts, function(part) part[["chance"]] %||% 1, 0)
  terms <- function(factor, power = 1, offset = 0, g_power = 0) {
    unname(Map(function(table, chance) {
      list(table = table, factor = factor * chance, power = power, offset = offset, g_power = g_power)
    }, tables, chances))
  }
  if (any(plane[-1] != 0) && all(is.finite(c(plane, unlist(lapply(tables, `[[`, "range")))))) {
    risk_pieces(problem$loss, regions, plane_range(plane, problem$model$space), terms)
  }
}

# NULL unless the risk is of the form that the core can bound.
proved_maximum <- function(rule, name, problem, regions) {
  model <- problem$model
  loss <- problem$loss
  if (!has_polynomial_risk(model, loss) || !use_shortcuts()) {
    return(NULL)
  }
  plane <- if (loss$kind %in% c("regret", "length")) c(0, -1, 1) else plane_of(problem$spec$estimand$expr)
  outcomes <- count_outcomes(model, rbind(model$space$upper), problem$call)
  pieces <- polynomial_pieces(rule, name, problem, regions, plane, outcomes)
  if (length(pieces) == 0) {
    return(NULL)
  }
  found <- run_core(core_proved_maximum, list(), outcomes, model$space, plane, pieces, call = problem$call)
  region <- pieces[[found$piece]]$region
  # The least risk tells only whether the risk is constant, which a few more points show.
  theta <- rbind(found$theta, if (loss$kind %in% c("squared", "length")) trial_points(model$space))
  at <- counts_curve(rule, name, problem, region$scoring, theta, rbind(model$space$upper))
  proved <- found$error <= proof_tolerance * at$risk[1]
  on_edge <- any(
    abs(sum(plane * c(1, found$theta)) - region$allowed) <= proof_tolerance * sum(abs(plane * c(1, found$theta)))
  )
  list(
    value = at$risk[1], theta = found$theta, attained = !(region$open && on_edge), proved = proved, region = region,
    error = at$error[1] + if (proved) found$error else 0, least = if (nrow(theta) > 1) min(at$risk) else 0
  )
}

# The pieces of core_proved_maximum(), where g takes the values in `reach`. `term(factor, power, offset, g_power)` lists
# the terms of factor * g^g_power * E[(action - offset)^power].
risk_pieces <- function(loss, regions, reach, term) {
  piece <- function(allowed, terms, region = regions[[1]]) list(allowed = allowed, terms = terms, region = region)
  if (loss$kind == "regret") {
    return(
      list(piece(c(0, Inf), term(-1, offset = 2, g_power = 1)), piece(c(-Inf, 0), term(-1, offset = 1, g_power = 1)))
    )
  }
  do.call(c, lapply(regions, function(region) {
    terms <- if (loss$kind == "squared") {
      c(term(1, power = 2), term(-2, g_power = 1), term(1, power = 0, g_power = 2))
    } else if (region$open) {
      term(-loss$type2, offset = 1)
    } else {
      term(loss[["type1"]] %||% 1)
    }
    allowed <- region$allowed
    inside <- clearly_above(allowed[2], reach[1]) && clearly_above(reach[2], allowed[1]) && allowed[1] < allowed[2]
    edges <- if (inside || !region$open) unique(allowed[!misses(allowed, allowed, reach)])
    lapply(c(lapply(edges, rep, 2), if (inside) list(allowed)), piece, terms, region)
  }))
}

plane_range <- function(plane, box) {
  ends <- plane[-1] * cbind(box$lower, box$upper)
  plane[1] + c(sum(pmin.int(ends[, 1], ends[, 2])), sum(pmax.int(ends[, 1], ends[, 2])))
}

# Translated code as its constant and its slopes in `theta1` and `theta2`; NULL unless its syntax shows it to be affine.
plane_of <- function(expr) {
  if (!is.call(expr)) {
    return(
      if (is.symbol(expr)) c(0, c("theta1", "theta2") == as.character(expr)) else if (!is.null(expr)) c(expr, 0, 0)
    )
  }
  parts <- lapply(as.list(expr)[-1], plane_of)
  if (any(lengths(parts) == 0)) {
    return(NULL)
  }
  constant <- vapply(parts, function(part) all(part[-1] == 0), NA)
  switch(as.character(expr[[1]]),
    `+` = ,
    `-` = do.call(as.character(expr[[1]]), parts),
    `*` = if (constant[1]) parts[[1]][1] * parts[[2]] else if (constant[2]) parts[[1]] * parts[[2]][1],
    `/` = if (constant[2]) parts[[1]] / parts[[2]][1]
  )
}
