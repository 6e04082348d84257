// The routes to a minimax rule, among which `minimax.cpp` chooses. Each returns true bounds, and the
// tolerance that it aimed for.
#pragma once

#include "core/minimax/game.h"
#include "core/minimax/solution.h"

namespace minimaxr {

// A convex loss on finitely many outcomes.
Solution ascend_on_counts(const Game& game);
Solution descend_on_counts(const Game& game);

// Finitely many actions on continuous data, by a step rule without randomisation.
Solution ascend_on_thresholds(const Game& game);
// A convex loss on continuous data, by a prior with few atoms. Nothing if none seems to be least favourable.
std::optional<Solution> ascend_on_line(const Game& game);
// The same on an interval, by a prior with a density, which is returned as a grid of atoms.
Solution spread_prior(const Game& game);
// The same on a finite space. Nothing unless its points lie close enough to stand for an interval.
std::optional<Solution> spread_prior_on_points(const Game& game);
// The same on a finite space, by a step rule.
Solution ascend_on_points(const Game& game);
// The same for a linear loss and a user's density, whose likelihood ratios may be constant between its
// breaks.
Solution solve_points_on_stretches(const Game& game);

}  // namespace minimaxr
