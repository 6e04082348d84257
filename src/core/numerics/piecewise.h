// Adaptive piecewise Chebyshev interpolation with edge detection, after Pachon, Platte and Trefethen (2010).
// See "Piecewise Chebyshev approximation" in docs/methods.md.
//
// A function that is costly or lives in the host is sampled in batches, once, and only where it is asked
// for. It is then held as smooth pieces, with its jumps, kinks and singularities located, and can be
// evaluated, differentiated and inverted without further calls.
#pragma once

#include <map>
#include <optional>

#include "core/numerics/host.h"
#include "core/numerics/piece.h"
#include "core/numerics/quadrature.h"

namespace minimaxr {

// Below this, a relative resolution stops shrinking, short of the subnormal numbers.
constexpr double kLeastRelative = 1e-300;

// A fit takes a larger value for infinite, which leaves room for its sums and slopes.
constexpr double kLargestFitted = 1e290;

// How to sample a function.
struct Sampling {
  Sampling() = default;
  Sampling(const Interval& on, const double scale, std::vector<double> places = {})
      : domain(on), resolution(scale), hints(std::move(places)) {}

  Interval domain;
  // The scale on which detail matters.
  double resolution = 1;
  // Sampling starts from tiles of equal width, or from tiles that double in width away from 0.
  bool doubling = true;
  // The function may hide narrow features, so a fit is also checked on an even grid.
  bool black_box = true;
  // The values are logarithms: their absolute error counts.
  bool logarithmic = false;
  // Places where something is likely to happen, such as the constants in a user's code.
  std::vector<double> hints;
  // The domain is positive, and the resolution is a share of x. Tiles then halve towards 0 without end.
  bool relative = false;

  // The same for a function of our own, which hides no narrow features.
  Sampling built_in() const {
    Sampling trusting = *this;
    trusting.black_box = false;
    return trusting;
  }
  // It is the same throughout a tile.
  double resolution_at(const double x) const {
    return relative ? std::ldexp(resolution, std::ilogb(std::max(x, kLeastRelative))) : resolution;
  }
};

class Piecewise {
 public:
  explicit Piecewise(const std::vector<Piece>& pieces);
  Piecewise(BatchFunction f, Sampling sampling);

  struct Result {
    Block values;
    double error = 0;
    bool flat = false;  // some node lies where the function is constant
  };

  // The function less `origin`. For full accuracy the nodes must be in order.
  Result minus(const Nodes& x, double origin, Accuracy accuracy = Accuracy::full);
  double minus(const Point& x, double origin) { return piece_at(x).minus(x, origin); }
  // In any order.
  Block at(const Block& x);
  Block slopes(const Block& x);
  double slope(double x);
  double operator()(const double x) { return minus(Point{x, 0}, 0); }

  const Piece& piece_at(const Point& x, Accuracy accuracy = Accuracy::full);

  // Calls `visit(piece)` from left to right, until it returns false. Of the endless tiles next to 0, only the
  // largest are visited.
  template <class F>
  void for_each_piece(const Point& from, const Point& to, const F& visit) {
    constexpr double kLeastShare = 0x1p-30;  // of `to`; each halving costs a tile
    const Point first = sampling_.relative && from.value() <= 0 ? Point{kLeastShare * to.value(), 0} : from;
    for (const Piece* piece = &piece_at(first); visit(*piece); piece = &piece_at({piece->span.upper, 0})) {
      if (!(to.from(piece->span.upper) > 0) || piece->span.upper >= sampling_.domain.upper) return;
    }
  }

  // Whether the function jumps or has a kink where a piece of it begins.
  bool breaks_at_start(const Piece& piece);
  // Adds the jumps, kinks and singularities between two points.
  void find_edges(const Point& from, const Point& to, std::vector<Cut>& edges);
  // Adds those, and the ends of pieces so narrow that a quadrature could step over them.
  void find_cuts(const Point& from, const Point& to, std::vector<Cut>& cuts);
  // Adds the points between two others at which the function less `origin` equals `level`.
  void solve(double origin, double level, const Point& from, const Point& to, std::vector<Point>& roots);

  bool sampled() const { return static_cast<bool>(f_); }
  const Sampling& sampling() const { return sampling_; }
  // The first span to be sampled around `x`. A narrower piece shows that something happens there.
  Interval tile(double x) const;

 private:
  struct Entry {
    Piece piece;
    double tolerance = 0;    // the error at which the fit is as good as the samples
    double oscillation = 0;  // the range of the samples
    bool converged = false;
    std::optional<bool> breaks{};  // whether the function breaks at the lower end
    std::optional<Piece> derivative{};
    Interval sampled{};        // the hull of the samples
    bool featureless = false;  // it is narrow only because of noise, or of a singularity beside it
    double slack = 0;          // as in `Values`

    static Entry exact(const Piece& piece) {
      Entry entry{piece};
      entry.converged = true;
      return entry;
    }
  };

  static const Piece& derivative_of(Entry& entry);
  template <class Pick>
  Block in_runs(const Block& x, const Pick& pick);
  Entry& entry_at(const Point& x, Accuracy accuracy);
  // In piecewise_fit.cpp.
  Entry& fit(const Interval& span);
  void refine(Entry& entry);
  std::optional<double> find_misfit(const Entry& entry) const;
  void measure_jump(const Entry& entry, double at);
  void split(const Entry& entry, double at);
  void cover_singular_end(const Interval& span, double end);

  BatchFunction f_;
  Sampling sampling_;
  std::map<double, Entry> entries_;  // by lower end
  Entry* recent_ = nullptr;
  // The three highest jumps that could be noise, as shares of their slack, in descending order. The last is
  // the measure of the noise, so code with only one or two small jumps has none.
  std::array<double, 3> small_jumps_{};
};

}  // namespace minimaxr
