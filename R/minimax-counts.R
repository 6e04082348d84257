# The numerical side of minimax() for two arms of counts, or a multinomial.

count_game <- list(
  tol = 1e-6, # the default: atoms are found by exchange, which gains a digit every few rounds
  spacings = c(0.5, 0.2), # of the solver's scan, in standard errors: the second if the first missed a peak
  tail = 1e-15, # the chance of the Poisson counts that are left out, which is lost in the rounding of a risk
  # These limits keep a fit within about a minute.
  most_outcomes = 4000, # counted once for each action after the first
  most_count = 200, # of one arm
  most_draws = c(NA, 500, 20, 10) # by the number of cells
)

#' @export
solve_game.minimaxr_model_several <- function(model, problem, tol, rivals) {
  refuse_interval_loss(problem, "A minimax rule")
  call <- problem$call
  if (is.na(tol)) tol <- count_game$tol
  scoring <- several_scoring(problem)
  actions <- game_actions(problem)
  outcomes <- game_outcomes(problem, actions)
  counts <- core_outcome_counts(outcomes, 0, outcomes$size)
  rival <- rival_tables(rivals, problem, outcomes, actions)
  game <- list(sides = game_sides(model), actions = as.double(actions), rival = rival)
  if (estimate_width(model) == 1 || length(scoring$weights) > 0) game$state <- game_state(scoring, call)
  for (spacing in count_game$spacings) {
    found <- run_core(core_minimax_counts, scoring$spec, outcomes, game, tol, spacing, call = call)
    estimator <- outcome_table(counts, matrix(found$rule, nrow(counts), byrow = TRUE), actions, model, problem$loss)
    rules <- resolve_rules(estimator, problem)
    top <- if (is.null(rivals)) by_engine(engine_maxima, problem, rules) else excess_over_rival(rules, rivals, problem)
    upper <- max(top$risk + top$error, found$seen)
    scale <- max(abs(found$lower), found$gain)
    if (upper - found$lower <= tol * scale || top$risk - found$seen <= tol * scale / 10) break
  }
  points <- do.call(rbind, found$points)
  rising <- order(points[, 1])
  prior <- prior_discrete(where_defined(points[rising, , drop = FALSE], scoring), found$weights[rising])
  list(
    lower = found$lower - rival$level, upper = upper - rival$level, estimator = estimator, tol = tol,
    scale = max(found$gain, rival$level), searched = top$searched,
    prior = replace(prior, "label", "least favourable prior"), algorithm = "exchange", iterations = found$iterations
  )
}

# The rule to improve on, if any, as the core's lottery among `tables`. The game's value is lifted by the `level`.
rival_tables <- function(rivals, problem, outcomes, actions) {
  if (is.null(rivals)) {
    return(list(tables = list(), chances = numeric(), level = 0))
  }
  parts <- plain_rules(rivals)
  tables <- lapply(parts, function(part) {
    values <- do.call(rbind, lapply(scored_tables(part, names(rivals), problem, outcomes), `[[`, "actions"))
    if (is.null(actions)) c(values) else action_chances(c(values), actions, isTRUE(part$randomised), problem$call)
  })
  list(tables = tables, chances = vapply(parts, function(part) part[["chance"]] %||% 1, 0), level = rivals[[1]]$level)
}

# Outcome by outcome, the chance of each of the `actions`. A `randomised` rule gives the mean of two.
action_chances <- function(chosen, actions, randomised, call) {
  if (randomised && length(actions) == 2) {
    second <- (chosen - actions[1]) / diff(actions)
    return(c(rbind(1 - second, second)))
  }
  chances <- outer(actions, chosen, function(a, b) abs(a - b) <= 8 * .Machine$double.eps * max(abs(actions)))
  odd <- chosen[colSums(chances) != 1]
  if (length(odd) > 0) {
    refuse(c(
      "{.arg relative_to} must choose among the loss's actions, and {number(odd[1])} is none.",
      i = "Round the rule to them, or list more in {.fn loss_actions}."
    ), "problem", call)
  }
  as.double(chances)
}

# The maximum of a rule's risk less the rival's, plus the rival's `level`, in the form of engine_maxima().
excess_over_rival <- function(rules, rivals, problem) {
  excess_surface <- function(rule, name, problem, scoring) {
    own <- risk_surface(rule, name, problem, scoring)
    other <- risk_surface(rivals[[1]], names(rivals), problem, scoring)
    function(theta) {
      a <- own(theta)
      b <- other(theta)
      list(risk = a$risk - b$risk + rivals[[1]]$level, error = a$error + b$error)
    }
  }
  regions <- loss_regions(problem, several_scoring(problem), NULL)
  found <- searched_maximum(rules[[1]], names(rules), problem, regions, surface_of = excess_surface)
  list(risk = found$value, error = found$error, searched = !is_listed_box(problem$model$space))
}

# NULL for a loss under which any number is an estimate.
game_actions <- function(problem) {
  loss <- unweighted(problem$loss)
  if (estimate_width(problem$model) == 1 && loss$kind %in% c("regret", "test", "actions")) {
    return(switch(loss$kind, regret = c(1, 2), test = c(0, 1), loss$actions))
  }
  if (!loss$kind %in% c("squared", "kl", "linex", "stein") && !(loss$kind == "power" && loss$p > 1)) {
    refuse(c(
      "For several parameters the solver needs a smooth built-in loss or finitely many actions, not {loss$label} loss.",
      i = "For an estimand of one number, {.fn loss_actions} names the actions.",
      i = "{.fn minimax_bounds} can test a rule under any loss."
    ), "problem", problem$call)
  }
}

game_outcomes <- function(problem, actions) {
  model <- problem$model
  too_large <- function(message) {
    refuse(c(message, i = "{.fn minimax_bounds} can test a rule of your own."), "limit", problem$call)
  }
  if (model$kind == "multinomial") {
    most <- count_game$most_draws[model$k]
    if (is.na(most)) too_large(sprintf("The solver serves up to 4 cells, not %.0f.", model$k))
    if (model$n > most) too_large(sprintf("On %.0f cells the limit is n = %.0f, not %.0f.", model$k, most, model$n))
  } else if (!has_count_arms(model)) {
    refuse(c(
      "For several parameters the solver needs two arms of counts or a multinomial, not {format(model)}.",
      i = "{.fn minimax_bounds} can test a rule of your own."
    ), "problem", problem$call)
  }
  if (!all(is.finite(model$space$upper))) refuse_unbounded(problem, "space_box(0, 5)")
  outcomes <- count_outcomes(model, rbind(model$space$upper), problem$call, count_game$tail)
  most <- count_game$most_outcomes %/% max(1, length(actions) - 1)
  if (outcomes$size > most) {
    too_large(sprintf(
      "The data have %.0f outcomes, and the solver's limit%s is %.0f.", outcomes$size,
      if (length(actions) > 2) sprintf(" with %d actions", length(actions)) else "", most
    ))
  }
  largest <- max(outcomes$sizes) - 1
  if (model$kind == "two_arms" && largest > count_game$most_count) {
    too_large(sprintf("An arm counts up to %.0f, and the solver's limit is %.0f.", largest, count_game$most_count))
  }
  outcomes
}

# For each parameter, its ends or its only `values`, and its `length` in standard errors, or 0 if it has only those.
game_sides <- function(model) {
  box <- model$space
  lapply(seq_along(box$lower), function(i) {
    ends <- c(box$lower[i], box$upper[i])
    arm <- model[["arms"]][[i]] %||% list(kind = "binomial", n = model$n)
    stabilised <- 2 * sqrt(statistic_scale(arm)) * if (arm$kind == "binomial") asin(sqrt(ends)) else sqrt(ends)
    values <- box$values[[i]]
    list(values = values %||% unique(ends), length = if (is.null(values)) diff(stabilised) else 0)
  })
}

# An estimand such as -sum(theta * log(theta)) has only a limit where a parameter is 0, and this stands for that.
where_defined <- function(theta, scoring) {
  if (anyNA(scoring$truth(theta))) pmax(theta, 1e-300) else theta
}

# A function of one theta: the loss's weight there, followed by the truth.
game_state <- function(scoring, call) {
  force(scoring)
  force(call)
  at <- function(theta) c(scoring$weight(theta), scoring$truth(theta))
  function(point) {
    theta <- matrix(point, 1)
    state <- at(theta)
    if (anyNA(state)) state <- at(where_defined(theta, scoring))
    if (!all(is.finite(state)) || state[1] < 0) {
      what <- if (all(is.finite(state[-1]))) "a finite weight of at least 0" else "a finite estimand"
      refuse(c(
        paste("The solver needs", what, "everywhere, and there is none at theta = c({listing(number(point))})."),
        i = "Keep away from there, as with {.code space = space_box(0.05, 0.95)}."
      ), "problem", call)
    }
    state
  }
}

# For arms of one size, taking the better one is Bayes for any prior that is the same with the arms exchanged, and has
# the same regret at both of two such points (Stoye 2009).
#' @export
known_minimax.minimaxr_model_two_arms <- function(model, loss) {
  arms <- model$arms
  binomial <- all(vapply(arms, function(arm) arm$kind == "binomial" && !is_restricted(arm), NA))
  if (loss$kind == "regret" && binomial && arms[[1]]$n == arms[[2]]$n) {
    worst <- max_risk(model, est_best_arm(), loss)$theta[[1]]
    prior <- prior_discrete(rbind(worst, rev(worst), deparse.level = 0))
    list(estimator = est_best_arm(), prior = replace(prior, "label", "least favourable prior"))
  }
}
