// A convex loss with a kink, on continuous data and a finite space. The rule is a step function that chooses
// among a fine set of estimates.
#include "core/minimax/ascent.h"
#include "core/minimax/routes.h"
#include "core/minimax/stretches.h"
#include "core/minimax/threshold_response.h"

namespace minimaxr {
namespace {

struct PointRouteSettings {
  int actions = 1000;               // besides the truths, unless the loss is linear
  double same_action = 100 * kTie;  // of the actions' width. A choice between closer ones would be noise.
  double solver_share = 0.1;        // of the tolerance; the rest is left for the choice of actions
};
constexpr PointRouteSettings kPointRoute;

std::vector<double> step_actions(const Game& game) {
  std::vector<double> actions = game.problem.estimand->at(game.problem.space.points);
  // Under a linear loss some atom's truth is always a Bayes action.
  for (int i = 0; i <= kPointRoute.actions && !game.problem.loss->traits().linear; ++i)
    actions.push_back(game.actions.lower + game.actions.width() * i / kPointRoute.actions);
  std::sort(actions.begin(), actions.end());
  const auto same = [&](const double a, const double b) {
    return b - a <= kPointRoute.same_action * game.actions.width();
  };
  actions.erase(std::unique(actions.begin(), actions.end(), same), actions.end());
  return actions;
}

// A loss that allows only some actions. The other must outlive it.
class ListedLoss final : public Loss {
 public:
  ListedLoss(const Loss& loss, const std::vector<double>& actions)
      : Loss(listing(loss.traits(), actions)), loss_(loss) {}

  Block values(const Errors& errors) const override { return loss_.values(errors); }

 private:
  static Traits listing(Traits traits, const std::vector<double>& actions) {
    traits.actions = Space{{actions.front(), actions.back()}, actions};
    return traits;
  }

  const Loss& loss_;
};

}  // namespace

Solution solve_points_on_stretches(const Game& game) {
  const Problem listed =
      game.problem.under(std::make_shared<ListedLoss>(*game.problem.loss, step_actions(game)));
  return solve_on_stretches(listed, *game.line, listed.space.points, game.aim());
}

Solution ascend_on_points(const Game& game) {
  ThresholdResponse response(game.problem, *game.line, step_actions(game));
  Atoms atoms = first_atoms(game.domain());
  const PriorBounds prior = ascend(response, game.domain(), atoms, kPointRoute.solver_share * game.aim());
  const Solution solution{prior, response.rule(), game.aim()};
  // A built-in likelihood ratio is monotone, so no step is missed, and the risks are sums of its tails.
  const bool exact = game.problem.loss->traits().linear && !game.problem.black_box();
  return exact ? solution : certified(game.problem, solution);
}

}  // namespace minimaxr
