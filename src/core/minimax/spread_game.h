// The game in which nature mixes hats and the statistician has an estimate at each node of a quadrature. See
// "A prior with a density" in docs/methods.md.
#pragma once

#include "core/minimax/hats.h"
#include "core/minimax/panel_rule.h"

namespace minimaxr {

struct SpreadSolution {
  PanelRule rule;
  std::vector<double> masses;  // the panels' shares of the marginal distribution
  std::vector<double> risks;   // the rule's mean risk under each hat, by the quadrature
  double level = 0;            // that the hats with weight share
  double slack = 0;            // a hat whose risk is within this of it may have weight
  int steps = 0;
  std::size_t entries = 0;  // the pairs of a hat and a node that have mass
};

// Improves the weights of the `prior` until the gap is within `tolerance`. The rule starts from `guess`, if
// that has any panels. The risk of each hat is held a relative `margin` below that of the atoms.
SpreadSolution solve_spread_game(const Game& game, const LineData& data, SpreadPrior& prior,
                                 const std::vector<double>& panels, const PanelRule& guess, double tolerance,
                                 double margin);

}  // namespace minimaxr
