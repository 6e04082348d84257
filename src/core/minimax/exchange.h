// The minimax rule for several parameters and finitely many outcomes, by an exchange method (Hettich and
// Kortanek 1993). Each round solves the game on a few states, but only to a share of the gap that is left,
// and then adds the peaks of its rule's risk. See "Several parameters" under "Minimax rules" in
// docs/methods.md.
#pragma once

#include "core/minimax/region.h"
#include "core/minimax/restricted_game.h"

namespace minimaxr {

using RowAt = std::function<StateRow(const Coordinates& theta)>;

struct ExchangeSolution {
  RuleTable rule;
  std::vector<Coordinates> theta;  // the prior's atoms
  std::vector<double> weight;
  double lower;  // its Bayes risk
  double upper;  // the highest risk of the rule that the method saw, which is no bound
  double gain;   // the prior's mean of how far the loss can fall below 0
  int rounds;
};

// A scan for peaks has points `spacing` standard errors apart.
ExchangeSolution solve_by_exchange(const RestrictedGame& game, const SupportRegion& region,
                                   const RowAt& row_at, double tolerance, double spacing,
                                   const Progress& progress);

}  // namespace minimaxr
