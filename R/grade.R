#' Grade an answer by its mathematics
#'
#' Is this formula, rule, number or prior the right one, and if not, where does it go wrong? `grade_answer()` compares
#' an answer with an [answer key][key_number], in the console or in R Markdown. `grade_learnr()` does the same as the
#' `exercise.checker` of a 'learnr' tutorial.
#'
#' A risk, a rule or another function may be a formula (`~ theta * (1 - theta) / n`), a function or the bare
#' expression, and may be written for one value at a time, with `if` or `max()`. `n` is the model's n, and `d` the
#' length of a mean vector. Code without `theta` may call the parameter `p`, `mu` or `lambda`, and code without `x` may
#' call the data `X`, `k` or `y`. Named steps such as `bias <- 2 - 4 * theta` may stand above the last line, in braces.
#' A rule may also be a built-in [estimator][estimators].
#'
#' An answer that fails, is missing (`NULL`, `NA`, `...`) or has the wrong length or type gets a grade that says so,
#' and is never an error. The grade of a wrong function says where it is too large or too small, and recognises a
#' constant factor or shift, a square, and a risk that lacks its bias or its variance.
#'
#' An answer is R code and runs with your rights, as any script does.
#'
#' @section In a learnr tutorial:
#' Name the checker once, and end each exercise's `-code-check` chunk with a key. The checker runs the student's code
#' and grades its last value. Feedback is shown as plain text, and is still there when the page is loaded again.
#'
#' ````
#' ```{r setup, include = FALSE}
#' library(learnr)
#' library(minimaxr)
#' tutorial_options(exercise.checker = grade_learnr)
#' ```
#'
#' ```{r risk, exercise = TRUE}
#' ~ ___
#' ```
#'
#' ```{r risk-code-check}
#' key_risk(model_binomial(10), ~ x / n)
#' ```
#' ````
#'
#' An exercise with a `-setup` chunk of its own needs the key in a `-check` chunk instead. 'learnr' then runs the code
#' first, and that fails for a step in `theta` without a `~`. To have code that fails or does not parse graded too, give
#' the same key in an `-error-check` chunk.
#'
#' @param answer The student's answer.
#' @param key An [answer key][key_number].
#' @param ... The arguments that 'learnr' gives to a checker.
#' @return `grade_answer()` returns a list of `correct` (`TRUE` or `FALSE`) and `message` (plain text), which prints as
#'   the message. `grade_learnr()` returns feedback for 'learnr'.
#' @seealso [start_tutorial()] for the package's own exercises.
#' @examples
#' key <- key_risk(model_binomial(10), ~ (x + 2) / (n + 4))
#' grade_answer(~ (n * p * (1 - p) + (2 - 4 * p)^2) / (n + 4)^2, key)
#' grade_answer(n * theta * (1 - theta) / (n + 4)^2, key)
#'
#' grade_answer(0.429, key_number(3 / 7))$correct
#' grade_answer(function(x) if (x > 1) x - 1 else 0, key_rule(model_normal(), est_soft_threshold(1)))
#' @export
grade_answer <- function(answer, key) {
  key <- check_noun(key, "key", "key_number(0.4)")
  answer <- rlang::enquo(answer)
  grade_code(rlang::quo_get_expr(answer), rlang::quo_get_env(answer), key)
}

grade_code <- function(expr, env, key) {
  if (rlang::is_missing(expr)) {
    return(blank_grade())
  }
  answer <- NULL
  tryCatch(
    withr::with_preserve_seed(suppressWarnings({
      answer <- read_answer(expr, env, key)
      if (is.null(answer) && is.call(expr) && length(steps_of(expr)) > 0) {
        wrong_grade("Your last line has no value. End with the answer itself, and not with a loop or `cat()`.")
      } else if (is_blank(answer)) {
        blank_grade()
      } else {
        grade_against(key, answer)
      }
    })),
    error = function(error) failed_grade(error, fault_advice(error, expr, answer, env, key))
  )
}

grade_against <- function(key, answer) UseMethod("grade_against")

new_grade <- function(correct, ...) {
  structure(list(correct = correct, message = paste(c(...), collapse = " ")), class = "minimaxr_grade")
}

right_grade <- function(...) new_grade(correct = TRUE, "Correct.", ...)

wrong_grade <- function(...) new_grade(correct = FALSE, "Not yet.", ...)

blank_grade <- function() wrong_grade("There is no answer so far: fill in the blank.")

# Only the first cause is told, since the errors around it speak of arguments that the student never gave.
first_cause <- function(error) if (inherits(error$parent, "error")) first_cause(error$parent) else error

failed_grade <- function(error, advice = NULL) {
  error <- first_cause(error)
  if (is_time_limit(error)) {
    return(wrong_grade("Your code ran out of time. Look for a loop that never ends."))
  }
  cause <- if (inherits(error, "rlang_error")) c(error$message, error$body) else conditionMessage(error)
  cause <- sub("The rule `answer`", "Your rule", trimws(gsub("\\s+", " ", cli::ansi_strip(cause))), fixed = TRUE)
  wrong_grade("Your answer could not be worked out:", sub("([^.?!])$", "\\1.", cause), advice)
}

misfit_grade <- function(answer, wanted) {
  advice <- if (is.data.frame(answer)) {
    sprintf("It is a table: take one column with `$`. It has %s.", toString(quoted(utils::head(names(answer), 4))))
  } else if (inherits(answer, "minimaxr_fit")) {
    "It is a whole fit: take its `$estimator`, `$prior` or `$upper`."
  } else if (is.character(answer)) {
    "It is text: leave out the quotes."
  } else if (inherits(answer, "minimaxr_noun")) {
    sprintf("Yours is \"%s\".", format(answer))
  } else {
    sprintf("Yours is %s.", describe(answer))
  }
  wrong_grade(sprintf("The answer should be %s.", wanted), advice)
}

#' @export
format.minimaxr_grade <- function(x, ...) x$message

#' @export
print.minimaxr_grade <- function(x, ...) {
  writeLines(strwrap(format(x)))
  invisible(x)
}
