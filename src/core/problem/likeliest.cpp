#include "core/problem/likeliest.h"

#include "core/numerics/minimise.h"

namespace minimaxr {

double likeliest_theta(const Factor& likelihood, const Space& space) {
  const Function depth = [&](const double theta) { return -likelihood.log_value(theta); };
  if (!space.points.empty()) return minimise_over(depth, space.points).range.lower;
  const Interval& range = space.range;
  std::vector<double> candidates{range.lower, range.upper, range.bounded() ? range.middle() : range.clamp(0)};
  for (const Peak& peak : likelihood.peaks())
    append(candidates, {peak.location - peak.scale, peak.location, peak.location + peak.scale});
  const Function slope = [&](const double theta) { return -likelihood.log_slope(theta); };
  const Minimum best = minimise({depth, slope}, candidates, range);
  const double found = best.range.lower;
  // A likelihood that rises all the way to an infinite end levels off only by rounding.
  // It may also be level for a while, as Laplace's is between the middle observations.
  const double further = 1 + std::abs(found) + 2 * (best.range.bounded() ? best.range.width() : 0);
  for (const double end : {range.lower, range.upper}) {
    const double far = found + std::copysign(further, end);
    if (std::isinf(end) && depth(far) <= best.value + 1e-12 * std::abs(best.value) + kTie) return end;
  }
  likelihood.accuracy(found);
  return found;
}

}  // namespace minimaxr
