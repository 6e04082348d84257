// What a solver returns, and its bounds as the general risk and search kernels find them. See "Bounds" in
// docs/methods.md.
#pragma once

#include "core/minimax/support_domain.h"
#include "core/risk/risk_function.h"

namespace minimaxr {

struct Solution {
  PriorBounds bounds;
  std::vector<Segment> steps{};  // the rule; if there are none, it is the Bayes rule of the prior
  double tolerance = 0;
  std::vector<Branch> branches{};  // if there are any, the rule is their mixture
  // The size of the terms of the risk, such as gains and losses, where those may cancel in it.
  double scale = 0;
  bool searched = false;  // the upper bound rests on samples of a user's code
  std::string algorithm{};
  double peak = kNaN;  // the theta of the highest risk, if that is a ripple which a search could miss
};

// The prior's Bayes rule, to within `slack`.
Rule bayes_rule_of(const Problem& problem, const PriorBounds& prior, double slack = 0);
// The global maximum of a risk that is expected to peak near the atoms of the prior, plus its quadrature
// error.
double largest_risk(const Problem& problem, RiskFunction& risk, const PriorBounds& prior);
// The Bayes risk of the prior's own Bayes rule.
double least_bayes_risk(const Problem& problem, const PriorBounds& prior);
// The global maximum risk of the solution's rule.
double largest_risk(const Problem& problem, const Solution& solution);
// Takes both bounds from those two, where a method's own may have missed something.
Solution certified(const Problem& problem, Solution solution);

}  // namespace minimaxr
