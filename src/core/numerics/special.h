// Densities, and differences that lose their digits when typed as they are defined.
#pragma once

#include "core/numerics/exponential.h"

namespace minimaxr {

double log_normal_density(double x, double mean, double sd);
double log_beta_density(double x, double a, double b);
// Of the gamma distribution with rate 1.
double log_gamma_density(double x, double shape);
double gamma_lower_tail(double x, double shape);
double gamma_upper_tail(double x, double shape);
double beta_lower_tail(double x, double a, double b);
double beta_upper_tail(double x, double a, double b);
// The binomial mass of `count` at the chance count / n.
double log_binomial_peak(double count, double n);

// Where each closed form gives way to its Taylor series, whose terms then reach full precision.
struct TaylorSettings {
  double exp_radius = 0.1;
  int exp_terms = 13;
  double log_radius = 0.02;
  int log_terms = 10;
};
constexpr TaylorSettings kTaylor;

// exp(x) - 1 - x
inline double exp_excess(const double x) {
  if (std::abs(x) > kTaylor.exp_radius) return std::isinf(x) ? kInf : std::expm1(x) - x;
  double series = 0;
  for (int k = kTaylor.exp_terms; k >= 3; --k) series = (1 + series) * x / k;
  return (1 + series) * x * x / 2;
}

// p log(p / q) - p + q, where `step` is q - p. 0 log 0 is 0.
inline double deviance(const double p, const double q, const double step) {
  if (p == 0) return q;
  if (std::abs(step) > kTaylor.log_radius * p)
    return step - p * (std::abs(step) < p / 2 ? std::log1p(step / p) : std::log(q) - std::log(p));
  const double x = step / p;
  double series = 0;
  for (int k = kTaylor.log_terms; k >= 2; --k) series = 1.0 / k - x * series;
  return step * x * series;
}

// The Kullback-Leibler divergence of one trial with chance `estimate` from one with chance `truth`, where
// `step` is their difference. It is infinite unless the estimate is a chance, up to rounding.
inline double bernoulli_deviance(const double truth, const double estimate, const double step) {
  const Interval chances{0, 1};
  const double p = chances.clamp(truth);
  const double q = chances.clamp(estimate);
  if (!(std::abs(q - estimate) <= kTie)) return kInf;
  const double error = step + (q - estimate);
  // Next to 1, the error knows the truth better than its rounded value does.
  const double not_p = q == 1 ? std::max(error, 0.0) : 1 - p;
  return deviance(p, q, error) + deviance(not_p, 1 - q, -error);
}

// r - log(r) - 1 for r = q / p, where `step` is q - p. It is infinite unless r is positive or the two are
// equal.
inline double ratio_deviance(const double p, const double q, const double step) {
  const double ratio = q / p;
  return step == 0 ? 0 : ratio > 0 && ratio < kInf ? deviance(1, ratio, step / p) : kInf;
}

// A larger power would magnify the rounding of its base by over three digits.
constexpr double kLargePower = 1000;

// power * log(x / base), where `step` is x - base.
inline double log_power(const double x, const double step, const double base, const double power) {
  if (power == 0) return 0;
  const bool near = std::abs(power) > kLargePower && std::abs(step) < std::abs(base) / 2;
  return power * (near ? std::log1p(step / base) : std::log(std::max(x / base, 0.0)));
}

inline double log_sum(const double a, const double b) {
  const double top = std::max(a, b);
  return std::isinf(top) ? top : top + std::log1p(std::exp(std::min(a, b) - top));
}

}  // namespace minimaxr
