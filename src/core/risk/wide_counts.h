// The risk where a count has thousands of likely values. See "Sums over counts" in docs/methods.md.
#pragma once

#include "core/risk/count_table.h"

namespace minimaxr {

// A lattice sum, cut where the rule meets a kink of the loss. It gives nothing where only a sum of every term
// will do: if the rule is not smooth from count to count, or a loss is huge. `first` holds the smallest
// counts.
std::optional<Approximation> sum_wide_counts(const LatticeModel& model, const Loss& loss, const Rule& rule,
                                             const CountTable& first, double theta, double truth);

}  // namespace minimaxr
