#include "core/risk/risk_function.h"

#include "core/numerics/solve.h"

namespace minimaxr {

RiskFunction::RiskFunction(const Problem& problem, Rule rule)
    : problem_(&problem),
      rule_(std::make_unique<Rule>(std::move(rule))),
      expectation_(make_expectation(problem, *rule_)) {}

RiskFunction::RiskFunction(const Problem& problem, std::unique_ptr<Expectation> expectation)
    : problem_(&problem), rule_(std::make_unique<Rule>()), expectation_(std::move(expectation)) {}

double RiskFunction::weight_at(const double theta) const {
  return problem_->weight ? problem_->weight->values({theta}).values[0] : 1;
}

Moments RiskFunction::at(const double theta, const bool with_moments) {
  problem_->progress(kNaN);
  const double truth = problem_->estimand->at(theta);
  check_defined(theta, truth);
  Moments moments = expectation_->at(theta, truth, with_moments);
  moments.risk = weighted(theta, weight_at(theta), moments.risk);
  return moments;
}

std::vector<Moments> RiskFunction::curve(const std::vector<double>& theta) {
  const std::vector<double> truth = problem_->estimand->at(theta);
  for (std::size_t i = 0; i < theta.size(); ++i) check_defined(theta[i], truth[i]);
  std::vector<Moments> result = trace_curve(*problem_, *expectation_, theta, truth);
  if (!problem_->weight) return result;
  const std::vector<double> weight = problem_->weight->values(theta).values;
  for (std::size_t i = 0; i < theta.size(); ++i)
    result[i].risk = weighted(theta[i], weight[i], result[i].risk);
  return result;
}

void RiskFunction::check_defined(const double theta, const double truth) const {
  if (theta == 0 && problem_->model->scale_family())
    throw Failure("The model has no distribution at theta = 0.", "Use a prior without an atom there.");
  if (std::isnan(truth)) throw undefined_estimand(theta);
}

Estimate RiskFunction::weighted(const double theta, const double weight, const Estimate& risk) {
  if (weight == 0) return {0, 0};
  if (std::isfinite(weight)) return {weight * risk.value, weight * risk.error};
  return weight == kInf && risk.value > 0 ? Estimate{kInf, 0} : limit_at(theta);
}

// Where the weight is infinite or undefined at one point, the risk is its limit from inside the space.
Estimate RiskFunction::limit_at(const double theta) {
  const Interval natural = problem_->model->natural_space();
  const double side = theta < problem_->space.range.upper ? 1 : -1;
  const int first = std::ilogb(std::min(square(problem_->model->resolution()), natural.width())) - 4;
  std::vector<Estimate> approach;
  for (int power = first; power > first - 40 && std::ldexp(1.0, power) >= kEpsilon * std::abs(theta);
       --power) {
    const double near = theta + side * std::ldexp(1.0, power);
    const double weight = weight_at(near);
    if (std::isnan(weight)) {
      throw Failure("The weight is NA or NaN near theta = " + shown(theta) + ".",
                    "It must be defined on the whole space.");
    }
    const Estimate risk = expectation_->at(near, problem_->estimand->at(near), false).risk;
    approach.push_back(risk.value == 0 ? Estimate{} : Estimate{weight * risk.value, weight * risk.error});
  }
  return approach.empty() ? Estimate{} : limit_of(approach);
}

bool RiskFunction::find_breaks(const Interval& range, std::vector<Break>& breaks) {
  const Problem& problem = *problem_;
  const Point from{range.lower, 0};
  const Point to{range.upper, 0};
  const Model& model = *problem.model;
  const bool identity = problem.estimand->identity();
  std::vector<Cut> edges;
  model.find_edges(from, to, edges);
  if (!identity) problem.estimand->curve().find_edges(from, to, edges);
  if (problem.weight) problem.weight->factor->find_cuts(from, to, edges);
  // Where the data end at theta, the risk turns as theta passes a break of the rule.
  if (!model.regular() && rule_->outline) rule_->outline->find_edges(from, to, edges);
  for (const Cut& edge : edges) {
    if (range.contains(edge.at.value()))
      breaks.push_back(
          {edge.at.value(), 1e-13 * (std::abs(edge.at.value()) + model.resolution_at(edge.at.value()))});
  }

  for (const Kink& kink : problem.loss->traits().kinks) {
    if (kink.slope == -1) continue;
    Interval estimates;
    if (identity) {
      const double slack = 8 * kTie * (range.magnitude() + std::abs(kink.offset));
      estimates = Interval::none();
      for (const double end : {range.lower - slack, range.upper + slack})
        estimates.cover(end + kink.error_at(end));
    }
    const auto atoms = expectation_->atoms(range, estimates);
    if (!atoms) return false;
    std::vector<Point> roots;
    for (const RuleAtom& atom : *atoms) {
      const Interval near = range.meet(atom.thetas);
      const double error = kink.error_for(atom.estimate);
      if (!(near.width() >= 0) || !std::isfinite(atom.estimate)) continue;
      roots.clear();
      if (identity) {
        roots.push_back({atom.estimate - error, 0});
      } else {
        problem.estimand->curve().solve(atom.estimate, -error, {near.lower, 0}, {near.upper, 0}, roots);
      }
      for (const Point& root : roots) {
        const double theta = root.value();
        const double resolution = model.resolution_at(theta);
        // A fitted estimand, or a kink that was found by sampling, is known to fewer digits than a tie.
        const double gap =
            identity && !problem.loss->traits().opaque
                ? 8 * kTie * std::max({std::abs(theta), std::abs(atom.estimate), std::abs(error), resolution})
                : 1e-12 * std::max(std::abs(theta), resolution);
        if (std::abs(near.clamp(theta) - theta) <= gap)
          breaks.push_back({range.clamp(theta), kink.kind == Kink::Kind::jump ? gap : 0});
      }
    }
  }
  return true;
}

}  // namespace minimaxr
