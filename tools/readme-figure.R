# Redraws the README's picture by running its first example, so that the two cannot drift apart.
# From the top of the checkout, with the package installed: Rscript tools/readme-figure.R

readme <- readLines("README.md")
fences <- grep("^```", readme)
plot <- eval(parse(text = readme[(fences[1] + 1):(fences[2] - 1)]))
ggplot2::ggsave("man/figures/README-max-risk.png", plot, width = 7, height = 4, dpi = 130)
