# The look that all plots share.

# Okabe and Ito's colours without the yellow, which is faint on white. The lengths of the three cycles have no common
# factor, so a long list of series repeats no look.
series_colours <- c("#0072B2", "#D55E00", "#009E73", "#000000", "#CC79A7", "#E69F00", "#56B4E9")
series_lines <- c("solid", "42", "12", "4212", "82", "221262")
series_shapes <- c(21, 24, 22, 25, 23)

# The default size of text in a panel differs between versions of ggplot2.
text_size <- 3.8

in_order <- function(x) if (is.factor(x)) droplevels(x) else factor(x, unique(x))

# A short bracket stays on one line. Code has long stretches without a space, so those are broken.
wrap_text <- function(text, width) {
  word <- sprintf("(?:[^\\s(]{0,%d}[(][^()]{0,%d}[)]\\S{0,2}(?!\\S)|\\S{1,%d})", width %/% 2, width - 2, width)
  add <- function(lines, word) {
    fits <- nchar(sub(".*\n", "", lines)) + nchar(word) < width
    paste0(lines, if (fits) " " else "\n", word)
  }
  long <- nchar(text) > width & grepl("\\S", text)
  words <- regmatches(text[long], gregexpr(word, text[long], perl = TRUE))
  replace(text, long, vapply(words, Reduce, "", f = add))
}

# `notes` add a line to each entry of the legend.
series_scales <- function(series, notes = NULL, panels = 1) {
  labels <- wrap_text(series, 20)
  if (!is.null(notes)) labels <- paste0(labels, "\n", notes)
  guide <- if (panels > 1 && length(series) > 3) ggplot2::guide_legend(ncol = 3, byrow = TRUE) else "legend"
  scale <- function(make, values) {
    make(values = rep_len(values, length(series)), limits = series, labels = labels, guide = guide)
  }
  list(
    scale(ggplot2::scale_colour_manual, series_colours),
    scale(ggplot2::scale_fill_manual, series_colours),
    scale(ggplot2::scale_linetype_manual, series_lines),
    scale(ggplot2::scale_shape_manual, series_shapes)
  )
}

# Panels need the whole width, so their legend goes below.
slide_theme <- function(panels = 1) {
  ggplot2::theme_bw(base_size = 14) +
    ggplot2::theme(
      panel.grid.minor = ggplot2::element_blank(),
      panel.grid.major = ggplot2::element_line(colour = "grey94"),
      panel.spacing = ggplot2::unit(1.2, "lines"),
      strip.background = ggplot2::element_rect(fill = "grey94"),
      legend.position = if (panels > 1) "bottom" else "right",
      legend.title = ggplot2::element_blank(),
      legend.key.width = ggplot2::unit(2.2, "lines"),
      legend.text = ggplot2::element_text(margin = ggplot2::margin(4, 0, 4, 3)),
      plot.subtitle = ggplot2::element_text(size = ggplot2::rel(0.9)),
      plot.caption = ggplot2::element_text(hjust = 0, colour = "grey30", size = ggplot2::rel(0.75)),
      plot.caption.position = "plot",
      plot.title.position = "plot",
      plot.margin = ggplot2::margin(8, 14, 8, 8)
    )
}

no_legend <- function() ggplot2::guides(colour = "none", fill = "none", shape = "none", linetype = "none")

# The text is cut up and never parsed, as it may hold a user's code. Mathematical text cannot wrap, so a long one
# stays plain.
math_text <- function(text, width = 70) {
  if (!nzchar(text)) {
    return(NULL)
  }
  if (nchar(text) > width) {
    return(wrap_text(text, width))
  }
  symbols <- "\\btheta\\b|\\^[0-9]+(?![0-9.])|(?<=^N)[0-9]+(?=[(])|(?<=theta) in (?=[[({])"
  pieces <- regmatches(text, gregexpr(symbols, text, perl = TRUE), invert = NA)[[1]]
  as.call(c(quote(paste), Reduce(typeset, pieces[nzchar(pieces)], list())))
}

# Adds a piece of text to those before it.
typeset <- function(before, piece) {
  last <- length(before)
  attach_as <- function(operator, text) replace(before, last, list(call(operator, before[[last]], text)))
  if (piece == "theta") {
    c(before, quote(theta))
  } else if (last > 0 && grepl("^\\^[0-9]+$", piece)) {
    attach_as("^", substring(piece, 2))
  } else if (identical(before, list("N")) && grepl("^[0-9]+$", piece)) {
    attach_as("[", piece)
  } else if (last > 0 && piece == " in ") {
    attach_as("%in%", "")
  } else {
    c(before, piece)
  }
}

caption_text <- function(sentences) if (length(sentences) > 0) wrap_text(paste(sentences, collapse = " "), 88)
