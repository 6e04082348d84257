#include "core/minimax/risk_set.h"

#include <numeric>

namespace minimaxr {
namespace {

using Risks = std::vector<double>;

// to - from, where risks that differ by rounding are equal.
double change(const double from, const double to) {
  return from == to || std::abs(to - from) < 1e-13 * std::min(std::abs(from), std::abs(to)) ? 0 : to - from;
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

ProgramSolution solved(const Program& program, const ProgramSolver& solver) {
  ProgramSolution solution = solver(program);
  if (solution.x.empty())
    throw Failure("The linear program for the risk set could not be solved.", "Try fewer estimators.");
  return solution;
}

// A small step towards a better mixture is better too, so only the directions to the rivals matter. Each is
// scaled to length 1, which keeps near neighbours from vanishing in the program's tolerance.
bool beaten_by_mixture(const Risks& own, const std::vector<const Risks*>& rivals,
                       const ProgramSolver& solver) {
  RiskPoints directions;
  for (const Risks* const rival : rivals) {
    Risks direction(own.size());
    double length = 0;
    for (std::size_t i = 0; i < own.size(); ++i) {
      // An infinite risk stays so after a small step.
      direction[i] = own[i] == kInf ? 0 : change(own[i], (*rival)[i]);
      length = std::max(length, std::abs(direction[i]));
    }
    if (!(length > 0 && length < kInf)) continue;
    for (double& step : direction) step /= length;
    directions.push_back(std::move(direction));
  }
  if (directions.size() < 2) return false;
  Program program;
  std::vector<double> totals(directions.size());
  for (std::size_t i = 0; i < own.size(); ++i) {
    double widest = 0;
    for (const Risks& direction : directions) widest = std::max(widest, std::abs(direction[i]));
    if (widest == 0) continue;
    for (std::size_t k = 0; k < directions.size(); ++k) {
      program.put(k, directions[k][i] / widest);
      totals[k] += directions[k][i] / widest;
    }
    program.bounds.push_back(0);
  }
  for (std::size_t k = 0; k < directions.size(); ++k) program.put(k, totals[k]);
  program.put(directions.size(), 1);
  program.bounds.push_back(0);
  for (std::size_t k = 0; k < directions.size(); ++k) program.put(k, 1);
  program.bounds.push_back(1);
  return solved(program, solver).x.back() > 1e-9;
}

}  // namespace

std::vector<bool> admissible_points(const RiskPoints& risks, const ProgramSolver& solver,
                                    const Progress& progress) {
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
    admissible[k] = !beaten_by_mixture(risks[k], rivals, solver);
  }
  return admissible;
}

std::vector<double> minimax_mixture(const RiskPoints& risks, const std::vector<bool>& admissible,
                                    const ProgramSolver& solver) {
  std::vector<std::size_t> players;
  for (std::size_t k = 0; k < risks.size(); ++k) {
    if (admissible[k] && largest(risks[k]) < kInf) players.push_back(k);
  }
  std::vector<double> chances(risks.size());
  if (players.empty()) return chances;
  // The variables are the chances of leaving the safest single rule.
  const std::size_t safest =
      *std::min_element(players.begin(), players.end(),
                        [&](const auto a, const auto b) { return largest(risks[a]) < largest(risks[b]); });
  const Risks& base = risks[safest];
  const double unit = largest(base) == 0 ? 1 : std::abs(largest(base));
  Program program;
  for (std::size_t i = 0; i < base.size(); ++i) {
    for (std::size_t k = 0; k < players.size(); ++k) program.put(k, (risks[players[k]][i] - base[i]) / unit);
    program.put(players.size(), 1);
    program.bounds.push_back((largest(base) - base[i]) / unit);
  }
  for (std::size_t k = 0; k < players.size(); ++k) program.put(k, 1);
  program.bounds.push_back(1);
  const std::vector<double> moved = solved(program, solver).x;
  for (std::size_t k = 0; k < players.size(); ++k) chances[players[k]] = moved[k];
  const double left = 1 - std::accumulate(chances.begin(), chances.end(), 0.0);
  if (left > 1e-12) chances[safest] += left;
  return chances;
}

}  // namespace minimaxr
