// The Bayes actions that have been found so far, so that none is solved twice. They may also tell where to
// look for the next.
//
// With a monotone likelihood ratio and a loss that has one valley in the truth, the Bayes rule is monotone
// (Karlin and Rubin, 1956). So an action lies between those of its neighbours.
#pragma once

#include <map>

#include "core/bayes/posterior.h"

namespace minimaxr {

// Whether that holds, as far as samples of a user's loss show.
bool has_monotone_rules(const Problem& problem);

class ActionCache {
 public:
  // With `relative`, the rule is closer to a power law than to a line.
  explicit ActionCache(const bool relative) : relative_(relative) {}

  void add(double statistic, const Action& action);
  std::optional<Action> recall(double statistic) const;
  // The rest is only for a monotone rule. This is the action, if its neighbours leave it no room.
  std::optional<Action> pinned(double statistic) const;
  std::optional<Guess> guess(double statistic) const;

 private:
  bool relative_;
  std::map<double, Action> actions_;
};

}  // namespace minimaxr
