#include "core/minimax/minimax.h"

#include "core/bayes/bayes_rule.h"
#include "core/minimax/ascent.h"
#include "core/minimax/finite_game.h"
#include "core/minimax/loss_shape.h"
#include "core/minimax/smooth_player.h"
#include "core/minimax/threshold_player.h"
#include "core/models/density.h"

namespace minimaxr {
namespace {

// Under a kink on continuous data, no prior with few atoms seems to be least favourable: the risk has a dip
// at each inner atom. It has one under |error|^p too, up to p = 1.5, and under any loss if the data end at
// theta or their density has a break that moves with it.
constexpr double kLeastSmoothPower = 1.55;
constexpr double kKinkTolerance = 1e-3;
constexpr std::size_t kMostAtoms = 1500;
constexpr std::size_t kMostKinkedCells = 100;
constexpr std::size_t kMostMeshedAtoms = 200;
constexpr std::size_t kMostKinkedCounts = 450;

// Steers by a quadrature that a kink of the loss makes rough, but takes its risks from the general kernels.
class ExactPlayer final : public SmoothPlayer {
 public:
  ExactPlayer(const Problem& problem, const Experiment& experiment, const Interval& actions)
      : SmoothPlayer(experiment, actions), problem_(problem) {}

  std::vector<double> respond(const std::vector<double>& theta, const std::vector<double>& weight) override {
    std::vector<double> risks = SmoothPlayer::respond(theta, weight);
    exact_.emplace(problem_, BayesRule(problem_, Measure::of(theta, weight)).rule());
    std::transform(theta.begin(), theta.end(), risks.begin(), [&](const double at) { return risk(at); });
    return risks;
  }
  double risk(const double theta) override { return exact_ ? (*exact_)(theta).value : kNaN; }
  double pull(const double theta, Pull& out) override {
    SmoothPlayer::pull(theta, out);
    return risk(theta);
  }

 private:
  const Problem& problem_;
  std::optional<RiskFunction> exact_;
};

class Solver {
 public:
  explicit Solver(const Problem& problem)
      : problem_(problem),
        model_(*problem.model),
        density_(dynamic_cast<const DensityModel*>(&model_)),
        actions_(problem.loss->traits().actions.value_or(Space{}).range.meet(reachable(problem))),
        differenced_(*problem.loss, actions_,
                     actions_.width() / std::max(1.0, problem.space.range.width() /
                                                          model_.resolution_at(problem.space.range.upper))),
        smooth_(problem.loss->stand_in().has_slopes() ? problem.loss->stand_in() : differenced_) {}

  Solution run(double tolerance, const ProgramSolver& solver) {
    const Loss& loss = *problem_.loss;
    const Interval truths = problem_.estimand->range(problem_.space);
    if (!truths.bounded()) {
      throw Failure("The estimand is not bounded on the space, so there is no minimax rule to find.",
                    "Restrict `space` to where it is finite.");
    }
    if (loss.traits().opaque || !model_.regular()) check_convex(loss, truths, actions_);
    const bool counts = model_.discrete();
    const double power = sharpest_power(loss, truths, actions_);
    const bool sharp = power < 1.1;
    lay_arena();
    const bool broken = density_ != nullptr && arena_.interval && density_->breaks_move();
    const bool dips = power < 1.95 || !model_.regular() || broken;
    by_default_ = std::isnan(tolerance);
    if (by_default_) tolerance = dips && !counts && arena_.interval ? kKinkTolerance : kDefaultTolerance;

    Solution solution;
    if (actions_.width() == 0 || arena_.length() == 0) {
      solution.play = {{arena_.theta(0)}, {1}};
      solution.play.lower = least_bayes_risk(problem_, solution.play);
      solution.play.upper = largest_risk(problem_, solution);
    } else if (counts) {
      solution = on_counts(sharp, tolerance, solver);
    } else if (!model_.regular()) {
      solution =
          on_grids(tolerance, sharp ? kMostKinkedCells : kMostAtoms,
                   [&](const Arena& grid, const double aim) { return by_cells(grid, aim, sharp, solver); });
    } else if (broken && power >= kLeastSmoothPower) {
      solution = on_grids(
          tolerance, kMostMeshedAtoms,
          [&](const Arena& grid, const double aim) { return by_mesh(grid, aim); }, 4);
    } else {
      solution = sharp || (arena_.interval && power < kLeastSmoothPower) ? on_threshold_grids(tolerance)
                                                                         : on_line(tolerance);
    }
    // The two are sums of the same risks, so they can cross by rounding.
    solution.play.lower = std::min(solution.play.lower, solution.play.upper);
    solution.tolerance = std::max(solution.tolerance, tolerance);
    return solution;
  }

  // On continuous data, ties between actions have no probability, so the rule needs no randomisation.
  Solution choose_among(const std::vector<double>& actions, const double tolerance) {
    lay_arena();
    ThresholdPlayer player(problem_, actions, false);
    Atoms atoms = even_atoms(arena_, kFirstSpacing);
    Solution solution{ascend(player, arena_, atoms, tolerance), {}, tolerance};
    solution.steps = player.rule();
    certify(solution);
    solution.play.lower = std::min(solution.play.lower, solution.play.upper);
    return solution;
  }

 private:
  // Where a Bayes action can lie.
  static Interval reachable(const Problem& problem) {
    const Interval truths = problem.estimand->range(problem.space);
    const std::optional<Space>& own = problem.loss->traits().actions;
    if (!own) return truths;
    Interval hull = Interval::none();
    for (const double theta : {truths.lower, truths.upper}) {
      const Forecast next = problem.model->forecast(theta);
      const auto [bias, variance] = next.model->mle_error(next.theta);
      const double spread = kRungs[1] * std::max(std::sqrt(variance), next.model->resolution_at(next.theta));
      for (const double side : {-1.0, 1.0}) hull.cover(next.theta + bias + side * spread);
    }
    return hull;
  }

  bool infinite_weight(const double theta) const {
    return problem_.weight && model_.reaches(theta) && !model_.natural_space().surrounds(theta) &&
           !std::isfinite(problem_.weight->values({theta}).values[0]);
  }

  // A scale of 0 is infinitely far away, so the arena ends where theta is far below the standard error at its
  // top. The upper bound is still taken over the whole space.
  double least_scale(const double top) const {
    const double share = std::min(1.0, model_.resolution());
    const double modest = top * share / 8;
    return std::min(modest, std::max(modest * std::pow(1e-3, model_.regular() ? 1 : share),
                                     model_.stepped(top, -kWidestArena / 2)));
  }

  void lay_arena() {
    const Space& space = problem_.space;
    // Where the weight is infinite, the risk is its limit, which an atom just inside stands for.
    const double inset = std::ldexp(space.range.width(), -44);
    const bool interval = space.points.empty();
    std::vector<double> corners = interval ? std::vector{space.range.lower, space.range.upper} : space.points;
    if (interval && infinite_weight(corners.front())) corners.front() += inset;
    if (interval && infinite_weight(corners.back())) corners.back() -= inset;
    if (!model_.reaches(corners.front())) corners.front() = least_scale(corners.back());
    const Interval range{corners.front(), corners.back()};
    const double start = model_.stabilise(range.lower);
    const double length = model_.stabilise(range.upper) - start;
    if (length > kWidestArena || corners.size() > kMostAtoms) {
      throw Failure("The space is too large to solve on: " +
                        (length > kWidestArena ? shown(std::round(length)) + " standard errors wide."
                                               : shown(static_cast<double>(corners.size())) + " points."),
                    "The limits are " + shown(kWidestArena) + " standard errors and " + shown(kMostAtoms) +
                        " points. Narrow `space`, or lower `n`.");
    }
    const std::vector<double>& actions = problem_.loss->finite_actions();
    if (interval && (problem_.opaque() || !actions.empty())) {
      std::vector<Break> breaks;
      for (const double action : actions.empty() ? std::vector{kInf} : actions)
        RiskFunction(problem_, linear_rule(problem_, 0, action)).find_breaks(range, breaks);
      for (const Break& place : breaks) {
        for (const double theta : {place.theta - 100 * place.gap, place.theta + 100 * place.gap}) {
          if (Interval{range.lower + 1e4 * place.gap, range.upper - 1e4 * place.gap}.contains(theta))
            corners.push_back(theta);
        }
      }
      sort_unique(corners);
    }
    for (const double theta : corners) arena_.corners.push_back(model_.stabilise(theta) - start);
    arena_.theta = [=, places = arena_.corners, &model = model_](const double place) {
      const auto corner = std::lower_bound(places.begin(), places.end(), place);
      if (corner != places.end() && *corner == place)
        return corners[static_cast<std::size_t>(corner - places.begin())];
      return range.clamp(model.unstabilise(start + place));
    };
    arena_.interval = interval;
    arena_.progress = problem_.progress;
  }

  Solution on_counts(const bool sharp, const double tolerance, const ProgramSolver& solver) {
    const std::unique_ptr<CountExperiment> experiment = count_experiment(problem_, smooth_);
    const bool kinked = !problem_.loss->traits().kinks.empty();
    Solution solution;
    if (sharp) {
      if (experiment->outcomes() > kMostKinkedCounts) {
        throw Failure("Under a loss with a kink, " + shown(static_cast<double>(experiment->outcomes())) +
                          " possible counts are too many to solve for.",
                      "The limit is " + shown(kMostKinkedCounts) + ". Lower `n`, or use a smooth loss.");
      }
      solution = solve_by_programs(problem_, *count_experiment(problem_, *problem_.loss), arena_, actions_,
                                   tolerance, solver);
    } else {
      // Each estimate leaves its mark on the risk, where the truth passes it.
      if (kinked)
        arena_.detail =
            std::min(arena_.detail, arena_.length() / (4 * static_cast<double>(experiment->outcomes())));
      SmoothPlayer player(*experiment, actions_);
      Atoms atoms = even_atoms(arena_, kFirstSpacing);
      solution.play = ascend(player, arena_, atoms, tolerance);
      const Interval& range = problem_.space.range;
      if (infinite_weight(range.lower) || infinite_weight(range.upper))
        solution.steps = experiment->steps(player.rule());
    }
    // At an end of infinite weight, only the truth has a finite risk.
    for (const bool upper : {false, true}) {
      const double end = upper ? problem_.space.range.upper : problem_.space.range.lower;
      if (infinite_weight(end))
        (upper ? solution.steps.back() : solution.steps.front()).value = problem_.estimand->at(end);
    }
    if (kinked || problem_.opaque()) certify(solution);
    return solution;
  }

  Solution on_line(const double tolerance) {
    const bool rough = !problem_.loss->traits().kinks.empty();
    // The rule turns from one atom to the next over a stretch that is the shorter the further they are apart.
    double widest = 2;
    for (std::size_t i = 1; i < arena_.corners.size() && !arena_.interval; ++i)
      widest = std::max(widest, arena_.corners[i] - arena_.corners[i - 1]);
    // On the log scale of a small sample, the integrand has its poles nearer to the axis.
    if (model_.scale_family()) widest *= 1 + 2 * model_.resolution();
    const double step = (rough                                                      ? 0.06
                         : problem_.loss->traits().takes_mean && !problem_.opaque() ? 0.5
                                                                                    : 0.3) /
                        widest;
    const std::unique_ptr<Experiment> experiment =
        density_ != nullptr
            ? mesh_experiment(problem_, smooth_, thetas_of(grid_of(arena_.unit() / 2)), rough ? 0.1 : 1)
            : line_experiment(problem_, smooth_, {arena_.theta(0), arena_.theta(arena_.length())}, step);
    Atoms atoms = even_atoms(arena_, kFirstSpacing);
    SmoothPlayer quick(*experiment, actions_);
    Arena blurred = arena_;
    blurred.difference = 0.03;
    blurred.detail = 0.1;
    Solution solution{
        ascend(quick, rough ? blurred : arena_, atoms, rough ? std::max(tolerance / 4, 1e-5) : tolerance)};
    if (!rough && problem_.loss->traits().takes_mean && !problem_.opaque() && model_.location_family())
      return solution;
    // A crowd of atoms shows that the risk has dips at them, as under a kink.
    if (rough && arena_.interval && static_cast<double>(atoms.size()) > 4 + 1.25 * arena_.length()) {
      solution = on_threshold_grids(std::max(tolerance, kKinkTolerance));
      solution.tolerance = by_default_ ? kKinkTolerance : tolerance;
      return solution;
    }
    certify(solution);
    // With very few atoms, even a loose tolerance is easy to beat.
    const double aim = atoms.size() <= 4 ? std::min(tolerance, kDefaultTolerance) : tolerance;
    if (solution.play.gap() <= aim) return solution;
    ExactPlayer exact(problem_, *experiment, actions_);
    arena_.patience = 20;
    Solution closer{ascend(exact, arena_, atoms, aim)};
    certify(closer);
    return closer.play.gap() < solution.play.gap() ? closer : solution;
  }

  // On an interval, a prior on a grid of spacing h falls short by a share of about h^2 / 8. Under a smooth
  // loss it does better, and the first grid can be coarser.
  template <class F>
  Solution on_grids(const double tolerance, const std::size_t most, const F& solve,
                    const double coarseness = 1) {
    const double finest = arena_.length() / static_cast<double>(most - 1);
    double spacing = coarseness * std::min(2.5, arena_.length() + 1) * std::sqrt(tolerance) * arena_.unit();
    while (true) {
      Solution solution =
          solve(grid_of(std::max(spacing, finest)), arena_.interval ? tolerance / 10 : tolerance);
      const double on_grid = solution.play.upper;
      solution.play.upper = largest_risk(problem_, solution);
      const double gap = solution.play.gap();
      // No finer grid mends a risk that is too high outside the arena.
      const bool beyond = !model_.spans(problem_.space.range) && solution.play.upper > 1.05 * on_grid;
      if (gap <= tolerance || !arena_.interval || spacing <= finest || beyond) return solution;
      spacing *= 0.8 * std::sqrt(tolerance / gap);
    }
  }

  Arena grid_of(const double spacing) const {
    Arena grid = arena_;
    grid.interval = false;
    grid.corners.clear();
    for (const Atom& atom : even_atoms(arena_, spacing)) grid.corners.push_back(atom.place);
    return grid;
  }

  static std::vector<double> thetas_of(const Arena& grid) {
    std::vector<double> theta(grid.corners.size());
    std::transform(grid.corners.begin(), grid.corners.end(), theta.begin(), grid.theta);
    return theta;
  }

  Solution on_threshold_grids(const double tolerance) {
    return on_grids(tolerance, kMostAtoms,
                    [&](const Arena& grid, const double aim) { return by_thresholds(grid, aim); });
  }

  Solution by_thresholds(const Arena& grid, const double tolerance) const {
    const bool linear = problem_.loss->traits().linear;
    std::vector<double> actions = problem_.estimand->at(thetas_of(grid));
    const int extra = linear ? -1 : arena_.interval ? static_cast<int>(actions.size()) : 1000;
    for (int i = 0; i <= extra; ++i) actions.push_back(actions_.lower + actions_.width() * i / extra);
    sort_unique(actions);
    ThresholdPlayer player(problem_, actions);
    Atoms atoms = even_atoms(grid, kInf);
    Solution solution{ascend(player, grid, atoms, tolerance)};
    solution.steps = player.rule();
    if (!linear || model_.opaque()) solution.play.lower = least_bayes_risk(problem_, solution.play);
    return solution;
  }

  // Where the data end at theta, they say only which points of a grid are still possible.
  Solution by_cells(const Arena& grid, const double tolerance, const bool sharp,
                    const ProgramSolver& solver) const {
    const auto cells = cell_experiment(problem_, sharp ? *problem_.loss : smooth_, thetas_of(grid));
    Solution solution;
    if (sharp) {
      solution = solve_by_programs(problem_, *cells, grid, actions_, tolerance, solver);
    } else {
      SmoothPlayer player(*cells, actions_);
      Atoms atoms = even_atoms(grid, kInf);
      solution.play = ascend(player, grid, atoms, tolerance);
      solution.steps = cells->steps(player.rule());
    }
    // Data in the first cell are too rare to matter on the grid, and are all that a smaller theta gives.
    if (!model_.spans(problem_.space.range))
      solution.steps.front().value = problem_.estimand->at(grid.theta(0));
    return solution;
  }

  Solution by_mesh(const Arena& grid, const double tolerance) const {
    const std::unique_ptr<Experiment> experiment = mesh_experiment(problem_, smooth_, thetas_of(grid), 1);
    SmoothPlayer player(*experiment, actions_);
    Atoms atoms = even_atoms(grid, kInf);
    Solution solution{ascend(player, grid, atoms, tolerance)};
    solution.play.lower = least_bayes_risk(problem_, solution.play);
    return solution;
  }

  // Takes both bounds again from the general kernels, where the solver's own may have missed something.
  void certify(Solution& solution) const {
    solution.play.lower = least_bayes_risk(problem_, solution.play);
    solution.play.upper = largest_risk(problem_, solution);
  }

  const Problem& problem_;
  const Model& model_;
  const DensityModel* density_;  // the same, if it is a user's density
  Interval actions_;
  DifferencedLoss differenced_;
  const Loss& smooth_;  // the loss, with slopes
  Arena arena_;
  bool by_default_ = false;  // the tolerance is not the user's
};

}  // namespace

Solution solve_minimax(const Problem& problem, const double tolerance, const ProgramSolver& solver) {
  const std::vector<double>& actions = problem.loss->finite_actions();
  if (actions.empty()) return Solver(problem).run(tolerance, solver);
  const double aim = std::isnan(tolerance) ? kDefaultTolerance : tolerance;
  const bool finite =
      problem.model->discrete() || (!problem.model->regular() && !problem.space.points.empty());
  return finite ? solve_finite_game(problem, aim, solver) : Solver(problem).choose_among(actions, aim);
}

}  // namespace minimaxr
