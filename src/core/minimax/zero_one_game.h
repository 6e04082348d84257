// Naming the true one of many points, under zero-one loss.
//
// Every point is an atom of the least favourable prior, so the linear program is as large as the space. But
// with a monotone likelihood ratio, a best rule names the points in the order of the data (Karlin and Rubin
// 1956). One pass over the points then shows whether a given risk can be had, and bisection finds the least.
// See "Zero-one loss on many points" in docs/methods.md.
#pragma once

#include "core/minimax/game.h"
#include "core/minimax/solution.h"

namespace minimaxr {

// Whether the game is of that kind, on counts or a built-in density.
bool names_one_of_many(const Game& game);
// The bounds are true in any case, but meet only if the likelihood ratio is monotone.
Solution solve_zero_one_game(const Game& game);

}  // namespace minimaxr
