// Finitely many actions on continuous data whose likelihood ratios are constant in stretches.
//
// Where the likelihood ratio is constant on a stretch of the data, actions can tie on all of it, and the
// prior does not settle the rule. So the finite game is solved with stretches as its outcomes, and these are
// cut further until the bounds meet. See "Continuous data with ties" in docs/methods.md.
#pragma once

#include "core/minimax/game.h"
#include "core/minimax/solution.h"

namespace minimaxr {

// A user's density on a finite space. The cuts are where the Bayes action of each round's prior changes.
Solution solve_on_stretches(const Problem& problem, const ContinuousModel& model, double tolerance);

// Data that end at theta. The cuts are the states in play, and each round adds the peaks of
// its rule's risk.
Solution solve_on_ending_data(const Game& game);

}  // namespace minimaxr
