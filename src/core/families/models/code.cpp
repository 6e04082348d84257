#include "core/families/models/code.h"

#include <map>

namespace minimaxr {
namespace {

// Smaller values have begun to lose digits.
constexpr double kSmallest = 1e-300;

// Even steps over a bounded range, and else steps that widen away from `center`.
Column grid_over(const Interval& range, const double center) {
  static const Block kWidening =
      tabulate([](const std::size_t i) { return std::sinh(1.5 * (static_cast<double>(i) - 11.5)) / 8; });
  const Block grid = tabulate([&](const std::size_t i) {
    return range.clamp(range.bounded() ? range.lower + range.width() * static_cast<double>(i) / (kBlock - 1)
                                       : range.clamp(center) + kWidening[i]);
  });
  return {grid.begin(), grid.end()};
}

}  // namespace

ModelCode::ModelCode(std::optional<Formula> value, std::optional<Formula> far_log, const Interval& support) {
  if (value) formulas_ = std::make_shared<Formulas>(Formulas{std::move(*value), std::move(far_log), support});
}

// Returns false if a value is negative or missing.
bool ModelCode::Formulas::add_logs(const Column& x, const Column& theta, const double times, Column& totals) {
  const Operand at(x);
  const Operand values = value(x, theta);
  std::optional<Operand> far;
  for (std::size_t i = 0; i < totals.size(); ++i) {
    if (!support.contains(at[i])) {
      totals[i] = -kInf;
    } else if (values[i] > kSmallest) {
      totals[i] += times * std::log(values[i]);
    } else if (values[i] < 0 || (!far_log && std::isnan(values[i]))) {
      return false;
    } else {
      if (far_log && !far) far = (*far_log)(x, theta);
      totals[i] += far && !std::isnan((*far)[i]) ? times * (*far)[i] : -kInf;
    }
  }
  return true;
}

BatchFunction ModelCode::masses(Column outcomes, BatchFunction host) const {
  if (!formulas_) return host;
  return [code = formulas_, outcomes = std::move(outcomes), host = std::move(host)](const Column& thetas) {
    Values all{Column(thetas.size() * outcomes.size())};
    Column one(1);
    auto next = all.values.begin();
    for (const double theta : thetas) {
      one[0] = theta;
      const Operand mass = code->value(outcomes, one);
      double total = 0;
      for (std::size_t k = 0; k < outcomes.size(); ++k) total += * next++ = mass[k] >= 0 ? mass[k] : kNaN;
      if (!(std::abs(total - 1) <= 1e-9)) return host(thetas);
    }
    return all;
  };
}

BatchFunction ModelCode::log_density(const double theta, BatchFunction host) const {
  if (!formulas_) return host;
  return [code = formulas_, theta = Column{theta}, host = std::move(host)](const Column& x) {
    Values logs{Column(x.size())};
    if (!code->add_logs(x, theta, 1, logs.values)) logs = host(x);
    return logs;
  };
}

BatchFunction ModelCode::log_likelihood(const Column& sample, BatchFunction host) const {
  if (!formulas_) return host;
  std::map<Column, double> counts;
  for (const double x : sample) ++counts[{x}];
  return [code = formulas_, counts = std::move(counts), host = std::move(host)](const Column& theta) {
    Values logs{Column(theta.size())};
    for (const auto& [x, count] : counts) {
      if (!code->add_logs(x, theta, count, logs.values)) return host(theta);
    }
    return logs;
  };
}

PairFunction ModelCode::log_densities(PairFunction host) const {
  if (!formulas_) return host;
  return [code = formulas_, host = std::move(host)](const Column& x, const Column& theta) {
    Column logs(x.size());
    if (!code->add_logs(x, theta, 1, logs)) logs = host(x, theta);
    return logs;
  };
}

std::vector<double> ModelCode::density_breaks(const double theta) const {
  if (!formulas_) return {};
  return formulas_->value.branch_points(Formula::kX, theta, grid_over(formulas_->support, theta));
}

std::vector<double> ModelCode::likelihood_breaks(const Column& sample, const Interval& space) const {
  std::vector<double> breaks;
  if (!formulas_ || smooth_in_theta()) return breaks;
  for (const double x : sample)
    append(breaks, formulas_->value.branch_points(Formula::kTheta, x, grid_over(space, x)));
  return breaks;
}

}  // namespace minimaxr
