// A decision problem: everything but the rules and the prior.
#pragma once

#include "core/measure/sampled_factor.h"
#include "core/numerics/failures.h"
#include "core/numerics/piecewise.h"
#include "core/numerics/solve.h"
#include "core/problem/sample_spaces.h"

namespace minimaxr {

// Data or thetas of less than this chance may be left out where a user's arithmetic fails.
constexpr double kNegligibleChance = 1e-10;

// Whether a theta with this log density lies in a tail of negligible chance, even if that is a heavy one.
inline bool is_negligible(const double log_density, const double theta) {
  return log_density + std::log1p(std::abs(theta)) < std::log(kNegligibleChance);
}

// Tells where a user's function of theta underflows or overflows.
class ThetaFailures {
 public:
  ThetaFailures(std::string what, BatchFunction f, const Sampling& sampling)
      : what_(std::move(what)),
        stretches_(std::move(f), {sampling.domain, sampling.resolution, sampling.hints}) {}

  // Nothing unless `value`, the function at theta, is such a failure.
  std::optional<Breakdown> at(double theta, double value);

 private:
  std::string what_;
  FailedStretches stretches_;
};

// The function of theta that is to be estimated.
class Estimand {
 public:
  Estimand() : curve_({Piece::line({}, 0, 0, 1, 0)}) {}
  Estimand(const BatchFunction& f, const Sampling& sampling)
      : f_(f), curve_(f, sampling), failures_(std::in_place, "The estimand", f, sampling) {}
  // A function that is 0 on these ascending stretches and 1 elsewhere.
  Estimand(BatchFunction f, const std::vector<Interval>& zeros);

  bool identity() const { return !f_; }
  // The user's own values, so that ties with a rule that shares the formula are exact.
  Values values(const std::vector<double>& theta) const { return identity() ? Values{theta} : f_(theta); }
  std::vector<double> at(const std::vector<double>& theta) const { return values(theta).values; }
  double at(const double theta) const { return identity() ? theta : f_({theta}).values[0]; }
  Piecewise& curve() const { return curve_; }
  std::optional<Breakdown> breakdown(const double theta, const double value) const {
    return failures_ ? failures_->at(theta, value) : std::nullopt;
  }
  // The convex hull of the values on a space.
  Interval range(const Space& space) const;
  // 1 if it never falls on a space, -1 if it never rises, and else 0.
  double direction(const Space& space) const;
  // The ascending stretches of a space on which it lies within `values`. Some may be single points.
  std::vector<Interval> preimage(const Interval& values, const Space& space) const;
  // The part of a range in which its shape is looked at.
  Interval window(const Interval& range) const;

 private:
  // Points inside a range, with their values, among which are all the local extremes.
  std::vector<Evaluated> turns(const Interval& range) const;
  const std::vector<Evaluated>& turns_of(const Piece& piece) const;
  Evaluated polished(Evaluated turn, double reach, double sign) const;

  BatchFunction f_;
  mutable Piecewise curve_;
  mutable std::map<double, std::vector<Evaluated>> turns_;  // by the lower end of a piece
  mutable std::optional<ThetaFailures> failures_;
};

Failure undefined_estimand(double theta);

// A factor of the loss that depends on theta alone.
struct Weight {
  BatchFunction values;
  std::shared_ptr<const SampledFactor> factor;
  std::shared_ptr<ThetaFailures> failures;

  Measure tilt(const Measure& measure) const;
};

// A theta at which the risk is not smooth.
struct Break {
  double theta;
  double gap;  // for a jump, how far to step aside to be clear of any tie; else 0
};

// A term of the loss that depends on theta alone, and so is added to every rule's risk. The weight does not
// multiply it.
struct Handicap {
  std::function<Approximation(double theta)> at;
  std::vector<Break> breaks{};
  std::vector<double> landmarks{};  // thetas near which it has detail
};

struct Problem {
  std::shared_ptr<const Model> model;
  Space space;
  std::shared_ptr<const Estimand> estimand;
  std::shared_ptr<const Loss> loss;
  std::optional<Weight> weight;
  Progress progress;
  bool shortcuts = true;  // off only to test them against the general path
  std::optional<Handicap> handicap{};

  double handicap_at(const double theta) const { return handicap ? handicap->at(theta).value : 0; }
  double weight_at(const double theta) const { return weight ? weight->values({theta}).values[0] : 1; }
  void check_has_distribution(double theta) const;
  // The same problem under another loss, if one is given.
  Problem under(const std::shared_ptr<const Loss>& other) const {
    Problem changed = *this;
    if (other) changed.loss = other;
    return changed;
  }
  bool has_code() const {
    return model->black_box() || loss->traits().black_box || weight || estimand->curve().sampled();
  }
  // Whether nothing may be assumed of the shape of a risk.
  bool black_box() const { return has_code() || handicap; }
};

}  // namespace minimaxr
