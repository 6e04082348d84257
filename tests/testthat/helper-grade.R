expect_right <- function(answer, key) {
  grade <- rlang::inject(grade_answer(!!rlang::enquo(answer), key))
  testthat::expect(grade$correct, grade$message)
}

# `says` is a piece of the feedback.
expect_wrong <- function(answer, key, says) {
  grade <- rlang::inject(grade_answer(!!rlang::enquo(answer), key))
  testthat::expect_false(grade$correct)
  testthat::expect_match(grade$message, says, fixed = TRUE)
}
