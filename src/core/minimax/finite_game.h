// Hands a problem with one parameter and finitely many actions to the double oracle method: as rows of masses
// and losses, with a search for the worst thetas if the space is an interval.
#pragma once

#include "core/minimax/double_oracle.h"
#include "core/minimax/experiment.h"
#include "core/minimax/solution.h"

namespace minimaxr {

GameRow game_row(const Problem& problem, const CountExperiment& experiment, double theta);

// One uniform draw serves every outcome, which turns the rule into a mixture of few nonrandomised ones.
std::vector<Branch> branches_of(const BehaviouralRule& rule, const CountExperiment& experiment,
                                const std::vector<double>& actions);

// For data with finitely many outcomes that matter.
Solution solve_finite_game(const Problem& problem, double tolerance);

// The same on the outcomes of an `experiment`. The upper bound is the method's own, not the general search's.
Solution play_finite_game(const Problem& problem, const CountExperiment& experiment, double tolerance);

}  // namespace minimaxr
