// The risk of a rule in two independent statistics, as an iterated integral. See "Nested quadrature" in
// docs/methods.md.
//
// The inner statistic has a density. The outer has one too, or is a count. For each outer value, the inner
// integral is cut at the roots of the rule's conditions, and where the rule meets a kink of the loss.
#pragma once

#include "core/expression/formula.h"
#include "core/risk/expectation.h"

namespace minimaxr {

// One number for each statistic.
struct Nested {
  double inner;
  double outer;
};

struct NestedProblem {
  const ContinuousModel& inner;
  const Model& outer;
  // In the inner MLE as its x, and the outer MLE or count as its theta. It must not have been evaluated.
  Formula rule;
  bool names_infinity;  // an infinite estimate may be meant
  const Loss& loss;
  // The outer statistic is held at its mean: the rule does not read it, or reads it only in one
  // straight combination with the inner one, whose spread then includes its own.
  bool inner_only;
  std::vector<double> hints;  // errors at which a user's loss is likely to break
};

// The rule has no value at statistics that can occur.
struct UndefinedAt : std::exception {
  explicit UndefinedAt(const Nested& place) : statistics(place) {}
  Nested statistics;
};

Moments nested_moments(const NestedProblem& problem, const Nested& theta, double truth, bool with_moments);

using LineRisks = std::function<std::vector<Approximation>(const std::vector<double>&)>;

// A risk that a function gives along a line of thetas, for the searches that serve one parameter.
std::unique_ptr<Expectation> risk_along_line(LineRisks risks, std::vector<double> anchors);

}  // namespace minimaxr
