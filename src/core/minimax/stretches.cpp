#include "core/minimax/stretches.h"

#include "core/minimax/discretise.h"
#include "core/minimax/finite_game.h"
#include "core/minimax/mesh.h"

namespace minimaxr {
namespace {

struct StretchSettings {
  int rounds = 60;
  double gap_share = 0.5;     // of the tolerance. The rest is left for the general search for the maximum.
  double game_share = 0.25;   // of the tolerance, for each finite game. The rest is for the cuts.
  double tied_share = 1e-12;  // posterior costs this close tie: a log density rounds by so much in its tails
};
constexpr StretchSettings kStretches;

// The Bayes actions of one prior.
class BayesActions {
 public:
  BayesActions(const Problem& problem, const ContinuousModel& model, const PriorBounds& prior)
      : model_(model), weights_(prior.weight) {
    const std::vector<double>& actions = problem.loss->finite_actions();
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      const double theta = prior.theta[i];
      rows_.push_back({theta, {}, problem.loss->values_at(problem.estimand->at(theta), actions)});
      weights_[i] *= problem.weight_at(theta);
    }
  }

  // Adds the places where the action changes, as far as the ascending `probes` show.
  void find_changes(const std::vector<double>& probes, std::vector<double>& changes) {
    const Costs seen = costs_at(probes);
    std::size_t action = best(seen.front(), 0);
    for (std::size_t j = 1; j < probes.size(); ++j) {
      double from = probes[j - 1];
      for (std::size_t turn = 0; turn < seen[j].size() && best(seen[j], action) != action; ++turn) {
        const auto changed = [&](const double x) { return best(costs_at({x}).front(), action) != action; };
        from = find_boundary(changed, probes[j], from);
        changes.push_back(from);
        action = best(costs_at({from}).front(), action);
      }
    }
  }

 private:
  using Costs = std::vector<std::vector<double>>;  // for each observation, of each action

  Costs costs_at(const std::vector<double>& x) {
    for (GameRow& row : rows_) {
      row.mass = model_.log_densities(x, row.label);
      // A pole has no probability.
      for (double& mass : row.mass) mass = std::exp(mass) < kInf ? std::exp(mass) : 0;
    }
    Costs costs(x.size());
    for (std::size_t j = 0; j < x.size(); ++j) costs[j] = posterior_costs(rows_, weights_, j);
    return costs;
  }

  // A tie keeps the `present` action.
  static std::size_t best(const std::vector<double>& cost, const std::size_t present) {
    const auto least = std::min_element(cost.begin(), cost.end());
    return cost[present] > *least + kStretches.tied_share * std::abs(*least)
               ? static_cast<std::size_t>(least - cost.begin())
               : present;
  }

  const ContinuousModel& model_;
  std::vector<double> weights_;  // the prior's, times the loss's
  std::vector<GameRow> rows_;    // of the atoms, with densities for masses
};

// The least Bayes risk of any rule that is constant on each outcome.
double bayes_risk_on(const Problem& problem, const CountExperiment& experiment, const PriorBounds& prior) {
  std::vector<GameRow> rows;
  rows.reserve(prior.theta.size());
  for (const double theta : prior.theta) rows.push_back(game_row(problem, experiment, theta));
  double total = 0;
  for (std::size_t j = 0; j < experiment.outcomes(); ++j) {
    const std::vector<double> costs = posterior_costs(rows, prior.weight, j);
    total += *std::min_element(costs.begin(), costs.end());
  }
  return total;
}

}  // namespace

Solution solve_on_stretches(const Problem& problem, const ContinuousModel& model, const double tolerance) {
  const std::vector<double>& states = problem.space.points;
  const std::vector<double> probes = make_mesh(model, states, 1, problem.progress).x;
  std::vector<double> cuts;
  for (const double theta : states) append(cuts, model.breaks(theta));
  sort_unique(cuts);
  Solution best{{{}, {}, -kInf, kInf}, {}, tolerance};
  for (int round = 0; round < kStretches.rounds && !(best.bounds.gap() <= kStretches.gap_share * tolerance);
       ++round) {
    const Solution found =
        play_finite_game(problem, *interval_experiment(problem, model, *problem.loss, cuts),
                         kStretches.game_share * tolerance);
    if (round == 0 || found.bounds.upper < best.bounds.upper) {
      best.bounds.upper = found.bounds.upper;
      best.branches = found.branches;
    }
    ++best.bounds.iterations;
    const std::size_t before = cuts.size();
    BayesActions(problem, model, found.bounds).find_changes(probes, cuts);
    sort_unique(cuts);
    const double lower =
        bayes_risk_on(problem, *interval_experiment(problem, model, *problem.loss, cuts), found.bounds);
    best.bounds.raise_lower({found.bounds.theta, found.bounds.weight, lower});
    if (cuts.size() == before) break;
  }
  best.bounds.upper = largest_risk(problem, best);
  return best;
}

}  // namespace minimaxr
