// A function g of two parameters, and its level sets along either of them. See "Functions of two independent
// parameters" in docs/methods.md.
#pragma once

#include <map>

#include "core/problem/problem.h"
#include "core/several/convolution.h"

namespace minimaxr {

struct PairCode {
  std::function<std::vector<double>(const std::vector<double>&, const std::vector<double>&)> values{};
  // Where the code changes branch along an axis, within an ascending grid. Optional.
  std::function<std::vector<double>(std::size_t axis, double fixed, const std::vector<double>& grid)>
      branches{};
  bool smooth = false;  // it has no branches, and so is constant on no stretch unless on all
};

// The values below `value`, and with `ties` those that equal it on paper.
struct Level {
  // A difference of two chances carries the rounding of its operands, which may be this many times as large.
  static constexpr double kSlack = 64 * kTie;

  double value;
  bool ties;

  double edge() const {
    return std::isfinite(value) ? value + (ties ? kSlack : -kSlack) * std::abs(value) : value;
  }
  bool holds(const double g) const { return ties ? g <= edge() : g < edge(); }
};

// A subset of the line, which is entered and left at the ascending `crossings`.
struct LevelSet {
  bool starts_inside = false;
  std::vector<Point> crossings{};
};

struct MeanAndVariance {
  Approximation mean;
  double variance;
};

class Bivariate {
 public:
  // Its shape is read from a grid over the marginals that it will be integrated against.
  Bivariate(PairCode code, const std::array<std::vector<const Marginal*>, 2>& marginals);

  bool smooth() const { return code_.smooth; }
  // The values where the parameter `axis` is `moving` and the other is `fixed`.
  std::vector<double> along(std::size_t axis, const std::vector<double>& fixed,
                            const std::vector<double>& moving) const;
  // The same, but a value that is not a number is a failure.
  std::vector<double> defined_along(std::size_t axis, const std::vector<double>& fixed,
                                    const std::vector<double>& moving) const;
  double at(const double first, const double second) const { return along(1, {first}, {second})[0]; }
  // 1 if it never falls along an axis, -1 if it never rises, and else 0.
  double direction(const std::size_t axis) const { return direction_[axis]; }
  // An interval that holds all its values.
  const Interval& bounds() const { return bounds_; }
  // Nothing unless it is straight in both parameters, and depends on each.
  const std::optional<Affine>& affine() const { return affine_; }
  // Whether it crosses this level just where the two parameters are equal.
  bool splits_on_diagonal(double level) const;
  std::vector<double> branches(std::size_t axis, double fixed, const Marginal& moving) const;
  // For each of `fixed`, the part of the axis on which the function is below the level.
  std::vector<LevelSet> below(const Level& level, std::size_t axis, const std::vector<Point>& fixed,
                              const Marginal& moving) const;
  // Short cut for a sum or a product of functions of one parameter. The marginals must outlive this.
  std::optional<MeanAndVariance> separable_moments(const Marginal& first, const Marginal& second) const;

 private:
  struct Bracket;
  // g = base + u + v + interaction u v, where u and v are its changes along each axis from an anchor.
  struct Separation {
    double base;
    double interaction;
    std::vector<Estimand> changes;
  };

  void scan(const Level& level, std::size_t axis, const Marginal& moving, Bracket row, LevelSet& set,
            std::vector<Bracket>& brackets) const;
  void narrow(const Level& level, std::size_t axis, std::vector<Bracket>& brackets) const;
  std::optional<Affine> as_affine(const std::array<std::vector<double>, 2>& grids) const;
  void separate(const std::array<Peak, 2>& anchor, const std::array<Interval, 2>& supports,
                const std::array<std::vector<double>, 2>& grids);

  PairCode code_;
  std::array<double, 2> direction_{0, 0};
  Interval bounds_;
  double on_diagonal_ = kNaN;
  std::optional<Affine> affine_;
  std::optional<Separation> separation_;
  mutable std::map<const Marginal*, std::array<double, 2>> change_moments_;
};

}  // namespace minimaxr
