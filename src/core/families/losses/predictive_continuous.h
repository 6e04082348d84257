// The predictive loss of a continuous observation: an integral, which is interpolated where a location or a
// scale family reduces it to a function of one variable.
#pragma once

#include "core/bayes/posterior.h"
#include "core/families/losses/fitted.h"
#include "core/numerics/exponential.h"
#include "core/numerics/minimise.h"
#include "core/risk/expectation.h"

namespace minimaxr {

struct ContinuousPredictionSettings {
  // The errors of the integrals, relative to a typical loss. A fit that took them as exact would split for
  // ever.
  double location_noise = 1e-13;
  double scale_noise = 1e-14;
  double slope_noise = 1e-13;  // of the fitted slope
  double resolution = 0.125;   // of the fit in asinh(z); finer costs integrals, coarser costs splits
  double farthest = 1e18;      // beyond this z, the observation is lost in the rounding of the estimate
  // The bracket about the Bayes action starts at this share of the observation's scale, and grows by this
  // factor.
  double first_step = 1.0 / 64;
  double growth = 4;
  double root_margin = 10;  // the root is sought this much more closely than its stated error
};
constexpr ContinuousPredictionSettings kContinuousPrediction;

// A loss against one new observation of a model.
struct NewObservation {
  std::shared_ptr<const Loss> loss;
  std::shared_ptr<const ContinuousModel> model;

  ContinuousModel::Law law(const double theta) const {
    return model->observation_law(theta).value_or(ContinuousModel::Law{model, theta});
  }

  double expected(const Derivative order, const double theta, const double estimate) const {
    const ContinuousModel::Law y = law(theta);
    Integrand integrand;
    integrand.sample = [&](const Nodes& nodes, Accuracy, IntegrandSample& sample) {
      sample.log_weight = y.model->log_density(nodes, y.theta);
      const Errors errors{nodes.values(), filled(estimate), each(nodes.from(estimate), std::negate<>())};
      if (order == Derivative::none) return store_loss(*loss, errors, sample);
      sample.value[0] = loss->slopes(errors).value_or(Block{});
    };
    integrand.find_cuts = [&](const Point&, const Point&, std::vector<Cut>& cuts) {
      for (const Kink& kink : loss->traits().kinks) {
        if (kink.slope != -1) cuts.push_back(kink.cut_at({estimate, -kink.error_for(estimate)}));
      }
    };
    std::vector<Point> landmarks = y.model->landmarks(y.theta);
    // An exponential tail need not outweigh a loss that grows exponentially, so it is followed to its end.
    if (loss->traits().outgrows_tails && y.model->scale_family() && y.model->regular())
      landmarks.push_back({kInf, 0});
    return integrate(integrand, landmarks)[0].value;
  }
};

// Zero-one loss. No prediction matches a continuous observation, so all are equally good.
class UnmatchedPrediction final : public Loss {
 public:
  using Loss::Loss;

  Block values(const Errors&) const override { return filled(1); }
  std::optional<Action> best_action(const Posterior& posterior) const override {
    return Action::one_of_many(posterior.moments()[0]);
  }
};

// One quadrature for each value, or an interpolant of those where only the error matters.
class IntegratedPrediction final : public Loss {
 public:
  IntegratedPrediction(const Traits& traits, NewObservation next) : Loss(traits), next_(std::move(next)) {
    if (!traits.of_error) return;
    const BatchFunction f = [this](std::vector<double> values) {
      for (double& value : values) value = next_.expected(Derivative::none, 0, value);
      return Values{values,
                    kContinuousPrediction.location_noise * *std::min_element(values.begin(), values.end())};
    };
    fitted_ = std::make_unique<FittedLoss>(traits, f, next_.model->sampling({}).built_in());
  }

  Block values(const Errors& errors) const override {
    if (fitted_ && std::isfinite(sum([&](const std::size_t i) { return errors.error[i]; })))
      return fitted_->values(errors);
    return tabulate([&](const std::size_t i) {
      return std::isfinite(errors.error[i])
                 ? next_.expected(Derivative::none, errors.truth[i], errors.estimate[i])
                 : next_.loss->value(0, errors.error[i]);
    });
  }
  const Loss& surrogate() const override { return fitted_ ? *fitted_ : *this; }

 private:
  NewObservation next_;
  std::unique_ptr<const Loss> fitted_;
};

// The inner loss is convex and homogeneous of degree p in the error, and Y = origin + unit Z with Z free of
// theta. Then the loss is unit^p g(z), where z = (a - origin) / unit. Divided by its growth (1 + z^2)^(p/2),
// g levels off as a function of asinh(z), and is interpolated in that form. So is its slope, of degree p - 1.
class ScaledPrediction final : public Loss {
 public:
  ScaledPrediction(const Traits& traits, NewObservation next)
      : Loss(traits),
        next_(std::move(next)),
        degree_(std::log2(next_.loss->value(0, 2) / next_.loss->value(0, 1))),
        values_(standardised(Derivative::none, degree_)),
        slopes_(standardised(Derivative::first, degree_ - 1)) {}

  Block values(const Errors& errors) const override { return rescaled(values_, degree_, errors); }
  std::optional<Block> slopes(const Errors& errors) const override {
    return rescaled(slopes_, degree_ - 1, errors);
  }

  // The posterior risk is convex, so its slope has one root.
  std::optional<Action> best_action(const Posterior& posterior) const override {
    constexpr const ContinuousPredictionSettings& kSettings = kContinuousPrediction;
    const auto [origin, unit] = frame_at(posterior.typical());
    const double start = posterior.guess() ? posterior.guess()->value : origin + unit / 2;
    if (!(posterior.risk(*this, start).value < kInf)) return Action{kNaN};
    const double rounding = kSettings.slope_noise * next_.loss->value(0, unit) / unit;
    const Posterior::Values slopes = [&](const Errors& errors, IntegrandSample& sample) {
      sample.value[0] = rescaled(slopes_, degree_ - 1, errors);
      // By symmetry, they may all be 0 but for the rounding of their fit.
      sample.noisy = true;
      sample.noise = filled(rounding);
    };
    const Function slope = [&](const double estimate) {
      return posterior.expect(*this, estimate, 1, slopes)[0].value;
    };
    Evaluated near{start, slope(start)};
    for (double step = std::copysign(kSettings.first_step * unit, -near.y); std::isfinite(step + near.y);
         step *= kSettings.growth) {
      const Evaluated far{near.x + step, slope(near.x + step)};
      if (step * far.y < 0) {
        near = far;
        continue;
      }
      const double error = kSummaryError * std::max(unit, std::abs(far.x - origin));
      const double action = secant_root(slope, near, far, error / kSettings.root_margin);
      // By symmetry the action is often the origin itself, and its rounding must not pass for a rule's
      // detail.
      return Action::within(std::abs(action - origin) < error ? origin : action, error);
    }
    return Action{kNaN};
  }

 private:
  struct Frame {
    double origin;
    double unit;
  };

  Frame frame_at(const double theta) const {
    const ContinuousModel::Law y = next_.law(theta);
    return {y.model->scale_family() ? 0 : y.theta, y.model->resolution_at(y.theta)};
  }

  Piecewise standardised(const Derivative order, const double degree) const {
    const BatchFunction f = [this, order, degree, frame = frame_at(1)](std::vector<double> t) {
      for (double& value : t) {
        value = next_.expected(order, 1, frame.origin + frame.unit * std::sinh(value)) /
                std::pow(frame.unit * std::cosh(value), degree);
      }
      return Values{t, kContinuousPrediction.scale_noise * next_.loss->value(0, 1)};
    };
    // A uniform observation ends at z = 1.
    return {f, Sampling({}, kContinuousPrediction.resolution, {std::asinh(1.0)}).built_in()};
  }

  Block rescaled(Piecewise& curve, const double degree, const Errors& errors) const {
    constexpr Interval kReach{-kContinuousPrediction.farthest, kContinuousPrediction.farthest};
    Block t;
    Block size;
    Frame frame{};
    for (std::size_t i = 0; i < kBlock; ++i) {
      if (i == 0 || errors.truth[i] != errors.truth[i - 1]) frame = frame_at(errors.truth[i]);
      const double step = errors.estimate[i] - frame.origin;
      const double z = std::isnan(step / frame.unit) ? 0 : step / frame.unit;
      const double near = kReach.clamp(z);
      const double root = std::sqrt(1 + square(near));
      // exp(asinh(z)), without cancellation
      t[i] = near < 0 ? 1 / (root - near) : root + near;
      size[i] = near == z && frame.unit < kInf ? frame.unit * root : std::hypot(frame.unit, step);
    }
    t = logarithms(t);
    const Block standard = curve.at(t);
    const Block scale = powers(size, degree);
    return tabulate([&](const std::size_t i) { return standard[i] * scale[i]; });
  }

  NewObservation next_;
  double degree_;
  mutable Piecewise values_;
  mutable Piecewise slopes_;
};

}  // namespace minimaxr
