# The sentences below a table. Its body is left out, as the layout belongs to pillar and the errors to the platform.
print_notes <- function(x) {
  lines <- format(x, width = 100, n = Inf)
  writeLines(lines[-seq_len(max(grep("^( *[0-9]+ |#)", lines)))])
}
