#include "core/minimax/finite_game.h"

#include "core/minimax/discretise.h"
#include "core/minimax/floor.h"
#include "core/numerics/interrupt.h"
#include "core/search/sites.h"

namespace minimaxr {
namespace {

struct FiniteGameSettings {
  std::size_t most_outcomes = 20000;    // a limit on time
  std::size_t most_entries = 50000000;  // masses and losses, over all sites: 400 MB
  std::size_t first_states = 24;        // of an interval: more make larger programs, and fewer more rounds
  int peak_bits = 22;                   // of a peak's place. Its height then has twice as many.
  double inset = 0x1p-40;               // of an end of infinite weight, as a share of the way to the middle
};
constexpr FiniteGameSettings kFiniteGame;

// Whatever the rule, its risk can break only where the loss of some action does.
std::vector<Site> sites_of(const Problem& problem) {
  const Space& space = problem.space;
  std::vector<Site> sites;
  for (const double theta : space.points) sites.push_back({theta, theta});
  if (!sites.empty()) return sites;
  const std::vector<double>& actions = problem.loss->finite_actions();
  std::vector<Break> breaks;
  RiskFeatures features;
  for (const double action : actions) {
    allow_interrupt();
    RiskFunction constant(problem, linear_rule(problem, 0, action));
    constant.find_breaks(space.range, breaks);
    if (action == actions.front()) features = constant.features(kInf);
    features.points.push_back(action);
  }
  features.everywhere = true;
  sites = make_sites(make_grid(problem, features, space.range).theta, breaks);
  for (Site* const end : {&sites.front(), &sites.back()}) {
    if (!std::isfinite(problem.weight_at(end->theta)))
      end->theta += kFiniteGame.inset * (space.range.middle() - end->theta);
  }
  return sites;
}

void check_game_size(const std::size_t sites, const std::size_t outcomes, const std::size_t actions) {
  if (outcomes > kFiniteGame.most_outcomes) {
    throw Failure(shown(static_cast<double>(outcomes)) + " possible outcomes are too many to solve for.",
                  "The limit is " + shown(static_cast<double>(kFiniteGame.most_outcomes)) +
                      ". Lower `n`, or narrow `space`.");
  }
  if (sites * (outcomes + actions) > kFiniteGame.most_entries) {
    throw Failure("The game is too large to solve: its table would have more than " +
                      shown(static_cast<double>(kFiniteGame.most_entries)) + " entries.",
                  "Use fewer actions, fewer points in `space`, or a lower `n`.");
  }
}

// Scans the risk at the `sites`, whose rows are given, and refines each local maximum.
RowOracle interval_oracle(const Problem& problem, const CountExperiment& experiment,
                          const std::vector<Site>& sites, const std::vector<GameRow>& rows) {
  return [&](const BehaviouralRule& rule, const double threshold) {
    std::vector<GameRow> worst;
    std::vector<double> risks(sites.size());
    for (std::size_t i = 0; i < sites.size(); ++i) {
      risks[i] = risk_of(rule, rows[i]);
      if (risks[i] > threshold && (sites[i].corner || risks[i] == kInf)) worst.push_back(rows[i]);
    }
    const Function depth = [&](const double theta) {
      return -risk_of(rule, game_row(problem, experiment, theta));
    };
    for (const PeakBracket& bracket : bracket_peaks(sites, risks)) {
      if (bracket.ceiling <= threshold) continue;
      if (const Evaluated top = find_minimum(depth, bracket.range, kFiniteGame.peak_bits);
          - top.y > threshold)
        worst.push_back(game_row(problem, experiment, top.x));
    }
    // No site may be higher than all that is returned, or the upper bound would be too low.
    const auto top = static_cast<std::size_t>(std::max_element(risks.begin(), risks.end()) - risks.begin());
    const auto lower = [&](const GameRow& row) { return risk_of(rule, row) < risks[top]; };
    if (risks[top] > threshold && std::all_of(worst.begin(), worst.end(), lower)) worst.push_back(rows[top]);
    return worst;
  };
}

}  // namespace

std::vector<Branch> branches_of(const BehaviouralRule& rule, const CountExperiment& experiment,
                                const std::vector<double>& actions) {
  std::vector<double> cuts{0, 1};
  // At each outcome, the draw from which each action is taken.
  std::vector<std::vector<Evaluated>> turns;
  for (const auto& chances : rule) {
    std::vector<Evaluated>& own = turns.emplace_back();
    double below = 0;
    for (const auto& [index, chance] : chances) {
      if (chance > 0) own.push_back({below, actions[index]});
      below += chance;
      if (below < 1 - 4 * kEpsilon) cuts.push_back(below);
    }
  }
  sort_unique(cuts);
  const std::vector<Segment> layout = experiment.steps(Table(experiment.blocks()));
  std::vector<std::size_t> taken(rule.size());
  std::vector<Branch> branches;
  for (std::size_t k = 1; k < cuts.size(); ++k) {
    allow_interrupt(rule.size());
    Branch branch{cuts[k] - cuts[k - 1], {}};
    for (std::size_t j = 0; j < rule.size(); ++j) {
      while (taken[j] + 1 < turns[j].size() && turns[j][taken[j] + 1].x <= cuts[k - 1]) ++taken[j];
      const double action = turns[j][taken[j]].y;
      if (j == 0 || action != branch.steps.back().value)
        branch.steps.push_back(Segment::level(layout[j].from, action));
    }
    branches.push_back(std::move(branch));
  }
  return branches;
}

GameRow game_row(const Problem& problem, const CountExperiment& experiment, const double theta) {
  const std::vector<double>& actions = problem.loss->finite_actions();
  State state;
  experiment.state(theta, state);
  GameRow row{theta, std::vector<double>(experiment.outcomes()),
              problem.loss->values_at(problem.estimand->at(theta), actions)};
  for (std::size_t j = 0; j < row.mass.size(); ++j) row.mass[j] = state.mass_at(j);
  add_floor(state.floor, row.mass, row.loss);
  return row;
}

Solution play_finite_game(const Problem& problem, const CountExperiment& experiment, const double tolerance) {
  const std::vector<double>& actions = problem.loss->finite_actions();
  const std::vector<Site> sites = sites_of(problem);
  check_game_size(sites.size(), experiment.outcomes(), actions.size());
  std::vector<GameRow> rows;
  rows.reserve(sites.size());
  for (const Site& site : sites) rows.push_back(game_row(problem, experiment, site.theta));
  std::vector<GameRow> first;
  RowOracle oracle;
  if (problem.space.points.empty()) {
    for (std::size_t i = 0; i < rows.size(); i += rows.size() / kFiniteGame.first_states + 1)
      first.push_back(rows[i]);
    oracle = interval_oracle(problem, experiment, sites, rows);
  } else {
    first = std::move(rows);
  }
  const RandomisedSolution found = solve_double_oracle(std::move(first), oracle, tolerance, problem.progress);
  return {found.bounds, {}, tolerance, branches_of(found.rule, experiment, actions)};
}

Solution solve_finite_game(const Problem& problem, const double tolerance) {
  Solution solution = play_finite_game(problem, *count_experiment(problem, *problem.loss), tolerance);
  solution.bounds.upper = largest_risk(problem, solution);
  return solution;
}

}  // namespace minimaxr
