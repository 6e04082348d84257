#include "core/simulation/tally.h"

namespace minimaxr {

Tally Tally::of(const double* const values, const std::size_t count) {
  // Summing the steps from one of the values keeps a large common offset out of the rounding.
  const double origin = std::isfinite(values[0]) ? values[0] : 0;
  Tally tally{static_cast<double>(count)};
  double steps = 0;
  for (std::size_t i = 0; i < count; ++i) {
    steps += values[i] - origin;
    tally.lowest = std::min(tally.lowest, values[i]);
    tally.highest = std::max(tally.highest, values[i]);
  }
  tally.mean = origin + steps / tally.count;
  for (std::size_t i = 0; i < count; ++i) tally.squares += square(values[i] - tally.mean);
  return tally;
}

Tally Tally::pooled(const Tally& other) const {
  const double total = count + other.count;
  const double step = other.mean - mean;
  const double share = other.count / total;
  return {total, std::isfinite(step) ? mean + share * step : mean + other.mean,
          squares + other.squares + square(step) * count * share, std::min(lowest, other.lowest),
          std::max(highest, other.highest)};
}

}  // namespace minimaxr
