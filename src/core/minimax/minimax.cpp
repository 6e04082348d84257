#include "core/minimax/minimax.h"

#include "core/minimax/finite_game.h"
#include "core/minimax/routes.h"
#include "core/minimax/stretches.h"
#include "core/minimax/zero_one_game.h"

namespace minimaxr {
namespace {

struct RouteSettings {
  // Under |error|^p on continuous data, the risk has a dip at each inner atom up to p = 1.5, so no prior with
  // few atoms is least favourable. This leaves a margin.
  double least_smooth_power = 1.55;
  // The solvers that work on the rule take time that grows about as the cube of the outcomes.
  std::size_t most_program_counts = 450;
  std::size_t most_monotone_counts = 1700;
  // Data that end at theta have an outcome for each point, so the whole game grows as their square.
  std::size_t most_whole_points = 40;
};
constexpr RouteSettings kRouting;

struct Route {
  const char* algorithm;
  bool applies;
  std::function<std::optional<Solution>()> solve;
  double default_gap = 0;  // it is not tried once the gap is smaller than this
};

bool linear_on_interval(const Game& game) {
  return game.problem.space.points.empty() && game.problem.loss->traits().linear;
}

// From the quickest to the surest. Where a loss is straight between two atoms, a prior does not
// settle the rule, so the later routes on counts work on the rule itself.
std::vector<Route> routes(const Game& game) {
  const Problem& problem = game.problem;
  const bool interval = problem.space.points.empty();
  const bool counts = game.counts != nullptr;
  const bool convex = !game.finite_actions;
  const auto counts_up_to = [&](const std::size_t most) { return counts && game.counts->outcomes() <= most; };
  // A user's loss may be straight in parts and yet show no kink.
  const bool maybe_straight = game.kinked() || problem.loss->traits().black_box;
  const bool few_atoms =
      convex && !counts && game.line->regular() && !game.sharp() &&
      !(interval && (game.kink_power < kRouting.least_smooth_power || game.line->breaks_move()));
  const bool ending = game.line != nullptr && !game.line->regular();
  const bool many_points = problem.space.points.size() > kRouting.most_whole_points;
  return {
      {"bisection on monotone rules", names_one_of_many(game), [&] { return solve_zero_one_game(game); }},
      {"double oracle on intervals", !convex && ending && (interval || many_points),
       [&] { return solve_on_ending_data(game); }},
      {"double oracle", !convex && counts, [&] { return solve_finite_game(problem, game.aim()); }},
      {"prior ascent with step rules", !convex && !counts && game.line->regular(),
       [&] { return ascend_on_thresholds(game); }},
      {"double oracle on intervals", !convex && !counts && !interval && game.line->black_box(),
       [&] { return solve_on_stretches(problem, *game.line, game.aim()); }},
      {"prior ascent", convex && counts && !game.sharp(), [&] { return ascend_on_counts(game); }},
      {"interior point on monotone rules",
       convex && counts_up_to(kRouting.most_monotone_counts) && linear_on_interval(game),
       [&] { return monotone_rule_on_counts(game); }},
      {"sequential linear programs", convex && counts_up_to(kRouting.most_program_counts) && maybe_straight,
       [&] { return programs_on_counts(game); }},
      {"prior ascent", few_atoms, [&] { return ascend_on_line(game); }},
      {"prior on a grid", convex && !counts, [&] { return refine_grid(game); }, kGame.grid_tolerance},
  };
}

// The better prior of the two, with the better rule, unless that is only known as the Bayes rule of its own
// prior.
Solution best_of(const Solution& a, const Solution& b) {
  Solution best = b.bounds.upper < a.bounds.upper ? b : a;
  if (best.steps.empty() && best.branches.empty()) return b.bounds.gap() < a.bounds.gap() ? b : a;
  best.bounds.raise_lower(a.bounds);
  best.bounds.raise_lower(b.bounds);
  return best;
}

// Takes the routes that apply, in turn, until the bounds meet.
Solution solve(const Game& game) {
  if (!game.finite_actions && (game.actions.width() == 0 || game.domain().length() == 0)) {
    Solution only = certified(game.problem, {{{game.domain().theta(0)}, {1}}, {}, game.aim()});
    only.algorithm = "one truth";
    return only;
  }
  std::optional<Solution> best;
  for (const Route& route : routes(game)) {
    if (!route.applies || (best && best->bounds.gap() <= std::max(best->tolerance, route.default_gap)))
      continue;
    if (std::optional<Solution> found = route.solve()) {
      found->algorithm = route.algorithm;
      best = best ? best_of(*best, *found) : *found;
    }
  }
  if (best) return *best;
  const std::size_t most =
      linear_on_interval(game) ? kRouting.most_monotone_counts : kRouting.most_program_counts;
  throw Failure("Under a loss with a kink, " + shown(static_cast<double>(game.counts->outcomes())) +
                    " possible counts are too many to solve for.",
                "The limit is " + shown(static_cast<double>(most)) + ". Lower `n`, or use a smooth loss.");
}

// The prior's mean of how far the loss can fall below 0.
double mean_gain(const Game& game, const PriorBounds& prior) {
  const Problem& problem = game.problem;
  double gain = 0;
  for (std::size_t i = 0; i < prior.theta.size(); ++i) {
    const double truth = problem.estimand->at(prior.theta[i]);
    const std::vector<double> actions =
        game.finite_actions ? problem.loss->finite_actions() : std::vector{game.actions.clamp(truth)};
    const std::vector<double> losses = problem.loss->values_at(truth, actions);
    const double least = *std::min_element(losses.begin(), losses.end());
    if (least < 0) gain -= prior.weight[i] * least * problem.weight_at(prior.theta[i]);
  }
  return std::isfinite(gain) ? gain : 0;
}

}  // namespace

Solution solve_minimax(const Problem& problem, const std::optional<double> tolerance) {
  const Game game(problem, tolerance);
  Solution solution = solve(game);
  solution.scale = mean_gain(game, solution.bounds);
  solution.searched = problem.space.points.empty() && problem.has_code();
  return solution;
}

}  // namespace minimaxr
