// The least greatest excess of risk over a given rule's. Adding a function of theta to every risk changes no
// Bayes rule, so the usual routes serve. See "Improving on a rule" in docs/methods.md.
#include <map>

#include "core/minimax/game.h"
#include "core/minimax/minimax.h"
#include "core/search/sites.h"

namespace minimaxr {
namespace {

// The median of the sizes of a risk that are not 0, or 1 if there are none.
double typical_risk(RiskFunction& risk, const std::vector<double>& thetas) {
  std::vector<double> sizes;
  for (const double theta : thetas) {
    if (const double size = std::abs(risk(theta).value); size > 0) sizes.push_back(size);
  }
  sort_unique(sizes);
  return sizes.empty() ? 1 : sizes[sizes.size() / 2];
}

void add_landmarks(const RiskFeatures& features, Handicap& handicap) {
  for (const std::vector<double>& places : {features.anchors, features.points, features.turns})
    append(handicap.landmarks, places);
}

}  // namespace

Problem with_floor(const Problem& problem, const BatchFunction& floor, std::vector<double> hints) {
  Handicap handicap{[floor](const double theta) { return Approximation{floor({theta}).values[0], 0}; }};
  if (problem.space.points.empty()) {
    // It has its breaks and its detail where a risk would if it were the estimand. It may be nothing but
    // rounding, so it is looked at on top of a typical risk.
    const Interval& range = problem.space.range;
    RiskFunction constant(problem, linear_rule(problem, 0, problem.estimand->at(range.upper)));
    const double level = typical_risk(constant, {range.middle(), range.middle() + range.width() / 4});
    const BatchFunction lifted = [&](const std::vector<double>& theta) {
      Values values = floor(theta);
      for (double& value : values.values) value += level;
      return values;
    };
    Sampling sampling = problem.model->sampling(range);
    sampling.hints = std::move(hints);
    Problem surveyed = problem;
    surveyed.estimand = std::make_shared<const Estimand>(lifted, sampling);
    RiskFunction risk(surveyed, linear_rule(surveyed, 0, 0));
    risk.find_breaks(range, handicap.breaks);
    add_landmarks(risk.features(kInf), handicap);
  }
  Problem raised = problem;
  raised.handicap = std::move(handicap);
  return raised;
}

Solution solve_relative(const Problem& problem, RiskFunction& rival, const GameSolver& solve) {
  const Interval& range = problem.space.range;
  const RiskFeatures features = rival.features(kInf);
  // The solvers judge a gap against the game's value, so that is lifted to the size of the risks.
  const double level = typical_risk(rival, search_grid(problem, features).theta);
  std::map<double, Approximation> known;
  Handicap handicap{[&](const double theta) {
    const auto [entry, fresh] = known.try_emplace(theta);
    if (fresh) entry->second = rival(theta);
    return Approximation{level - entry->second.value, rival.exact() ? 0 : entry->second.error};
  }};
  const bool complete = !problem.space.points.empty() || rival.find_breaks(range, handicap.breaks);
  add_landmarks(features, handicap);

  Problem game = problem;
  game.handicap = std::move(handicap);
  Solution solution = solve(game);
  solution.bounds.lower -= level;
  solution.bounds.upper -= level;
  solution.scale = std::max(solution.scale, level);
  solution.searched |= features.searched || !complete;
  return solution;
}

}  // namespace minimaxr
