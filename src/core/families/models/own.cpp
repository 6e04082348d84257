#include "core/families/models/own.h"

namespace minimaxr {
namespace {

// Far below its top, a likelihood often loses digits, as 1 - plogis(theta) does. The fit is told so, or it
// would chase the rounding errors.
BatchFunction with_noise(const BatchFunction& log_f, const Interval& space) {
  return [=, top = kNaN](const std::vector<double>& theta) mutable {
    if (std::isnan(top)) top = trial_top(log_f, space);
    Values logs = log_f(theta);
    const double level = *std::max_element(logs.values.begin(), logs.values.end());
    if (std::isfinite(level) && level < top)
      logs.noise = std::min(10.0, logs.noise * std::exp(2 * (top - level)));
    return logs;
  };
}

}  // namespace

const SampledFactor& CodedLikelihood::fit() const {
  if (!fit_) fit_.emplace(with_noise(log_f_, space_), space_, hints_());
  return *fit_;
}

double CodedLikelihood::log_value(const double theta) const {
  if (theta != latest_.x) latest_ = {theta, support().contains(theta) ? log_f_({theta}).values[0] : -kInf};
  return latest_.y;
}

std::vector<double> CodedLikelihood::log_values(std::vector<double> theta) const {
  const auto inside = [&](const double at) { return space_.contains(at); };
  if (theta.empty() || !std::all_of(theta.begin(), theta.end(), inside))
    return Factor::log_values(std::move(theta));
  return log_f_(theta).values;
}

Block CodedLikelihood::log_ratio(const Nodes& theta, const double reference, Accuracy) const {
  const Block exact = theta.values();
  const Block inside = each(exact, [&](const double at) { return support().clamp(at); });
  const std::vector<double> logs = log_f_({inside.begin(), inside.end()}).values;
  const double base = log_value(reference);
  return tabulate(
      [&](const std::size_t i) { return logs[i] > -kInf && inside[i] == exact[i] ? logs[i] - base : -kInf; });
}

double CodedLikelihood::accuracy(const double theta) const {
  if (!underflows_(theta)) return 0;
  throw LostDigits(
      "The model's code underflows for these data near theta = " + shown(theta) +
          ", where they put the estimate.",
      "Code made of arithmetic and R's densities is followed past that: write it so, or check the "
      "data for an outlier.");
}

}  // namespace minimaxr
