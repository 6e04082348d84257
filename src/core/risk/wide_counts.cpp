#include "core/risk/wide_counts.h"

#include <utility>

#include "core/numerics/lattice_sum.h"
#include "core/risk/expectation.h"

namespace minimaxr {
namespace {

struct WideCountSettings {
  // Lengths are in standard deviations of the count.
  double first_panel = 1.5;  // about the most that one extrapolated run resolves
  double even_reach = 8;     // beyond this, a panel is a share of its distance from the mode:
  double growth = 0.25;
  double most_terms = 4;   // a sum of every term would then be about as quick
  double least_cut = 128;  // counts; the panels halve towards 0 down to here
};
constexpr WideCountSettings kWideCounts;

class WideSum {
 public:
  WideSum(const LatticeModel& model, const Loss& loss, const Rule& rule, const double theta,
          const double truth)
      : model_(model),
        loss_(loss),
        rule_(rule),
        theta_(theta),
        truth_(truth),
        mode_(model.mode(theta)),
        deviation_(std::sqrt(model.count_variance(theta))),
        window_(model.window(theta)) {}

  std::optional<Approximation> run(const CountTable& first) {
    const std::vector<double> named = named_counts(rule_, model_, window_.upper);
    std::vector<double> outlying = rule_.at(named).values;
    outlying.insert(outlying.end(), first.extremes().begin(), first.extremes().end());
    if (!is_moderate(loss_.values_at(truth_, outlying))) return std::nullopt;

    std::vector<double> cuts = panel_ends();
    const std::vector<double> estimates = rule_.at(cuts).values;
    if (!is_moderate(loss_.values_at(truth_, estimates))) return std::nullopt;
    append(cuts, kink_counts(cuts, estimates));
    std::copy_if(named.begin(), named.end(), std::back_inserter(cuts),
                 [&](const double count) { return window_.contains(count); });
    sort_unique(cuts);
    Approximation risk = lattice_sum([&](const std::vector<double>& counts) { return terms(counts); }, cuts,
                                     Summation::screened);
    if (!std::isfinite(risk.value)) return std::nullopt;
    // As in a sum of every term, the loss is taken to grow as the square of a typical error.
    const std::vector<double> typical = rule_.at({mode_, std::round(mode_ + deviation_)}).values;
    const double error = Interval{typical[0] - truth_, typical[1] - truth_}.magnitude();
    if (noise_ > 0) risk.error += std::abs(risk.value) * std::min(1.0, 2 * noise_ / error);
    return risk;
  }

 private:
  static bool is_moderate(const std::vector<double>& losses) {
    return std::all_of(losses.begin(), losses.end(),
                       [](const double loss) { return std::abs(loss) < kHugeLoss; });
  }

  std::vector<double> panel_ends() const {
    std::vector<double> cuts{window_.lower, mode_, window_.upper};
    for (const double side : {-1.0, 1.0}) {
      for (double at = mode_; window_.contains(at);) {
        cuts.push_back(at);
        const double distance = std::abs(at - mode_);
        double length = distance < kWideCounts.even_reach * deviation_ ? kWideCounts.first_panel * deviation_
                                                                       : kWideCounts.growth * distance;
        if (side < 0 && at < kWideCounts.least_cut) break;
        if (side < 0) length = std::min(length, at / 2);
        at += side * whole_strides(length);
      }
    }
    sort_unique(cuts);
    return cuts;
  }

  // The counts on both sides of each place where the error passes a kink.
  std::vector<double> kink_counts(const std::vector<double>& cuts,
                                  const std::vector<double>& estimates) const {
    std::vector<double> found;
    for (const Kink& kink : loss_.traits().kinks) {
      const auto above = [level = truth_ + kink.error_at(truth_)](const double estimate) {
        return estimate > level;
      };
      for (std::size_t i = 1; i < cuts.size(); ++i) {
        const bool after = above(estimates[i]);
        if (above(estimates[i - 1]) == after) continue;
        Interval bracket{cuts[i - 1], cuts[i]};
        while (bracket.width() > 1) {
          const Block counts = tabulate([&](const std::size_t k) {
            return bracket.lower + std::round(bracket.width() * static_cast<double>(k) / (kBlock - 1));
          });
          const std::vector<double> y = rule_.at({counts.begin(), counts.end()}).values;
          const auto next = static_cast<std::size_t>(
              std::find_if(y.begin() + 1, y.end() - 1,
                           [&](const double estimate) { return above(estimate) == after; }) -
              y.begin());
          bracket = {counts[next - 1], counts[next]};
        }
        // One more on each side, since a tie may lie on either.
        for (const double step : {-1.0, 0.0, 1.0, 2.0}) found.push_back(window_.clamp(bracket.lower + step));
      }
    }
    return found;
  }

  // NaN ends the sum.
  Values terms(const std::vector<double>& counts) {
    Values found = rule_.at(counts);
    noise_ = std::max(noise_, std::exchange(found.noise, 0));
    found.values = loss_.values_at(truth_, found.values);
    visited_ += static_cast<double>(counts.size());
    const bool goes_on = visited_ < kWideCounts.most_terms * deviation_ && is_moderate(found.values);
    for (std::size_t i = 0; i < counts.size(); ++i) {
      double& term = found.values[i];
      term = !goes_on ? kNaN : term == 0 ? 0 : term * std::exp(model_.log_mass(counts[i], theta_));
    }
    return found;
  }

  const LatticeModel& model_;
  const Loss& loss_;
  const Rule& rule_;
  double theta_;
  double truth_;
  double mode_;
  double deviation_;  // of the count
  Interval window_;
  double visited_ = 0;
  double noise_ = 0;  // of the estimates
};

}  // namespace

std::optional<Approximation> sum_wide_counts(const LatticeModel& model, const Loss& loss, const Rule& rule,
                                             const CountTable& first, const double theta,
                                             const double truth) {
  return WideSum(model, loss, rule, theta, truth).run(first);
}

}  // namespace minimaxr
