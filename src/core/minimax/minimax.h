// Minimax rules for a convex loss, or finitely many actions, on a bounded space.
#pragma once

#include "core/minimax/programs.h"

namespace minimaxr {

// The widest space, in standard errors.
constexpr double kWidestArena = 128;

// A `tolerance` of NaN asks for the default.
Solution solve_minimax(const Problem& problem, double tolerance, const ProgramSolver& solver);

// For the mean of N(theta, I) in `d` dimensions with |theta| <= radius, under squared loss. The prior's
// thetas are the radii of spheres.
Solution solve_ball(double d, double radius, double tolerance, const Progress& progress);

constexpr double kDefaultTolerance = 1e-8;

}  // namespace minimaxr
