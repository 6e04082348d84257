// One composite Gauss-Kronrod rule for a user's density at every theta, whatever its shape: skew, heavy in
// the tails, in several lumps, or with breaks.
#pragma once

#include "core/problem/continuous_model.h"

namespace minimaxr {

struct Mesh {
  std::vector<double> edges;  // of the panels, ascending
  std::vector<double> x;      // ascending, a block for each panel
  std::vector<double> width;  // the quadrature's weights
};

// It serves the `thetas` and, unless the density's breaks move, those between close ones. No panel holds more
// than `heaviest` of any of their masses.
Mesh make_mesh(const ContinuousModel& model, const std::vector<double>& thetas, double heaviest,
               const Progress& progress);

}  // namespace minimaxr
