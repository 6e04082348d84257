#' Names for states, outcomes and actions
#'
#' A finite problem is easier to state and to read in its own words. Names appear in prints, tables and plots, and can
#' be given, as text or a factor, wherever their numbers can.
#'
#' | | Named by | Accepted in | Column |
#' | --- | --- | --- | --- |
#' | States | The rows of [model_finite()]; [space_points()] | `theta`, [prior_discrete()] | `state` |
#' | Outcomes | Its columns; the `support` of [model_discrete()] | `x`, `statistic` | `outcome` |
#' | Actions | The columns of [loss_table()]; [loss_actions()] | `estimate`, [est_constant()], a rule | `action` |
#'
#' Under [loss_zero_one()] the actions are the states. A result keeps the numbers in `theta`, `statistic` and
#' `estimate`, and has the names in further columns, which a print shows in their place. [compare_risk()] has
#' `from_state` and `to_state`.
#'
#' @section In a rule:
#' A rule may return an action's name. It sees `x` as a number, unless it speaks of the outcomes by name:
#'
#' * If it holds one as text, as in `x == "many"` or `x >= "some"`, then `x` is an ordered factor.
#' * If it looks them up, in `switch()` or a named vector, they are matched by name.
#'
#' One rule cannot compare `x` with both names and numbers.
#' @examples
#' trap <- model_finite(rbind(mild = c(few = 0.7, some = 0.2, many = 0.1), severe = c(0.1, 0.3, 0.6)))
#' costs <- loss_table(cbind(wait = c(0, 3), spray = c(2, 0)))
#' rules <- list(wary = ~ if (x == "few") "wait" else "spray", idle = est_constant("wait"))
#' risk_curve(trap, rules, costs, theta = "severe")
#' posterior_risk(trap, prior_discrete(c("mild", "severe"), c(4, 1)), x = "many", loss = costs)
#' @name naming
NULL

# The core sees only numbers, so a set of names is a named vector of the numbers that they stand for, or NULL where
# there are none.

named_numbers <- function(numbers, names) {
  if (length(names) > 0 && !is.null(distinct_names(names))) rlang::set_names(as.double(numbers), names)
}

state_names <- function(model) named_numbers(model$space$points, model$space$states)

outcome_names <- function(model) {
  model <- model[["observation"]] %||% model
  named_numbers(model[["support"]], model[["outcomes"]])
}

# Under zero-one loss an action is a guess of the state, or of the next outcome.
action_names <- function(model, loss, guessed = if (is.null(model$estimand)) state_names(model)) {
  switch(loss$kind,
    table = named_numbers(seq_len(ncol(loss$table)), colnames(loss$table)),
    actions = named_numbers(loss$actions, loss[["names"]]) %||% action_names(model, loss$loss, guessed),
    test = ,
    rejection = c(accept = 0, reject = 1),
    zero_one = guessed,
    predictive = action_names(model, loss$loss, outcome_names(model)),
    if (!is.null(loss[["loss"]])) action_names(model, loss$loss, guessed)
  )
}

innermost_loss <- function(loss) if (is.null(loss[["loss"]])) loss else innermost_loss(loss$loss)

# Whether an estimate is the number of a table's row or column, which has no mean or variance to speak of.
has_numbered_actions <- function(model, loss) {
  kind <- innermost_loss(loss)$kind
  kind == "table" || (kind == "zero_one" && !is.null(model[["prob"]]) && is.null(model$estimand))
}

# From names to numbers ----

# Text or a factor, perhaps as the one column of a data frame, as plain text; NULL for anything else.
text_values <- function(x) {
  if (is.data.frame(x) && length(x) == 1) x <- x[[1]]
  if (is.character(x) || is.factor(x)) as.character(x)
}

# The same, unless the text is numbers that were read in wrongly.
name_values <- function(x) {
  text <- text_values(x)
  if (!anyNA(text) && anyNA(suppressWarnings(as.numeric(text)))) text
}

# Anything but text, and text where nothing is named, is left to the checks of numbers. `what` begins the sentence.
as_numbered <- function(x, names, what, of, call) {
  text <- if (!is.numeric(x) && !is.null(names)) text_values(x)
  if (is.null(text)) {
    return(x)
  }
  unknown <- setdiff(text, c(names(names), NA))
  if (length(unknown) > 0) {
    refuse(c(
      "{what} must name one of the {of}, not {describe(unknown[1])}.",
      i = "The {of} are {listing(names(names), 12)}."
    ), call = call)
  }
  unname(names[text])
}

as_states <- function(theta, model, call) as_numbered(theta, state_names(model), "`theta`", "states", call)

as_outcomes <- function(x, model, arg, call) as_numbered(x, outcome_names(model), quoted(arg), "outcomes", call)

as_actions <- function(estimate, model, loss, what, call) {
  names <- action_names(model, loss)
  if (is.null(names) && !is.null(name_values(estimate))) {
    refuse(c(
      "{what} gives {describe(name_values(estimate)[1])}, but the {loss$label} loss has no named actions.",
      i = "Give a number, or as {.arg loss} a {.fn loss_table} with named columns."
    ), call = call)
  }
  as_numbered(estimate, names, what, "actions", call)
}

# From numbers to names ----

# NA for a number that has none.
name_of <- function(numbers, names) c(names(names), NA_character_)[match(signif(numbers, 14), signif(c(names, NA), 14))]

# Row numbers say nothing that their names do not.
point_texts <- function(points, names, numbers = distinct_numbers(points)) {
  if (is.null(distinct_names(names))) {
    numbers
  } else if (all(points == seq_along(points))) {
    names
  } else {
    paste(names, "=", numbers)
  }
}

# The column of a result that holds the names for each column of numbers.
name_columns <- c(
  theta = "state", from = "from_state", to = "to_state", statistic = "outcome", estimate = "action", coordinate = "name"
)

with_name_columns <- function(columns, model, loss) {
  for (column in names(name_columns)) {
    if (is.null(columns[[column]])) next
    names <- switch(column,
      statistic = outcome_names(model),
      estimate = action_names(model, loss),
      coordinate = named_numbers(seq_len(parameter_count(model)), model$coordinates),
      state_names(model)
    )
    found <- if (!is.null(names)) name_of(columns[[column]], names)
    if (!all(is.na(found))) columns[[name_columns[[column]]]] <- found
  }
  columns
}

# A column of numbers as text, by name where the rows have one.
named_text <- function(rows, column, as_text = number) {
  named <- as.character(rows[[name_columns[[column]]]] %||% rep(NA, nrow(rows)))
  ifelse(is.na(named), as_text(rows[[column]]), named)
}
