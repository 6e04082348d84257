# The code of the tutorial's chunks, by label.
tutorial_chunks <- function() {
  lines <- readLines(system.file("tutorials/decisions/decisions.Rmd", package = "minimaxr"), encoding = "UTF-8")
  starts <- grep("^```[{]r ", lines)
  ends <- which(lines == "```")
  chunks <- lapply(starts, function(start) paste(lines[(start + 1):(min(ends[ends > start]) - 1)], collapse = "\n"))
  rlang::set_names(chunks, sub("^```[{]r ([^,}]+).*", "\\1", lines[starts]))
}

# A typical wrong answer to each exercise, and a piece of its feedback.
tutorial_slips <- list(
  mle = c("4", "number of heads"),
  posterior = c("5 / 12", "posterior mode"),
  `bayes-rule` = c("~ (x + 2) / (n + 2)", "constant factor"),
  `mle-risk` = c("p * (1 - p)", "that factor is n"),
  `bayes-risk` = c("~ n * theta * (1 - theta) / (n + 4)^2", "variance alone"),
  crossing = c("c(0.2, 0.8)", "keep 3 significant digits"),
  average = c("0.02", "Bayes risk of x / n"),
  `minimax-rule` = c("a <- sqrt(n)\n(x + a) / (n + 2 * a)", "right where x is 5"),
  `nature-coin` = c("prior_beta(1, 1)", "below what a least favourable prior forces"),
  bounded = c("function(x) max(-1, min(1, x))", "too large where x is above 0"),
  half = c("~ (d + theta^2) / 4", "length 5"),
  stein = c("~ (1 - d / sum(x^2)) * x", "1.667 times as far")
)

test_that("each exercise passes its solution, and fails its blank and a typical slip", {
  skip_if_not_installed("htmltools")
  chunks <- tutorial_chunks()
  expect_setequal(paste0(names(tutorial_slips), "-code-check"), grep("-code-check$", names(chunks), value = TRUE))
  prepared <- new.env(parent = globalenv())
  eval(Filter(function(step) rlang::is_call(step, "<-"), parse(text = chunks$setup)), prepared)
  for (label in names(tutorial_slips)) {
    submit <- function(code) {
      grade_learnr(user_code = code, check_code = chunks[[paste0(label, "-code-check")]], envir_prep = prepared)
    }
    expect_true(submit(chunks[[paste0(label, "-solution")]])$correct, label = label)
    expect_match(as.character(submit(chunks[[label]])$message), "fill in the blank", label = label)
    slip <- submit(tutorial_slips[[label]][1])
    expect_false(slip$correct, label = label)
    expect_match(as.character(slip$message), tutorial_slips[[label]][2], fixed = TRUE, label = label)
    expect_no_error(eval(parse(text = chunks[[paste0(label, "-hint-1")]]), new.env(parent = prepared)))
  }
})

test_that("feedback for learnr shows a student's text as text", {
  skip_if_not_installed("htmltools")
  feedback <- function(code) {
    as.character(grade_learnr(user_code = code, check_code = "key_number(1)", envir_prep = globalenv())$message)
  }
  expect_match(feedback("stop('<b>bold</b>')"), "&lt;b&gt;bold&lt;/b&gt;", fixed = TRUE)
  expect_match(feedback("<i>3"), "1: &lt;", fixed = TRUE)
  expect_match(feedback("# only a comment"), "fill in the blank")
})

test_that("without learnr, the user is told to install it", {
  skip_if(rlang::is_installed("learnr"), "learnr is installed")
  expect_error(start_tutorial(), "learnr", class = "rlib_error_package_not_found")
})

test_that("the tutorial is listed, grades answers and shows hints in a browser", {
  skip_without_browser()
  skip_if_not_installed("learnr")
  expect_identical(learnr::available_tutorials("minimaxr")$name, "decisions")
  # A copy, because learnr renders beside the source where it may.
  copy <- withr::local_tempdir()
  file.copy(system.file("tutorials/decisions/decisions.Rmd", package = "minimaxr"), copy)
  page <- local_page(function(folder) {
    options(tutorial.storage = "none")
    learnr::run_tutorial(folder, shiny_args = list(launch.browser = FALSE, host = "127.0.0.1"))
  }, list(copy))

  exercise <- '.tutorial-exercise[data-label="mle-risk"]'
  submit <- function(code, says) {
    editor <- js_element(paste(exercise, ".ace_editor"))
    answered <- function() {
      page_click(page, '.topicsList .topic[index="1"]')
      page_wait(page, sprintf("%s && !%s", editor, js_element(paste(exercise, ".btn-tutorial-run.disabled"))))
      page_run(page, sprintf("void ace.edit(%s).setValue(%s)", editor, js_string(code)))
      page_click(page, paste(exercise, ".btn-tutorial-run[data-check]"))
      !inherits(try(page_wait_text(page, paste(exercise, ".alert"), says, 15), silent = TRUE), "try-error")
    }
    # The page does not say when learnr is ready, and a click before then may be lost.
    poll(answered, says, 90)
    page_run(page, paste0(js_element(paste(exercise, ".alert")), ".className"))
  }
  expect_match(submit("~ p * (1 - p)", "that factor is n"), "alert-danger")
  expect_match(submit("theta * (1 - theta) / n", "Correct."), "alert-success")
  expect_match(submit("stop('<b>bold</b>')", "<b>bold</b>"), "alert-danger")
  expect_null(page_run(page, js_element(paste(exercise, ".alert b"))))
  page_click(page, paste(exercise, ".btn-tutorial-hint"))
  page_wait_text(page, ".tutorial-solution-popover", "The rule is unbiased")
})
