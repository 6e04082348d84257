local_report <- function(env = parent.frame()) {
  skip_on_cran()
  skip_if_no_pandoc()
  input <- file.path(withr::local_tempdir(.local_envir = env), "report.Rmd")
  rmarkdown::draft(input, "comparing-estimators", "minimaxr", edit = FALSE)
}

# The latest rendering of `input` to a format, as Pandoc's Markdown.
read_back <- function(input, format) {
  output <- sub("Rmd$", c(html_document = "html", word_document = "docx")[[format]], input)
  text <- withr::local_tempfile()
  rmarkdown::pandoc_convert(output, "markdown-backtick_code_blocks-fenced_code_blocks-fenced_code_attributes",
    output = text, options = "--wrap=none"
  )
  readLines(text, encoding = "UTF-8")
}

test_that("the template knits to HTML and Word, with its solutions and a described plot", {
  input <- local_report()
  for (format in c("html_document", "word_document")) {
    solved <- rendered_text(input, format)
    expect_match(solved, "^share 0.025 0.5 TRUE", all = FALSE)
    expect_match(solved, "^The minimax risk is 0.01443", all = FALSE)
    expect_match(solved, "^To dominate a rival", all = FALSE)
    expect_no_match(solved, "params")
    # Pandoc's plain text has a picture's alt text in brackets.
    expect_match(solved, "^\\[The risk of each of the three estimators", all = FALSE)
  }
})

test_that("the sheet without solutions writes its numbers out, and shows code that runs alone", {
  input <- local_report()
  # YAML leaves 1e5 as text.
  writeLines(sub('"n": 10 ', '"n": 1e5 ', readLines(input)), input)
  for (format in c("html_document", "word_document")) {
    blank <- rendered_text(input, format, params = list(shape1 = 1e-4, shape2 = 1 / 3, solutions = FALSE))
    expect_match(blank, "tossed 100000 times.*Beta[(]0.0001, 0.3333333[)]", all = FALSE)
    expect_match(blank, "when x is 40000[?]", all = FALSE)
    expect_match(blank, "^Show that no estimator", all = FALSE)
    expect_no_match(blank, "Problem:|max_risk|To dominate|posterior risk|that same number|[0-9]e[+-]|10\\^")

    student <- new.env(parent = globalenv())
    eval(parse(text = grep("^    ", read_back(input, format), value = TRUE)), student)
    found <- estimates(student$model, student$rules, x = student$heads, loss = student$loss)
    expect_equal(found$estimate, (4e4 + c(0, 1e-4, sqrt(1e5) / 2)) / (1e5 + c(0, 1e-4 + 1 / 3, sqrt(1e5))))
  }
})
