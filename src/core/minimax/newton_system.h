// The linear algebra of the solver: a Gram matrix plus a diagonal, factorised once for two right-hand sides.
#pragma once

#include "core/minimax/player.h"

namespace minimaxr {

// Solves (P P' + diag(diagonal)) x = b, where the rows of P are the pulls, for each b.
std::array<std::vector<double>, 2> solve_gram(const std::vector<Pull>& pulls,
                                              const std::vector<double>& diagonal,
                                              std::array<std::vector<double>, 2> sides);

}  // namespace minimaxr
