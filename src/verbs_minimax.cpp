// Entry points of the minimax solver.
#include "core/minimax/minimax.h"
#include "glue.h"

using namespace minimaxr;
using Rcpp::_;

namespace {

Rcpp::List wrap_solution(const Solution& solution) {
  const Play& play = solution.play;
  return Rcpp::List::create(
      _["points"] = play.theta, _["weights"] = play.weight, _["lower"] = play.lower, _["upper"] = play.upper,
      _["tol"] = solution.tolerance,
      _["from"] = column(solution.steps, [](const Segment& step) { return step.from; }),
      _["value"] = column(solution.steps, [](const Segment& step) { return step.value; }));
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List core_minimax(const Rcpp::List& spec, const double tolerance, const Rcpp::Function& solve_program) {
  const ProgramSolver solver = [&](const Program& program) {
    const Rcpp::List solved = solve_program(program.row, program.column, program.entry, program.bounds);
    return ProgramSolution{numbers(solved, "x"), numbers(solved, "duals")};
  };
  return wrap_solution(solve_minimax(read_problem(spec), tolerance, solver));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_minimax_ball(const Rcpp::List& spec, const double d, const double radius,
                             const double tolerance) {
  return wrap_solution(solve_ball(d, radius, tolerance, read_progress(spec["progress"])));
}
