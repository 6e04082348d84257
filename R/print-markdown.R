# Markdown in which users' text stays text.

# Character references, because R Markdown reads a backslash before a bracket as the start of a formula.
# Every ASCII mark is replaced but , ( ) = / and a decimal point.
markdown_text <- function(text) {
  text <- gsub("[[:space:]]+", " ", text)
  marks <- gregexpr("(?![ ,()=/])[ -/:-@[-`{-~](?<![0-9][.](?=[0-9]))", text, perl = TRUE)
  references <- function(found) sprintf("&#%d;", vapply(found, utf8ToInt, 0L))
  regmatches(text, marks) <- lapply(regmatches(text, marks), references)
  text
}

# Keeps the code spans that quoted() made.
markdown_notes <- function(notes) {
  notes <- gsub("[[:space:]]+", " ", notes)
  spans <- gregexpr("(?<!`)(`+)(?!`).+?(?<!`)\\1(?!`)", notes, perl = TRUE)
  regmatches(notes, spans, invert = TRUE) <- lapply(regmatches(notes, spans, invert = TRUE), markdown_text)
  notes
}

# One paragraph, with a line for each named value.
markdown_fields <- function(fields) {
  paste(sprintf("**%s:** %s", names(fields), markdown_text(fields)), collapse = "  \n")
}

# Pandoc shares out the page by the dashes under the heads. knitr::kable() would count the references as wide text.
# All columns are flush left, as R Markdown's default theme sets every head that way.
markdown_table <- function(cells) {
  columns <- Map(c, names(cells), cells)
  widths <- vapply(columns, function(text) min(max(nchar(text, "width")), 24) + 4, 0)
  dashes <- paste0(":", strrep("-", widths))
  lines <- do.call(paste, c(unname(lapply(columns, markdown_text)), sep = " | "))
  paste0("| ", append(lines, paste(dashes, collapse = " | "), after = 1), " |", collapse = "\n")
}

# The classes stop MathJax 2 and 3 from looking for formulas in the finished page. The line at the side sets the notes
# apart from the author's prose.
markdown_output <- function(blocks) {
  opening <- '<div class="tex2jax_ignore mathjax_ignore" style="border-left: 3px solid #ccc; padding-left: 1em">'
  knitr::asis_output(paste(c("", opening, blocks[nzchar(blocks)], "</div>", ""), collapse = "\n\n"))
}
