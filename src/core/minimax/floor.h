// A floor is risk that no action can avoid.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace minimaxr {

// Adds it to a state of a game with finitely many actions, as a part of each one's loss.
inline void add_floor(const double floor, std::vector<double>& masses, std::vector<double>& losses) {
  if (floor == 0) return;
  // A state of weight 0 has no other risk.
  if (*std::max_element(masses.begin(), masses.end()) == 0) {
    masses.front() = 1;
    std::fill(losses.begin(), losses.end(), 0);
  }
  const double each = floor / std::accumulate(masses.begin(), masses.end(), 0.0);
  for (double& loss : losses) loss += each;
}

}  // namespace minimaxr
