// The routes to a minimax rule, among which `minimax.cpp` chooses. Each returns true bounds, and the
// tolerance that it aimed for.
#pragma once

#include "core/minimax/game.h"
#include "core/minimax/solution.h"

namespace minimaxr {

// A convex loss on finitely many outcomes.
Solution ascend_on_counts(const Game& game);
Solution descend_on_counts(const Game& game);
// The second of those on any outcomes and domain, with the solver's own bounds.
Solution solve_by_programs(const Game& game, const CountExperiment& experiment, const SupportDomain& domain,
                           double tolerance);

// Finitely many actions on continuous data, by a step rule without randomisation.
Solution ascend_on_thresholds(const Game& game);
// A convex loss on continuous data, by a prior with few atoms. Nothing if none seems to be least favourable.
std::optional<Solution> ascend_on_line(const Game& game);
// The same by a prior on a grid.
Solution refine_grid(const Game& game);

}  // namespace minimaxr
