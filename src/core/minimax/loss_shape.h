// What the solver needs to know of a loss that does not say so itself.
#pragma once

#include "core/problem/problem.h"

namespace minimaxr {

struct LossShapeSettings {
  // Convexity is checked on a grid of this size, and a second difference may be this share of the values
  // below 0.
  int truths = 24;
  std::size_t actions = 400;
  double rounding = 1e-9;
  // The steps of differences, as shares of the scale: near the cube root and the fourth root of the rounding.
  // A kink's power is read from how the second difference shrinks from one to the other.
  double slope_step = 1e-5;
  double curvature_step = 1e-3;
  double least_room = 1e-7;  // a step at the very end of the actions, as a share of the usual one
};
constexpr LossShapeSettings kLossShape;

// Throws unless the loss is convex in the estimate on a grid of truths and estimates.
void check_convex(const Loss& loss, const Interval& truths, const Interval& actions);

// The least p for which the loss bends like |error|^p at one of its kinks: 1 where its slope jumps.
double sharpest_power(const Loss& loss, const Interval& truths, const Interval& actions);

// Gives a loss slopes, as differences of its values within `actions`. The loss must outlive it.
class DifferencedLoss final : public Loss {
 public:
  DifferencedLoss(const Loss& loss, const Interval& actions, const double scale)
      : Loss(loss.traits()), loss_(loss), actions_(actions), scale_(scale) {}

  Block values(const Errors& errors) const override { return loss_.values(errors); }
  std::optional<Block> slopes(const Errors& errors) const override {
    return differences(errors, kLossShape.slope_step)[0];
  }
  Block curvatures(const Errors& errors) const override {
    return differences(errors, kLossShape.curvature_step)[1];
  }

 private:
  std::array<Block, 2> differences(const Errors& errors, double share) const;

  const Loss& loss_;
  Interval actions_;
  double scale_;
};

}  // namespace minimaxr
