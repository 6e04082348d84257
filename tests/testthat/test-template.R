test_that("the template knits to HTML and Word, with and without its solutions", {
  skip_on_cran()
  skip_if_no_pandoc()
  input <- file.path(withr::local_tempdir(), "report.Rmd")
  rmarkdown::draft(input, "comparing-estimators", "minimaxr", edit = FALSE)
  for (format in c("html_document", "word_document")) {
    solved <- rendered_text(input, format)
    expect_match(solved, "^share 0.025 0.5 TRUE", all = FALSE)
    expect_match(solved, "^The minimax risk is 0.01443", all = FALSE)
    expect_match(solved, "^To dominate a rival", all = FALSE)

    blank <- rendered_text(input, format, params = list(n = 25, shape1 = 3, solutions = FALSE))
    expect_match(blank, "tossed 25 times.*Beta[(]3, 2[)]", all = FALSE)
    expect_match(blank, "^Show that no estimator", all = FALSE)
    expect_no_match(blank, "Problem:|max_risk|To dominate|posterior risk|that same number")
  }
})
