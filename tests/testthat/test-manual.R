# The README and the lessons' sources are at hand only in a checkout.
checkout_file <- function(path) {
  file <- test_path("..", "..", path)
  skip_if_not(file.exists(file), "not run from a checkout")
  file
}

test_that("the README's first example prints what it shows", {
  readme <- readLines(checkout_file("README.md"))
  fences <- grep("^```", readme)
  example <- readme[(fences[1] + 1):(fences[2] - 1)]
  printed <- capture.output(source(exprs = parse(text = example), local = new.env(), print.eval = TRUE))
  # The solver's tolerance leaves the later digits to the platform.
  settled <- function(lines) gsub("([.][0-9]{7})[0-9]+", "\\1", lines)
  expect_identical(settled(printed), settled(sub("^#> ", "", grep("^#>", example, value = TRUE))))
})

test_that("every plot in the lessons has alt text", {
  for (lesson in list.files(checkout_file("vignettes"), "[.]Rmd$", full.names = TRUE)) {
    text <- paste(readLines(lesson), collapse = "\n")
    chunks <- regmatches(text, gregexpr("(?s)```\\{r.*?```", text, perl = TRUE))[[1]]
    expect_match(grep("autoplot(", chunks, fixed = TRUE, value = TRUE), "#| fig.alt: ", fixed = TRUE, info = lesson)
  }
})
