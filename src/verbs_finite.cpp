// Entry points for finite decisions and for tuning.
#include "core/bayes/minimise.h"
#include "core/minimax/risk_set.h"
#include "glue.h"

using namespace minimaxr;

// Empty unless they are finitely many.
// [[Rcpp::export(rng = false)]]
std::vector<double> core_actions(const Rcpp::List& spec) { return read_problem(spec).loss->finite_actions(); }

// `risks` has a vector for each rule.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_risk_set(const Rcpp::List& spec, const Rcpp::List& risks,
                         const Rcpp::Function& solve_program) {
  const auto points = Rcpp::as<RiskPoints>(risks);
  const ProgramSolver solver = read_solver(solve_program);
  const std::vector<bool> admissible = admissible_points(points, solver, read_progress(spec["progress"]));
  return Rcpp::List::create(Rcpp::_["admissible"] = admissible,
                            Rcpp::_["chance"] = minimax_mixture(points, admissible, solver));
}

// The global minimum of `risk` between the ends of `grid`, which has a point in each valley.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_tune(const Rcpp::Function& risk, const std::vector<double>& grid) {
  const Function objective = [&](const double value) { return Rcpp::as<double>(risk(value)); };
  const Minimum best = minimise({objective}, grid, {grid.front(), grid.back()});
  return Rcpp::List::create(Rcpp::_["value"] = best.range.middle(), Rcpp::_["unique"] = best.unique);
}
