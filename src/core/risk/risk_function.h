// A rule's risk as a function of theta, with what a search needs to know of its shape.
#pragma once

#include <set>

#include "core/risk/expectation.h"

namespace minimaxr {

// Where a risk function has detail.
struct RiskFeatures {
  std::vector<double> anchors;  // there may be detail as narrow as the standard error near these
  std::vector<double> points;   // these are needed in any case
  std::vector<double> turns;    // a function in the problem has a peak or a trough at these, however broad
  bool endless = false;         // its detail went on further than it could be followed
  Interval coarse{};            // beyond it, endless detail is finer than the data can resolve, and costly
  bool everywhere = false;      // there may be such detail anywhere
  double reach = kInf;          // how far beyond the anchors the risk can be computed, in standard errors
  bool searched = false;        // detail may have been missed, as it rests on samples of a user's code
  std::vector<std::shared_ptr<const Lotteries>> sums;  // over samples, whose work grows quickly with theta

  // The largest share of its limit that such a sum takes at theta.
  double load(double theta) const;
  void merge(const RiskFeatures& other);
};

// The distances from a point at which to take a risk whose limit there is wanted. They halve, from well
// inside a range of this `width`, and stay above `least`.
std::vector<double> halving_distances(const Model& model, double width, double least);

class RiskFunction {
 public:
  RiskFunction(const Problem& problem, Rule rule);
  // For a risk that is not that of a rule in one statistic.
  RiskFunction(const Problem& problem, std::unique_ptr<Expectation> expectation);

  Approximation operator()(double theta) { return at(theta, false).risk; }
  Moments at(double theta, bool with_moments);
  // Has users' code evaluated in one call, at thetas that are about to be asked for.
  void prefetch(const std::vector<double>& theta) const {
    problem_->estimand->at(theta);
    if (problem_->weight) problem_->weight->values(theta);
    expectation_->prefetch(theta);
  }
  std::vector<Moments> curve(const std::vector<double>& theta);
  double envelope(const double theta) { return expectation_->envelope(theta, problem_->estimand->at(theta)); }
  bool exact() const { return expectation_->exact(); }
  const Rule& rule() const { return *rule_; }

  // Turns off the check of the rule's failures at each theta. A Bayes risk calls `judge()` once instead.
  void defer_judgement() { judging_ = false; }
  // A bound on the chance of the data at which the rule fails, and that times the loss beside them.
  struct LeftOut {
    double chance = 0;
    double risk = 0;
  };
  using Weighing = std::function<LeftOut(const FailedStretches::Stretch&)>;
  LeftOut left_out(const FailedStretches::Stretch& stretch, double theta) const;
  // Adds what was left out to the error, or throws if it is not negligible. `theta` is named as the place.
  void judge(const Weighing& weigh, double theta, Approximation& risk);
  // The failures that have been left out so far, in words.
  const std::set<std::string>& omissions() const { return omissions_; }
  void omit(const std::string& failure) { omissions_.insert(failure); }

  // Looks at the rule up to `reach` standard errors from where its description points.
  RiskFeatures features(double reach);
  // Adds the breaks in a bounded range. Returns false if there are too many to visit.
  bool find_breaks(const Interval& range, std::vector<Break>& breaks);

 private:
  bool is_faint(const RuleAtom& atom, double theta);
  // Adds the breaks of a user's loss that follow none of its kinks, to those that do.
  void find_stray_breaks(const Interval& range, std::vector<Break>& breaks);
  void check_defined(double theta, double truth, double weight) const;
  void judge_at(double theta, Moments& moments);
  // Whether detail at theta is only that of a failure of the rule.
  bool marks_failure(double theta) const;
  Approximation weighted(double theta, double weight, const Approximation& risk);
  Approximation limit_at(double theta);

  const Problem* problem_;
  std::unique_ptr<Rule> rule_;
  std::unique_ptr<Expectation> expectation_;
  std::set<std::string> omissions_;
  std::map<double, double> grid_risks_;  // for `is_faint()`, by step
  bool judging_ = true;
};

}  // namespace minimaxr
