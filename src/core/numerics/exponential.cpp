#include "core/numerics/exponential.h"

#include <Eigen/Core>

#include "core/numerics/special.h"

namespace minimaxr {

Block exponentials(const Block& x) {
  using Array = Eigen::Array<double, kBlock, 1>;
  const Eigen::Map<const Array> in(x.data());
  // Eigen's versions differ near underflow and overflow, and its own maximum is undefined beside a NaN.
  constexpr double kSafeExponent = 700;
  if (largest(x) >= kSafeExponent) return each(x, [](const double value) { return std::exp(value); });
  Block out;
  Eigen::Map<Array>(out.data()) = in.exp();
  return out;
}

Block logarithms(const Block& x) {
  return each(x, [](const double value) { return std::log(value); });
}

Block powers(const Block& x, const double p) {
  constexpr double kMostMultiplied = 8;  // more factors would cost more than the logarithm
  const Block size = each(x, [](const double value) { return std::abs(value); });
  const int whole = p >= 1 && p <= kMostMultiplied ? static_cast<int>(p) : 0;
  const double rest = p - whole;
  Block power = rest == 0 ? filled(1)
                : rest == 0.5
                    ? each(size, [](const double value) { return std::sqrt(value); })
                    : exponentials(each(logarithms(size), [=](const double l) { return rest * l; }));
  for (int k = 0; k < whole; ++k) power = tabulate([&](const std::size_t i) { return power[i] * size[i]; });
  return power;
}

Block log_power(const Block& x, const Block& step, const double base, const double power) {
  if (power == 0) return filled(0);
  const Block ratio = each(x, [=](const double value) { return value / base; });
  Block logs = logarithms(each(ratio, [](const double value) { return value < 0 ? 0 : value; }));
  // What the rounding took from a ratio near 1 is put back, to first order.
  for (std::size_t i = 0; i < kBlock && std::abs(power) > kLargePower; ++i) {
    if (std::abs(step[i]) < std::abs(base) / 2) logs[i] += (step[i] / base - (ratio[i] - 1)) / ratio[i];
  }
  return each(logs, [=](const double value) { return power * value; });
}

}  // namespace minimaxr
