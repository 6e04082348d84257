#include "core/models/own.h"

#include "core/bayes/minimise.h"

namespace minimaxr {
namespace {

// Of equally likely thetas, the smallest.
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
  for (const double end : {range.lower, range.upper}) {
    const double far = found + std::copysign(1 + std::abs(found), end);
    if (std::isinf(end) && depth(far) <= best.value + 1e-12 * std::abs(best.value) + kTie) return end;
  }
  return found;
}

}  // namespace

double CodedLikelihood::log_value(const double theta) const {
  if (theta != latest_.x) latest_ = {theta, support().contains(theta) ? log_f_({theta}).values[0] : -kInf};
  return latest_.y;
}

Block CodedLikelihood::log_ratio(const Nodes& theta, const double reference, const bool rough) const {
  const auto is_zero = [](const double offset) { return offset == 0; };
  if (!std::all_of(theta.offset.begin(), theta.offset.end(), is_zero))
    return fit_.log_ratio(theta, reference, rough);
  const Block inside = each(theta.anchor, [&](const double at) { return support().clamp(at); });
  const std::vector<double> logs = log_f_({inside.begin(), inside.end()}).values;
  const double base = log_value(reference);
  return tabulate([&](const std::size_t i) { return inside[i] == theta.anchor[i] ? logs[i] - base : -kInf; });
}

Rule searched_mle_rule(const Problem& problem, const double slope, const double intercept) {
  const auto f = [=](std::vector<double> values) {
    for (double& value : values) value = likeliest_theta(*problem.model->likelihood(value), problem.space);
    values = problem.estimand->at(values);
    for (double& value : values) value = intercept + slope * value;
    return Values{values};
  };
  return sampled_rule(problem, f, Rule::Source::user, {});
}

}  // namespace minimaxr
