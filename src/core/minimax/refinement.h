// Which cells of theta and which panels of the data to divide, so that a spread prior's gap falls.
#pragma once

#include "core/minimax/spread_game.h"

namespace minimaxr {

// The edges of the cells, in places, and of the panels.
struct Meshes {
  std::vector<double> cells;
  std::vector<double> panels;
};

// Divides where the rule's risk, whose `tops` on the cells are given, strays from the game's by more than a
// relative `goal`. Each panel gets at least its `panel_parts`.
Meshes refined_meshes(const Game& game, const LineData& data, const SpreadPrior& prior,
                      const SpreadSolution& found, const std::vector<double>& tops, double goal,
                      std::vector<int> panel_parts);

// A number of parts to divide into. The laws of the errors are rough on wide stretches, so it is at most 4.
inline int parts_for(const double wanted) {
  return wanted > 1 ? static_cast<int>(std::ceil(std::min(wanted, 4.0))) : 1;
}

}  // namespace minimaxr
