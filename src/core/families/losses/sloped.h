#pragma once

#include <memory>

#include "core/families/losses/action_range.h"

namespace minimaxr {

// A user's loss, with formulas for its first two derivatives in the estimate.
class SlopedLoss final : public Loss {
 public:
  SlopedLoss(std::shared_ptr<const Loss> loss, PairFunction slope, PairFunction curvature)
      : Loss(loss->traits()),
        loss_(std::move(loss)),
        slope_(std::move(slope)),
        curvature_(std::move(curvature)) {}

  Block values(const Errors& errors) const override { return loss_->values(errors); }
  std::optional<Block> slopes(const Errors& errors) const override { return derivatives(slope_, errors); }
  Block curvatures(const Errors& errors) const override {
    return each(derivatives(curvature_, errors), [](const double bend) { return std::max(bend, 0.0); });
  }

 private:
  // At a corner, as that of sqrt(x^2), the formula is 0 / 0.
  static Block derivatives(const PairFunction& f, const Errors& errors) {
    const std::vector<double> found =
        f({errors.truth.begin(), errors.truth.end()}, {errors.estimate.begin(), errors.estimate.end()});
    return tabulate([&](const std::size_t i) { return std::isnan(found[i]) ? 0 : found[i]; });
  }

  std::shared_ptr<const Loss> loss_;
  PairFunction slope_;
  PairFunction curvature_;
};

}  // namespace minimaxr
