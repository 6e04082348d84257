#include "core/minimax/exchange.h"

#include "core/minimax/support_domain.h"
#include "core/numerics/banded_vector.h"

namespace minimaxr {
namespace {

// Lengths are in standard errors. The shares affect how fast the bounds meet, and never whether they are
// true.
struct ExchangeSettings {
  double first_spacing = 2;  // of the first states
  int most_rounds = 200;
  int idle_rounds = 12;  // in a row that do not narrow the gap by the next share
  double narrower = 0.9;
  double aim = 0.1;        // of the tolerance. The rest is for a simpler prior and rule, and the last search.
  double inner_gap = 0.1;  // of a restricted game, as a share of the gap that is left
  double precision = 0.01;  // of a peak's height, likewise
  double new_weight = 0.1;  // the most that a new state starts with, as a share of its neighbour's
  double same_state = 1e-9;
  double heavy = 1e-3;  // a climb starts from each state with this share of the largest weight
  // A state is dropped if it is not heavy, and its risk has been this many gaps below the bound for so many
  // rounds, and a neighbour's is higher. A lone state stays, as it steers the rule where the prior has no
  // mass.
  double neighbour = 0.2;
  double far_below = 3;
  int patience = 3;
  // For a simpler prior, atoms within the first number are joined, and those below the second are dropped.
  std::array<std::array<double, 2>, 5> simplifications{
      {{0.5, 1e-2}, {0.25, 1e-3}, {0.1, 1e-4}, {0.02, 1e-6}, {1e-3, 1e-8}}};
  double allowance = 0.4;  // of the tolerance, for each of the simpler prior and the simpler rule
};
constexpr ExchangeSettings kExchange;

struct Support {
  std::vector<Coordinates> places;
  std::vector<Coordinates> thetas;
  std::vector<double> weights;
};

void normalise(std::vector<double>& weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total;
}

class Exchange {
 public:
  Exchange(const RestrictedGame& game, const SupportRegion& region, const RowAt& row_at, const double spacing)
      : game_(game), region_(region), row_at_(row_at), spacing_(spacing) {
    for (const Coordinates& place : region.grid(kExchange.first_spacing)) add(place, 1);
    normalise(states_.weights);
  }

  ExchangeSolution run(const double tolerance, const Progress& progress) {
    Strategies now = game_.respond(rows_, states_.weights);
    double mark = kInf;
    int round = 0;
    for (int idle = 0; round < kExchange.most_rounds && idle < kExchange.idle_rounds; ++round) {
      if (!std::isfinite(now.lower))
        throw Failure("Every rule has an infinite risk somewhere.",
                      "Check that the loss is finite on the whole space.");
      states_.weights = now.prior;
      if (now.lower > lower_) {
        lower_ = now.lower;
        prior_ = states_;
        gain_ = game_.gain(rows_, now.prior);
      }
      const std::vector<double> risks = risks_of(now.rule);
      const double highest = *std::max_element(risks.begin(), risks.end());
      const std::vector<SupportRegion::Peak> peaks =
          peaks_of(now.rule, std::max(highest - now.lower, kExchange.aim * tolerance * std::abs(highest)));
      if (const double upper = std::max(highest, peaks.front().height); upper < upper_ || rule_.empty()) {
        upper_ = upper;
        rule_ = now.rule;
        rule_prior_ = states_;
      }
      const double gap = (upper_ < kInf ? upper_ : highest) - lower_;
      if (upper_ < kInf && gap <= kExchange.aim * tolerance * scale()) break;
      progress(digits_reached(gap / scale(), kExchange.aim * tolerance));
      idle = gap < kExchange.narrower * mark ? 0 : idle + 1;
      if (idle == 0) mark = gap;
      drop_states(risks, highest - kExchange.far_below * gap);
      add_states(peaks, now.lower, gap);
      now = game_.solve(rows_, states_.weights, kExchange.inner_gap * gap);
    }
    const double allowance = kExchange.allowance * tolerance * scale();
    simplify_prior(allowance);
    // Far from its few atoms, the Bayes rule of the simpler prior may be poor.
    if (!simplify_rule(prior_, allowance)) simplify_rule(rule_prior_, allowance);
    return {rule_, prior_.thetas, prior_.weights, lower_, upper_, gain_, round + 1};
  }

 private:
  double scale() const { return std::max(std::abs(lower_), gain_); }

  std::vector<StateRow> rows_of(const Support& support) const {
    std::vector<StateRow> rows;
    for (const Coordinates& theta : support.thetas) rows.push_back(row_at_(theta));
    return rows;
  }
  std::vector<double> risks_of(const RuleTable& rule) const {
    std::vector<double> risks;
    for (const StateRow& row : rows_) risks.push_back(game_.risk(rule, row));
    return risks;
  }
  bool is_heavy(const std::size_t i) const {
    return states_.weights[i] >= kExchange.heavy * largest_magnitude(states_.weights);
  }
  std::vector<SupportRegion::Peak> peaks_of(const RuleTable& rule, const double gap) const {
    std::vector<Coordinates> starts;
    for (std::size_t i = rows_.size(); i-- > 0;) {
      if (is_heavy(i)) starts.push_back(states_.places[i]);
    }
    return region_.peaks([&](const Coordinates& theta) { return game_.risk(rule, row_at_(theta)); }, starts,
                         spacing_, kExchange.precision * gap);
  }

  // The position of the nearest of the `places`, and its distance.
  std::pair<std::size_t, double> nearest(const Coordinates& place,
                                         const std::vector<Coordinates>& places) const {
    std::pair<std::size_t, double> found{0, kInf};
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (const double distance = region_.distance(place, places[i]); distance < found.second)
        found = {i, distance};
    }
    return found;
  }

  void add(const Coordinates& place, const double weight) {
    if (nearest(place, states_.places).second < kExchange.same_state) return;
    states_.places.push_back(place);
    states_.thetas.push_back(region_.theta(place));
    states_.weights.push_back(weight);
    rows_.push_back(row_at_(states_.thetas.back()));
    rounds_below_.push_back(0);
  }

  void add_states(const std::vector<SupportRegion::Peak>& peaks, const double level, const double gap) {
    const double share = kExchange.new_weight * std::min(1.0, std::sqrt(gap / scale()));
    for (const SupportRegion::Peak& peak : peaks) {
      if (peak.height > level)
        add(peak.place, share * states_.weights[nearest(peak.place, states_.places).first]);
    }
    normalise(states_.weights);
  }

  void drop_states(std::vector<double> risks, const double floor) {
    const auto has_higher_neighbour = [&](const std::size_t i) {
      for (std::size_t k = 0; k < risks.size(); ++k) {
        if (risks[k] > risks[i] &&
            region_.distance(states_.places[i], states_.places[k]) < kExchange.neighbour)
          return true;
      }
      return false;
    };
    for (std::size_t i = rows_.size(); i-- > 0;) {
      rounds_below_[i] = risks[i] < floor && !is_heavy(i) ? rounds_below_[i] + 1 : 0;
      if (rounds_below_[i] < kExchange.patience || !has_higher_neighbour(i)) continue;
      const auto drop = [&](auto& values) { values.erase(values.begin() + static_cast<std::ptrdiff_t>(i)); };
      drop(states_.places);
      drop(states_.thetas);
      drop(states_.weights);
      drop(rows_);
      drop(risks);
      drop(rounds_below_);
    }
  }

  // The states close in on each atom from all sides. Their centre of mass has nearly the same Bayes risk.
  Support joined(const double reach, const double light) const {
    std::vector<std::size_t> order(prior_.weights.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](const std::size_t a, const std::size_t b) {
      return prior_.weights[a] > prior_.weights[b];
    });
    Support atoms;
    for (const std::size_t i : order) {
      const double weight = prior_.weights[i];
      if (const auto [k, distance] = nearest(prior_.places[i], atoms.places); distance < reach) {
        atoms.weights[k] += weight;
        atoms.thetas[k] = towards(atoms.thetas[k], prior_.thetas[i], weight / atoms.weights[k]);
      } else if (weight > light * prior_.weights[order.front()]) {
        atoms.places.push_back(prior_.places[i]);
        atoms.thetas.push_back(prior_.thetas[i]);
        atoms.weights.push_back(weight);
      }
    }
    normalise(atoms.weights);
    return atoms;
  }

  void simplify_prior(const double allowance) {
    for (const auto& [reach, light] : kExchange.simplifications) {
      Support atoms = joined(reach, light);
      const Strategies found = game_.solve(rows_of(atoms), atoms.weights, kExchange.precision * allowance);
      if (!(found.lower >= lower_ - allowance)) continue;
      atoms.weights = found.prior;
      prior_ = std::move(atoms);
      lower_ = found.lower;
      return;
    }
  }

  bool simplify_rule(const Support& prior, const double allowance) {
    for (RuleTable& rule : game_.simplified(rule_, rows_of(prior), prior.weights)) {
      const double upper = peaks_of(rule, allowance).front().height;
      if (!(upper <= upper_ + allowance)) continue;
      rule_ = std::move(rule);
      upper_ = upper;
      return true;
    }
    return false;
  }

  const RestrictedGame& game_;
  const SupportRegion& region_;
  const RowAt& row_at_;
  double spacing_;
  Support states_;  // in play
  std::vector<StateRow> rows_;
  std::vector<int> rounds_below_;
  Support prior_;  // the best so far
  RuleTable rule_;
  Support rule_prior_;  // the one that it was found with
  double lower_ = -kInf;
  double upper_ = kInf;
  double gain_ = 0;
};

}  // namespace

ExchangeSolution solve_by_exchange(const RestrictedGame& game, const SupportRegion& region,
                                   const RowAt& row_at, const double tolerance, const double spacing,
                                   const Progress& progress) {
  return Exchange(game, region, row_at, spacing).run(tolerance, progress);
}

}  // namespace minimaxr
