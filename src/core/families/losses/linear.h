#pragma once

#include "core/bayes/posterior.h"

namespace minimaxr {

// `under` per unit too low and `over` per unit too high.
class LinearLoss final : public Loss {
 public:
  LinearLoss(const double under, const double over) : Loss(own_traits()), under_(under), over_(over) {}

  Block values(const Errors& errors) const override {
    return each(errors.error, [under = under_, over = over_](const double error) {
      const double low = -under * error;
      const double high = over * error;
      return low > high ? low : high;
    });
  }
  std::optional<Block> slopes(const Errors& errors) const override {
    return each(errors.error, [&](const double error) { return error < 0 ? -under_ : over_; });
  }
  std::optional<Action> best_action(const Posterior& posterior) const override {
    if (!posterior.of_theta() && !posterior.distribution().continuous())
      return posterior.quantile_of_atoms(under_ / (under_ + over_), over_ / (under_ + over_));
    if (!posterior.of_theta() || !std::isfinite(posterior.distribution().mean())) return std::nullopt;
    return posterior.quantile(under_ / (under_ + over_), over_ / (under_ + over_));
  }

 private:
  static Traits own_traits() {
    Traits traits;
    traits.kinks = {Kink{}};
    traits.linear = true;
    return traits;
  }

  double under_;
  double over_;
};

}  // namespace minimaxr
