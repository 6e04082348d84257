# Admissibility and the minimax mixture in risk_set().

# The risk set of all rules, with each rule's `actions`, read from its name, and its `risks`, in rows.
all_rules_set <- function(judge, model, prob, table) {
  loss <- call("loss_table", matrix_call(table))
  found <- judge$run(call("risk_set", model, call("all_rules", model, loss), loss))
  actions <- do.call(rbind, lapply(strsplit(gsub("[()]", "", found$estimator), ", "), as.integer))
  list(found = found, actions = actions, risks = t(apply(actions, 1, function(a) rowSums(prob * table[, a]))))
}

matrix_call <- function(x) call("matrix", c(x), nrow(x))

judge_mixture <- function(judge, set, value, slack) {
  chances <- set$found$minimax_weight
  judge$claim("the minimax weights are chances", all(chances >= 0) && abs(sum(chances) - 1) < 1e-9)
  judge$bound("minimax risk against the mixture's", value, max(chances %*% set$risks), slack * value)
}

# By Neyman and Pearson's lemma, just the thresholds on the count are admissible.
sweep_set_two_states <- function(judge) {
  n <- sample(2:6, 1)
  rare <- function() one_of(1e-10^(1 / n), log_uniform(1e-10^(1 / n), 0.4))
  points <- c(rare(), one_of(0.5, 1 - rare()))
  prob <- outer(points, 0:n, function(t, x) stats::dbinom(x, n, t))
  table <- rbind(c(0, sample(5, 1)), c(sample(5, 1), 0))
  set <- all_rules_set(judge, bquote(model_binomial(.(n), space = space_points(.(points)))), prob, table)
  threshold <- !apply(set$actions, 1, is.unsorted)
  judge$claim("a threshold is said to be inadmissible", all(set$found$admissible[threshold]))
  judge$claim("a rule that is no threshold is said to be admissible", !any(set$found$admissible[!threshold]))
  edge <- set$risks[threshold, ][order(set$risks[threshold, 1]), ]
  excess <- edge[, 1] - edge[, 2]
  sides <- sum(excess < 0) + 0:1
  judge_mixture(judge, set, stats::weighted.mean(edge[sides, 1], abs(excess[rev(sides)])), 1e-8)
}

sweep_set_three_states <- function(judge) {
  prob <- proportions(matrix(stats::rexp(3 * sample(2:3, 1)), 3), 1)
  table <- matrix(stats::runif(3 * sample(2:3, 1)), 3) * log_uniform(1e-10, 1e6)
  set <- all_rules_set(judge, call("model_finite", matrix_call(prob)), prob, table)
  risks <- set$risks
  bayes <- apply(risks %*% matrix(stats::rexp(600) + 0.01, 3), 2, which.min)
  judge$claim("the Bayes rule of a positive prior is said to be inadmissible", all(set$found$admissible[bayes]))
  pairs <- expand.grid(a = unique(bayes), b = unique(bayes), share = 0:10 / 20)
  mixtures <- t(pairs$share * risks[pairs$a, ] + (1 - pairs$share) * risks[pairs$b, ])
  dominated <- apply(risks, 1, function(risk) any(colSums(mixtures < risk * (1 - 1e-6)) == 3))
  judge$claim("a dominated rule is said to be admissible", !any(set$found$admissible[dominated]))
  # The least Bayes risk is concave in the prior, and its maximum is the minimax risk.
  top <- function(f) max(f(0), f(1), stats::optimize(f, 0:1, maximum = TRUE, tol = 1e-10)$objective)
  value <- top(function(p) top(function(q) min(risks %*% c(p, (1 - p) * c(q, 1 - q)))))
  judge_mixture(judge, set, value, 1e-6)
}
