// Minimax rules for a convex loss, or finitely many actions, on a bounded space. `minimax.cpp` has the table
// of routes, and docs/methods.md the methods.
#pragma once

#include "core/minimax/solution.h"

namespace minimaxr {

Solution solve_minimax(const Problem& problem, std::optional<double> tolerance);

// The problem with a user's function of theta added to its loss.
Problem with_floor(const Problem& problem, const BatchFunction& floor, std::vector<double> hints);

using GameSolver = std::function<Solution(const Problem& game)>;

// The bounds are on the least greatest excess of a rule's risk over the `rival`'s, which must be finite.
Solution solve_relative(const Problem& problem, RiskFunction& rival, const GameSolver& solve);

// For a normal mean in a ball of `d` dimensions. The `ray` gives the standard error and the range of the
// mean's length. The loss is `unit` times the squared distance in standard errors. The prior's thetas are the
// radii of spheres.
Solution solve_ball(const Problem& ray, double d, double unit, std::optional<double> tolerance);

}  // namespace minimaxr
