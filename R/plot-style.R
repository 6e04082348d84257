# The look that all plots share.

# Okabe and Ito's colours without the yellow, which is faint on white. The lengths of the three cycles have no common
# factor, so a long list of series repeats no look.
series_colours <- c("#0072B2", "#D55E00", "#009E73", "#000000", "#CC79A7", "#E69F00", "#56B4E9")
series_lines <- c("solid", "42", "12", "4212", "82", "221262")
series_shapes <- c(21, 24, 22, 25, 23)
series_looks <- list(colour = series_colours, linetype = series_lines, shape = series_shapes)

# The default size of text in a panel differs between versions of ggplot2.
text_size <- 3.8
corner_text_size <- 1.2 * text_size

in_order <- function(x) if (is.factor(x)) droplevels(x) else factor(x, unique(x))

slide_text_size <- 14

# Marks the package's own place for a legend, which gives way on a narrow page.
own_place <- function(side) structure(side, own = TRUE)

# Panels need the whole width, so their legend goes below.
slide_theme <- function(panels = 1) {
  ggplot2::theme_bw(base_size = slide_text_size) +
    ggplot2::theme(
      panel.grid.minor = ggplot2::element_blank(),
      panel.grid.major = ggplot2::element_line(colour = "grey94"),
      panel.spacing = ggplot2::unit(1.2, "lines"),
      strip.background = ggplot2::element_rect(fill = "grey94"),
      legend.position = own_place(if (panels > 1) "bottom" else "right"),
      plot.subtitle = ggplot2::element_text(size = ggplot2::rel(0.9)),
      plot.caption = ggplot2::element_text(hjust = 0, colour = "grey30", size = ggplot2::rel(0.75)),
      plot.title.position = "plot",
      plot.margin = ggplot2::margin(8, 14, 8, 8)
    )
}
