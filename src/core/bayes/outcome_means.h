// Short cut: the posterior means at all of a model's listed outcomes, from one quadrature whose nodes they
// share.
#pragma once

#include "core/models/listed.h"
#include "core/problem.h"

namespace minimaxr {

// In the order of the outcomes. A mean is NaN where it could not be had to full accuracy, as beside a pole or
// for data that the prior makes all but impossible.
std::vector<Action> outcome_means(const Problem& problem, const ListedModel& model,
                                  const Measure::Part& prior);

}  // namespace minimaxr
