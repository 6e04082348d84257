// The minimax rule for counts on an interval, among the rules that keep the order of the counts. With a
// monotone likelihood ratio and a monotone estimand, no other rule does better.
//
// A primal-dual interior-point method minimises the top of the risk's highest arch, and its multipliers are
// the prior.
#pragma once

#include "core/minimax/experiment.h"
#include "core/minimax/game.h"
#include "core/minimax/solution.h"

namespace minimaxr {

Solution solve_ordered(const Game& game, const CountExperiment& experiment, double tolerance);

}  // namespace minimaxr
