#' A table of losses
#'
#' What does each action cost in each state of nature?
#'
#' An estimate is an action's column number. The rows follow the points of the model's finite space, in ascending
#' order, unless they are named after its states or points. Without a model, [loss_value()] takes `theta` as a row
#' number. It needs the default estimand. Columns can go by [name][naming].
#'
#' @param table A matrix of finite numbers, with a row for each state and a column for each action.
#' @inheritParams model_finite
#' @inherit loss_squared return
#' @family losses
#' @examples
#' # A false alarm costs 1 and a miss 5.
#' costs <- loss_table(rbind(c(0, 1), c(5, 0)))
#' minimax(model_normal(4, space = space_points(c(0, 1))), costs)
#' @export
loss_table <- function(table, label = NULL) {
  table <- check_table(table, "action")
  new_loss("table", check_label(label) %||% sprintf("%d by %d table", nrow(table), ncol(table)),
    table = table, convex = FALSE, of_error = FALSE
  )
}

#' @export
core_loss.minimaxr_loss_table <- function(loss, model, call) {
  rows <- nrow(loss$table)
  states <- if (is.null(model)) seq_len(rows) else model$space$points
  if (length(states) != rows) {
    refuse(c(
      "{.arg table} has {rows} row{?s}, so the model needs as many states, not theta in {format(model$space)}.",
      i = "Give one row for each state. {.fn space_points} makes a space finite."
    ), call = call)
  }
  if (!is.null(model$estimand)) {
    refuse(c(
      "{.fn loss_table} needs the default {.arg estimand}, `~ theta`.",
      i = "Its rows are the states themselves. Repeat a row for states that cost the same."
    ), call = call)
  }
  named <- model$space$states
  given <- rownames(loss$table)
  wanted <- if (!is.null(model)) point_names(given, states, named)
  table <- loss$table[match_names(given, wanted, "the loss table's rows", "the model's states", call), ]
  actions <- colnames(loss$table)
  if (!is.null(named) && setequal(actions, named) && !identical(actions, named)) {
    refuse(c(
      "The loss table's columns name the model's states in another order, so a number would stand for two of them.",
      i = "Put the columns in the order {listing(named)}."
    ), call = call)
  }
  list(kind = "table", states = as.double(states), table = c(table))
}
