# The rows of a result, made fit for a page.

# Blocks of Markdown: the table, and what was left out of it.
report_table <- function(rows, options) {
  most <- options[["rows.print"]] %||% 40
  most <- check_number(most, "at least 1", function(x) x >= 1, arg = "rows.print", call = NULL)
  kept <- rows[spread_rows(rows, floor(most)), ]
  shortened <- if (nrow(kept) < nrow(rows)) {
    sprintf("Showing %d of %d rows. The chunk option `rows.print` allows more.", nrow(kept), nrow(rows))
  }
  rules <- rules_sentence(kept)
  if (!is.null(rules)) kept$rule <- NULL
  # A maximiser is too loosely located for its later digits to mean anything.
  places <- c(if (!has_columns(kept, "max_risk")) c("theta", "norm"), "from", "to", "statistic", "estimate", "value")
  digits <- ifelse(names(kept) == "error", 2, getOption("pillar.sigfig", 4))
  c(markdown_table(Map(cell_text, kept, digits, names(kept) %in% places)), markdown_notes(c(shortened, rules)))
}

# The first rows of a curve would show one corner of one estimator's.
spread_rows <- function(rows, most) {
  all <- seq_len(nrow(rows))
  if (nrow(rows) <= most) {
    return(all)
  }
  labels <- c("estimator", "model", "n", "loss", "prior", if (has_columns(rows, "posterior_risk")) "statistic")
  curves <- split(all, in_order(describe_rows(rows, labels)))
  spread <- lapply(curves, function(curve) curve[evenly(length(curve), most %/% length(curves))])
  notable <- which((rows[["bayes"]] %||% rows[["admissible"]]) %in% TRUE)
  sort(utils::head(union(notable, unlist(spread)), most))
}

# At most `most` of 1 to `size`. Round steps pick round values from a round grid.
evenly <- function(size, most) {
  if (most < 2) {
    return(1L)
  }
  step <- Find(function(step) step * (most - 1) >= size - 1, outer(c(1, 2, 5), 10^(0:9)))
  unique(c(seq(1, size, by = step), size))
}

# The `rule` column is too wide for a page. `NULL` if it must stay, because one label has several rules.
rules_sentence <- function(rows) {
  pairs <- if (has_columns(rows, c("estimator", "rule"))) unique(rows[c("estimator", "rule")])
  if (is.null(pairs) || anyDuplicated(pairs$estimator)) {
    return(NULL)
  }
  pairs <- pairs[which(as.character(pairs$estimator) != pairs$rule), ]
  if (nrow(pairs) == 0) {
    return("")
  }
  own <- paste0(pairs$estimator, ": ")
  rule <- substring(pairs$rule, 1 + nchar(own) * startsWith(as.character(pairs$rule), own))
  paste0("Rules: ", paste(quoted(pairs$estimator), "is", quoted(rule), collapse = "; "), ".")
}

# With `apart`, values get as many more digits as they need to differ.
cell_text <- function(column, digits, apart = FALSE) {
  if (is.matrix(column) || is.data.frame(column)) column <- asplit(as.matrix(column), 1)
  if (is.list(column)) {
    return(vapply(column, list_cell_text, "", digits))
  }
  if (!is.numeric(column)) {
    return(paste(column))
  }
  if (apart) {
    places <- unique(signif(column, 10))
    digits <- Find(function(digits) !anyDuplicated(signif(places, digits)), digits:max(digits, 10))
  }
  # As in a tibble, no digit before the point is rounded away.
  whole <- ifelse(is.finite(column) & abs(column) < 1e15, floor(log10(abs(column))) + 1, 0)
  sprintf("%.*g", as.integer(pmax(digits, whole)), column + 0)
}

list_cell_text <- function(cell, digits) {
  if (!is.atomic(cell)) {
    return(toString(format(cell)))
  }
  text <- listing(cell_text(c(cell), digits))
  if (length(cell) > 1) paste0("(", text, ")") else text
}
