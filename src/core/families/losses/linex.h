#pragma once

#include "core/bayes/posterior.h"
#include "core/numerics/special.h"

namespace minimaxr {

struct LinexSettings {
  double pure_exponential = 50;  // from this a * error on, the other terms are lost in rounding
  double series_radius = 0.25;   // beyond it, cancellation costs under two digits,
  int series_terms = 13;         // and within it these reach full precision
  // The trial action lies `drop` / a below the mean.
  double drop_step = 600;   // a little under the logarithm of the largest double
  double most_drop = 1e10;  // ends the search where the expectation is infinite
  double accuracy = 1e-12;  // the action's stated error, relative to the distances that it is made from
};
constexpr LinexSettings kLinex;

// exp(a error) - a error - 1
class LinexLoss final : public Loss {
 public:
  explicit LinexLoss(const double a) : Loss(own_traits()), a_(a) {}

  Block values(const Errors& errors) const override {
    const Block x = each(errors.error, [&](const double error) { return a_ * error; });
    const Block whole = exponentials(x);
    // Taylor's series of exp(x) - 1 - x, for the small x at which that would cancel.
    Block series = filled(0);
    for (int k = kLinex.series_terms; k >= 3; --k)
      series = tabulate([&, share = 1.0 / k](const std::size_t i) { return (1 + series[i]) * x[i] * share; });
    return tabulate([&](const std::size_t i) {
      if (std::abs(x[i]) < kLinex.series_radius) return (1 + series[i]) * square(x[i]) / 2;
      return std::isinf(x[i]) ? kInf : (whole[i] - 1) - x[i];
    });
  }
  Block log_values(const Errors& errors) const override {
    return each(errors.error, [&](const double error) {
      return a_ * error > kLinex.pure_exponential ? a_ * error : std::log(exp_excess(a_ * error));
    });
  }
  std::optional<Block> slopes(const Errors& errors) const override {
    return each(errors.error, [&](const double error) { return a_ * std::expm1(a_ * error); });
  }
  Block curvatures(const Errors& errors) const override {
    return each(errors.error, [&](const double error) { return square(a_) * std::exp(a_ * error); });
  }

  // The action is -log(E exp(-a truth)) / a, and the risk of any one action gives that expectation.
  std::optional<Action> best_action(const Posterior& posterior) const override {
    const auto [mean, sd] = posterior.moments();
    // Too near the mean the risk overflows; too far, its linear term swamps the expectation.
    Interval drops{0, kInf};
    for (double drop = 0; std::isfinite(mean) && drop < kLinex.most_drop && drops.width() > 1;) {
      const double trial = mean - drop / a_;
      const double risk = posterior.risk(*this, trial).value;
      const double excess = risk + a_ * (trial - mean);
      if (risk < kInf && (drop == 0 || excess > drop))
        return Action::within(trial - std::log1p(excess) / a_,
                              std::isfinite(sd) ? kLinex.accuracy * (sd + drop / std::abs(a_)) : 0);
      if (posterior.of_theta()) {
        const double shift = posterior.distribution().log_expectation(std::make_shared<Tilt>(a_, mean)) / a_;
        return std::isfinite(shift) ? Action::within(mean - shift, kLinex.accuracy * std::abs(shift))
                                    : Action{kNaN};
      }
      (risk < kInf ? drops.upper : drops.lower) = drop;
      drop = drops.bounded() ? drops.middle() : 2 * drop + kLinex.drop_step;
    }
    return Action{kNaN};
  }

 private:
  static Traits own_traits() {
    Traits traits;
    traits.outgrows_tails = true;
    return traits;
  }

  // exp(-a (theta - origin))
  class Tilt final : public Factor {
   public:
    Tilt(const double a, const double origin) : a_(a), origin_(origin) {}
    double log_value(const double theta) const override { return -a_ * (theta - origin_); }
    Block log_ratio(const Nodes& theta, const double reference, Accuracy) const override {
      return each(theta.from(reference), [&](const double step) { return -a_ * step; });
    }
    double log_slope(double) const override { return -a_; }

   private:
    double a_;
    double origin_;
  };

  double a_;
};

}  // namespace minimaxr
