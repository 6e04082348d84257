// Priors with a density that is straight between the edges of some cells, and with atoms at the domain's
// corners. Each is a mixture of hats, the triangular densities that rise over one cell and fall over the
// next.
#pragma once

#include "core/minimax/line_data.h"

namespace minimaxr {

// In places. At a corner a hat has only one side, and an atom has none.
struct Hat {
  double lower;
  double peak;
  double upper;

  double area() const { return (upper - lower) / 2; }
  bool atom() const { return lower == upper; }
};

// Hat `falling` falls over it, and the next rises.
struct Cell {
  Interval places;
  std::size_t falling;
};

struct SpreadPrior {
  std::vector<double> edges;  // ascending places, among which are the corners
  std::vector<Hat> hats;      // ascending
  std::vector<Cell> cells;    // but for those that only span a jump
  std::vector<double> weight;

  // A uniform density, and light atoms.
  SpreadPrior(const SupportDomain& domain, std::vector<double> places);
  // The same prior on finer cells.
  SpreadPrior refined(const SupportDomain& domain, std::vector<double> places) const;

  double density(const Cell& cell, double share) const;
  // A discrete prior close to this one, with its atoms a mean `spacing` apart, in places. Hats that weigh
  // less than `light` in all are left out.
  PriorBounds on_grid(const SupportDomain& domain, double spacing, double light) const;
};

// The joint distribution of the hats with one node of a quadrature over the data, a block of hats at a time.
// Given a hat and the node, the truth has two points that match its first three moments: Gauss's rule for it.
struct NodeMasses {
  struct Hats {
    Block mass;  // times the loss's weight
    Block mean;
    Block low;
    Block high;
    Block high_share;
  };
  std::size_t first = 0;  // hat
  std::size_t count = 0;
  std::vector<Hats> blocks;

  double mass(const std::size_t i) const { return blocks[i / kBlock].mass[i % kBlock]; }
};

struct HatTable {
  std::vector<NodeMasses> nodes;  // two for each panel
  std::vector<double> floor;      // each hat's mean handicap
};

// The `panels` must have an edge at each break of the density at each edge of a cell.
HatTable tabulate_hats(const Game& game, const LineData& data, const SpreadPrior& prior,
                       const std::vector<double>& panels);

}  // namespace minimaxr
