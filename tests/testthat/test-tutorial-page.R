test_that("the tutorial marks answers in a browser, and keeps the marks", {
  chunk <- function(label, code) c("", sprintf("```{r %s}", label), code, "```")
  page <- local_tutorial(more = c(
    chunk("own-setup", "counts <- model_poisson(n = 4)"), chunk("own, exercise = TRUE", "___"),
    chunk("own-check", "key_risk(counts, est_mle())"), chunk("own-error-check", "key_risk(counts, est_mle())")
  ))
  expect_identical(learnr::available_tutorials("minimaxr")$name, "decisions")
  expect_match(exercise_submit(page, "mle", ""), "no answer so far")
  expect_match(exercise_submit(page, "bayes-rule", "~ 2x"), "^Not yet.*product lack its")
  expect_match(exercise_submit(page, "mle-risk", "theta(1 - theta)"), "theta * (1 - theta)", fixed = TRUE)
  expect_match(exercise_submit(page, "bayes-risk", "stop('<b>bold</b>')"), "<b>bold</b>", fixed = TRUE)
  expect_null(page_run(page, js_element(".alert b")))

  expect_match(exercise_submit(page, "own", "v <- theta / 2\n~ v"), "^Not yet.*constant factor")
  expect_match(exercise_submit(page, "own", "~ theta / 4"), "^Correct")

  chunks <- tutorial_chunks()
  labels <- sub("-solution$", "", grep("-solution$", names(chunks), value = TRUE))
  runs <- withr::local_tempfile()
  for (label in labels) {
    solution <- chunks[[paste0(label, "-solution")]]
    counted <- sprintf("write('run', %s, append = TRUE)\n%s", deparse(runs), solution)
    expect_match(exercise_submit(page, label, counted), "^Correct[^\n]*$", label = label)
  }
  before <- readLines(runs)
  for (again in 1:3) page_reload(page)
  for (label in c(labels, "own")) {
    exercise_open(page, label)
    expect_match(exercise_mark(page, label), "^Correct[^\n]*$", label = label)
  }
  expect_identical(page_run(page, "document.querySelectorAll('.alert-success').length"), length(labels) + 1L)
  expect_identical(readLines(runs), before)
})

test_that("an endless loop stops no other answer, though its page is closed", {
  skip_on_os(c("windows", "mac"))
  page <- local_tutorial()
  started <- withr::local_tempdir()
  for (i in 1:3) {
    exercise_send(page, "mle", sprintf("file.create(%s)\nrepeat Sys.sleep(1)", deparse(file.path(started, i))))
    poll(function() file.exists(file.path(started, i)), "the loop to start")
    page_reload(page)
    tutorial_wait(page)
  }
  expect_match(exercise_submit(page, "mle", "0.4"), "^Correct")
})

test_that("an endless loop is stopped where learnr cannot fork", {
  page <- local_tutorial(forks = FALSE, seconds = 4)
  expect_match(exercise_submit(page, "mle-risk", "while (TRUE) {}\n~ theta * (1 - theta) / n"), "ran out of time")
  page_reload(page)
  tutorial_wait(page)
  expect_match(exercise_mark(page, "mle-risk"), "ran out of time")
  expect_match(exercise_submit(page, "mle", "0.4"), "^Correct")
})

test_that("the tutorial fits a narrow pane, and works by keyboard alone", {
  page <- local_tutorial()
  page_resize(page, 450, 700)
  # Escape lets the focus out of an editor.
  tab_to <- function(selector, ...) {
    there <- sprintf("document.activeElement.matches(%s)", js_string(selector))
    for (i in 1:30) {
      if (page_run(page, there)) break
      page_press(page, "Escape")
      page_press(page, "Tab", ...)
    }
    expect_true(page_run(page, there), label = selector)
  }
  tab_to(exercise_part("mle", ".btn-tutorial-hint"))
  expect_identical(page_run(page, "getComputedStyle(document.activeElement).outlineStyle"), "solid")
  page_press(page, "Enter")
  page_wait_text(page, ".tutorial-solution-popover", "to 0.")
  hint <- js_element(".tutorial-solution-popover .ace_editor")
  last_word <- sprintf("[...%s.querySelectorAll('.ace_comment')].pop()", hint)
  edge <- function(element, side) page_run(page, sprintf("%s.getBoundingClientRect().%s", element, side))
  expect_lte(edge(last_word, "right"), edge(hint, "right"))
  expect_gte(edge(hint, "top"), edge(js_element(exercise_part("mle", ".tutorial-exercise-input")), "bottom"))

  tab_to(".btn-tutorial-next-hint", "Shift")
  page_press(page, "Enter")
  page_wait_text(page, ".tutorial-solution-popover", "4 / 10")

  tab_to(exercise_part("mle", ".tutorial-exercise-code-editor textarea"))
  page_press(page, "a", "Control")
  page$Input$insertText("0.4")
  tab_to(exercise_part("mle", "[data-check]"), "Shift")
  page_press(page, "Enter")
  expect_match(exercise_mark(page, "mle"), "^Correct")
  tab_to(".current .topicActions .btn-primary")
  page_press(page, "Enter")
  page_wait_text(page, ".section.current h2", "Risk")
  for (label in c("crossing", "bounded", "stein", "tosses")) {
    exercise_open(page, label)
    expect_lte(page_run(page, "document.documentElement.scrollWidth"), 450)
  }
})
