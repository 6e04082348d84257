// Where a discrete prior may put its atoms.
#pragma once

#include "core/numerics/host.h"
#include "core/numerics/solve.h"

namespace minimaxr {

// A *place* is a theta's distance from the lower end of the space, in standard errors. A risk varies on about
// the same scale at every place.
struct SupportDomain {
  Function theta;  // of a place
  // The places where the risk may have a corner, such as the ends. They ascend from 0, and atoms at them do
  // not move.
  std::vector<double> corners;
  bool interval = true;           // otherwise the corners are the whole domain
  double scan_spacing = 0.25;     // of a grid that shows every peak of a risk
  double difference_step = 4e-3;  // of derivatives in the place, which balances truncation against rounding
  int max_steps = 150;            // of Newton's method, several times what a fit usually takes
  Progress progress{};

  double length() const { return corners.back(); }
  // The scale of places, which is short where the whole space is.
  double unit() const { return std::min(1.0, length() / 2); }
  bool is_corner(const double place) const {
    return std::binary_search(corners.begin(), corners.end(), place);
  }
  // The finite domain of the corners and, on an interval, of places at most `spacing` apart between them.
  SupportDomain grid(double spacing) const;
  std::vector<double> corner_thetas() const;
};

// Brent's method locates a peak to 2^-bits of its bracket, and so its height to the square of that.
enum class PeakBits { rough = 6, precise = 19 };

// The local maxima of `risk`, a function of the place, that may exceed `floor`, and its values at the
// corners.
std::vector<Evaluated> find_peaks(const Function& risk, const SupportDomain& domain, double floor,
                                  PeakBits bits);

// A discrete prior, and bounds on the minimax risk: its Bayes risk, and the maximum risk of some rule.
struct PriorBounds {
  std::vector<double> theta;
  std::vector<double> weight;
  double lower = 0;
  double upper = kInf;
  int iterations = 0;  // of the method that found them
  bool grid = false;   // the atoms only stand in for a density

  // The relative duality gap.
  double gap() const { return upper == lower ? 0 : upper < kInf ? (upper - lower) / std::abs(upper) : kInf; }
  // Takes the prior and the lower bound of `other`, if they are the first or the better.
  void raise_lower(const PriorBounds& other) {
    if (theta.empty() || other.lower > lower)
      *this = {other.theta, other.weight, other.lower, upper, iterations, other.grid};
  }
};

// The Bayes risk of a prior, whose weights need not add to 1.
using BayesRiskOf = std::function<double(const PriorBounds& prior)>;

// A solver's progress: the share of the wanted digits that a relative gap has reached.
inline double digits_reached(const double gap, const double tolerance) {
  return std::clamp(std::log(gap) / std::log(tolerance), 0.0, 1.0);
}

}  // namespace minimaxr
