# A binomial count that the package knows only as a user's code.
coded_count <- function(size, ...) {
  model_discrete(function(x, theta) dbinom(x, size, theta), 0:size, ..., space = c(0, 1))
}

random_chances <- function(states, outcomes) prop.table(matrix(stats::rexp(states * outcomes), states), 1)

screening <- function() model_finite(rbind(c(0.7, 0.2, 0.1), c(0.1, 0.3, 0.6)))

screening_costs <- function() loss_table(rbind(c(0, 2), c(3, 0)))

# The risks of every plain rule, a row for each, by enumeration.
enumerated_risks <- function(prob, table) {
  rules <- as.matrix(rev(expand.grid(rep(list(seq_len(ncol(table))), ncol(prob)))))
  unname(t(apply(rules, 1, function(rule) rowSums(prob * table[, rule]))))
}

expect_solved <- function(fit, value) {
  testthat::expect_identical(fit$status, "solved")
  expect_close(c(fit$lower, fit$upper), value, 2e-8)
}
