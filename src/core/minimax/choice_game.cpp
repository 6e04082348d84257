#include "core/minimax/choice_game.h"

#include <utility>

#include "core/numerics/interrupt.h"
#include "core/numerics/newton_system.h"

namespace minimaxr {
namespace {

struct CentralPathSettings {
  int most_steps = 80;          // twice what the smallest gaps take
  double to_boundary = 0.95;    // the share of the way to 0 that a variable may go in one step
  double least_centring = 0.1;  // the barrier falls by no more than this, so that the rule stays central
  double warm_gap = 1e4;        // the path is joined at this multiple of the wanted gap: less leaves no room
  double widest_gap = 10;       // in units of the risk
  double negligible = 1e-12;    // smaller shares of a row do not steer Newton's method
  // Actions tie if their posterior risks differ by such a share of the range of the losses.
  std::array<double, 6> ties{1e-5, 1e-4, 1e-3, 1e-2, 0.05, 0.2};
};
constexpr CentralPathSettings kCentralPath;

using Numbers = std::vector<double>;

double table_risk(const RuleTable& rule, const StateRow& row) {
  const std::size_t actions = row.values.size();
  allow_interrupt(rule.size() / kBlock);
  double risk = 0;
  for (std::size_t a = 0; a < actions; ++a) {
    if (row.values[a] == 0) continue;
    // Separate sums do not wait for each other.
    std::array<double, 4> sums{};
    std::size_t j = 0;
    for (; j + sums.size() <= row.mass.size(); j += sums.size()) {
#pragma GCC unroll 4
      for (std::size_t k = 0; k < sums.size(); ++k) sums[k] += row.mass[j + k] * rule[(j + k) * actions + a];
    }
    double chance = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    for (; j < row.mass.size(); ++j) chance += row.mass[j] * rule[j * actions + a];
    risk += chance * row.values[a];
  }
  return risk;
}

// Each action's share of the Bayes risk at each outcome.
Numbers weighted_losses(const std::vector<StateRow>& rows, const Numbers& prior) {
  const std::size_t actions = rows.front().values.size();
  Numbers costs(rows.front().mass.size() * actions);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t a = 0; a < actions; ++a) {
      const double loss = prior[i] * rows[i].values[a];
      for (std::size_t j = 0; loss != 0 && j < rows[i].mass.size(); ++j)
        costs[j * actions + a] += loss * rows[i].mass[j];
    }
  }
  return costs;
}

double loss_range(const std::vector<StateRow>& rows) {
  double range = 0;
  for (const StateRow& row : rows) {
    const auto [least, most] = std::minmax_element(row.values.begin(), row.values.end());
    range = std::max(range, *most - *least);
  }
  return range;
}

std::size_t least_of(const Numbers& values, const std::size_t first, const std::size_t count) {
  return static_cast<std::size_t>(std::min_element(&values[first], &values[first] + count) - values.data());
}

// The rule's side has the chances, and each state's slack below the level of the risk. The prior's side has
// each action's cost above the outcome's floor, and the weights. They pair up in that order, and each
// product tends to 0.
class CentralPath {
 public:
  // Joins the path at a guess at the prior, and near a gap. The rule is a softened Bayes rule. Its risks may
  // be above the level, which the steps then mend.
  CentralPath(const std::vector<StateRow>& rows, Numbers prior, double gap)
      : rows_(rows),
        actions_(rows.front().values.size()),
        options_(rows.front().mass.size() * actions_),
        primal_(options_, 1 / static_cast<double>(actions_)) {
    const double room = std::max(largest_magnitude(risks_of(primal_)), gap / kCentralPath.warm_gap);
    gap = std::min(gap, kCentralPath.widest_gap * room);
    const double barrier = gap / static_cast<double>(options_ + rows.size());
    const double even = gap / (gap + room);
    for (double& weight : prior) weight = (1 - even) * weight + even / static_cast<double>(rows.size());
    dual_ = weighted_losses(rows, prior);
    for (std::size_t first = 0; first < options_; first += actions_) {
      const double least = dual_[least_of(dual_, first, actions_)];
      double total = 0;
      for (std::size_t k = first; k < first + actions_; ++k) {
        dual_[k] = (dual_[k] - least) + barrier;
        total += primal_[k] = barrier / dual_[k];
      }
      for (std::size_t k = first; k < first + actions_; ++k) primal_[k] /= total;
    }
    risks_ = risks_of(primal_);
    level_ = dot(risks_, prior);
    for (std::size_t i = 0; i < rows.size(); ++i)
      primal_.push_back(std::max(level_ - risks_[i], barrier / prior[i]));
    dual_.insert(dual_.end(), prior.begin(), prior.end());
  }

  RuleTable rule() const { return {primal_.data(), primal_.data() + options_}; }
  Numbers prior() const { return {dual_.data() + options_, dual_.data() + dual_.size()}; }
  double gap() const { return dot(primal_, dual_); }
  double excess() const { return *std::max_element(risks_.begin(), risks_.end()) - level_; }

  // Returns false if there is no step to take.
  bool advance(const double least_gap) {
    const NewtonSystem system = newton_system();
    const Numbers tied = system.solve(Numbers(rows_.size(), 1));
    Numbers wanted(primal_.size());
    for (std::size_t k = 0; k < wanted.size(); ++k) wanted[k] = -primal_[k] * dual_[k];
    const Step predictor = step_for(wanted, system, tied);
    const double reached = dot(moved(primal_, predictor.primal), moved(dual_, predictor.dual));
    const double centring = std::max(std::pow(reached / gap(), 3), kCentralPath.least_centring);
    const double barrier = std::max(centring * gap(), least_gap) / static_cast<double>(wanted.size());
    const double trust = longest(primal_, predictor.primal) * longest(dual_, predictor.dual);
    for (std::size_t k = 0; k < wanted.size(); ++k)
      wanted[k] += barrier - trust * predictor.primal[k] * predictor.dual[k];
    const Step step = step_for(wanted, system, tied);
    if (!std::isfinite(dot(step.primal, step.dual))) return false;
    level_ += longest(primal_, step.primal) * step.level;
    primal_ = moved(primal_, step.primal);
    dual_ = moved(dual_, step.dual);
    risks_ = risks_of(primal_);
    return true;
  }

 private:
  struct Step {
    Numbers primal;
    Numbers dual;
    double level;
  };

  static double longest(const Numbers& values, const Numbers& changes) {
    double size = 1;
    for (std::size_t k = 0; k < values.size(); ++k) {
      if (changes[k] < 0) size = std::min(size, -kCentralPath.to_boundary * values[k] / changes[k]);
    }
    return size;
  }
  static Numbers moved(Numbers values, const Numbers& changes) {
    add_multiple(longest(values, changes), changes, values.data());
    return values;
  }
  double ratio(const std::size_t k) const { return primal_[k] / dual_[k]; }

  Numbers risks_of(const Numbers& chances) const {
    Numbers risks;
    risks.reserve(rows_.size());
    for (const StateRow& row : rows_) risks.push_back(table_risk(chances, row));
    return risks;
  }

  // An outcome adds the covariance of two states' losses over the actions, weighted by `ratio()`. Helmert's
  // contrasts, of each action with the mean of those before it, write that as a sum of products.
  NewtonSystem newton_system() const {
    Numbers shares(options_);
    Numbers scales(options_);
    double total = 0;
    for (std::size_t k = 0; k < options_; ++k) {
      const double before = k % actions_ == 0 ? 0 : total;
      total = before + ratio(k);
      shares[k] = ratio(k) / total;
      scales[k] = std::sqrt(before * shares[k]);
    }
    std::vector<BandedVector> contrasts(rows_.size());
    Numbers diagonal;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const StateRow& row = rows_[i];
      contrasts[i].values.resize(options_ - row.mass.size());
      double* contrast = contrasts[i].values.data();
      for (std::size_t j = 0; j < row.mass.size(); ++j) {
        double mean = row.values[0];
        for (std::size_t a = 1; a < actions_; ++a) {
          const double excess = row.values[a] - mean;
          mean += shares[j * actions_ + a] * excess;
          *contrast++ = row.mass[j] * scales[j * actions_ + a] * excess;
        }
      }
      contrasts[i].trim(kCentralPath.negligible);
      diagonal.push_back(ratio(options_ + i));
    }
    return {contrasts, diagonal};
  }

  // The changes of the chances and the costs, given those of the products and of the weighted losses.
  Step response_to(const Numbers& wanted, const Numbers& losses) const {
    Step step{Numbers(options_), losses, 0};
    for (std::size_t first = 0; first < options_; first += actions_) {
      double total = 0;
      double floor = 0;
      for (std::size_t k = first; k < first + actions_; ++k) {
        total += ratio(k);
        floor += ratio(k) * losses[k] - wanted[k] / dual_[k];
      }
      // The cheapest action takes what the others leave, as its own formula cancels.
      const std::size_t key = least_of(dual_, first, actions_);
      for (std::size_t k = first; k < first + actions_; ++k) {
        step.dual[k] -= floor / total;
        if (k == key) continue;
        step.primal[k] = wanted[k] / dual_[k] - ratio(k) * step.dual[k];
        step.primal[key] -= step.primal[k];
      }
    }
    return step;
  }

  // Newton's step for these changes of the products. The level is the multiplier of the weights' sum.
  Step step_for(const Numbers& wanted, const NewtonSystem& system, const Numbers& tied) const {
    Numbers side = risks_of(response_to(wanted, Numbers(options_)).primal);
    for (std::size_t i = 0, k = options_; i < rows_.size(); ++i, ++k)
      side[i] += wanted[k] / dual_[k] + (risks_[i] + primal_[k] - level_);
    Numbers weights = system.solve(side);
    const double level =
        std::accumulate(weights.begin(), weights.end(), 0.0) / std::accumulate(tied.begin(), tied.end(), 0.0);
    add_multiple(-level, tied, weights.data());
    Step step = response_to(wanted, weighted_losses(rows_, weights));
    step.level = level;
    for (std::size_t i = 0, k = options_; i < rows_.size(); ++i, ++k) {
      step.primal.push_back(wanted[k] / dual_[k] - ratio(k) * weights[i]);
      step.dual.push_back(weights[i]);
    }
    return step;
  }

  const std::vector<StateRow>& rows_;
  std::size_t actions_;
  std::size_t options_;
  Numbers primal_;
  Numbers dual_;
  Numbers risks_;
  double level_ = 0;
};

}  // namespace

double ChoiceGame::risk(const RuleTable& rule, const StateRow& row) const { return table_risk(rule, row); }

Strategies ChoiceGame::respond(const std::vector<StateRow>& rows, const Numbers& prior) const {
  const Numbers costs = weighted_losses(rows, prior);
  const std::size_t actions = rows.front().values.size();
  Strategies found{RuleTable(costs.size()), prior, 0};
  for (std::size_t first = 0; first < costs.size(); first += actions) {
    const std::size_t best = least_of(costs, first, actions);
    found.rule[best] = 1;
    found.lower += costs[best];
  }
  return found;
}

Strategies ChoiceGame::solve(const std::vector<StateRow>& rows, const Numbers& guess,
                             const double gap) const {
  if (loss_range(rows) == 0) return respond(rows, guess);
  CentralPath path(rows, guess, kCentralPath.warm_gap * gap);
  for (int step = 0; step < kCentralPath.most_steps && std::max(path.gap(), path.excess()) > gap; ++step) {
    if (!path.advance(gap / 2)) break;
  }
  Numbers prior = path.prior();
  const double total = std::accumulate(prior.begin(), prior.end(), 0.0);
  for (double& weight : prior) weight /= total;
  return {path.rule(), prior, respond(rows, prior).lower};
}

double ChoiceGame::gain(const std::vector<StateRow>& rows, const Numbers& prior) const {
  double gain = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double least = *std::min_element(rows[i].values.begin(), rows[i].values.end());
    gain -= prior[i] * std::min(least, 0.0) * std::accumulate(rows[i].mass.begin(), rows[i].mass.end(), 0.0);
  }
  return gain;
}

std::vector<RuleTable> ChoiceGame::simplified(const RuleTable& rule, const std::vector<StateRow>& rows,
                                              const Numbers& prior) const {
  const Numbers costs = weighted_losses(rows, prior);
  const std::size_t actions = rows.front().values.size();
  Numbers scales(rows.front().mass.size());
  for (std::size_t i = 0; i < rows.size(); ++i)
    add_multiple(prior[i] * loss_range({{{}, rows[i].values}}), rows[i].mass, scales.data());
  std::vector<RuleTable> rules;
  for (const double tie : kCentralPath.ties) {
    RuleTable& simpler = rules.emplace_back(rule);
    for (std::size_t k = 0; k < rule.size(); ++k) {
      const std::size_t best = least_of(costs, k - k % actions, actions);
      if (costs[k] - costs[best] > tie * scales[k / actions]) simpler[best] += std::exchange(simpler[k], 0);
    }
  }
  return rules;
}

}  // namespace minimaxr
