# A finite game, against one linear program.

# 30 states, 40 outcomes and 20 actions ----------------------------------------------------------------------------

prob <- prop.table(matrix(rexp(30 * 40), 30), 1)
costs <- matrix(runif(30 * 20), 30)

# One variable for the chance of each action at each outcome, and one for the largest risk.
whole_program <- function(...) {
  risks <- prob[, rep(1:40, each = 20)] * costs[, rep(1:20, 40)]
  constraints <- rbind(cbind(risks, -1), cbind(diag(40) %x% t(rep(1, 20)), 0))
  lpSolve::lp("min", c(numeric(800), 1), constraints, rep(c("<=", "="), c(30, 40)), rep(0:1, c(30, 40)))$objval
}

compare(
  "Finite game, minimax risk, 30 states, 40 outcomes, 20 actions",
  reference = whole_program(),
  entries = list(
    minimaxr = entry(function(...) minimax(model_finite(prob), loss_table(costs))$upper),
    lpSolve = entry(whole_program)
  )
)
