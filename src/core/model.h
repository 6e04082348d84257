// A model gives the distribution of the sufficient statistic at each theta.
#pragma once

#include <memory>

#include "core/loss.h"
#include "core/prior.h"

namespace minimaxr {

class Model {
 public:
  virtual ~Model() = default;

  virtual Interval natural_space() const = 0;
  virtual Interval statistic_range() const = 0;
  virtual double mle(double statistic) const = 0;
  // The mean and variance of `mle()`.
  virtual std::array<double, 2> mle_moments(double theta) const = 0;
  // A typical standard error: the scale on which risks and rules can vary.
  virtual double resolution() const = 0;
  // Theta in units in which the standard error is about 1 everywhere, and back.
  virtual double stabilise(double theta) const = 0;
  virtual double unstabilise(double u) const = 0;
  // The density of the statistic, as a function of theta.
  virtual FactorPtr likelihood(double statistic) const = 0;
  // KL(p_truth, p_estimate) for one observation.
  virtual Block divergence(const Errors& errors) const = 0;
  // Whether theta only shifts the data.
  virtual bool location_family() const { return false; }
  // Whether the statistic has values only at separate points, so that a rule is a table and not a curve.
  virtual bool discrete() const { return false; }
  // Whether it is a user's code, of which only samples are known.
  virtual bool opaque() const { return false; }
  // The model of one new observation, which is then the statistic.
  virtual std::shared_ptr<const Model> one_observation() const = 0;
};

// The statistic is a count, and P(k + 1) / P(k) = ratio(k) * tilt(theta).
class LatticeModel : public Model {
 public:
  bool discrete() const final { return true; }
  virtual double log_mass(double count, double theta) const = 0;
  virtual double mode(double theta) const = 0;
  virtual double ratio(double count) const = 0;
  virtual double tilt(double theta) const = 0;
  // The counts outside which the mass underflows.
  virtual Interval window(double theta) const = 0;
};

// The statistic has a density, and is its own MLE.
class ContinuousModel : public Model {
 public:
  virtual Block log_density(const Nodes& x, double theta) const = 0;
  // The probability beyond `x`, on the side away from theta.
  virtual double tail(double x, double theta) const = 0;
  // Points from tail to tail, with the mode in the middle, that reach to where the density underflows.
  virtual std::vector<Point> landmarks(double theta) const = 0;
};

}  // namespace minimaxr
