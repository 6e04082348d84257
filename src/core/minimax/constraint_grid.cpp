#include "core/minimax/constraint_grid.h"

#include <utility>

namespace minimaxr {
namespace {

// Lengths are in standard errors. These affect how fast the bounds meet, and never whether they are true.
struct ConstraintGridSettings {
  double first_spacing = 0.25;  // in the domain's unit
  double rare = 1e-15;          // on an interval, masses below this share of the greatest are left out
  // A cell of width h is halved once the relative slack is below `even_arch` times h^2, until h is
  // `finest_even` times the greatest chance of an outcome. Estimates lie about 2.5 such chances apart.
  double even_arch = 0.5;
  double finest_even = 1;
  double peak_arch = 0.25;  // in slacks: how far the risk may rise unseen beside a peak
  double flank = 0.7;  // of the widest cell that this allows, so that it need not be divided again at once
  int passes = 10;     // of refinement after one step, each of which at least halves a cell
  double same_place = 1e-10;
  double neighbour_share = 1.0 / 3;  // of a multiplier, which it gives to a new neighbour at most
  // A new constraint that is violated also gets this share of the greatest multiplier within this reach.
  double missed_share = 0.1;
  double missed_reach = 0.25;
};
constexpr ConstraintGridSettings kConstraintGrid;

double greatest_mass(const State& state) {
  double greatest = 0;
  for (const Block& mass : state.mass) greatest = std::max(greatest, largest(mass));
  return greatest;
}

void drop_rare_blocks(State& state) {
  const auto matters = [least = kConstraintGrid.rare * greatest_mass(state)](const Block& mass) {
    return largest(mass) >= least;
  };
  std::vector<Block>& mass = state.mass;
  mass.erase(std::find_if(mass.rbegin(), mass.rend(), matters).base(), mass.end());
  const auto first = std::find_if(mass.begin(), mass.end(), matters);
  state.first += static_cast<std::size_t>(first - mass.begin());
  mass.erase(mass.begin(), first);
}

}  // namespace

ConstraintGrid::ConstraintGrid(const Experiment& experiment, const SupportDomain& domain,
                               const Scoring& scoring)
    : experiment_(experiment), domain_(domain), scoring_(scoring) {
  for (const double place : domain.grid(kConstraintGrid.first_spacing * domain.unit()).corners)
    constraints_.push_back(constraint_at(place, true));
}

RiskConstraint ConstraintGrid::constraint_at(const double place, const bool permanent) const {
  State state;
  experiment_.state(domain_.theta(place), state);
  if (domain_.interval) drop_rare_blocks(state);
  const double weight = total_mass(state);
  const double chance = weight > 0 ? greatest_mass(state) / weight : 1;
  return {place, permanent, chance, {std::move(state), scoring_, domain_.is_corner(place)}};
}

double ConstraintGrid::highest_risk() const {
  double highest = -kInf;
  for (const RiskConstraint& each : constraints_) highest = std::max(highest, each.risk.exact());
  return highest;
}

void ConstraintGrid::adapt(const Iterate& now) {
  if (!domain_.interval) return;
  for (int pass = 0; pass < kConstraintGrid.passes; ++pass) {
    std::vector<double> places = even_places(now.size);
    const bool even = !places.empty();
    if (!even) places = peak_places();
    if (places.empty()) break;
    insert(std::move(places), even, now);
  }
  drop_stale();
}

// An index past either end, as by wrapping below 0, stands for no constraint.
bool ConstraintGrid::is_peak(const std::size_t i) const {
  const auto above = [&](const std::size_t k) {
    return k >= constraints_.size() || constraints_[i].risk.exact() >= constraints_[k].risk.exact();
  };
  return i < constraints_.size() && above(i - 1) && above(i + 1);
}

std::vector<double> ConstraintGrid::even_places(const double size) const {
  std::vector<double> places;
  for (std::size_t left = 0, right = 1; right < constraints_.size(); ++right) {
    if (!constraints_[right].permanent) continue;
    const RiskConstraint& a = constraints_[std::exchange(left, right)];
    const RiskConstraint& b = constraints_[right];
    const double width = b.place - a.place;
    if (std::min(a.slack, b.slack) < kConstraintGrid.even_arch * size * square(width) &&
        width > kConstraintGrid.finest_even * a.greatest_chance)
      places.push_back(a.place + width / 2);
  }
  return places;
}

std::vector<double> ConstraintGrid::peak_places() const {
  const std::size_t count = constraints_.size();
  const auto x = [&](const std::size_t k) { return constraints_[k].place; };
  const auto rise = [&](const std::size_t k) {
    return (constraints_[k + 1].risk.exact() - constraints_[k].risk.exact()) / (x(k + 1) - x(k));
  };
  std::vector<double> places;
  for (std::size_t i = 0; i < count; ++i) {
    if (!is_peak(i)) continue;
    // The parabola through the three nearest constraints arches by as much as is allowed over the `widest`
    // cell.
    const std::size_t middle = std::clamp<std::size_t>(i, 1, count - 2);
    const double concavity = 2 * (rise(middle - 1) - rise(middle)) / (x(middle + 1) - x(middle - 1));
    if (!(concavity > 0)) continue;
    const double vertex = (x(middle - 1) + x(middle)) / 2 + rise(middle - 1) / concavity;
    const double widest =
        std::max(4 * kConstraintGrid.same_place,
                 std::sqrt(8 * kConstraintGrid.peak_arch * constraints_[i].slack / concavity));
    for (const std::size_t k : {i - 1, i + 1}) {
      if (k >= count || std::abs(x(k) - x(i)) <= widest) continue;
      const double side = k > i ? 1 : -1;
      const double distance = std::max(side * (vertex - x(i)), kConstraintGrid.flank * widest);
      places.push_back(x(i) + side * std::min(distance, std::abs(x(k) - x(i)) / 2));
    }
  }
  return places;
}

void ConstraintGrid::insert(std::vector<double> places, const bool permanent, const Iterate& now) {
  std::sort(places.begin(), places.end());
  std::vector<RiskConstraint> merged;
  merged.reserve(constraints_.size() + places.size());
  std::vector<std::size_t> added;
  auto place = places.begin();
  for (RiskConstraint& after : constraints_) {
    for (; place != places.end() && *place < after.place; ++place) {
      RiskConstraint& before = merged.back();
      if (std::min(*place - before.place, after.place - *place) < kConstraintGrid.same_place) {
        (*place < Interval{before.place, after.place}.middle() ? before : after).permanent |= permanent;
        continue;
      }
      const RiskConstraint& tighter = before.slack < after.slack ? before : after;
      RiskConstraint fresh = constraint_at(*place, permanent);
      fresh.risk.smooth_like(tighter.risk);
      fresh.risk.evaluate(now.rule);
      fresh.slack = std::max(std::abs(now.level - fresh.risk.smoothed()), tighter.slack / 2);
      added.push_back(merged.size());
      merged.push_back(std::move(fresh));
    }
    merged.push_back(std::move(after));
  }
  constraints_ = std::move(merged);
  for (const std::size_t i : added) take_multiplier(i, now.level);
}

// A new constraint takes its multiplier from its neighbours, so that the rule stays nearly Bayes.
void ConstraintGrid::take_multiplier(const std::size_t i, const double level) {
  RiskConstraint& fresh = constraints_[i];
  const auto take = [&](const std::size_t from, const double share) {
    fresh.multiplier += share * constraints_[from].multiplier;
    constraints_[from].multiplier *= 1 - share;
  };
  const double tighter = std::min(constraints_[i - 1].slack, constraints_[i + 1].slack);
  for (const std::size_t k : {i - 1, i + 1})
    take(k, kConstraintGrid.neighbour_share * std::min(1.0, tighter / fresh.slack));
  if (fresh.risk.exact() <= level) return;
  // It is at a peak that was missed. That will need about the weight of those beside it, and the solver could
  // cycle if it were forgotten.
  fresh.permanent = true;
  std::size_t heaviest = i - 1;
  for (std::size_t k = 0; k < constraints_.size(); ++k) {
    if (k != i && std::abs(constraints_[k].place - fresh.place) < kConstraintGrid.missed_reach &&
        constraints_[k].multiplier > constraints_[heaviest].multiplier)
      heaviest = k;
  }
  take(heaviest, kConstraintGrid.missed_share);
}

// A constraint that goes leaves its multiplier to the tighter of its neighbours.
void ConstraintGrid::drop_stale() {
  std::vector<bool> stale(constraints_.size());
  for (std::size_t i = 0; i < stale.size(); ++i)
    stale[i] = !constraints_[i].permanent && !is_peak(i - 1) && !is_peak(i) && !is_peak(i + 1);
  std::vector<RiskConstraint> kept;
  kept.reserve(stale.size());
  double orphaned = 0;
  for (std::size_t i = 0; i < stale.size(); ++i) {
    RiskConstraint& each = constraints_[i];
    if (stale[i]) {
      orphaned += each.multiplier;
      continue;
    }
    if (orphaned > 0)
      (kept.back().slack < each.slack ? kept.back() : each).multiplier += std::exchange(orphaned, 0);
    kept.push_back(std::move(each));
  }
  constraints_ = std::move(kept);
}

PriorBounds ConstraintGrid::prior(const double budget) const {
  struct Cluster {
    double place;
    double weight;
    double truth;  // in typical errors, which keeps apart the two sides of a jump
  };
  std::vector<Cluster> clusters;
  for (const RiskConstraint& each : constraints_)
    clusters.push_back({each.place, each.multiplier, each.risk.state().truth[0][0] / scoring_.typical_error});
  const auto cost = [&](const std::size_t i) {
    if (i + 1 >= clusters.size()) return kInf;
    const auto [a, b] = std::pair{clusters[i], clusters[i + 1]};
    return a.weight / (a.weight + b.weight) * b.weight *
           std::max(square(b.place - a.place), square(b.truth - a.truth));
  };
  // Each pass merges the pairs that are cheaper than those beside them.
  for (std::size_t before = 0; std::exchange(before, clusters.size()) != clusters.size();) {
    std::vector<Cluster> merged;
    for (std::size_t i = 0; i < clusters.size(); ++i) {
      Cluster& last = merged.emplace_back(clusters[i]);
      if (!(cost(i) < budget && cost(i) <= cost(i + 1) && (i == 0 || cost(i) <= cost(i - 1)))) continue;
      const Cluster& next = clusters[++i];
      const double weight = last.weight + next.weight;
      const Cluster heavier = last.weight > next.weight ? last : next;
      const double centre = last.place + next.weight / weight * (next.place - last.place);
      last = {domain_.is_corner(heavier.place) ? heavier.place : centre, weight, heavier.truth};
    }
    clusters = std::move(merged);
  }
  PriorBounds prior;
  for (const Cluster& cluster : clusters) {
    prior.theta.push_back(domain_.theta(cluster.place));
    prior.weight.push_back(cluster.weight);
  }
  return prior;
}

}  // namespace minimaxr
