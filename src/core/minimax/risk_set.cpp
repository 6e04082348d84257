#include "core/minimax/risk_set.h"

#include <numeric>

#include "core/minimax/simplex.h"

namespace minimaxr {
namespace {

using Risks = std::vector<double>;

// to - from, where risks that differ by rounding are equal.
double change(const double from, const double to) {
  return from == to || std::abs(to - from) < kRoundingShare * std::min(std::abs(from), std::abs(to))
             ? 0
             : to - from;
}

bool dominates(const Risks& a, const Risks& b) {
  bool better = false;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const double step = change(b[i], a[i]);
    if (step > 0) return false;
    better |= step < 0;
  }
  return better;
}

double largest(const Risks& risks) { return *std::max_element(risks.begin(), risks.end()); }

// A small step towards a better mixture is better too, so only the directions to the rivals matter. Such a
// mixture exists if some sum of them lowers one risk without bound while no other rises past a bound.
bool beaten_by_mixture(const Risks& own, const std::vector<const Risks*>& rivals) {
  RiskPoints steps(own.size());
  RiskPoints sizes(own.size());
  Risks direction(own.size());
  for (const Risks* const rival : rivals) {
    double length = 0;
    for (std::size_t i = 0; i < own.size(); ++i) {
      // An infinite risk stays so after a small step.
      direction[i] = own[i] == kInf ? 0 : change(own[i], (*rival)[i]);
      length = std::max(length, std::abs(direction[i]));
    }
    if (!(length > 0 && length < kInf)) continue;
    for (std::size_t i = 0; i < own.size(); ++i) {
      steps[i].push_back(direction[i] / length);
      sizes[i].push_back(direction[i] == 0 ? 0 : std::max(std::abs(own[i]), std::abs((*rival)[i])) / length);
    }
  }
  if (steps.front().size() < 2) return false;
  Simplex simplex(steps.front().size());
  // Any bounds give the same answer. Unequal ones keep the method from stalling at ties.
  for (std::size_t i = 0; i < own.size(); ++i)
    simplex.add_row(steps[i], sizes[i], std::sqrt(2.0 + static_cast<double>(i)));
  for (std::size_t i = 0; i < own.size(); ++i) {
    if (!simplex.maximise(i)) return true;
    simplex.hold(i);
  }
  return false;
}

// With risks measured from a `floor` below them all, the greatest total amount of the `players` that keeps
// every risk within 1 is the reciprocal of the minimax risk. Returns their chances.
std::vector<double> safest_chances(const std::vector<const Risks*>& players, const double floor,
                                   const double unit) {
  Simplex simplex(players.size());
  std::vector<double> row(players.size(), -1);
  simplex.add_row(row, std::vector<double>(players.size()), 0);
  for (std::size_t i = 0; i < players.front()->size(); ++i) {
    for (std::size_t k = 0; k < players.size(); ++k) row[k] = ((*players[k])[i] - floor) / unit;
    simplex.add_row(row, row, 1);
  }
  simplex.maximise(0);
  std::vector<double> chances = simplex.solution();
  const double total = std::accumulate(chances.begin(), chances.end(), 0.0);
  for (double& chance : chances) chance /= total;
  return chances;
}

}  // namespace

std::vector<bool> admissible_points(const RiskPoints& risks, const Progress& progress) {
  std::vector<bool> admissible;
  for (const Risks& own : risks) {
    progress(kNaN);
    admissible.push_back(
        std::none_of(risks.begin(), risks.end(), [&](const Risks& rival) { return dominates(rival, own); }));
  }
  for (std::size_t k = 0; k < risks.size(); ++k) {
    if (!admissible[k]) continue;
    progress(static_cast<double>(k) / static_cast<double>(risks.size()));
    std::vector<const Risks*> rivals;
    for (std::size_t other = 0; other < risks.size(); ++other) {
      if (admissible[other]) rivals.push_back(&risks[other]);
    }
    admissible[k] = !beaten_by_mixture(risks[k], rivals);
  }
  return admissible;
}

std::vector<bool> unbeaten_points(const RiskPoints& own, const RiskPoints& as_rival,
                                  const Progress& progress) {
  std::vector<bool> unbeaten;
  for (std::size_t k = 0; k < own.size(); ++k) {
    progress(static_cast<double>(k) / static_cast<double>(own.size()));
    std::vector<const Risks*> rivals;
    for (const Risks& rival : as_rival) {
      if (&rival != &as_rival[k]) rivals.push_back(&rival);
    }
    const auto better = [&](const Risks* const rival) { return dominates(*rival, own[k]); };
    unbeaten.push_back(std::none_of(rivals.begin(), rivals.end(), better) &&
                       !beaten_by_mixture(own[k], rivals));
  }
  return unbeaten;
}

std::vector<double> minimax_mixture(const RiskPoints& risks, const std::vector<bool>& admissible) {
  std::vector<const Risks*> players;
  double floor = 0;
  for (std::size_t k = 0; k < risks.size(); ++k) {
    if (!admissible[k] || !(largest(risks[k]) < kInf)) continue;
    players.push_back(&risks[k]);
    floor = std::min(floor, *std::min_element(risks[k].begin(), risks[k].end()));
  }
  std::vector<double> chances(risks.size());
  if (players.empty()) return chances;
  const auto chance_of = [&](const Risks* const rule) -> double& {
    return chances[static_cast<std::size_t>(rule - risks.data())];
  };
  const Risks* const safest =
      *std::min_element(players.begin(), players.end(),
                        [](const Risks* const a, const Risks* const b) { return largest(*a) < largest(*b); });
  const double unit = largest(*safest) - floor;
  if (unit > 0) {
    const std::vector<double> shares = safest_chances(players, floor, unit);
    Risks mixed(safest->size());
    for (std::size_t k = 0; k < players.size(); ++k) {
      chance_of(players[k]) = shares[k];
      for (std::size_t i = 0; i < mixed.size(); ++i) mixed[i] += shares[k] * (*players[k])[i];
    }
    if (largest(mixed) < largest(*safest) - kRoundingShare * unit) return chances;
  }
  // A single rule is preferred to a mixture that is no better.
  std::fill(chances.begin(), chances.end(), 0);
  chance_of(safest) = 1;
  return chances;
}

}  // namespace minimaxr
