// The game-solving kernel: nature's least favourable prior.
//
// The Bayes risk is concave in a prior's weights, and its gradient is the Bayes rule's risk. A primal-dual
// interior-point method maximises it, with Newton steps on the weights and the atoms' places together. Peaks
// of the risk that have no atom get one, and atoms that meet are merged.
#pragma once

#include "core/minimax/arena.h"
#include "core/minimax/player.h"

namespace minimaxr {

struct Atom {
  double place;
  double weight;
  double slack = 0;  // how far its risk lies below the common level
  bool fixed = false;
};

// Atoms at the corners and, on an interval, about `spacing` apart between them.
std::vector<Atom> even_atoms(const Arena& arena, double spacing);

// Improves `atoms` until the bounds are within a relative `tolerance`, or as far as it can. The player is left
// with the Bayes rule of the result.
Play ascend(Player& player, const Arena& arena, std::vector<Atom>& atoms, double tolerance);

}  // namespace minimaxr
