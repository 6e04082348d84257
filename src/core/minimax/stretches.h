// Finitely many actions on continuous data whose likelihood ratios are constant in stretches.
//
// Where the likelihood ratio is constant on a stretch of the data, actions can tie on all of it, and the
// prior does not settle the rule. So the finite game is solved with stretches as its outcomes, and these are
// cut further until the bounds meet. See "Continuous data with ties" in docs/methods.md.
#pragma once

#include "core/minimax/game.h"
#include "core/minimax/solution.h"

namespace minimaxr {

// A user's density. The cuts are its breaks at the `states` and at the atoms of each round's prior, and where
// that prior's Bayes action changes.
Solution solve_on_stretches(const Problem& problem, const ContinuousModel& model,
                            const std::vector<double>& states, double tolerance);

// Data that end at theta. The cuts are the states in play, and each round adds the peaks of
// its rule's risk.
Solution solve_on_ending_data(const Game& game);

}  // namespace minimaxr
