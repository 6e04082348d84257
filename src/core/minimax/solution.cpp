#include "core/minimax/solution.h"

#include "core/bayes/bayes_risk.h"
#include "core/bayes/bayes_rule.h"
#include "core/minimax/experiment.h"
#include "core/search/maximum.h"

namespace minimaxr {
namespace {

// On counts it is a table of the outcomes that matter, which is quicker than a curve through a rule's kinks.
Rule bayes_rule_of(const Problem& problem, const Play& play, const double slack = 0) {
  const BayesRule rule(problem, Measure::of(play.theta, play.weight));
  if (!problem.model->discrete()) return rule.rule(slack);
  const std::unique_ptr<CountExperiment> counts = count_experiment(problem, *problem.loss);
  std::vector<Segment> steps = counts->steps(Table(counts->blocks()));
  for (std::size_t k = 0; k < steps.size(); ++k) steps[k].value = rule.at(counts->statistic(k)).value;
  return straight_rule(problem, steps);
}

Rule rule_of(const Problem& problem, const Solution& solution) {
  if (!solution.steps.empty()) return straight_rule(problem, solution.steps);
  if (solution.branches.empty()) return bayes_rule_of(problem, solution.play);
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
  RiskFunction risk(problem, bayes_rule_of(problem, play, slack));
  return bayes_risk(problem, risk, prior).value;
}

double largest_risk(const Problem& problem, const Solution& solution) {
  RiskFunction risk(problem, rule_of(problem, solution));
  return find_maximum(problem, risk).risk.value;
}

Solution certified(const Problem& problem, Solution solution) {
  solution.play.lower = least_bayes_risk(problem, solution.play);
  solution.play.upper = largest_risk(problem, solution);
  return solution;
}

}  // namespace minimaxr
