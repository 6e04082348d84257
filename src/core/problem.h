// A decision problem: everything but the rules and the prior.
#pragma once

#include "core/model.h"
#include "core/numerics/piecewise.h"
#include "core/priors/sampled.h"

namespace minimaxr {

// The function of theta that is to be estimated.
class Estimand {
 public:
  Estimand() : curve_({Piece::line({}, 0, 0, 1, 0)}) {}
  Estimand(const BatchFunction& f, Sampling sampling) : f_(f), curve_(f, std::move(sampling)) {}

  bool identity() const { return !f_; }
  // The user's own values, so that ties with a rule that shares the formula are exact.
  std::vector<double> at(const std::vector<double>& theta) const {
    return identity() ? theta : f_(theta).values;
  }
  double at(const double theta) const { return identity() ? theta : f_({theta}).values[0]; }
  Piecewise& curve() const { return curve_; }
  // The convex hull of the values on a space.
  Interval range(const Space& space) const;
  // The part of a range in which its shape is looked at.
  Interval window(const Interval& range) const;

 private:
  BatchFunction f_;
  mutable Piecewise curve_;
};

Failure undefined_estimand(double theta);

// A factor of the loss that depends on theta alone.
struct Weight {
  BatchFunction values;
  std::shared_ptr<const SampledFactor> factor;

  Measure tilt(const Measure& measure) const;
};

struct Problem {
  std::shared_ptr<const Model> model;
  Space space;
  std::shared_ptr<const Estimand> estimand;
  std::shared_ptr<const Loss> loss;
  std::optional<Weight> weight;
  Progress progress;
  bool shortcuts = true;  // off only to test them against the general path

  bool opaque() const { return model->opaque() || loss->traits().opaque || weight || !estimand->identity(); }
};

}  // namespace minimaxr
