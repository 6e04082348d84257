// A discrete prior, while the solver works on it.
#pragma once

#include "core/minimax/support_domain.h"

namespace minimaxr {

struct Atom {
  double place;
  double weight;
  double slack = 0;  // how far its risk lies below the common level
  bool corner = false;
  double home = 0;  // the place that it started from
};

using Atoms = std::vector<Atom>;  // in ascending order of place

// Equal weights at the corners and, on an interval, spaced between them as a least favourable prior's are.
Atoms first_atoms(const SupportDomain& domain);

// Sorts the atoms and replaces each run that lies within `distance` of its neighbours by one at its centre of
// mass, or at its corner. Returns whether any were merged.
bool merge_close(Atoms& atoms, double distance);

// Whether the atoms, and the risks at them, mirror each other about the middle of the domain.
bool is_symmetric(const Atoms& atoms, const std::vector<double>& risks, const SupportDomain& domain);
// Makes atoms that nearly mirror each other do so exactly. Rounding breaks a symmetry where the risk is flat.
void mirror(Atoms& atoms, const SupportDomain& domain);

}  // namespace minimaxr
