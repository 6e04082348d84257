# Ten tosses, four heads: three estimates of the chance of heads, and what each risks.
# From the top of the checkout: Rscript tools/demo.R

source("tools/setup.R")
install_checkout()
library(minimaxr)

coin <- model_binomial(n = 10)
rules <- list(mle = est_mle(), bayes = est_bayes(prior_beta(2, 2)), minimax = est_minimax())

print(estimates(coin, rules, x = 4))
print(max_risk(coin, rules))

figure <- "risk-curves.png"
ggplot2::ggsave(figure, autoplot(risk_curve(coin, rules)), width = 7, height = 4.5, dpi = 150)
cat("The risk curves are in ", figure, "\n", sep = "")
