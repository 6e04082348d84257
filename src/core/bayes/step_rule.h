// The Bayes rule of a prior with many atoms, where that is a step function with a step for each atom.
// Locating them all as the edges of an unknown function would take a hundred times as long.
#pragma once

#include "core/problem/rule.h"

namespace minimaxr {

// Empty unless the steps are known to be such. `action` is the Bayes action at a statistic.
std::vector<Segment> bayes_steps(const Problem& problem, const Measure& prior, const Function& action);

}  // namespace minimaxr
