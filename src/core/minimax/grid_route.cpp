// Where the least favourable prior has a density, a prior on a grid takes its place. With a spacing of h
// standard errors it falls short by a share of about h^2 / 8, which shows as arches of the risk between its
// atoms. The grid starts coarse, and is refined under the arches that are too high.
#include <numeric>

#include "core/minimax/ascent.h"
#include "core/minimax/discretise.h"
#include "core/minimax/routes.h"
#include "core/minimax/smooth_response.h"
#include "core/minimax/step_risk.h"
#include "core/minimax/threshold_response.h"

namespace minimaxr {
namespace {

struct GridSettings {
  int rounds = 12;
  // h^2 / 8 is within the tolerance for h up to this times its square root.
  double spacing_per_root = 2.5;
  double widest_spacing = 0.5;  // any wider, and one arch could hold two peaks
  // The prior on each grid is solved to this share of the tolerance, and the rest is left for the arches.
  double solver_share = 0.1;
  // Refinement aims below the tolerance, so that one more round is enough: by these shares when the arches
  // are above it, and when only the lower bound keeps the gap open.
  double arch_share = 0.7;
  double bound_share = 0.5;
  double most_parts = 16;  // into which a cell is divided at once, as the h^2 law is rough on wide cells
  // A grid of this many cells costs little, so by default it is used even if a coarser one would do.
  double cheap_cells = 48;
  // The Newton system of a long grid is a narrow band, so it can afford more cells for each standard error.
  double most_cells = 1000;
  double cells_per_length = 20;
  // A user's density costs a quadrature for each tail or atom, so it gets fewer cells and fewer steps.
  double most_user_cells = 100;
  double user_cells_per_length = 4;
  int user_steps = 25;
  // The estimates among which a step rule chooses: on an interval at most, and on a finite space.
  double most_actions = 3000;
  int point_actions = 1000;
  // On a shorter space the prior has a few heavy atoms, which smoothing a kink would wrong. Linear programs
  // serve there, up to this many cells.
  double shortest_smoothed = 3;
  std::size_t most_program_cells = 120;
  // A smoothed kink costs the prior in proportion to the cells beside its atom. Those beside atoms that cost
  // over this share of the most are divided into so many parts.
  double costly_share = 1.0 / 6;
  double costly_parts = 4;
  // The trapezoid rule for a Bayes risk: its step, the share that is taken off for safety, and the least
  // tolerance that leaves room for that.
  double sum_step = 0.05;
  double sum_margin = 1e-6;
  double least_summed = 1e-5;
  double action_precision = 1e-4;   // in tolerances. The Bayes risk errs by only the square of this error.
  double same_action = 100 * kTie;  // of the actions' width. A choice between closer ones would be noise.
  double coarse_mesh = 4;    // times the needed spacing, at first: a mesh costs the square of its cells
  double relaxation = 1.5;   // of the aim, repeatedly, while it would need too many cells
  double nearly_full = 0.8;  // of the cells allowed, after which another round would gain little
};
constexpr GridSettings kGrid;

double spacing_for(const SupportDomain& domain, const double tolerance) {
  return std::min(kGrid.spacing_per_root, domain.length() + 1) * std::sqrt(tolerance) * domain.unit();
}

// A short or nearly solved grid may hold a prior with few atoms, which is worth pruning to.
PriorBounds ascend_on_grid(BestResponse& response, const SupportDomain& grid, const double tolerance) {
  Atoms atoms = first_atoms(grid);
  return static_cast<double>(atoms.size()) < 2 * kGrid.cheap_cells || tolerance < 10 * kGame.tolerance
             ? ascend(response, grid, atoms, tolerance)
             : ascend_weights(response, grid, atoms, tolerance);
}

// The estimates among which a step rule chooses. On an interval they lie at most `spacing` apart in place.
std::vector<double> actions_on(const Game& game, SupportDomain grid, const double spacing) {
  const Loss::Traits& traits = game.problem.loss->traits();
  // Under a linear loss some atom's truth is always a Bayes action.
  grid.interval = game.domain().interval && !traits.linear;
  std::vector<double> actions = game.problem.estimand->at(grid.grid(spacing).corner_thetas());
  if (!traits.linear && (traits.actions || !grid.interval)) {
    const int count = grid.interval ? 2 * static_cast<int>(actions.size()) : kGrid.point_actions;
    for (int i = 0; i <= count; ++i) actions.push_back(game.actions.lower + game.actions.width() * i / count);
  }
  std::sort(actions.begin(), actions.end());
  const auto same = [&](const double a, const double b) {
    return b - a <= kGrid.same_action * game.actions.width();
  };
  actions.erase(std::unique(actions.begin(), actions.end(), same), actions.end());
  return actions;
}

Solution by_thresholds(const Game& game, const SupportDomain& grid, const double tolerance) {
  const double spacing =
      std::max(grid.length() / kGrid.most_actions, spacing_for(game.domain(), tolerance) / 2);
  ThresholdResponse response(game.problem, *game.line, actions_on(game, grid, spacing));
  const PriorBounds prior = ascend_on_grid(response, grid, kGrid.solver_share * tolerance);
  return {prior, response.rule()};
}

// A user's density whose breaks move with theta is integrated on a mesh that is cut at those of every atom.
bool is_meshed(const Game& game) {
  return game.line->black_box() && game.line->breaks_move() && !game.sharp();
}

Solution by_mesh(const Game& game, const SupportDomain& grid, const double tolerance) {
  const auto mesh = mesh_experiment(game.problem, *game.line, game.smooth_loss(), grid.corner_thetas(), 1);
  SmoothResponse response(*mesh, game.actions);
  return certified(game.problem, {ascend_on_grid(response, grid, kGrid.solver_share * tolerance)});
}

// Data that end at theta say only which of these thetas are still possible.
std::unique_ptr<CountExperiment> cells_of(const Game& game, const Loss& loss,
                                          const std::vector<double>& theta) {
  return interval_experiment(game.problem, *game.line, loss, {theta.begin(), theta.end() - 1});
}

Solution by_cells(const Game& game, const SupportDomain& grid, const double tolerance) {
  const Problem& problem = game.problem;
  const std::vector<double> theta = grid.corner_thetas();
  const double aim = kGrid.solver_share * tolerance;
  Solution solution;
  if (game.sharp() && grid.length() < kGrid.shortest_smoothed && theta.size() <= kGrid.most_program_cells) {
    solution = solve_by_programs(game, *cells_of(game, *problem.loss, theta), grid, aim);
  } else {
    std::optional<SmoothedLoss> smoothed;
    if (game.sharp()) smoothed.emplace(game.smooth_loss(), problem.estimand->at(theta));
    const auto cells = cells_of(game, smoothed ? *smoothed : game.smooth_loss(), theta);
    SmoothResponse response(*cells, game.actions,
                            kGrid.action_precision * tolerance / std::max(1.0, square(grid.length())));
    solution.bounds = ascend_on_grid(response, grid, aim);
    solution.steps = cells->steps(response.rule());
  }
  // Data in the first cell are too rare to matter on the grid, and are all that a smaller theta gives.
  if (!game.line->spans(problem.space.range)) solution.steps.front().value = problem.estimand->at(theta[0]);
  return solution;
}

Solution solve_on_grid(const Game& game, const SupportDomain& grid, const double tolerance) {
  Solution solution = !game.line->regular() ? by_cells(game, grid, tolerance)
                      : is_meshed(game)     ? by_mesh(game, grid, tolerance)
                                            : by_thresholds(game, grid, tolerance);
  solution.tolerance = tolerance;
  return solution;
}

// The risk of a solution's rule, as a function of the place.
Function risk_of(const Game& game, const Solution& solution) {
  const Problem& problem = game.problem;
  if (solution.steps.empty()) {
    const auto risk = std::make_shared<RiskFunction>(problem, bayes_rule_of(problem, solution.bounds));
    return [risk, &game](const double place) { return (*risk)(game.domain().theta(place)).value; };
  }
  std::vector<double> places;
  std::vector<double> values;
  for (const Segment& step : solution.steps) {
    if (!values.empty()) places.push_back(step.from);
    values.push_back(step.value);
  }
  return [=, &game, &problem](const double place) {
    const Loss& loss = problem.loss->surrogate();
    const double theta = game.domain().theta(place);
    const double truth = problem.estimand->at(theta);
    std::size_t held = values.size();  // the block of steps whose losses are at hand
    Block losses;
    const auto loss_of = [&](const std::size_t k) {
      if (held != k / kBlock) {
        held = k / kBlock;
        const Block estimate = tabulate(
            [&](const std::size_t i) { return values[std::min(held * kBlock + i, values.size() - 1)]; });
        losses =
            loss.values({filled(truth), estimate, each(estimate, [=](const double a) { return a - truth; })});
      }
      return losses[k % kBlock];
    };
    const std::vector<double> worst = loss.values_at(truth, {game.actions.lower, game.actions.upper});
    return problem.handicap_at(theta) + problem.weight_at(theta) *
           step_risk(*game.line, theta, places, std::abs(worst[0]) + std::abs(worst[1]), loss_of);
  };
}

double tabled_bayes_risk(const Experiment& experiment, const Game& game, const PriorBounds& prior) {
  const std::vector<double> risks =
      SmoothResponse(experiment, game.actions).respond(prior.theta, prior.weight);
  return dot(risks, prior.weight) / std::accumulate(prior.weight.begin(), prior.weight.end(), 0.0);
}

// The Bayes risk of a prior with many atoms, by the trapezoid rule. The least posterior risk is much smoother
// than the rule that attains it. Twice the change from a rule half as fine is taken off as its error.
double summed_bayes_risk(const Game& game, const PriorBounds& prior) {
  const auto with_step = [&](const double step) {
    const Interval thetas{prior.theta.front(), prior.theta.back()};
    return tabled_bayes_risk(
        *trapezoid_experiment(game.problem, *game.line, game.smooth_loss(), thetas, step), game, prior);
  };
  const double fine = with_step(kGrid.sum_step);
  return fine - 2 * std::abs(fine - with_step(2 * kGrid.sum_step)) - kGrid.sum_margin * std::abs(fine);
}

// The solver's own Bayes risk is too high where it restricted the actions or smoothed the loss.
double true_bayes_risk(const Game& game, const PriorBounds& prior, const double tolerance) {
  const ContinuousModel& model = *game.line;
  const bool exact = model.regular()
                         ? is_meshed(game) || (game.problem.loss->traits().linear && !model.black_box())
                         : !game.sharp();
  if (exact) return prior.lower;
  // Differences would miss the corner at which a Bayes action lies, so this needs the loss's own slopes.
  if (!model.regular() && game.problem.loss->surrogate().has_slopes())
    return tabled_bayes_risk(*cells_of(game, game.smooth_loss(), prior.theta), game, prior);
  const bool summable =
      model.regular() && !model.black_box() && !game.sharp() && tolerance >= kGrid.least_summed;
  return summable ? summed_bayes_risk(game, prior) : least_bayes_risk(game.problem, prior);
}

// The height of the risk over each cell of a grid, which shows the cells that are too wide.
class CellErrors {
 public:
  CellErrors(const Game& game, const SupportDomain& grid, const Solution& solution)
      : corners_(grid.corners), level_(solution.bounds.lower), tops_(corners_.size() - 1, -kInf) {
    SupportDomain whole = grid;
    whole.interval = true;
    const std::optional<SupportDomain> cut =
        solution.steps.empty() ? std::nullopt : cut_at_breaks(game.problem, whole, solution.steps);
    complete_ = cut && game.line->spans(game.problem.space.range) && !game.line->black_box();
    const Function risk = risk_of(game, solution);
    const PeakBits bits = solution.steps.empty() ? PeakBits::rough : PeakBits::precise;
    for (const Evaluated& peak : find_peaks(risk, cut.value_or(whole), level_ - std::abs(level_) / 2, bits)) {
      const auto above = std::upper_bound(corners_.begin(), corners_.end() - 1, peak.x);
      double& top = tops_[static_cast<std::size_t>(above - corners_.begin()) - 1];
      top = std::max(top, peak.y);
    }
    const PriorBounds& prior = solution.bounds;
    for (const double corner : corners_) {
      slack_.push_back(level_ - risk(corner));
      const auto atom = std::lower_bound(prior.theta.begin(), prior.theta.end() - 1, grid.theta(corner));
      const double weight = prior.weight[static_cast<std::size_t>(atom - prior.theta.begin())];
      cost_.push_back(*atom == grid.theta(corner) ? weight * slack_.back() : 0);
    }
  }

  double highest() const { return *std::max_element(tops_.begin(), tops_.end()); }
  // Whether that is the maximum risk over the whole space.
  bool complete() const { return complete_; }
  double greatest_cost() const { return *std::max_element(cost_.begin(), cost_.end()); }

  // Divides the cells whose arches are higher than a `share` of the level, unless they lie far below it, and
  // those beside an atom that is more than `costly`.
  std::vector<double> refined(const double share, const double costly = kInf) const {
    std::vector<double> finer{0};
    for (std::size_t k = 0; k < tops_.size(); ++k) {
      const Interval cell{corners_[k], corners_[k + 1]};
      const double room = std::max(0.0, std::min(slack_[k], slack_[k + 1]));
      const double arch = std::max(tops_[k] - level_ + room, 0.0);
      const double least = std::max(cost_[k], cost_[k + 1]) > costly ? kGrid.costly_parts : 1;
      const double wanted = std::sqrt(arch / (share * std::abs(level_) + room / 8));
      const int parts = static_cast<int>(std::ceil(std::min(kGrid.most_parts, std::max(least, wanted))));
      for (int i = 1; i < parts; ++i) finer.push_back(cell.lower + cell.width() * i / parts);
      finer.push_back(cell.upper);
    }
    return finer;
  }

 private:
  std::vector<double> corners_;
  double level_;               // the solver's Bayes risk
  std::vector<double> tops_;   // the highest risk in each cell
  std::vector<double> slack_;  // how far the risk at each corner lies below the level
  std::vector<double> cost_;   // that, times the weight of its atom
  bool complete_;
};

SupportDomain first_grid(const Game& game, const double tolerance) {
  const SupportDomain& domain = game.domain();
  const double cheap = domain.length() / kGrid.cheap_cells;
  const double needed = spacing_for(domain, tolerance);
  const bool meshed = is_meshed(game);
  const double spacing = meshed           ? std::max(kGrid.coarse_mesh * needed, cheap)
                         : game.tolerance ? std::max(needed, cheap)
                                          : cheap;
  SupportDomain grid = domain.grid(std::min(kGrid.widest_spacing, spacing));
  if (game.line->black_box() && !meshed) grid.max_steps = kGrid.user_steps;
  return grid;
}

}  // namespace

Solution refine_grid(const Game& game) {
  const SupportDomain& domain = game.domain();
  if (!domain.interval) return certified(game.problem, solve_on_grid(game, domain, game.aim()));
  const double tolerance = game.tolerance.value_or(kGame.grid_tolerance);
  const double most = game.line->black_box()
                          ? kGrid.most_user_cells + kGrid.user_cells_per_length * domain.length()
                          : kGrid.most_cells + kGrid.cells_per_length * domain.length();
  SupportDomain grid = first_grid(game, tolerance);
  for (int round = 1;; ++round) {
    Solution solution = solve_on_grid(game, grid, tolerance);
    PriorBounds& bounds = solution.bounds;
    // A solution without steps comes with true bounds.
    if (solution.steps.empty() && bounds.gap() <= tolerance) return solution;
    const CellErrors cells(game, grid, solution);
    bounds.upper = cells.highest();
    const double arches = bounds.gap();
    bounds.lower = true_bayes_risk(game, bounds, tolerance);
    // Where smoothing the loss takes over a third of the tolerance, the arches get two thirds of their share.
    const bool smoothed = !game.line->regular() && game.sharp() && bounds.gap() - arches > tolerance / 3;
    double share =
        (arches > tolerance ? kGrid.arch_share : kGrid.bound_share) * tolerance / (smoothed ? 1.5 : 1);
    std::vector<double> finer =
        cells.refined(share, smoothed ? kGrid.costly_share * cells.greatest_cost() : kInf);
    while (static_cast<double>(finer.size()) > most && (share *= kGrid.relaxation) < 1)
      finer = cells.refined(share);
    const bool full = static_cast<double>(grid.corners.size()) > kGrid.nearly_full * most;
    if (bounds.gap() <= tolerance || round == kGrid.rounds || finer.size() == grid.corners.size() || full) {
      if (!cells.complete()) bounds.upper = largest_risk(game.problem, solution);
      return solution;
    }
    grid.corners = std::move(finer);
  }
}

}  // namespace minimaxr
