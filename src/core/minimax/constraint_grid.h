// The finitely many thetas at which the risk is held below a level, in place of the whole space.
//
// A constraint with the relative slack s also guards the thetas within about sqrt(s) standard errors. So the
// grid is refined as the slacks shrink: evenly until it shows the ripple that each estimate leaves in the
// risk, and then only around the risk's peaks.
#pragma once

#include "core/minimax/smoothed_risk.h"

namespace minimaxr {

// risk + slack = level, once the solver has converged.
struct RiskConstraint {
  double place;
  bool permanent;          // otherwise it goes when the peak beside it has moved or narrowed
  double greatest_chance;  // of an outcome
  SmoothedRisk risk;
  double slack = 0;
  double multiplier = 0;
};

// Where the solver stands.
struct Iterate {
  AnchoredTable rule;
  double level = 0;
  double size = 0;  // of the risks, against which slacks are judged
};

class ConstraintGrid {
 public:
  // The arguments must outlive this.
  ConstraintGrid(const Experiment& experiment, const SupportDomain& domain, const Scoring& scoring);

  // By ascending place.
  std::vector<RiskConstraint>& constraints() { return constraints_; }
  const std::vector<RiskConstraint>& constraints() const { return constraints_; }
  double highest_risk() const;

  // Adds and drops constraints to suit the risks as they were last evaluated.
  void adapt(const Iterate& now);
  // Adds constraints at peaks that the grid has missed.
  void add(const std::vector<double>& places, const Iterate& now) { insert(places, true, now); }

  // The multipliers as a prior. Neighbours are merged where that lowers the prior's variance, in squared
  // standard errors, by less than the `budget`, as in Ward's (1963) clustering.
  PriorBounds prior(double budget) const;

 private:
  RiskConstraint constraint_at(double place, bool permanent) const;
  bool is_peak(std::size_t i) const;
  std::vector<double> even_places(double size) const;
  std::vector<double> peak_places() const;
  void insert(std::vector<double> places, bool permanent, const Iterate& now);
  void take_multiplier(std::size_t i, double level);
  void drop_stale();

  const Experiment& experiment_;
  const SupportDomain& domain_;
  const Scoring& scoring_;
  std::vector<RiskConstraint> constraints_;
};

}  // namespace minimaxr
