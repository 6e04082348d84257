// Which actions are worth a search under a user's loss, whose actions need not be in the units of the truth.
// It is a test of dominance on a geometric grid. See "A user's loss" in docs/methods.md.
#pragma once

#include "core/problem/loss.h"

namespace minimaxr {

struct ActionRange {
  Interval range;      // holds every action that was not found to be dominated
  Interval targets;    // the part of it that holds the best action for each truth that was tried
  bool moved = false;  // it is not the estimand's range
};

// Starts from the estimand's range. An end moves out, as far as the loss is defined and `allowed` lets it, if
// an action beyond it does better at some truth; otherwise the end dominates all those actions. `f` must be
// NaN where it is not defined.
ActionRange find_action_range(const PairFunction& f, const Space& truths, const Interval& allowed,
                              const std::vector<double>& hints);

}  // namespace minimaxr
