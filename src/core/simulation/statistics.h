// The usual statistics of a sample, defined as in R.
#pragma once

#include <string>
#include <vector>

namespace minimaxr {

// Takes a sample of finite values, which it may reorder. `parameter` is the trim of a mean or the probability
// of a quantile.
using Statistic = double (*)(std::vector<double>& sample, double parameter);

Statistic statistic_named(const std::string& name);

}  // namespace minimaxr
