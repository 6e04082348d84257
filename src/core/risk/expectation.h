// The expectation kernel: a rule's expected loss, bias and variance at one theta.
#pragma once

#include "core/problem/rule.h"

namespace minimaxr {

// A loss above this may outweigh a mass that underflows, so the two are multiplied on the log scale.
constexpr double kHugeLoss = 1e30;
constexpr double kLogHugeLoss = 70;  // its logarithm, rounded up
// An Inf next to a value above this is taken for an overflow.
constexpr double kNearOverflow = 1e100;

struct Moments {
  Approximation risk;
  double bias = kNaN;  // stays NaN where it does not exist, or was not asked for
  double variance = kNaN;
  bool truncated = false;  // data of negligible chance were left out, as their loss under- or overflows
};

// A bias that is no larger than its own rounding is 0.
inline double beyond_rounding(const double bias, const double rounding) {
  return std::abs(bias) <= rounding && rounding < kInf ? 0 : bias;
}

// An estimate that has positive probability, and the thetas at which that does not underflow.
struct RuleAtom {
  double estimate;
  Interval thetas;
  Interval counts{};  // that give it, on a lattice
};

class Expectation {
 public:
  virtual ~Expectation() = default;

  virtual Moments at(double theta, double truth, bool with_moments) = 0;
  // For a risk that jumps between counts, a smooth curve through the tops of its jumps.
  virtual double envelope(const double theta, const double truth) {
    return at(theta, truth, false).risk.value;
  }
  // Says which thetas will be asked for next, in order.
  virtual void prefetch(const std::vector<double>&) {}
  // Whether the result is a finite sum or a closed form, not a quadrature.
  virtual bool exact() const = 0;
  // The atoms within `estimates` that matter somewhere in `thetas`; nothing if there are too many to visit.
  virtual std::optional<std::vector<RuleAtom>> atoms(const Interval& thetas, const Interval& estimates) = 0;
  // How many standard errors apart two of these thetas may lie with no detail of the risk hidden between.
  virtual double smoothness(const Interval&) { return 0; }
  // Thetas near which the risk has detail that no rule's outline shows.
  virtual std::vector<double> anchors() const { return {}; }
  // How far beyond those the risk can be computed, in standard errors.
  virtual double reach() const { return kInf; }
};

// The problem and the rule must outlive the result.
std::unique_ptr<Expectation> make_expectation(const Problem& problem, const Rule& rule);
std::unique_ptr<Expectation> sum_over_counts(const Problem& problem, const LatticeModel& model,
                                             const Rule& rule);
std::unique_ptr<Expectation> sum_tails(const Problem& problem, const LatticeModel& model, const Rule& rule,
                                       const OneSided& costly);
std::unique_ptr<Expectation> sum_over_outcomes(const Problem& problem, const ListedModel& model,
                                               const Rule& rule);
std::unique_ptr<Expectation> sum_over_samples(const Problem& problem, const Rule& rule);
std::unique_ptr<Expectation> average_over_parts(const Problem& problem, const Rule& rule);
std::unique_ptr<Expectation> integrate_over_line(const Problem& problem, const ContinuousModel& model,
                                                 const Rule& rule);

std::unique_ptr<Expectation> with_pole_check(std::unique_ptr<Expectation> near, const Problem& problem,
                                             const ContinuousModel& model, const Rule& rule);

// The moments at each theta, without any weight.
std::vector<Moments> trace_curve(const Problem& problem, Expectation& expectation,
                                 const std::vector<double>& theta, const std::vector<double>& truth);

// Stores the loss as the first value of a sample, on the log scale if it is large enough to outweigh an
// underflow.
void store_loss(const Loss& loss, const Errors& errors, IntegrandSample& sample);

// Stores how far that loss may be off if each error is off by `doubt`. `base` is the loss of no error.
void store_noise(const Loss& loss, const Errors& errors, double doubt, double base, IntegrandSample& sample);

}  // namespace minimaxr
