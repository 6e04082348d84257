# Where a curve must not be joined.

# For one curve, sorted by x: the `piece` that each point belongs to, and its `end`. That is "open" for a one-sided
# limit, "closed" for the value at a jump or a point that stands alone, and otherwise NA.
#
# A default grid of thetas brackets each jump within rounding. A `coarse` grid does not, so there a jump is a step far
# steeper than those around it, and its ends are unknown.
curve_pieces <- function(x, y, coarse = FALSE) {
  size <- length(x)
  rise <- abs(diff(y))
  rise[y[-1] == y[-size]] <- 0
  finite <- y[is.finite(y)]
  height <- if (length(finite) > 0) max(diff(range(finite)), 1e-6 * abs(finite)) else 0
  tight <- diff(x) <= min(4e-12 * max(abs(x)), 1e-6 * diff(range(x)))
  jump <- tight & rise > 0.002 * height
  cut <- jump | is.infinite(rise)
  if (coarse && size > 5) {
    slope <- pmin(rise / pmax(diff(x), .Machine$double.xmin), .Machine$double.xmax)
    cut <- cut | (rise > 0.02 * height & slope > 20 * stats::runmed(slope, 5, endrule = "keep"))
  }
  piece <- cumsum(c(TRUE, cut))

  # The point of a bracket itself has a neighbour within rounding on each side that the curve reaches.
  inner <- c(TRUE, tight) & c(tight, TRUE)
  beside_jump <- c(FALSE, jump) | c(jump, FALSE)
  limit <- !inner & (c(FALSE, jump & inner[-size]) | c(jump & inner[-1], FALSE))
  alone <- tabulate(piece)[piece] == 1
  list(piece = piece, end = ifelse(limit, "open", ifelse(beside_jump | alone, "closed", NA)))
}

# The same for all the curves of a plot, as columns.
with_pieces <- function(rows, x, y, series, coarse) {
  rows <- rows[order(rows$panel, rows[[series]], rows[[x]]), ]
  rows$piece <- ""
  rows$end <- NA_character_
  for (i in split(seq_len(nrow(rows)), list(rows$panel, rows[[series]]), drop = TRUE, sep = "\r")) {
    found <- curve_pieces(rows[[x]][i], rows[[y]][i], coarse)
    rows$piece[i] <- paste(i[1], found$piece)
    rows$end[i] <- found$end
  }
  rows
}
