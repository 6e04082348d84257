// What the models that a user writes have in common: they are known only by calling them.
#pragma once

#include "core/measure/sampled_factor.h"

namespace minimaxr {

// A likelihood in a user's code. Its values are the code's own, so nothing is asked between the points of a
// finite space. A fit supplies its peaks, slopes and breaks.
class CodedLikelihood final : public Factor {
 public:
  // Gives the thetas at which something is likely to happen.
  using Hints = std::function<std::vector<double>()>;

  // Says whether the density of some observation is about to underflow at a theta.
  using Underflows = std::function<bool(double)>;

  CodedLikelihood(BatchFunction log_f, const Interval& space, Hints hints, Underflows underflows)
      : log_f_(std::move(log_f)),
        space_(space),
        hints_(std::move(hints)),
        underflows_(std::move(underflows)) {}

  Interval support() const override { return space_; }
  double log_value(double theta) const override;
  std::vector<double> log_values(std::vector<double> theta) const override;
  Block log_ratio(const Nodes& theta, double reference, Accuracy accuracy) const override;
  double log_slope(const double theta) const override { return fit().log_slope(theta); }
  std::vector<Peak> peaks() const override { return fit().peaks(); }
  void find_cuts(const Point& from, const Point& to, std::vector<Cut>& cuts) const override {
    fit().find_cuts(from, to, cuts);
  }
  double accuracy(double theta) const override;

 private:
  const SampledFactor& fit() const;

  BatchFunction log_f_;
  Interval space_;
  Hints hints_;
  Underflows underflows_;
  mutable std::optional<SampledFactor> fit_;  // a discrete prior needs none
  mutable Evaluated latest_{kNaN, kNaN};
};

}  // namespace minimaxr
