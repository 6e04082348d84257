// Continuous data as a spread prior's solver reads them: at very many thetas, on short panels.
#pragma once

#include "core/minimax/game.h"

namespace minimaxr {

// The point a `share` of the way through a range.
inline double point_in(const Interval& range, const double share) {
  return range.lower + share * range.width();
}

inline Block block_at(const double* const values) {
  return tabulate([=](const std::size_t i) { return values[i]; });
}

// The ascending `edges`, with each stretch between two divided evenly into its number of `parts`.
std::vector<double> divided(const std::vector<double>& edges, const std::vector<int>& parts);

// The actions, less a sliver at either end, where the loss's slope could be that outside a kink.
inline Interval inner_actions(const Game& game) {
  constexpr double kSliver = 1e-12;  // of their width, far below any tolerance
  const double inset = std::max(kSliver * game.actions.width(), 2 * kTie * game.actions.magnitude());
  return {game.actions.lower + inset, game.actions.upper - inset};
}

class LineData {
 public:
  // The `thetas` ascend through the space, under a standard error apart. The game must outlive the data.
  LineData(const Game& game, std::vector<double> thetas);

  // Where the density is not smooth, ascending.
  std::vector<double> breaks(double theta) const;
  // Whether it jumps at a place that moves with theta.
  bool jump_moves() const;

  // The indices, from `first` to just before `end`, of the ascending `x` that matter at some of the thetas.
  struct Window {
    std::size_t first;
    std::size_t end;
  };
  Window window(const std::vector<double>& x, const Interval& thetas) const;
  // At the `x` in a window, and then 0 for a block more.
  std::vector<double> densities(const std::vector<double>& x, const Window& window, double theta) const;
  std::vector<double> densities(const std::vector<double>& x, const double theta) const {
    return densities(x, {0, x.size()}, theta);
  }

  // The edges of panels on each of which Gauss's two-point rule gives every theta's mass to within `error`.
  std::vector<double> panels(double error) const;

 private:
  std::vector<double> first_edges() const;

  const Game& game_;
  const ContinuousModel& model_;
  std::vector<double> thetas_;
  std::vector<std::vector<double>> breaks_;  // at each of them
  Interval reach_;                           // of the data from theta, in standard errors
};

}  // namespace minimaxr
