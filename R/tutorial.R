#' Exercises in RStudio
#'
#' Opens sixteen exercises with hints and solutions, from ten tosses of a coin to least favourable priors, Stein's
#' paradox, intervals and tests. Each answer is [graded by its mathematics][grade_answer]. The exercises are also
#' listed in RStudio's Tutorial pane, as "Decisions, risk and minimax rules". They need the package 'learnr', and no
#' network.
#'
#' @param ... Passed to `learnr::run_tutorial()`, such as `shiny_args = list(port = 8000)`.
#' @return Nothing. Outside RStudio, the tutorial runs until you interrupt R.
#' @examples
#' if (interactive()) start_tutorial()
#' @export
start_tutorial <- function(...) {
  rlang::check_installed(c("learnr", "rmarkdown", "shiny"), "to run the tutorial.")
  invisible(learnr::run_tutorial("decisions", "minimaxr", ...))
}

# learnr keeps only the text of a checker, which therefore cannot see the namespace.
#' @rdname grade_answer
#' @export
grade_learnr <- function(...) utils::getFromNamespace("learnr_feedback", "minimaxr")(...)

learnr_feedback <- function(user_code, check_code, envir_prep, ...) {
  rlang::check_installed("htmltools", "to give feedback in a tutorial.")
  key <- eval(parse(text = check_code), new.env(parent = envir_prep))
  key <- check_noun(key, "key", "key_number(0.4)", "check_code", NULL)
  grade <- grade_text(user_code, new.env(parent = envir_prep), key)
  with_stored_output(list(
    # A tag escapes its text, and the class keeps MathJax from reading it.
    message = htmltools::span(class = "tex2jax_ignore", grade$message),
    correct = grade$correct, type = if (grade$correct) "success" else "error", location = "append"
  ))
}

# When a page is loaded again, learnr shows each answer's stored output but not its feedback, and runs again all answers
# that have none. The only output that it takes from a checker is that of a result with an `error_message`, which may
# be empty.
with_stored_output <- function(feedback) {
  style <- if (feedback$correct) "alert alert-success" else "alert alert-danger"
  html <- htmltools::div(role = "alert", class = style, feedback$message)
  result <- list(feedback = feedback, html_output = html, error_message = "", timeout_exceeded = FALSE)
  structure(c(feedback, result), class = "learnr_exercise_result")
}

grade_text <- function(text, env, key) {
  steps <- tryCatch(parse(text = text, keep.source = FALSE), error = identity)
  if (inherits(steps, "error")) {
    return(if (any(grepl("___", text, fixed = TRUE))) blank_grade() else unreadable_grade(steps, text))
  }
  # A plot along the way must leave no file behind.
  withr::local_pdf(nullfile())
  grade <- grade_code(block_of(as.list(steps)), env, key)
  if (grade$correct || length(steps) == 1) grade else new_grade(correct = FALSE, grade$message, line_advice(text))
}

unreadable_grade <- function(error, text) {
  cause <- sub("^<text>:([0-9]+):[0-9]+: ([^\n]*).*", "\\2 in line \\1", conditionMessage(error))
  failed_grade(simpleError(cause), syntax_advice(error, text))
}
