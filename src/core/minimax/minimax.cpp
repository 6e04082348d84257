#include "core/minimax/minimax.h"

#include "core/minimax/finite_game.h"
#include "core/minimax/routes.h"
#include "core/minimax/stretches.h"
#include "core/minimax/zero_one_game.h"
#include "core/search/maximum.h"

namespace minimaxr {
namespace {

struct RouteSettings {
  // Under |error|^p on continuous data, the risk has a dip at each inner atom up to p = 1.5, so no prior with
  // few atoms is least favourable. This leaves a margin.
  double least_smooth_power = 1.55;
  // Nor is one found where a corner is rounded off within this share of a standard error.
  double narrow_middle = 0.2;
  // Data that end at theta have an outcome for each point, so the whole game grows as their square.
  std::size_t most_whole_points = 40;
  // On counts, the prior ascent is slow under a lower power than this. So it is where the loss's curvature
  // falls to this share as the error grows from the first to the second of these multiples of a typical
  // error.
  double least_ascent_power = 1.97;
  double least_bend = 0.5;
  std::array<double, 2> bend_errors{0.3, 6.3};
  // A step of the interior-point method costs the counts times their variance.
  std::size_t most_descent_counts = 3000;
  // Under a kink on continuous data, the prior ascent costs the cube of the points within reach of each
  // other. Under a low power or a user's loss, its bounds must also follow a sharp turn of the rule at each.
  std::size_t most_kinked_points = 400;
  std::size_t most_turning_points = 60;
};
constexpr RouteSettings kRouting;

struct Route {
  const char* algorithm;
  bool applies;
  std::function<std::optional<Solution>()> solve;
  double default_gap = 0;  // it is not tried once the gap is smaller than this
};

// Whether the loss has a corner or a cusp, or little curvature over errors of the usual size.
bool is_nearly_straight(const Game& game) {
  if (game.kink_power < kRouting.least_ascent_power) return true;
  if (!game.kinked()) return false;
  const double truth = game.problem.estimand->range(game.problem.space).middle();
  const double centre = game.problem.loss->traits().of_error ? truth : game.actions.middle();
  const double unit =
      game.actions.width() / std::max(2 * kRouting.bend_errors[1] + 1, game.domain().length());
  const auto bend = [&](const double size) {
    const double error = size * unit;
    const double step = kRouting.bend_errors[0] * unit / 2;
    const std::vector<double> y =
        game.problem.loss->values_at(truth, {centre + error - step, centre + error, centre + error + step});
    return y[0] + y[2] - 2 * y[1];
  };
  const auto [near, far] = kRouting.bend_errors;
  return bend(far) <= kRouting.least_bend * bend(near) || bend(-far) <= kRouting.least_bend * bend(-near) ||
         !(bend(near) > 0);
}

// Whether the loss is like Huber's with so narrow a middle that it is absolute loss at the scale of the data.
bool has_rounded_corner(const Game& game) {
  const double unit = game.actions.width() / std::max(1.0, game.domain().length());
  const std::vector<Kink>& kinks = game.problem.loss->traits().kinks;
  return kinks.size() > 1 && is_nearly_straight(game) &&
         std::all_of(kinks.begin(), kinks.end(), [&](const Kink& kink) {
           return std::abs(kink.error_at(game.actions.middle())) < kRouting.narrow_middle * unit;
         });
}

// Whether two truths of a finite space may be equally good estimates on a whole stretch of continuous data.
bool may_tie(const Game& game) {
  return game.problem.loss->traits().linear && !game.line->breaks(game.domain().theta(0)).empty();
}

// Whether a finite space has so many points that it is solved as an interval is.
bool is_crowded(const Game& game) {
  const Loss::Traits& loss = game.problem.loss->traits();
  const bool turns = !loss.linear && (loss.black_box || game.kink_power < kRouting.least_ascent_power);
  return game.kinked() && !game.problem.model->black_box() &&
         game.problem.space.points.size() >
             (turns ? kRouting.most_turning_points : kRouting.most_kinked_points);
}

// From the quickest to the surest. Where a loss is straight between two atoms, a prior does not
// settle the rule, so the interior-point method works on the rule itself.
std::vector<Route> routes(const Game& game) {
  const Problem& problem = game.problem;
  const bool interval = problem.space.points.empty();
  const bool counts = game.counts != nullptr;
  const bool convex = !game.finite_actions;
  const bool few_counts = counts && game.counts->outcomes() <= kRouting.most_descent_counts;
  const bool nearly_straight = convex && counts && is_nearly_straight(game);
  const bool few_atoms = convex && !counts && game.line->regular() && !game.sharp() &&
                         !(interval && (game.kink_power < kRouting.least_smooth_power ||
                                        has_rounded_corner(game) || game.line->breaks_move()));
  const bool ending = game.line != nullptr && !game.line->regular();
  const bool many_points = problem.space.points.size() > kRouting.most_whole_points;
  const bool crowded = is_crowded(game);
  return {
      {"bisection on monotone rules", names_one_of_many(game), [&] { return solve_zero_one_game(game); }},
      {"double oracle on intervals", !convex && ending && (interval || many_points),
       [&] { return solve_on_ending_data(game); }},
      {"double oracle", !convex && counts, [&] { return solve_finite_game(problem, game.aim()); }},
      {"prior ascent with step rules", !convex && !counts && game.line->regular(),
       [&] { return ascend_on_thresholds(game); }},
      {"double oracle on intervals", !convex && !counts && game.line->black_box(),
       [&] {
         return solve_on_stretches(problem, *game.line,
                                   game.domain().grid(game.domain().unit()).corner_thetas(), game.aim());
       }},
      {"interior point", nearly_straight && few_counts, [&] { return descend_on_counts(game); }},
      {"prior ascent", convex && counts && !game.sharp(), [&] { return ascend_on_counts(game); }},
      {"interior point", convex && !nearly_straight && few_counts, [&] { return descend_on_counts(game); }},
      {"interior point on a density", convex && !counts && crowded,
       [&] { return spread_prior_on_points(game); }},
      {"prior ascent", few_atoms, [&] { return ascend_on_line(game); }},
      {"interior point on a density", convex && !counts && interval, [&] { return spread_prior(game); },
       kGame.grid_tolerance},
      {"double oracle on intervals", convex && !counts && !interval && may_tie(game),
       [&] { return solve_points_on_stretches(game); }},
      {"prior ascent with step rules", convex && !counts && !interval, [&] { return ascend_on_points(game); },
       kGame.widest_tolerance},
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
    // The rule is a constant, but a user's code may still make its risk vary.
    const Problem& problem = game.problem;
    RiskFunction risk(problem, linear_rule(problem, 0, game.actions.lower));
    const Maximum worst = problem.black_box() ? find_maximum(problem, risk) : Maximum{{}, kNaN, false};
    const double theta =
        worst.attained && worst.risk.value > worst.least ? worst.theta : game.domain().theta(0);
    Solution only = certified(problem, {{{theta}, {1}}, {}, game.aim()});
    only.algorithm = "one truth";
    return only;
  }
  std::optional<Solution> best;
  for (const Route& route : routes(game)) {
    if (!route.applies || (best && best->bounds.gap() <= std::max(best->tolerance, route.default_gap)))
      continue;
    if (std::optional<Solution> found = route.solve()) {
      found->algorithm = route.algorithm;
      const double tolerance = std::max(found->tolerance, best ? best->tolerance : 0);
      best = best ? best_of(*best, *found) : *found;
      best->tolerance = tolerance;
    }
  }
  if (best) return *best;
  throw Failure("Under a loss with a kink, " + shown(static_cast<double>(game.counts->outcomes())) +
                    " possible counts are too many to solve for.",
                "The limit is " + shown(static_cast<double>(kRouting.most_descent_counts)) +
                    ". Lower `n`, or use a smooth loss.");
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
