// The posterior of the estimand: its expected losses (posterior.cpp), its summaries (posterior_summary.cpp)
// and the action of least risk (posterior_search.cpp). See "Bayes rules" in docs/methods.md.
#pragma once

#include "core/measure/distribution.h"
#include "core/problem/problem.h"

namespace minimaxr {

// The thetas at which a distribution has an atom, or its density an end or a break.
inline std::vector<double> breaks_of(const Distribution& distribution) {
  std::vector<double> theta = distribution.edges();
  for (const Measure::Atom& atom : distribution.atoms()) theta.push_back(atom.theta);
  return theta;
}

// Whether it is a convex function of errors up to this size, as far as samples show.
bool looks_convex(const Loss& loss, double widest_error);

// Where the actions at neighbouring statistics put the best one.
struct Guess {
  double value;
  Interval between;  // it is sure to lie there
  double share;      // of the way from the nearer neighbour to the other
};

class Posterior {
 public:
  Posterior(const Distribution& distribution, const Estimand& estimand,
            const std::optional<Guess>& guess = std::nullopt)
      : distribution_(distribution), estimand_(estimand), guess_(guess) {}
  // The problem's weight, if it has one, multiplies every expectation.
  Posterior(const Distribution& distribution, const Problem& problem)
      : distribution_(distribution),
        estimand_(*problem.estimand),
        weight_(problem.weight ? &*problem.weight : nullptr) {}

  const Distribution& distribution() const { return distribution_; }
  const std::optional<Guess>& guess() const { return guess_; }
  bool of_theta() const { return estimand_.identity(); }

  // A finite value of the estimand from where the mass is.
  double typical() const;
  // The mean and the standard deviation.
  std::array<double, 2> moments() const;
  // The mean, or nothing unless it is finite. The variance need not be.
  std::optional<Action> mean() const;
  // The midpoint of the quantiles of theta.
  Action quantile(double p, double complement) const;
  // The same of the estimand, for a discrete posterior. Nothing unless all its values are finite.
  std::optional<Action> quantile_of_atoms(double p, double complement) const;
  // The likeliest value if any has positive probability, else the value at the mode of theta's density.
  Action mode() const;

  using Values = std::function<void(const Errors&, IntegrandSample&)>;
  // Expectations of functions of the errors that `estimate` makes. They may break at the loss's kinks.
  Integrals expect(const Loss& loss, double estimate, std::size_t channels, const Values& values) const;
  Approximation risk(const Loss& loss, double estimate) const;
  double slope(const Loss& loss, double estimate) const;

  // The general path. Its value is NaN if the risk is infinite for every action.
  Action minimise(const Loss& loss, const Space& actions) const;

 private:
  Action minimise_within(const Loss& loss, const Interval& actions) const;
  Integrals errors_about(double center) const;
  std::vector<double> corners(const Loss& loss) const;
  std::vector<double> trial_actions(const Loss& loss) const;
  std::optional<Action> confirm(const Guess& guess, const Loss& loss, const Interval& actions) const;
  Piecewise::Result truths(const Nodes& theta, Observable::Pass pass, double origin) const;
  std::vector<Measure::Atom> point_masses() const;

  const Distribution& distribution_;
  const Estimand& estimand_;
  const Weight* weight_ = nullptr;
  std::optional<Guess> guess_;
};

}  // namespace minimaxr
