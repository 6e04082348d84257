#pragma once

#include "core/loss.h"
#include "core/numerics/piecewise.h"

namespace minimaxr {

// A costly function of the error alone, sampled once. That also gives it a slope.
class FittedLoss final : public Loss {
 public:
  FittedLoss(Traits traits, const BatchFunction& of_error, Sampling sampling)
      : Loss(std::move(traits)), curve_(of_error, std::move(sampling)) {}

  Block values(const Errors& errors) const override {
    // NaN is an overflow here: Inf - Inf, far out.
    return each(curve_.at(errors.error), [](const double loss) { return std::isnan(loss) ? kInf : loss; });
  }
  std::optional<Block> slopes(const Errors& errors) const override { return curve_.slopes(errors.error); }

 private:
  mutable Piecewise curve_;
};

}  // namespace minimaxr
