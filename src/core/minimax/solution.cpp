#include "core/minimax/solution.h"

#include "core/bayes/bayes_risk.h"
#include "core/bayes/bayes_rule.h"
#include "core/search/maximum.h"

namespace minimaxr {
namespace {

Rule rule_of(const Problem& problem, const Solution& solution) {
  if (!solution.steps.empty()) return straight_rule(problem, solution.steps);
  if (solution.branches.empty())
    return BayesRule(problem, Measure::of(solution.play.theta, solution.play.weight)).rule();
  std::vector<Rule> parts;
  std::vector<double> chances;
  for (const Branch& branch : solution.branches) {
    parts.push_back(straight_rule(problem, branch.steps));
    chances.push_back(branch.chance);
  }
  return mixed_rule(parts, chances);
}

}  // namespace

double least_bayes_risk(const Problem& problem, const Play& play) {
  const Measure prior = Measure::of(play.theta, play.weight);
  // The Bayes risk is stationary in the rule, so half of the rule's digits give all of its own.
  const Space& space = problem.space;
  const double slack = space.points.empty()
                           ? 1e-7 * problem.estimand->range(space).width() /
                                 std::max(1.0, space.range.width() / problem.model->resolution())
                           : 0;
  RiskFunction risk(problem, BayesRule(problem, prior).rule(slack));
  return bayes_risk(problem, risk, prior).value;
}

double largest_risk(const Problem& problem, const Solution& solution) {
  RiskFunction risk(problem, rule_of(problem, solution));
  return find_maximum(problem, risk).risk.value;
}

}  // namespace minimaxr
