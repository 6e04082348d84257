#' Every rule of a finite problem
#'
#' With finitely many outcomes and actions, which rules are there that do not randomise?
#'
#' There are `actions ^ outcomes` of them, which soon passes the [limits][minimaxr-package]. [minimax()] and
#' [est_bayes()] solve far larger problems without a list.
#'
#' @param model [model_finite()], [model_discrete()] with `n = 1`, or coin tosses, whose outcome is the total.
#' @param loss A loss with finitely many actions: [loss_table()], [loss_actions()], [loss_test()], or [loss_zero_one()]
#'   on a finite space or in [loss_predictive()].
#' @return A list of estimators. Each is named by its actions at the outcomes, in order: by their
#'   [names][naming] if they have any.
#' @seealso [risk_set()]
#' @examples
#' test <- model_binomial(2, space = space_points(c(0.3, 0.6)))
#' max_risk(test, all_rules(test, loss_zero_one()), loss_zero_one())
#' @export
all_rules <- function(model, loss) {
  model <- check_model(model)
  problem <- new_problem(model, loss)
  outcomes <- finite_outcomes(model)
  if (is.null(outcomes)) {
    refuse(c(
      "{.arg model} must have one statistic with finitely many values, not be {format(model)}.",
      i = "Use {.fn model_finite}, {.fn model_binomial}, or {.fn model_discrete} with n = 1."
    ))
  }
  actions <- solve_problem(problem, core_actions)
  if (length(actions) == 0) {
    refuse(c(
      "{.arg loss} must allow finitely many actions, which the {problem$loss$label} loss does not.",
      i = "Name them with {.fn loss_actions}, or use {.fn loss_table}."
    ))
  }
  if (max(length(actions), 1.001)^length(outcomes) > most_rules) {
    refuse(c(
      "There are {length(actions)}^{number(length(outcomes))} rules, and at most {most_rules} can be listed.",
      i = "{.fn minimax} and {.fn est_bayes} find the best rules without a list."
    ), "limit")
  }
  choices <- as.matrix(rev(expand.grid(rep(list(actions), length(outcomes)))))
  named <- name_of(actions, action_names(model, problem$loss))
  texts <- ifelse(is.na(named), number(actions), named)
  rules <- lapply(seq_len(nrow(choices)), function(i) {
    value <- unname(choices[i, ])
    label <- paste0("(", toString(texts[match(value, actions)]), ")")
    new_estimator("table", label, statistic = outcomes, value = value, loss = problem$loss)
  })
  rlang::set_names(rules, vapply(rules, `[[`, "", "label"))
}

most_rules <- 10000

#' @export
as_rule.minimaxr_estimator_table <- function(estimator, problem, name) {
  fn <- function(statistic) estimator$value[match(statistic, estimator$statistic)]
  rule <- new_rule(estimator$label, list(kind = "code", fn = fn, hints = NULL, infinite = FALSE))
  c(rule, shape = "listed", nameless = TRUE)
}
