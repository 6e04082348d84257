#pragma once

#include "core/measure/measure.h"
#include "core/numerics/piecewise.h"
#include "core/numerics/solve.h"

namespace minimaxr {

// A posterior whose code is this small at its peak has visible mass where that underflows.
constexpr double kLogNearUnderflow = -650;

// The highest value of a log density at a few dozen points.
double trial_top(const BatchFunction& log_f, const Interval& support);

// A factor given by a user's code: a prior density, or the weight of a loss.
class SampledFactor final : public Factor {
 public:
  // Possible where the logarithms were taken of values, which end at the smallest double.
  enum class Underflow { none, possible };

  SampledFactor(const BatchFunction& log_f, const Interval& support, std::vector<double> hints,
                Underflow underflow = Underflow::none);

  Interval support() const override { return curve_.sampling().domain; }
  double log_value(double theta) const override;
  Block log_ratio(const Nodes& theta, double reference, Accuracy accuracy) const override;
  double log_slope(const double theta) const override { return curve_.slope(theta); }
  std::vector<Peak> peaks() const override;
  void find_cuts(const Point& from, const Point& to, std::vector<Cut>& cuts) const override;
  double accuracy(double theta) const override;

  Piecewise& curve() const { return curve_; }

 private:
  std::vector<Peak> scan_for_peaks() const;
  bool has_lost_digits(double theta) const;

  mutable Piecewise curve_;
  mutable std::optional<std::vector<Peak>> peaks_;
  mutable Evaluated reference_{kNaN, kNaN};  // the latest
  bool underflows_;
};

}  // namespace minimaxr
