# The core builds linear programs, and calls this to solve them.

# Maximises the last variable, subject to x >= 0 and A x <= bounds. Rows and columns count from 0.
# lpSolve ignores interrupts, so a program that may take over a second gets a process of its own, which one can end.
solve_program <- function(row, column, entry, bounds, largest = 1e8) {
  program <- list("max", c(numeric(max(column)), 1),
    const.dir = rep("<=", length(bounds)), const.rhs = bounds, dense.const = cbind(row + 1, column + 1, entry),
    compute.sens = 1, scale = 0
  )
  solve <- function(program) do.call(lpSolve::lp, program)[c("status", "solution", "duals")]
  solved <- if (prod(length(bounds), length(entry)) > largest) callr::r(solve, list(program)) else solve(program)
  if (solved$status == 0) list(x = solved$solution, duals = solved$duals) else list(x = NULL, duals = NULL)
}
