// Entry points of the minimax solver.
#include "core/minimax/minimax.h"
#include "glue.h"

using namespace minimaxr;
using Rcpp::_;

namespace {

Rcpp::List wrap_branch(const Branch& branch) {
  return Rcpp::List::create(
      _["chance"] = branch.chance,
      _["from"] = column(branch.steps, [](const Segment& step) { return step.from; }),
      _["value"] = column(branch.steps, [](const Segment& step) { return step.value; }));
}

Rcpp::List wrap_solution(const Solution& solution) {
  const Play& play = solution.play;
  std::vector<Branch> branches = solution.branches;
  if (!solution.steps.empty()) branches.push_back({1, solution.steps});
  return Rcpp::List::create(_["points"] = play.theta, _["weights"] = play.weight, _["lower"] = play.lower,
                            _["upper"] = play.upper, _["tol"] = solution.tolerance,
                            _["branches"] = column<Rcpp::List>(branches, wrap_branch));
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List core_minimax(const Rcpp::List& spec, const double tolerance, const Rcpp::Function& solve_program) {
  return wrap_solution(solve_minimax(read_problem(spec), tolerance, read_solver(solve_program)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_minimax_ball(const Rcpp::List& spec, const double d, const double radius,
                             const double tolerance) {
  return wrap_solution(solve_ball(d, radius, tolerance, read_progress(spec["progress"])));
}
