// Short cut for a function g = base + a theta1 + b theta2 of two independent parameters with densities. The
// mean of f(g) given one parameter is a function of one number. It is interpolated once for each marginal of
// the other parameter, and so leaves a single quadrature for each pair. See "Functions of two independent
// parameters" in docs/methods.md.
#pragma once

#include <map>

#include "core/numerics/piecewise.h"
#include "core/problem/loss.h"
#include "core/several/marginal.h"

namespace minimaxr {

struct Affine {
  double base;
  std::array<double, 2> slopes;  // neither is 0
};

using MarginalPair = std::array<const Marginal*, 2>;

// A mean, and its derivative in the value or action at which it is taken.
struct SlopedMean {
  Approximation mean;
  double slope = 0;
};

// The marginals and losses that it is given must outlive it.
class Convolution {
 public:
  // Means over the parameter `inner` are interpolated, so its marginals should be the wider.
  Convolution(const Affine& g, const std::size_t inner) : g_(g), inner_(inner) {}

  // Whether both have densities, whose mass the doubles can follow to their ends.
  bool serves(const MarginalPair& pair) const;
  // The chance that g is above the value if `side` is 1, and below it if that is -1. The slope has few
  // digits. Like the next, it is nothing if it is too small or too large for the interpolants.
  std::optional<SlopedMean> tail(const MarginalPair& pair, double value, double side) const;
  // Under a loss of the error alone.
  std::optional<SlopedMean> risk(const MarginalPair& pair, const Loss& loss, double action) const;
  // The peaks of g's density, roughly.
  std::vector<Peak> peaks(const MarginalPair& pair) const;

 private:
  // Sets a function of the first block, and its derivative.
  using InnerMean = std::function<void(const Block&, Accuracy, Block&, Block&)>;
  using Key = std::tuple<const Marginal*, const Loss*, double>;

  template <class Make>
  Piecewise& table(const Key& key, const Make& make) const;
  // The inner thetas at which its density breaks, and around its narrow peaks.
  std::vector<Cut> inner_breaks(const MarginalPair& pair) const;
  // The mean of `f` at the inner theta that makes g equal the value. It is not smooth at the `breaks`.
  std::optional<SlopedMean> outer_mean(const MarginalPair& pair, double value, const InnerMean& f,
                                       std::vector<Cut> breaks, const Loss* loss) const;

  Affine g_;
  std::size_t inner_;
  mutable std::map<Key, Piecewise> tables_;
  mutable std::map<const Marginal*, double> unresolved_;  // the mass within rounding of the ends
};

}  // namespace minimaxr
