skip_if_no_pandoc <- function() {
  skip_if_not_installed("rmarkdown")
  skip_if_not(rmarkdown::pandoc_available())
}

# What a reader sees in a rendered file, with a line for each paragraph or table row.
rendered_text <- function(input, format, ..., envir = new.env(parent = parent.frame())) {
  output <- rmarkdown::render(input, format, quiet = TRUE, envir = envir, ...)
  text <- withr::local_tempfile()
  rmarkdown::pandoc_convert(output, "plain", output = text, options = c("--wrap=none", "--columns=1000"))
  gsub(" +", " ", trimws(readLines(text, encoding = "UTF-8")))
}

# The Markdown that a chunk makes of `x`, with its character references decoded.
knitted <- function(x, chunk = "") {
  skip_if_not_installed("knitr")
  text <- knitr::knit(text = c(sprintf("```{r, echo = FALSE, error = FALSE, %s}", chunk), "x", "```"), quiet = TRUE)
  found <- gregexpr("&#[0-9]+;", text)
  regmatches(text, found) <- list(intToUtf8(gsub("\\D", "", regmatches(text, found)[[1]]), multiple = TRUE))
  strsplit(text, "\n")[[1]]
}

knitted_table <- function(...) {
  utils::read.table(text = grep("^[|] [^:]", knitted(...), value = TRUE), sep = "|", header = TRUE, strip.white = TRUE)
}
