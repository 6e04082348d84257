tutorial_folder <- function() system.file("tutorials/decisions", package = "minimaxr")

# The code of the tutorial's chunks, by label.
tutorial_chunks <- function() {
  lines <- readLines(file.path(tutorial_folder(), "decisions.Rmd"), encoding = "UTF-8")
  starts <- grep("^```[{]r ", lines)
  ends <- which(lines == "```")
  chunks <- lapply(starts, function(start) paste(lines[(start + 1):(min(ends[ends > start]) - 1)], collapse = "\n"))
  rlang::set_names(chunks, sub("^```[{]r ([^,}]+).*", "\\1", lines[starts]))
}

# The variables that the tutorial gives every exercise.
tutorial_setup <- function() {
  prepared <- new.env(parent = globalenv())
  eval(Filter(function(step) rlang::is_call(step, "<-"), parse(text = tutorial_chunks()$setup)), prepared)
  prepared
}

tutorial_grade <- function(label, code) {
  key <- tutorial_chunks()[[paste0(label, "-code-check")]]
  grade_learnr(user_code = code, check_code = key, envir_prep = tutorial_setup())
}

# In a browser ----

# Serves a copy, because learnr renders beside the source where it may. Without `forks`, learnr runs answers as it does
# on Windows and macOS. The lines in `more` are added at the end.
local_tutorial <- function(forks = TRUE, seconds = 60, more = NULL, env = parent.frame()) {
  skip_without_browser()
  skip_if_not_installed("learnr")
  copy <- withr::local_tempdir(.local_envir = env)
  file.copy(file.path(tutorial_folder(), c("decisions.Rmd", "css", "js")), copy, recursive = TRUE)
  source <- file.path(copy, "decisions.Rmd")
  writeLines(c(sub("timelimit = [0-9]+", paste("timelimit =", seconds), readLines(source)), more), source)
  page <- local_page(function(folder, forks) {
    options(tutorial.storage = learnr::filesystem_storage(file.path(folder, "answers")))
    if (!forks) options(tutorial.exercise.evaluator = learnr:::inline_evaluator)
    learnr::run_tutorial(folder, shiny_args = list(launch.browser = FALSE, host = "127.0.0.1"))
  }, list(copy, forks), env)
  tutorial_wait(page)
}

# A click is lost until learnr has restored what it stored.
tutorial_wait <- function(page) {
  page_wait(page, "performance.getEntriesByType('resource').some(entry => entry.name.includes('restore_state'))")
  invisible(page)
}

exercise_part <- function(label, selector = "") sprintf('.tutorial-exercise[data-label="%s"] %s', label, selector)

exercise_open <- function(page, label) {
  topic <- paste0(js_element(exercise_part(label)), ".closest('.section.level2')")
  page_run(page, sprintf("void (location.hash = %s.id)", topic))
  page_wait(page, paste0(topic, ".classList.contains('current')"))
}

exercise_send <- function(page, label, code) {
  exercise_open(page, label)
  page_wait(page, paste0("!", js_element(exercise_part(label, ".btn-tutorial-run.disabled"))))
  editor <- js_element(exercise_part(label, ".tutorial-exercise-code-editor"))
  page_run(page, sprintf("void ace.edit(%s).setValue(%s)", editor, js_string(code)))
  page_run(page, paste0(js_element(exercise_part(label, ".tutorial-exercise-output")), ".replaceChildren()"))
  page_click(page, exercise_part(label, ".btn-tutorial-run[data-check]"))
}

# All that the page shows below the exercise, once it is marked.
exercise_mark <- function(page, label) {
  page_wait(page, js_element(exercise_part(label, ".alert")))
  trimws(page_text(page, exercise_part(label, ".tutorial-exercise-output")))
}

exercise_submit <- function(page, label, code) {
  exercise_send(page, label, code)
  exercise_mark(page, label)
}
