// The risk at one theta as a smooth function of the estimates, for Newton's method under a convex loss.
//
// Each corner c |e| of the loss is replaced by the hyperbola c sqrt(e^2 + w^2), whose width w shrinks as the
// solver converges. Its curvature is the primal-dual one of Chan, Golub and Mulet (1999), which is large
// just after an estimate has crossed the corner. The rest of the loss is differenced, so it needs no slopes.
#pragma once

#include "core/minimax/experiment.h"

namespace minimaxr {

// Each estimate is an anchor plus an offset. Where states are far apart the risk is tiny, and estimates come
// closer to a truth than one double could say.
struct AnchoredTable {
  Table anchor;
  Table offset;
  Table last_move;
};

// The loss's weight.
inline double total_mass(const State& state) {
  double total = 0;
  for (const Block& mass : state.mass) total += dot(mass, filled(1));
  return total;
}

// What the risks at all thetas share.
struct Scoring {
  const Loss& loss;
  Interval actions;      // less the experiment's origin
  double typical_error;  // about one standard error of an estimate
};

class SmoothedRisk {
 public:
  // A `fixed` theta is one that cannot move aside as an estimate comes near. The scoring must outlive this.
  SmoothedRisk(State state, const Scoring& scoring, bool fixed);

  // Smooths by as much as a constraint with this `slack` can bear, where risks are of the given `size`.
  void smooth_for(double slack, double size);
  void smooth_like(const SmoothedRisk& other) { smoothing_ = other.smoothing_; }
  void evaluate(const AnchoredTable& rule);

  const State& state() const { return state_; }
  double exact() const { return exact_; }
  double smoothed() const { return exact_ + excess_; }
  const BandedVector& gradient() const { return gradient_; }
  const BandedVector& curvature() const { return curvature_; }  // the Hessian is diagonal

 private:
  struct Corner {
    double error;
    double half_jump;  // c
    bool fixed;        // estimates can come to rest on it
    // The hyperbola's slope over c, as the last evaluation predicts it: intercept + rate * e.
    std::vector<Block> intercept{};
    std::vector<Block> rate{};
  };
  struct Smoothing {
    double width;  // w
    double step;   // of differences
    double slack;
  };
  struct Derivatives {
    Block slope;
    Block curvature;
  };

  Derivatives without_corners(const Errors& errors, const Block& losses, const Block& mass) const;
  Block damping(const Block& slope, const Block& inverse_distance, const Block& mass) const;
  void add_hyperbola(Corner& corner, std::size_t block, const Block& errors, const Block& last_move,
                     Derivatives& total);

  State state_;
  const Scoring* scoring_;
  Interval defined_;  // the estimates at which the loss may be called
  std::vector<Corner> corners_;
  bool at_cusp_ = false;
  Smoothing smoothing_;
  double exact_ = 0;
  double excess_ = 0;       // what the hyperbolas add
  double excess_rate_ = 0;  // its derivative in the log of the width
  BandedVector gradient_;
  BandedVector curvature_;
};

}  // namespace minimaxr
