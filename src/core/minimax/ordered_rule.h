// The minimax rule for counts on an interval, among the rules that keep the order of the counts. With a
// monotone likelihood ratio and a monotone estimand, no other rule does better.
//
// The risk is held as the largest of many smooth arches, the top of each being a smooth convex function of
// the estimates. A primal-dual interior-point method minimises the highest top, and the multipliers are the
// prior. Under a linear loss, arch k is the risk as it would be if just the first k estimates lay below the
// truth. Under a loss with a continuous slope, an arch is the risk on a short stretch of the space.
#pragma once

#include "core/minimax/experiment.h"
#include "core/minimax/game.h"
#include "core/minimax/solution.h"

namespace minimaxr {

Solution solve_ordered(const Game& game, const CountExperiment& experiment, double tolerance);

}  // namespace minimaxr
