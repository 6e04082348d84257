// The maximum likelihood estimator of a user's model, for many samples. See "The MLE of a user's model" in
// docs/methods.md.
#pragma once

#include "core/problem/rule.h"

namespace minimaxr {

// The likelihood of independent observations.
struct SampleLikelihood {
  using Sample = std::vector<double>;

  Interval space;
  PairFunction log_density;                                  // of each x at its own theta
  std::function<std::vector<double>(const Sample&)> breaks;  // in theta, as far as they are known
  std::function<FactorPtr(const Sample&)> whole;  // of any shape, but it takes milliseconds to scan
};

// intercept + slope * (the estimand at the likeliest theta). If `released`, a theta that the problem's space
// holds back may move out into the likelihood's own.
class OwnMle {
 public:
  OwnMle(Problem problem, const double slope, const double intercept, SampleLikelihood likelihood,
         const bool released)
      : problem_(std::move(problem)),
        slope_(slope),
        intercept_(intercept),
        likelihood_(std::move(likelihood)),
        released_(released) {}

  // For each run of `size` observations.
  Values operator()(const std::vector<double>& observations, std::size_t size);

 private:
  void examine(std::vector<double> observations);
  Approximation likeliest(const std::vector<double>& sample, const Space& space) const;
  Interval way_out(double theta) const;

  Problem problem_;
  double slope_;
  double intercept_;
  SampleLikelihood likelihood_;
  bool released_;
  std::size_t examined_ = 0;
  bool unimodal_ = true;  // the likelihood of each observation that was examined
  std::vector<double>
      barren_ends_;  // of the space, where no observation has a likelihood, as at a scale of 0
};

// On one observation.
Rule searched_mle_rule(const Problem& problem, OwnMle mle);

}  // namespace minimaxr
