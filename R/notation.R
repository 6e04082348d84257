# Textbook notation for labels.

number <- function(x) sprintf("%.7g", x + 0)

# With more digits than `least` where the numbers differ only in later ones.
distinct_numbers <- function(x, least = 7L) {
  digits <- least
  while (digits < 15L && anyDuplicated(signif(unique(x), digits))) digits <- digits + 1L
  sprintf("%.*g", min(15L, digits + (digits > least)), x + 0)
}

term <- function(name, ...) paste0(name, "(", paste(number(c(...)), collapse = ", "), ")")

variance_text <- function(sd) if (sd == 1) "1" else paste0(number(sd), "^2")

interval_text <- function(range, open_below = FALSE) {
  opening <- if (open_below || range[1] == -Inf) "(" else "["
  paste0(opening, toString(distinct_numbers(range)), if (range[2] < Inf) "]" else ")")
}

# Long lists keep their first and last items.
listing <- function(items, most = 5) {
  if (length(items) > most) items <- c(items[seq_len(most - 2)], "...", items[length(items)])
  paste(items, collapse = ", ")
}

code_text <- function(expr, most = 60) {
  text <- deparse(expr, width.cutoff = 500L, backtick = TRUE, control = NULL, nlines = 20L)
  if (length(text) > 1) {
    text <- gsub("^ +| +$| (?= )", "", text, perl = TRUE)
    joined <- endsWith(text[-length(text)], "{") | startsWith(text[-1], "}") | startsWith(text[-1], "else")
    text <- paste0(c("", c("; ", " ")[1 + joined]), text, collapse = "")
  }
  if (nchar(text) > most) paste0(substr(text, 1, most - 3), "...") else text
}

# A vector whose values are all alike reads as that value.
vector_text <- function(x) {
  if (all(x == x[1])) {
    return(number(x[1]))
  }
  paste0("(", listing(number(x[unique(c(seq_len(min(5, length(x))), length(x)))])), ")")
}

# A point of several parameters, whose coordinates are all shown even if they are equal.
point_text <- function(x, digits = 7) paste0("(", listing(number(signif(c(x), digits))), ")")
