#include "core/minimax/double_oracle.h"

#include <numeric>

#include "core/minimax/linear_game.h"
#include "core/numerics/banded_vector.h"
#include "core/numerics/interrupt.h"

namespace minimaxr {
namespace {

struct DoubleOracleSettings {
  int rounds = 300;
  int idle_rounds = 3;          // in a row that add nothing. Their rescaling can still gain digits.
  double gap_share = 0.25;      // of the tolerance. The rest is left for the caller's own search.
  double least_excess = 1e-12;  // of a new state's risk over the others', as a share: above rounding
  double tie_share = 0.1;       // of the tolerance, which is spent on breaking ties
  double largest_cost = 1e9;    // in units of the risk. A larger one's rounding would swamp the program.
  double token_weight = 1e-12;  // of a state that only rules actions out: too small to move the Bayes risk
  std::size_t small_game = 1000000;  // up to this many costs, one whole program is quicker than many parts
};
constexpr DoubleOracleSettings kDoubleOracle;

class DoubleOracle {
 public:
  DoubleOracle(std::vector<GameRow> rows, const RowOracle& oracle)
      : rows_(std::move(rows)), oracle_(oracle), rule_(rows_.front().mass.size()) {}

  RandomisedSolution run(const double tolerance, const Progress& progress) {
    add_bayes_actions(std::vector<double>(rows_.size(), 1), kInf);
    const std::size_t actions = rows_.front().loss.size();
    const bool whole = !oracle_ && rows_.size() * rule_.size() * actions <= kDoubleOracle.small_game;
    for (auto& chances : rule_) {
      chances.begin()->second = 1;
      for (std::size_t action = 0; whole && action < actions; ++action) chances.try_emplace(action, 0);
    }
    BehaviouralRule safest = rule_;
    for (int round = 0, idle = 0; round < kDoubleOracle.rounds && idle < kDoubleOracle.idle_rounds; ++round) {
      progress(kNaN);
      ++best_.iterations;
      const std::size_t before = size();
      if (const double upper = add_worst_states(); upper < best_.upper) {
        best_.upper = upper;
        safest = rule_;
      }
      if (best_.gap() <= kDoubleOracle.gap_share * tolerance) break;
      improve(oracle_ ? kDoubleOracle.tie_share * tolerance : 0);
      idle = size() == before ? idle + 1 : 0;
    }
    return {best_, safest};
  }

 private:
  // The number of states and actions in play.
  std::size_t size() const {
    std::size_t total = rows_.size();
    for (const auto& chances : rule_) total += chances.size();
    return total;
  }

  // Returns the largest risk.
  double add_worst_states() {
    double highest = -kInf;
    for (const GameRow& row : rows_) highest = std::max(highest, risk_of(rule_, row));
    if (!oracle_) return highest;
    for (GameRow& row : oracle_(rule_, highest + kDoubleOracle.least_excess * std::abs(highest))) {
      highest = std::max(highest, risk_of(rule_, row));
      rows_.push_back(std::move(row));
    }
    return highest;
  }

  bool affordable(const std::size_t outcome, const std::size_t action, const double most) const {
    return std::all_of(rows_.begin(), rows_.end(),
                       [&](const GameRow& row) { return row.cost(outcome, action) <= most; });
  }

  // At each outcome, brings into play the best action against a prior that costs no more than `most` at any
  // state. Keeps the prior if it is the least favourable so far.
  void add_bayes_actions(std::vector<double> weights, const double most) {
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    PriorBounds prior;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      if (!(weights[i] > 0)) continue;
      prior.theta.push_back(rows_[i].label);
      prior.weight.push_back(weights[i] /= total);
    }
    std::vector<std::size_t> ranked(rows_.front().loss.size());
    std::iota(ranked.begin(), ranked.end(), 0);
    for (std::size_t j = 0; j < rule_.size(); ++j) {
      const std::vector<double> costs = posterior_costs(rows_, weights, j);
      std::sort(ranked.begin(), ranked.end(), [&](const std::size_t a, const std::size_t b) {
        return std::pair(costs[a], a) < std::pair(costs[b], b);
      });
      prior.lower += costs[ranked.front()];
      const auto choice = std::find_if(ranked.begin(), ranked.end(),
                                       [&](const std::size_t action) { return affordable(j, action, most); });
      if (choice != ranked.end()) rule_[j].try_emplace(*choice, 0);
    }
    if (!prior.theta.empty()) best_.raise_lower(prior);
  }

  // The affordable actions in play at an outcome, or failing that any one. The likeliest comes first, so that
  // it stays where the program is indifferent.
  std::vector<std::size_t> options_at(const std::size_t outcome, const double most) const {
    const std::map<std::size_t, double>& chances = rule_[outcome];
    std::vector<std::size_t> options;
    for (const auto& [action, chance] : chances) {
      if (!affordable(outcome, action, most)) continue;
      options.push_back(action);
      if (chance > chances.at(options.front())) std::swap(options.front(), options.back());
    }
    if (options.empty()) options.push_back(chances.begin()->first);
    return options;
  }

  // Programs are scaled by the largest finite risk, so that a tiny minimax risk keeps its digits.
  double risk_unit() const {
    double unit = 0;
    for (const GameRow& row : rows_) {
      const double risk = std::abs(risk_of(rule_, row));
      if (risk < kInf) unit = std::max(unit, risk);
    }
    return unit > 0 ? unit : 1;
  }

  // The program leaves the rule free where the prior has next to no mass, and a vertex uses that freedom to
  // be bad between the states. So each state's costs gain a share `tie` of their mean over all the states.
  void improve(const double tie) {
    const double unit = risk_unit();
    const double most = kDoubleOracle.largest_cost * unit;
    LinearGame game;
    std::vector<std::pair<std::size_t, std::size_t>> columns;  // outcome and action
    for (std::size_t j = 0; j < rule_.size(); ++j) {
      const std::vector<std::size_t> options = options_at(j, most);
      game.add_outcome(options.size());
      for (const std::size_t action : options) columns.emplace_back(j, action);
    }
    std::vector<std::vector<double>> states;
    std::vector<double> mean(columns.size());
    for (const GameRow& row : rows_) {
      allow_interrupt(columns.size());
      std::vector<double>& costs = states.emplace_back();
      costs.reserve(columns.size());
      for (const auto& [outcome, action] : columns) costs.push_back(row.cost(outcome, action) / unit);
      if (*std::max_element(costs.begin(), costs.end()) == kInf)
        return add_bayes_actions(std::vector<double>(rows_.size(), 1), most);
      add_multiple(1 / static_cast<double>(rows_.size()), costs, mean.data());
    }
    for (std::vector<double>& costs : states) {
      add_multiple(tie, mean, costs.data());
      game.add_state(0, std::move(costs));
    }
    Equilibrium found = solve_linear_game(game);
    for (auto& chances : rule_) {
      for (auto& entry : chances) entry.second = 0;
    }
    for (std::size_t k = 0; k < columns.size(); ++k)
      rule_[columns[k].first][columns[k].second] = found.chances[k];
    add_bayes_actions(found.prior, most);
    // A state that rules an action out by an infinite loss does so with any weight above 0.
    bool forbidding = false;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      if (*std::max_element(rows_[i].loss.begin(), rows_[i].loss.end()) < kInf) continue;
      found.prior[i] += kDoubleOracle.token_weight;
      forbidding = true;
    }
    if (forbidding) add_bayes_actions(found.prior, most);
  }

  std::vector<GameRow> rows_;  // the states in play
  const RowOracle& oracle_;
  BehaviouralRule rule_;
  PriorBounds best_{{}, {}, -kInf, kInf};
};

}  // namespace

double risk_of(const BehaviouralRule& rule, const GameRow& row) {
  allow_interrupt(rule.size());
  double risk = 0;
  for (std::size_t j = 0; j < rule.size(); ++j) {
    for (const auto& [action, chance] : rule[j]) risk += chance > 0 ? chance * row.cost(j, action) : 0;
  }
  return risk;
}

std::vector<double> posterior_costs(const std::vector<GameRow>& rows, const std::vector<double>& weights,
                                    const std::size_t outcome) {
  std::vector<double> costs(rows.front().loss.size());
  allow_interrupt(rows.size() * costs.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!(weights[i] > 0)) continue;
    for (std::size_t a = 0; a < costs.size(); ++a) costs[a] += weights[i] * rows[i].cost(outcome, a);
  }
  return costs;
}

RandomisedSolution solve_double_oracle(std::vector<GameRow> rows, const RowOracle& oracle,
                                       const double tolerance, const Progress& progress) {
  return DoubleOracle(std::move(rows), oracle).run(tolerance, progress);
}

}  // namespace minimaxr
