#pragma once

#include "core/families/priors/beta.h"
#include "core/problem/lattice_model.h"

namespace minimaxr {

struct NegativeBinomialSettings {
  // A sum has about sqrt(size) / theta terms that matter, times a constant. A search ends where that is this.
  double widest_spread = 0x1p16;
  double window_growth =
      1.25;  // of the steps that seek the window's ends; trades its excess against their number
};
constexpr NegativeBinomialSettings kNegativeBinomial;

// The number of failures before `size` successes, which is one observation.
class NegativeBinomialModel final : public LatticeModel {
 public:
  // For a size below 1, the masses still vary on the scale that they have at size 1.
  explicit NegativeBinomialModel(const double size) : size_(size), root_(std::sqrt(std::max(size, 1.0))) {}

  Interval natural_space() const override { return {0, 1}; }
  Interval statistic_range() const override { return {0, kInf}; }
  double mle(const double statistic) const override { return size_ / (size_ + statistic); }
  double statistic(const double mle) const override { return size_ * (1 - mle) / mle; }
  // The largest standard error, at theta = 2/3.
  double resolution() const override { return 2 / (std::sqrt(27.0) * root_); }
  double information(const double theta) const override { return size_ / (1 - theta) / theta / theta; }
  double stabilise(const double theta) const override {
    const double chance = natural_space().clamp(theta);
    return -2 * root_ * std::asinh(std::sqrt((1 - chance) / std::abs(chance)));
  }
  double unstabilise(const double u) const override {
    return 1 / square(std::cosh(std::min(u, 0.0) / (2 * root_)));
  }
  double horizon() const override { return -stabilise(root_ / kNegativeBinomial.widest_spread); }
  std::shared_ptr<const UnivariateModel> one_observation() const override {
    return std::make_shared<NegativeBinomialModel>(size_);
  }

  FactorPtr likelihood(const double statistic) const override {
    const double trials = size_ + statistic;
    return std::make_shared<BetaDensity>(size_ + 1, statistic + 1,
                                         std::log(size_ / trials) - std::log1p(trials));
  }

  // That of one trial, times the expected number of trials.
  Block divergence(const Errors& errors) const override {
    return tabulate([&](const std::size_t i) {
      const double trial = bernoulli_deviance(errors.truth[i], errors.estimate[i], errors.error[i]);
      return trial == 0 ? 0 : size_ * trial / natural_space().clamp(errors.truth[i]);
    });
  }
  std::optional<Block> divergence_slopes(const Errors& errors) const override {
    return tabulate([&](const std::size_t i) {
      const double q = errors.estimate[i];
      return errors.error[i] == 0 ? 0 : size_ * errors.error[i] / (errors.truth[i] * q * (1 - q));
    });
  }

  double log_mass(const double count, const double theta) const override {
    const double trials = size_ + count;
    return log_beta_density(theta, size_ + 1, count + 1) + std::log(size_ / trials) - std::log1p(trials);
  }
  double split_at(const double count, const double theta, const double side) const override {
    return (side > 0 ? beta_upper_tail : beta_lower_tail)(theta, size_, count);
  }
  double mode(const double theta) const override {
    return size_ > 1 ? std::floor((size_ - 1) * (1 - theta) / theta) : 0;
  }
  double ratio(const double count) const override { return (size_ + count) / (count + 1); }
  double ratio_limit() const override { return 1; }
  double tilt(const double theta) const override { return 1 - theta; }
  double count_variance(const double theta) const override { return statistic(theta) / theta; }

  Interval window(const double theta) const override {
    const double deviation = std::sqrt(count_variance(theta));
    if (!(deviation < kInf)) return statistic_range();
    const auto end = [&](const double side) {
      double reach = 1 + kUnderflowZ * deviation;
      const auto count = [&] { return std::max(0.0, std::round(mode(theta) + side * reach)); };
      while (count() > 0 && log_mass(count(), theta) > kLogUnderflow)
        reach *= kNegativeBinomial.window_growth;
      return count();
    };
    return {end(-1), end(1)};
  }

 private:
  double size_;
  double root_;
};

}  // namespace minimaxr
