# A rule in words: where a step rule cuts and how it randomises, or the formula of a linear one.
#
# Both are read from the rule's own estimates. A rule's `shape` says what to look for: "steps", "line", "curve" for
# one that may turn out to be a line, or "listed" for steps that its label already lists.

reading_settings <- list(
  grid = 65, # statistics across the typical range; bisection finds every step of a monotone rule between them
  probes = c(0.2, 0.4, 0.8), # shares of that grid; lopsided, as a symmetric curve is in line at symmetric places
  every_outcome = 257, # up to this many outcomes are all visited
  reach = 2^(0:5), # further statistics, in widths of the typical range
  cut = 1e-7, # the share of that width to which a cut is located
  most_steps = 12, # more would not be read
  most_parts = 100, # nor would a lottery among more rules
  straight = 1e-9 # the accuracy of a Bayes action, to which estimates must lie on a line
)

# The `rule` column.
# Bayes actions are dear and listed rules many, so "curve" and "listed" are read only if `thorough`.
rule_readings <- function(rules, problem, thorough = FALSE) {
  vapply(rules, USE.NAMES = FALSE, FUN.VALUE = "", function(rule) {
    reading <- rule_reading(rule, problem, thorough)
    if (is.null(reading)) rule$text else paste(c(if (!isTRUE(rule$nameless)) rule$text, reading), collapse = ": ")
  })
}

# NULL if there is nothing to say, as where the rule fails for data that the verb itself did not need.
rule_reading <- function(rule, problem, thorough = TRUE) {
  if (is.null(rule$core) || is.null(rule$shape)) {
    return(NULL)
  }
  peek(switch(rule$shape,
    steps = steps_text(rule, problem),
    listed = if (thorough) steps_text(rule, problem),
    line = line_text(rule, problem, 0:2, zero = 0),
    curve = if (thorough) curve_text(rule, problem)
  ))
}

estimates_at <- function(rule, problem, statistic) solve_problem(problem, core_estimates, rule$core, statistic)$estimate

statistic_symbol <- function(model) if (sufficiency(model)$single) "x" else model$statistic

# The statistics `at` which to read a rule, the `width` of the typical ones, and whether the model's are `discrete`.
# In an unbounded space, the priors of the `guides` say what is typical.
reading_grid <- function(rule, problem, guides = list(rule)) {
  model <- problem$model
  outcomes <- finite_outcomes(model)
  if (!is.null(outcomes) && (model$kind == "listed" || length(outcomes) <= reading_settings$every_outcome)) {
    return(list(at = as.double(outcomes), width = diff(range(outcomes)), discrete = TRUE, complete = TRUE))
  }
  theta <- if (all(is.finite(model$space$range))) model$space$range else default_theta(problem, guides, FALSE)
  ends <- range(typical_statistics(model, theta))
  discrete <- !is.null(outcomes) || !is.null(sufficiency(model)$values)
  width <- max(diff(ends), discrete)
  limits <- model[["support"]] %||% c(if (model$natural[1] < 0) -Inf else 0, if (is.null(outcomes)) Inf else model$n)
  far <- c(ends[1] - width * reading_settings$reach, ends[2] + width * reading_settings$reach)
  near_limits <- ends + outer(limits - ends, 1 - 8^-(1:6))
  at <- c(seq(ends[1], ends[2], length.out = reading_settings$grid), far, near_limits, step_middles(rule, model))
  at <- at[is.finite(at) & at > limits[1] & at < limits[2]]
  if (discrete) at <- round(c(limits[is.finite(limits)], at))
  list(at = sort(unique(at)), width = width, discrete = discrete, complete = FALSE)
}

# A statistic inside each step of a stored step function.
step_middles <- function(rule, model) {
  from <- if (rule$core$kind == "straight") rule$core$segments[, "from"]
  statistic <- statistic_monomial(model) %||% monomial(1)
  statistic$slope * ((from[-1] + from[-length(from)]) / 2)^statistic$power
}

# Lines ----

curve_text <- function(rule, problem) {
  if (!is.null(outcome_names(problem$model))) {
    return(NULL)
  }
  line_on <- function(grid, shares) {
    at <- grid$at[unique(round(1 + shares * (length(grid$at) - 1)))]
    if (length(grid$at) > 2) line_text(rule, problem, at, zero = reading_settings$straight * grid$width)
  }
  # Most curves show it at three points, which spares the search for where the prior lies.
  if (!is.null(line_on(reading_grid(rule, problem, guides = list()), reading_settings$probes))) {
    line_on(reading_grid(rule, problem), seq(0, 1, length.out = reading_settings$grid))
  }
}

# NULL unless the estimates `at` these statistics lie on a line. One that meets the axis within `zero` of 0 meets it
# at 0.
line_text <- function(rule, problem, at, zero) {
  values <- estimates_at(rule, problem, at)
  slope <- (values[length(at)] - values[1]) / (at[length(at)] - at[1])
  nearest <- which.min(abs(at))
  intercept <- values[nearest] - slope * at[nearest]
  slack <- reading_settings$straight * max(abs(values))
  # A rise that is lost beside the estimates themselves has too few digits to show.
  if (!isTRUE(all(abs(values - intercept - slope * at) <= slack) && diff(range(values)) > 100 * slack)) {
    return(NULL)
  }
  if (abs(intercept / slope) <= zero) intercept <- 0
  linear_formula(slope, intercept, statistic_symbol(problem$model), problem$model$statistic != "mean")
}

# Textbooks write a rule in a total as a `fraction`.
linear_formula <- function(slope, intercept, symbol, fraction) {
  plus <- function(value) if (value != 0) paste(if (value > 0) " +" else " -", number(abs(value)))
  if (number(slope) == "1") {
    paste0(symbol, plus(intercept))
  } else if (fraction && slope > 0 && slope < 1) {
    paste(if (intercept == 0) symbol else paste0("(", symbol, plus(intercept / slope), ")"), "/", number(1 / slope))
  } else {
    paste0(number(slope), " * ", symbol, plus(intercept))
  }
}

# Steps ----

steps_text <- function(rule, problem) {
  if (length(rule$parts) > reading_settings$most_parts) {
    return(NULL)
  }
  model <- problem$model
  grid <- reading_grid(rule, problem)
  states <- if (!grid$discrete && !is.null(model$space$points)) prior_discrete(model$space$points)
  choice <- function(at) replace(choice_texts(rule, problem, at), is_impossible(problem, at, states), "")
  outcomes <- outcome_names(model)
  if (!is.null(outcomes)) {
    cases <- split(names(outcomes), in_order(choice(outcomes)))
    where <- vapply(cases, function(names) paste("x is", gsub(", ([^,]*)$", " or \\1", listing(names, 8))), "")
    return(cases_text(names(cases), where))
  }
  steps <- find_steps(choice, grid)
  if (!is.null(steps)) cases_text(steps$choice, step_conditions(steps, grid, statistic_symbol(model)))
}

cases_text <- function(choices, conditions) {
  if (length(choices) == 1) {
    paste("always", sub(",$", "", choices))
  } else if (length(choices) <= reading_settings$most_steps) {
    paste(choices, "if", conditions, collapse = "; ")
  }
}

# What a rule does with data that no state produces is of no interest. `states` is a prior on them all.
is_impossible <- function(problem, at, states) {
  if (is.null(states)) FALSE else solve_problem(problem, core_log_marginal, states, at, conditioned = FALSE) == -Inf
}

# What the rule does at each statistic. The higher actions come first, so that a test gives its chance of rejecting.
choice_texts <- function(rule, problem, at) {
  parts <- plain_rules(list(rule = rule))
  chances <- vapply(parts, function(part) part[["chance"]] %||% 1, 0)
  actions <- matrix(vapply(parts, estimates_at, numeric(length(at)), problem, unname(at)), length(at))
  keys <- do.call(paste, asplit(actions, 2))
  texts <- vapply(which(!duplicated(keys)), function(i) {
    taken <- sort(unique(actions[i, ]), decreasing = TRUE)
    chance <- vapply(taken, function(action) sum(chances[actions[i, ] == action]), 0)
    names <- action_texts(taken, problem$model, rule$loss %||% problem$loss)
    last <- length(taken)
    # A chance near 1 needs the digits that tell it from 1.
    drawn <- sprintf("%s with chance %.*g, ", names, as.integer(pmin(4 - log10(1 - chance), 15)), chance)[-last]
    if (last == 1) names else paste0(paste(drawn, collapse = ""), "else ", names[last], ",")
  }, "")
  texts[match(keys, unique(keys))]
}

action_texts <- function(actions, model, loss) {
  named <- name_of(actions, action_names(model, loss))
  ifelse(is.na(named), paste0(if (innermost_loss(loss)$kind == "table") "action " else "say ", number(actions)), named)
}

# The `first` and `last` statistic of each stretch with one `choice`, by repeated section; NULL if they are too many.
find_steps <- function(choice, grid) {
  at <- grid$at
  choices <- choice(at)
  repeat {
    last <- which(choices[-1] != choices[-length(at)])
    if (length(last) > 2 * reading_settings$most_steps) {
      return(NULL)
    }
    gaps <- at[last + 1] - at[last]
    open <- if (grid$discrete) gaps > 1 else gaps > cut_precision(at[last], grid)
    more <- c(at[last][open] + outer(gaps[open], 1:7 / 8))
    more <- setdiff(if (grid$discrete) round(more) else more, at)
    if (grid$complete || length(more) == 0) break
    choices <- c(choices, choice(more))[order(c(at, more))]
    at <- sort(c(at, more))
  }
  steps <- list(first = at[c(1, last + 1)], last = at[c(last, length(at))], choice = choices[c(1, last + 1)])
  # On continuous data, a tie at a cut has probability 0.
  tie <- !grid$discrete & steps$last - steps$first < cut_precision(steps$first, grid)
  tie[c(1, length(tie))] <- FALSE
  kept <- which(nzchar(steps$choice) & !tie)
  lapply(steps, `[`, kept[c(TRUE, steps$choice[kept[-1]] != steps$choice[kept[-length(kept)]])])
}

# A positive statistic may have a cut far below its typical values.
cut_precision <- function(at, grid) reading_settings$cut * if (grid$at[1] > 0) pmin(grid$width, at) else grid$width

step_conditions <- function(steps, grid, symbol) {
  count <- length(steps$choice)
  if (grid$discrete) {
    from <- sprintf("%.15g", steps$first)
    to <- sprintf("%.15g", steps$last)
  } else {
    cuts <- steps$first * (abs(steps$first) > 2 * cut_precision(steps$first, grid))
    # Far from 0, the first digits say only where the problem lies.
    from <- c("", distinct_numbers(cuts[-1], 4L + as.integer(max(0, ceiling(log10(abs(cuts[-1]) / grid$width))))))
    to <- c(from[-1], "")
  }
  below <- paste(symbol, if (grid$discrete) "<=" else "<", to)
  conditions <- paste(from, "<=", below)
  conditions[c(1, count)] <- c(below[1], paste(symbol, ">=", from[count]))
  ifelse(grid$discrete & from == to, paste(symbol, "=", from), conditions)
}
