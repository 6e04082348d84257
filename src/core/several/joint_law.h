// The distribution of a function g of several parameters, under a mixture of points and of products of two
// independent marginals. Under a product, P(g in A) = E P(g(theta1, theta2) in A | theta1): the inner chance
// is the mass of a level set, and the outer mean is a quadrature. See "Functions of two independent
// parameters" in docs/methods.md.
#pragma once

#include "core/several/bivariate.h"

namespace minimaxr {

enum class Region { inside, outside };

class JointLaw {
 public:
  struct Product {
    double weight;
    const Marginal* first;
    const Marginal* second;

    MarginalPair pair() const { return {first, second}; }
  };
  struct Spike {
    double value;  // of g
    double weight;
  };

  // The weights of the two kinds sum to 1. `convolution` may be null.
  JointLaw(const Bivariate& g, const Convolution* const convolution, std::vector<Product> products,
           std::vector<Spike> spikes)
      : g_(g), convolution_(convolution), products_(std::move(products)), spikes_(std::move(spikes)) {}

  const std::vector<Product>& products() const { return products_; }
  // Of an interval with its ends, or of the rest of the line.
  Approximation chance(const Interval& values, Region region) const;
  // The same under one product alone, and the share of it that the spikes make up.
  Approximation product_chance(const Product& product, const Interval& values, Region region) const;
  double spike_chance(const Interval& values, Region region) const;

  MeanAndVariance moments() const;
  // All the values that have probability `p` below them and `complement` above.
  Interval quantile(double p, double complement) const;
  // The error of such a value.
  double quantile_error() const;
  // The shortest interval that leaves out no more than `excluded`.
  Interval shortest(double excluded) const;
  // The heaviest atom if there is one, and else the highest point of the density.
  double mode() const;

  Approximation risk(const Loss& loss, double action) const;
  // Its value is NaN if the risk is infinite for every action.
  Action best_action(const Loss& loss) const;

 private:
  using Transform = std::function<Block(const Block& g)>;

  // Short cuts for a mixture of convolutions. They give nothing for any other law, or where they fail.
  bool convolves() const;
  template <class Of>
  std::optional<SlopedMean> mixed(const Of& of) const {
    SlopedMean total;
    for (const Product& product : products_) {
      const std::optional<SlopedMean> part = of(product.pair());
      if (!part) return std::nullopt;
      total.mean += {product.weight * part->mean.value, product.weight * part->mean.error};
      total.slope += product.weight * part->slope;
    }
    return total;
  }
  std::optional<Approximation> convolved_chance(const Product& product, const Interval& values,
                                                Region region) const;
  std::optional<SlopedMean> convolved_risk(const Loss& loss, double action) const;
  std::optional<double> convolved_quantile(double p, double complement) const;
  std::optional<Action> convolved_action(const Loss& loss) const;

  bool continuous() const;
  std::vector<Spike> atoms() const;
  Distribution discrete() const;
  Peak bulk() const;
  double extreme(double side) const;
  double density(double value) const;
  void check_resolved(const Product& product, double side, double most, double distance) const;
  std::vector<Cut> outer_cuts(const Product& product, const std::vector<Level>& levels) const;
  // The mean of a function of g that is smooth but at the `levels`.
  Approximation expect(const Product& product, const Transform& f, const std::vector<Level>& levels) const;
  Approximation expect(const Transform& f, const std::vector<Level>& levels) const;

  const Bivariate& g_;
  const Convolution* convolution_;
  std::vector<Product> products_;
  std::vector<Spike> spikes_;
};

}  // namespace minimaxr
