// The risk under an exponential loss where the counts are too many to visit. See "Sums over counts" in
// docs/methods.md.
#pragma once

#include "core/risk/count_table.h"

namespace minimaxr {

// Locates the peaks of mass times loss, and takes a lattice sum around them. The loss must be smooth, and the
// rule must have an outline. Its estimates at the `first` counts are read from that table.
Approximation sum_far_counts(const LatticeModel& model, const Loss& loss, const Rule& rule, CountTable& first,
                             double theta, double truth);

}  // namespace minimaxr
