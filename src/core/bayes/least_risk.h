// The Bayes risk of a prior's own Bayes rule, for a prior of many atoms on continuous data. That rule has a
// step or a kink for each atom. The least posterior risk is smoother, so it is integrated over the data, and
// the rule is never fitted. See "Bayes risks" in docs/methods.md.
#pragma once

#include "core/problem/problem.h"

namespace minimaxr {

// Nothing if the problem is of another kind, or if the integral falls short of the usual accuracy.
std::optional<Approximation> integrate_least_risk(const Problem& problem, const Measure& prior);

}  // namespace minimaxr
