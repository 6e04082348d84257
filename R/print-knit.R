#' Results in reports
#'
#' In R Markdown, a result or a [minimax()] fit that stands alone on a line of a chunk becomes a table, with the
#' problem above it and the notes below it, as at the console. The example makes a report to start from.
#'
#' * A result of more than 40 rows is thinned to evenly spaced rows for each estimator, and says so. The chunk option
#'   `rows.print` sets another limit, such as `rows.print = Inf`.
#' * Numbers have four significant digits however small they are, and places have more if they need them to differ.
#'   `options(pillar.sigfig = 7)` asks for more, here and at the console.
#' * The column `error` is shown only if a row was simulated, or if an error could reach the digits that are shown. In
#'   the other rows it is then shown as 0. It is always in the result, in full.
#' * Progress bars stay out of the document.
#' * Labels are shown as you typed them, and never read as Markdown, HTML or formulas.
#' * A model, loss, prior or estimator in inline code gives its label, as it does in [paste()], and a fit its title.
#'   A fit's `$estimator` gives the rule in words, if it has steps or is linear.
#' * `print(result)` gives the console's layout.
#'
#' @name reports
#' @examplesIf rlang::is_installed("rmarkdown")
#' file <- tempfile(fileext = ".Rmd")
#' report <- rmarkdown::draft(file, "comparing-estimators", "minimaxr", edit = FALSE)
#' \dontrun{
#' rmarkdown::render(report, "word_document", params = list(n = 25, solutions = FALSE))
#' }
NULL

#' @exportS3Method knitr::knit_print
knit_print.minimaxr_result <- function(x, options = NULL, inline = FALSE, ...) {
  if (inline && ncol(x) > 1) {
    refuse(c(
      "A table does not fit into inline code.",
      i = "Pick a column with {.code $} or {.fn dplyr::pull}, or put the result in a chunk."
    ), call = NULL)
  }
  if (inline || !knits_markdown() || ncol(x) == 0) {
    return(NextMethod())
  }
  parts <- result_parts(x)
  markdown_output(c(markdown_fields(parts$shared), report_table(parts$rows, options), markdown_notes(parts$notes)))
}

#' @exportS3Method knitr::knit_print
knit_print.minimaxr_fit <- function(x, options = NULL, inline = FALSE, ...) {
  x <- upgrade(x)
  if (inline) {
    return(inline_text(fit_title(x)))
  }
  if (!knits_markdown()) {
    return(NextMethod())
  }
  atoms <- tidy(x)
  if (has_columns(atoms, "theta1")) atoms$theta <- NULL
  places <- intersect(names(atoms), c("theta", "radius", coordinate_columns$theta))
  atoms[places] <- lapply(atoms[places], function(place) if (is.list(place)) place else zapsmall(place, 8))
  table <- if (nrow(atoms) > 0) report_table(by_name(atoms), options)
  markdown_output(c(markdown_text(fit_title(x)), markdown_fields(fit_fields(x)), table))
}

#' @exportS3Method knitr::knit_print
knit_print.minimaxr_noun <- function(x, inline = FALSE, ...) {
  if (inline) inline_text(as.character(x)) else NextMethod()
}

# Markdown and HTML share their character references.
inline_text <- function(text) {
  if (isTRUE(knitr::opts_knit$get("out.format") %in% c("markdown", "html"))) {
    return(knitr::asis_output(markdown_text(text)))
  }
  if (knitr::is_latex_output()) {
    marks <- gregexpr("[#$%&_{}^~\\<>|]", text)
    regmatches(text, marks) <- lapply(regmatches(text, marks), function(found) {
      sprintf("\\texttt{\\symbol{%d}}", vapply(found, utf8ToInt, 0L))
    })
  }
  knitr::asis_output(text)
}

# knitr also weaves LaTeX and plain HTML, where Markdown would be shown raw.
knits_markdown <- function() identical(knitr::opts_knit$get("out.format"), "markdown")
