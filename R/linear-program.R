# The core builds linear programs, and calls this to solve them.

# Maximises the last variable, subject to x >= 0 and A x <= bounds. Rows and columns count from 0.
solve_program <- function(row, column, entry, bounds) {
  solved <- lpSolve::lp("max", c(numeric(max(column)), 1),
    const.dir = rep("<=", length(bounds)), const.rhs = bounds, dense.const = cbind(row + 1, column + 1, entry),
    compute.sens = 1, scale = 0
  )
  if (solved$status == 0) list(x = solved$solution, duals = solved$duals) else list(x = NULL, duals = NULL)
}
