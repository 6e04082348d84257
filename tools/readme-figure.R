# Redraws the README's picture by running its second example, so that the two cannot drift apart.
# From the top of the checkout, with the package installed: Rscript tools/readme-figure.R

library(minimaxr)
readme <- readLines("README.md")
start <- grep("^```r", readme)[2]
end <- start + match("```", readme[-seq_len(start)])
plot <- eval(parse(text = readme[(start + 1):(end - 1)]))
ggplot2::ggsave("man/figures/README-max-risk.png", plot, width = 7, height = 4, dpi = 130)
