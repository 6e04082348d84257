#pragma once

#include "core/measure/measure.h"
#include "core/numerics/solve.h"
#include "core/numerics/special.h"

namespace minimaxr {

// A multiple of theta^power exp(-rate theta - scale / theta), from some least theta on. The gamma, inverse
// gamma and Pareto densities have this form, as have the likelihoods that they are conjugate to.
class GammaKernel final : public Factor {
 public:
  using Terms = GammaTerms;

  // `known` is the log value at one theta.
  GammaKernel(const Terms& terms, const Evaluated& known) : terms_(terms), known_(known) {}

  static FactorPtr gamma(const double shape, const double rate) {
    return std::make_shared<GammaKernel>(
        Terms{shape - 1, rate}, Evaluated{shape / rate, std::log(rate) + log_gamma_density(shape, shape)});
  }
  static FactorPtr inverse_gamma(const double shape, const double scale) {
    return std::make_shared<GammaKernel>(
        Terms{-shape - 1, 0, scale},
        Evaluated{scale / shape, 2 * std::log(shape) - std::log(scale) + log_gamma_density(shape, shape)});
  }
  static FactorPtr pareto(const double shape, const double least) {
    return std::make_shared<GammaKernel>(Terms{-shape - 1, 0, 0, least},
                                         Evaluated{least, std::log(shape / least)});
  }
  static FactorPtr power(const double power) {
    return std::make_shared<GammaKernel>(Terms{power}, Evaluated{1, 0});
  }

  Interval support() const override { return {terms_.least, kInf}; }
  double log_value(const double theta) const override {
    const double step = theta - known_.x;
    return known_.y + with_exponent(log_power(theta, step, known_.x, terms_.power), theta, step, known_.x);
  }

  Block log_ratio(const Nodes& theta, const double reference, Accuracy) const override {
    const Block value = theta.values();
    const Block step = theta.from(reference);
    const Block logs = log_power(value, step, reference, terms_.power);
    // The usual case has no branch, and so vectorises.
    if (terms_.scale == 0 && *std::min_element(value.begin(), value.end()) >= terms_.least)
      return tabulate([&](const std::size_t i) { return logs[i] - terms_.rate * step[i]; });
    return tabulate(
        [&](const std::size_t i) { return with_exponent(logs[i], value[i], step[i], reference); });
  }

  double log_slope(const double theta) const override {
    if (terms_.scale > 0) return (terms_.power + terms_.scale / theta) / theta;
    return (terms_.power == 0 ? 0 : terms_.power / theta) - terms_.rate;
  }

  std::vector<Peak> peaks() const override {
    const auto [power, rate, scale, least] = terms_;
    if (rate > 0 && power > -1) return {{(power + 1) / rate, std::sqrt(power + 1) / rate}};
    if (scale > 0 && power < 0) return {{scale / -power, scale / -power / std::sqrt(-power)}};
    if (least > 0 && power < 0) return {{least + least / -power, least / -power}};
    return {};
  }

  void find_cuts(const Point&, const Point&, std::vector<Cut>& cuts) const override {
    if (terms_.least == 0 && terms_.scale == 0) cuts.push_back({{0, 0}, Cut::kind_of(terms_.power)});
  }

  ConjugateForm conjugate_form() const override { return terms_; }
  FactorPtr times(const Factor& other) const override {
    const ConjugateForm form = other.conjugate_form();
    if (!std::holds_alternative<Terms>(form)) return nullptr;
    const Terms& more = std::get<Terms>(form);
    const Terms both{terms_.power + more.power, terms_.rate + more.rate, terms_.scale + more.scale,
                     std::max(terms_.least, more.least)};
    const std::array<double, 3> kinds{both.rate, both.scale, both.least};
    const std::vector<Peak> peak = GammaKernel(both, {1, 0}).peaks();
    if (std::count(kinds.begin(), kinds.end(), 0.0) != 2 || peak.empty()) return nullptr;
    const double at = peak.front().location;
    return std::make_shared<GammaKernel>(both, Evaluated{at, log_value(at) + other.log_value(at)});
  }

 private:
  // The log ratio of the values at theta and at `reference`, given that of their powers.
  double with_exponent(const double powers, const double theta, const double step,
                       const double reference) const {
    if (theta < terms_.least || (terms_.scale > 0 && theta == 0)) return -kInf;
    return powers + (terms_.scale > 0 ? terms_.scale / reference * (step / theta) : -terms_.rate * step);
  }

  Terms terms_;
  Evaluated known_;
};

}  // namespace minimaxr
