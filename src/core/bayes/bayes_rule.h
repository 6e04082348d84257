// Bayes rules. At each value x of the statistic, the rule takes the action a that minimises the posterior
// risk E[w(theta) L(g(theta), a) | x]. The loss gives that action in closed form where it can, and otherwise
// `Posterior::minimise()` searches for it. See "Bayes rules" in docs/methods.md.
#pragma once

#include "core/bayes/posterior.h"
#include "core/problem/rule.h"

namespace minimaxr {

// The prior conditioned on the problem's space. Throws if nothing is left.
Measure on_space(const Measure& prior, const Problem& problem);
// Throws if it is improper, or if the prior makes the data impossible.
Distribution posterior_distribution(const Measure& prior, const Model& model, double statistic);
// Throws if it is improper; `use` says what needs it to be proper.
Distribution proper(const Measure& prior, const std::string& use);

class ActionCache;

// Whether a rule rises with the MLE wherever posterior quantiles do.
enum class Monotone { as_quantiles, unknown };

// What a rule makes of each posterior, if not the action of least risk.
struct PosteriorSummary {
  std::function<Action(const Posterior&)> of{};
  Monotone monotone = Monotone::as_quantiles;
};

class BayesRule {
 public:
  BayesRule(Problem problem, const Measure& prior, PosteriorSummary summary = {});

  // Keeps the actions in a cache that outlives this object. It must serve no other rule.
  void remember_in(const std::shared_ptr<ActionCache>& cache) { cache_ = cache; }

  // Forms the posterior, and takes its best action.
  Action at(double statistic) const;
  // The same actions, with work shared between the statistics.
  std::vector<Action> at(const std::vector<double>& statistics) const;
  // The rule as a function, interpolated as closely as its values allow, or only to within `slack`. It is
  // defined in fitted_rule.cpp.
  Rule rule(double slack = 0) const;
  // The actions at which to draw a posterior risk, `best` among them.
  std::vector<double> actions_around(double best, const Distribution& posterior) const;

 private:
  // `measure` is the posterior before it is normalised, and `distribution` the same after.
  Action best_action(const Measure& measure, const Distribution& distribution, double statistic,
                     const std::optional<Guess>& guess) const;
  double rounding_error(double statistic) const;
  Action forced_action(const Distribution& distribution) const;

  Problem problem_;
  Measure prior_;
  Space actions_;
  PosteriorSummary summary_;
  bool monotone_;
  std::shared_ptr<ActionCache> cache_;  // a monotone rule always has one
};

}  // namespace minimaxr
