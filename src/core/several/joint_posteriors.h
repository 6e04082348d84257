// The posteriors of a function of several parameters at many outcomes, and the Bayes test. An arm's posterior
// is formed once for each of its statistics. See "Functions of two independent parameters" in
// docs/methods.md.
#pragma once

#include "core/several/joint_law.h"

namespace minimaxr {

// A mixture of independent priors on two arms, and of points.
struct JointPrior {
  struct Product {
    double weight;
    std::array<Measure, 2> arms;  // normalised, unless they are improper
  };

  std::vector<Product> products;
  std::vector<double> values;  // of the function, at each point
  std::vector<double> log_weights;
};

struct JointData {
  std::size_t count = 1;
  // Each arm's model, and its statistic at each outcome. Without models, the products are left as they are.
  std::array<std::shared_ptr<const Model>, 2> models{};
  std::array<std::vector<double>, 2> statistics{};
  std::vector<double> log_likelihoods{};  // of the points, in a run for each outcome
};

class JointPosteriors {
 public:
  JointPosteriors(JointPrior prior, JointData data, const PairCode& code, bool shortcuts);

  std::size_t size() const { return data_.count; }
  // For an outcome that the prior makes impossible, this is the prior.
  JointLaw at(std::size_t outcome) const;
  double log_marginal(std::size_t outcome) const;
  // 1 where the posterior chance of the values outside `null` is above `threshold`, and else 0.
  std::vector<Action> tests(const Interval& null, double threshold, const Progress& progress) const;

 private:
  class TestRow;

  // Of each product, and then of each point.
  std::vector<double> log_masses(std::size_t outcome) const;
  const Marginal& marginal(std::size_t product, std::size_t arm, std::size_t place) const;

  JointPrior prior_;
  JointData data_;
  std::array<std::vector<std::size_t>, 2> places_;  // of each outcome, among an arm's ascending statistics
  // For each product and arm: the posteriors, and last the prior if some data are impossible.
  std::vector<std::array<std::vector<Marginal>, 2>> marginals_;
  std::unique_ptr<const Bivariate> g_;
  std::unique_ptr<const Convolution> convolution_;  // null unless g is affine
  bool ordered_;                                    // the tails of g move one way with the second statistic
};

}  // namespace minimaxr
