// The routes for a convex loss on finitely many outcomes.
#include <utility>

#include "core/bayes/bayes_risk.h"
#include "core/minimax/ascent.h"
#include "core/minimax/routes.h"
#include "core/minimax/rule_descent.h"
#include "core/minimax/smooth_response.h"

namespace minimaxr {
namespace {

struct CountRouteSettings {
  // Under a kink each estimate leaves a ripple in the risk. A scan takes this many points for each, then the
  // second number if it missed a peak.
  std::array<double, 2> scans_per_outcome{4, 16};
  // A share of the space for each outcome: so near an end that each mass follows its power of the distance,
  // and so far that the first few powers show.
  double near_end = 0x1p-17;
  // Halving that distance changes a mass that has a limit by far less than this factor.
  double growing = 1.01;
  int golden_steps = 60;  // which leave 3e-13 of the actions
};
constexpr CountRouteSettings kCountRoutes;

// At an end of infinite weight, an outcome whose mass times the weight grows without bound must be given the
// truth there, or the risk is infinite.
void pin_to_truth(const Game& game, const double end, std::vector<Segment>& steps) {
  const Interval& range = game.problem.space.range;
  const double inward = end == range.lower ? range.width() : -range.width();
  const double distance = kCountRoutes.near_end * inward / static_cast<double>(steps.size());
  State outer;
  State inner;
  game.counts->state(end + distance, outer);
  game.counts->state(end + distance / 2, inner);
  const double truth = game.problem.estimand->at(end);
  (end == range.lower ? steps.front() : steps.back()).value = truth;
  for (std::size_t k = 0; k < steps.size(); ++k) {
    if (inner.mass_at(k) > kCountRoutes.growing * outer.mass_at(k)) steps[k].value = truth;
  }
}

void pin_ends(const Game& game, std::vector<Segment>& steps) {
  for (const double end : {game.problem.space.range.lower, game.problem.space.range.upper}) {
    if (infinite_weight(game.problem, end)) pin_to_truth(game, end, steps);
  }
}

// The ascent's own scan is enough for the smooth risk of a built-in problem. Any other is left to the general
// search.
Solution finished(const Game& game, Solution solution) {
  const Problem& problem = game.problem;
  pin_ends(game, solution.steps);
  solution.tolerance = game.aim();
  return game.kinked() || problem.black_box() ? certified(problem, solution) : solution;
}

// The place and the risk of each local maximum. The risk has a corner wherever the truth meets a kink, and
// may have a peak between any two of those.
std::vector<Evaluated> risk_peaks(const Game& game, const Table& rule) {
  const CountExperiment& experiment = *game.counts;
  const SupportDomain& domain = game.domain();
  const SupportDomain cut = cut_at_breaks(game.problem, domain, experiment.steps(rule)).value_or(domain);
  State state;
  const Function risk = [&](const double place) {
    experiment.state(domain.theta(place), state);
    return experiment.risk(state, rule);
  };
  return find_peaks(risk, cut, -kInf, PeakBits::precise);
}

// The Bayes actions for one block of outcomes, by golden-section search, which needs no slopes.
Block least_actions(const Experiment& experiment, const std::vector<State>& atoms,
                    const std::vector<double>& weight, const std::size_t block, const Interval& actions) {
  const auto posterior_risk = [&](const Block& estimate) {
    Block total{};
    for (std::size_t k = 0; k < atoms.size(); ++k) {
      const State& atom = atoms[k];
      if (block < atom.first || block >= atom.first + atom.mass.size()) continue;
      const Block& mass = atom.mass[block - atom.first];
      const Block loss = experiment.losses(atom.truth[block - atom.first], estimate);
      total = tabulate([&, share = weight[k]](const std::size_t i) {
        const double term = share * mass[i] * loss[i];
        return total[i] + (mass[i] > 0 ? term : 0);
      });
    }
    return total;
  };
  // The best estimate so far lies between the two ends, and closer to the `near` one.
  const double section = (3 - std::sqrt(5.0)) / 2;
  Block near = filled(actions.lower);
  Block far = filled(actions.upper);
  Block best = filled(actions.lower + section * actions.width());
  Block least = posterior_risk(best);
  for (int step = 0; step < kCountRoutes.golden_steps; ++step) {
    const Block trial = tabulate([&](const std::size_t i) { return best[i] + section * (far[i] - best[i]); });
    const Block risk = posterior_risk(trial);
    for (std::size_t i = 0; i < kBlock; ++i) {
      if (risk[i] < least[i]) {
        near[i] = std::exchange(best[i], trial[i]);
        least[i] = risk[i];
      } else {
        far[i] = std::exchange(near[i], trial[i]);
      }
    }
  }
  // Where the risk is tiny, only the truth itself is close enough.
  Block truth = filled(actions.lower);
  for (const State& atom : atoms) {
    truth = tabulate([&, other = actions.clamp(atom.truth[0][0])](const std::size_t i) {
      return std::abs(other - best[i]) < std::abs(truth[i] - best[i]) ? other : truth[i];
    });
  }
  const Block risk = posterior_risk(truth);
  return tabulate([&](const std::size_t i) { return risk[i] <= least[i] ? truth[i] : best[i]; });
}

// The Bayes risk of a prior. Its Bayes rule is found on the experiment, and scored by the general kernel.
double tabled_least_risk(const Game& game, const PriorBounds& prior) {
  const CountExperiment& experiment = *game.counts;
  const Problem& problem = game.problem;
  Table rule;
  if (game.sharp() || !problem.space.points.empty()) {
    std::vector<State> atoms(prior.theta.size());
    for (std::size_t k = 0; k < atoms.size(); ++k) experiment.state(prior.theta[k], atoms[k]);
    for (std::size_t block = 0; block < experiment.blocks(); ++block)
      rule.push_back(least_actions(experiment, atoms, prior.weight, block, experiment.centred(game.actions)));
  } else {
    SmoothResponse response(experiment, game.actions);
    response.respond(prior.theta, prior.weight);
    rule = response.rule();
  }
  RiskFunction risk(problem, straight_rule(problem, experiment.steps(rule)));
  return bayes_risk(problem, risk, Measure::of(prior.theta, prior.weight)).value;
}

}  // namespace

Solution ascend_on_counts(const Game& game) {
  const Interval& range = game.problem.space.range;
  SupportDomain domain = game.domain();
  Atoms atoms = first_atoms(domain);
  Solution solution;
  for (const double scans : kCountRoutes.scans_per_outcome) {
    if (game.kinked()) {
      domain.scan_spacing = std::min(
          domain.scan_spacing, domain.length() / (scans * static_cast<double>(game.counts->outcomes())));
    }
    SmoothResponse response(*game.counts, game.actions);
    Solution found{ascend(response, domain, atoms, game.aim())};
    if (infinite_weight(game.problem, range.lower) || infinite_weight(game.problem, range.upper))
      found.steps = game.counts->steps(response.rule());
    solution = finished(game, found);
    // If the solver's own gap closed but the certified one did not, its scan missed a local maximum.
    if (!game.kinked() || solution.bounds.gap() <= game.aim() || found.bounds.gap() > game.aim()) break;
  }
  return solution;
}

Solution descend_on_counts(const Game& game) {
  const TableSolution found = descend_rule(
      *game.counts, game.domain(), game.actions, [&](const Table& rule) { return risk_peaks(game, rule); },
      [&](const PriorBounds& prior) { return tabled_least_risk(game, prior); }, game.aim());
  Solution solution{found.bounds, game.counts->steps(found.rule), game.aim()};
  pin_ends(game, solution.steps);
  solution.bounds.upper = largest_risk(game.problem, solution);
  return solution;
}

}  // namespace minimaxr
