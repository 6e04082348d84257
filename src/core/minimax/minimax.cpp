#include "core/minimax/minimax.h"

#include "core/bayes/bayes_rule.h"
#include "core/minimax/ascent.h"
#include "core/minimax/finite_game.h"
#include "core/minimax/loss_shape.h"
#include "core/minimax/smooth_player.h"
#include "core/minimax/threshold_player.h"

namespace minimaxr {
namespace {

// Under a kink on continuous data, no prior with few atoms seems to be least favourable: the risk has a dip
// at each inner atom. It has one under |error|^p too, up to p = 1.5.
constexpr double kLeastSmoothPower = 1.55;
constexpr double kKinkTolerance = 1e-3;
constexpr std::size_t kMostAtoms = 1500;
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
        actions_(problem.loss->traits().actions.value_or(Space{}).range.meet(reachable(problem))),
        differenced_(*problem.loss, actions_,
                     actions_.width() / std::max(1.0, problem.space.range.width() / model_.resolution())),
        smooth_(problem.loss->stand_in().has_slopes() ? problem.loss->stand_in() : differenced_) {}

  Solution run(double tolerance, const ProgramSolver& solver) {
    const Loss& loss = *problem_.loss;
    const Interval truths = problem_.estimand->range(problem_.space);
    if (!truths.bounded()) {
      throw Failure("The estimand is not bounded on the space, so there is no minimax rule to find.",
                    "Restrict `space` to where it is finite.");
    }
    if (loss.traits().opaque) check_convex(loss, truths, actions_);
    const bool counts = model_.discrete();
    const double power = sharpest_power(loss, truths, actions_);
    const bool sharp = power < 1.1;
    lay_arena();
    by_default_ = std::isnan(tolerance);
    if (by_default_)
      tolerance = power < 1.95 && !counts && arena_.interval ? kKinkTolerance : kDefaultTolerance;

    Solution solution;
    if (actions_.width() == 0 || arena_.length() == 0) {
      solution.play = {{arena_.theta(0)}, {1}};
      solution.play.lower = least_bayes_risk(problem_, solution.play);
      solution.play.upper = largest_risk(problem_, solution);
    } else if (counts) {
      solution = on_counts(sharp, tolerance, solver);
    } else {
      solution = sharp || (arena_.interval && power < kLeastSmoothPower) ? by_thresholds(tolerance)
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
    const double spread = kRungs[1] * problem.model->one_observation()->resolution();
    return {truths.lower - spread, truths.upper + spread};
  }

  bool infinite_weight(const double theta) const {
    return problem_.weight && !model_.natural_space().surrounds(theta) &&
           !std::isfinite(problem_.weight->values({theta}).values[0]);
  }

  void lay_arena() {
    const Space& space = problem_.space;
    // Where the weight is infinite, the risk is its limit, which an atom just inside stands for.
    const double inset = std::ldexp(space.range.width(), -44);
    const bool interval = space.points.empty();
    std::vector<double> corners = interval ? std::vector{space.range.lower, space.range.upper} : space.points;
    if (interval && infinite_weight(corners.front())) corners.front() += inset;
    if (interval && infinite_weight(corners.back())) corners.back() -= inset;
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
      solution = solve_by_programs(problem_, arena_, actions_, tolerance, solver);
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
    const double step = (rough                                                      ? 0.06
                         : problem_.loss->traits().takes_mean && !problem_.opaque() ? 0.5
                                                                                    : 0.3) /
                        widest;
    const std::unique_ptr<Experiment> experiment = line_experiment(problem_, smooth_, step);
    Atoms atoms = even_atoms(arena_, kFirstSpacing);
    SmoothPlayer quick(*experiment, actions_);
    Arena blurred = arena_;
    blurred.difference = 0.03;
    blurred.detail = 0.1;
    Solution solution{
        ascend(quick, rough ? blurred : arena_, atoms, rough ? std::max(tolerance / 4, 1e-5) : tolerance)};
    if (!rough && problem_.loss->traits().takes_mean && !problem_.opaque()) return solution;
    // A crowd of atoms shows that the risk has dips at them, as under a kink.
    if (rough && arena_.interval && static_cast<double>(atoms.size()) > 4 + 1.25 * arena_.length()) {
      solution = by_thresholds(std::max(tolerance, kKinkTolerance));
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

  // On an interval, a prior on a grid of spacing h falls short by a share of about h^2 / 8.
  Solution by_thresholds(const double tolerance) {
    const bool linear = problem_.loss->traits().linear;
    Solution solution;
    for (double spacing = std::min(2.5, arena_.length() + 1) * std::sqrt(tolerance) * arena_.unit();;
         spacing *= 0.8 * std::sqrt(tolerance / solution.play.gap())) {
      const double finest = arena_.length() / (kMostAtoms - 1);
      Arena grid = arena_;
      grid.interval = false;
      grid.corners.clear();
      for (const Atom& atom : even_atoms(arena_, std::max(spacing, finest)))
        grid.corners.push_back(atom.place);
      std::vector<double> actions;
      for (const double place : grid.corners) actions.push_back(problem_.estimand->at(arena_.theta(place)));
      const int extra = linear ? -1 : arena_.interval ? static_cast<int>(actions.size()) : 1000;
      for (int i = 0; i <= extra; ++i) actions.push_back(actions_.lower + actions_.width() * i / extra);
      sort_unique(actions);
      ThresholdPlayer player(problem_, actions);
      Atoms atoms = even_atoms(grid, kInf);
      solution.play = ascend(player, grid, atoms, arena_.interval ? tolerance / 10 : tolerance);
      solution.steps = player.rule();
      if (!linear) solution.play.lower = least_bayes_risk(problem_, solution.play);
      solution.play.upper = largest_risk(problem_, solution);
      if (solution.play.gap() <= tolerance || !arena_.interval || spacing <= finest) return solution;
    }
  }

  // Takes both bounds again from the general kernels, where the solver's own may have missed something.
  void certify(Solution& solution) const {
    solution.play.lower = least_bayes_risk(problem_, solution.play);
    solution.play.upper = largest_risk(problem_, solution);
  }

  const Problem& problem_;
  const Model& model_;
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
  return problem.model->discrete() ? solve_finite_game(problem, aim, solver)
                                   : Solver(problem).choose_among(actions, aim);
}

}  // namespace minimaxr
