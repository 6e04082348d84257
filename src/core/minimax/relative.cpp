// The least greatest excess of risk over a given rule's. Adding a function of theta to every risk changes no
// Bayes rule, so the usual routes serve. See "Improving on a rule" in docs/methods.md.
#include <map>

#include "core/minimax/game.h"
#include "core/minimax/minimax.h"
#include "core/search/maximum.h"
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

}  // namespace

Solution solve_relative(const Problem& problem, RiskFunction& rival, const GameSolver& solve) {
  const Maximum top = find_maximum(problem, rival);
  if (top.risk.value == kInf) {
    throw Failure("The risk of `relative_to` is infinite near theta = " + shown(top.theta, 4) +
                      ", so no excess over it is defined.",
                  "Any rule of finite risk is better there. `compare_risk()` shows where else.");
  }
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
  for (const std::vector<double>& places : {features.anchors, features.points, features.turns})
    append(handicap.landmarks, places);

  Problem game = problem;
  game.handicap = std::move(handicap);
  Solution solution = solve(game);
  solution.bounds.lower -= level;
  solution.bounds.upper -= level;
  solution.scale = std::max(solution.scale, level);
  solution.searched |= top.searched || !complete;
  return solution;
}

}  // namespace minimaxr
