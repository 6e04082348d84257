// The minimax rule among finitely many actions, for data with finitely many outcomes that matter.
//
// The risk is linear in the chance of each action at each outcome, so the rule solves a linear program and
// the prior is its dual. The program starts small. Each round adds the thetas at which the rule does worst,
// and the actions that do best against the prior. On a finite space, a smoothed game picks the first actions.
#pragma once

#include "core/minimax/programs.h"

namespace minimaxr {

Solution solve_finite_game(const Problem& problem, double tolerance, const ProgramSolver& solver);

// The same on the outcomes of an `experiment`, with the upper bound as the game itself saw it.
Solution play_finite_game(const Problem& problem, const CountExperiment& experiment, double tolerance,
                          const ProgramSolver& solver);

}  // namespace minimaxr
