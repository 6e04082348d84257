// The thetas at which a search evaluates a risk. See "Searches over theta" in docs/methods.md.
//
// A risk is an average over the data, so away from its breaks it has no detail narrower than the standard
// error. Sites lie closer than that wherever the rule gives cause, and ever wider apart elsewhere.
#pragma once

#include "core/risk/risk_function.h"

namespace minimaxr {

struct Site {
  double theta;
  double place;         // `theta`, or the jump that it lies just beside
  bool corner = false;  // the risk may not be smooth here

  bool beside() const { return theta != place; }
};

struct Grid {
  Interval inner;             // the space, or for an unbounded one the part that holds all detail
  std::vector<double> theta;  // ascending. Outside `inner`, each is twice as far out as the one before.
};

Grid make_grid(const Problem& problem, const RiskFeatures& features, const Interval& range);
// The same for the whole space, and finer where a search could otherwise miss something.
Grid search_grid(const Problem& problem, RiskFeatures features);

// The breaks and the ends of a range, ascending. Those that tie become one.
std::vector<Break> merged_breaks(const Interval& range, std::vector<Break> breaks);
// The grid with the breaks worked in, and a site between any two of those.
std::vector<Site> make_sites(const std::vector<double>& grid, std::vector<Break> breaks);
std::vector<double> thetas_of(const std::vector<Site>& sites);

// A stretch in which a function may rise above its values at the sites, to no more than `ceiling`.
struct PeakBracket {
  Interval range;
  double ceiling;
};

std::vector<PeakBracket> bracket_peaks(const std::vector<Site>& sites, const std::vector<double>& values);

// `count` points from end to end, evenly spaced in standard errors.
std::vector<double> even_points(const Model& model, const Interval& range, std::size_t count);

}  // namespace minimaxr
