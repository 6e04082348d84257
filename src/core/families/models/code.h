// A user's pmf or density. It is worked out here if it is a formula, and else by the host. The host also
// judges any value that looks wrong, so it alone refuses the code.
#pragma once

#include <memory>

#include "core/expression/formula.h"
#include "core/numerics/host.h"

namespace minimaxr {

class ModelCode {
 public:
  // `far_log` gives the logarithm where the value underflows. Either may be missing.
  ModelCode(std::optional<Formula> value, std::optional<Formula> far_log, const Interval& support);

  // Each of these stands in for `host`, and gives the same values.
  // Of all the outcomes, theta by theta.
  BatchFunction masses(Column outcomes, BatchFunction host) const;
  // As a function of x.
  BatchFunction log_density(double theta, BatchFunction host) const;
  // As a function of theta.
  BatchFunction log_likelihood(const Column& sample, BatchFunction host) const;
  // Of each x at its own theta.
  PairFunction log_densities(PairFunction host) const;

  bool smooth_in_theta() const { return formulas_ && !formulas_->value.branches_in(Formula::kTheta); }
  // Where the density may break as a function of x, or the likelihood as one of theta, as far as is known.
  std::vector<double> density_breaks(double theta) const;
  std::vector<double> likelihood_breaks(const Column& sample, const Interval& space) const;

 private:
  struct Formulas {
    Formula value;
    std::optional<Formula> far_log;
    Interval support;

    bool add_logs(const Column& x, const Column& theta, double times, Column& totals);
  };

  std::shared_ptr<Formulas> formulas_;
};

}  // namespace minimaxr
