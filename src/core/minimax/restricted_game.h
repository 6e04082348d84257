// A game on finitely many outcomes, in which nature is restricted to a few states. This is all that the
// exchange method knows of a problem.
#pragma once

#include <vector>

namespace minimaxr {

struct StateRow {
  std::vector<double> mass;    // of each outcome, times the loss's weight
  std::vector<double> values;  // the loss of each action, or each coordinate of the truth
  double floor = 0;            // as in `State`, for a game of estimation
};

// Outcome by outcome, a number for each of a row's values: the action's chance, or the coordinate's estimate.
using RuleTable = std::vector<double>;

struct Strategies {
  RuleTable rule;
  std::vector<double> prior;  // of each state
  double lower;               // the Bayes risk of that prior
};

class RestrictedGame {
 public:
  virtual ~RestrictedGame() = default;

  virtual double risk(const RuleTable& rule, const StateRow& row) const = 0;
  // The Bayes rule of a prior whose weights add to 1.
  virtual Strategies respond(const std::vector<StateRow>& rows, const std::vector<double>& prior) const = 0;
  // A rule and a prior whose bounds are within `gap`, if it can. The `guess` at the prior is positive.
  virtual Strategies solve(const std::vector<StateRow>& rows, const std::vector<double>& guess,
                           double gap) const = 0;
  // The prior's mean of how far the loss can fall below 0.
  virtual double gain(const std::vector<StateRow>&, const std::vector<double>&) const { return 0; }
  // Rules that are simpler than this one and may be as good, given a least favourable prior. Simplest first.
  virtual std::vector<RuleTable> simplified(const RuleTable&, const std::vector<StateRow>&,
                                            const std::vector<double>&) const {
    return {};
  }
};

}  // namespace minimaxr
