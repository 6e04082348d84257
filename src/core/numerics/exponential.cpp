// Each function is reduced to a small argument (Cody and Waite 1980) and summed as a series, to about one
// rounding. No step branches, so the loops vectorise.
#include "core/numerics/exponential.h"

#include <cstdint>
#include <cstring>

#include "core/numerics/special.h"

namespace minimaxr {
namespace {

// log(2) in two parts. The first has 32 bits, so its product with an exponent is exact.
constexpr double kLog2High = 0x1.62e42feep-1;
constexpr double kLog2Low = 0x1.a39ef35793c76p-33;
// Adding this rounds to a whole number, and leaves that in the last bits.
constexpr double kRounder = 0x1.8p52;
constexpr int kFractionBits = 52;
constexpr std::uint64_t kExponentBias = 1023;

template <class To, class From>
To same_bits(const From from) {
  To to{};
  std::memcpy(&to, &from, sizeof to);
  return to;
}

// 2^k, given k + kRounder.
double power_of_two(const double shifted) {
  return same_bits<double>((same_bits<std::uint64_t>(shifted) + kExponentBias) << kFractionBits);
}

// exp(x) = 2^k exp(r), with |r| <= log(2) / 2, where Taylor's series ends at degree 13.
double moderate_exponential(const double x) {
  const double k = (x * (1 / (kLog2High + kLog2Low)) + kRounder) - kRounder;
  const double r = (x - k * kLog2High) - k * kLog2Low;
  const double r2 = r * r;
  const double r4 = r2 * r2;
  const double low = (1.0 / 2 + r * (1.0 / 6)) + r2 * (1.0 / 24 + r * (1.0 / 120));
  const double middle = (1.0 / 720 + r * (1.0 / 5040)) + r2 * (1.0 / 40320 + r * (1.0 / 362880));
  const double high =
      (1.0 / 3628800 + r * (1.0 / 39916800)) + r2 * (1.0 / 479001600 + r * (1.0 / 6227020800));
  const double series = 1 + (r + r2 * (low + r4 * (middle + r4 * high)));
  // Two factors reach the subnormal numbers and infinity.
  const double half = k / 2 + kRounder;
  return series * power_of_two(half) * power_of_two((k - (half - kRounder)) + kRounder);
}

// x = 2^k (1 + f), with 1 + f within a factor of sqrt(2) of 1, and log(1 + f) = 2 atanh(s) for s = f / (2 +
// f).
double normal_logarithm(const double x) {
  constexpr std::uint64_t kRootHalf = 0x3fe6a09e667f3bcd;
  constexpr std::uint64_t kFraction = (std::uint64_t{1} << kFractionBits) - 1;
  const std::uint64_t moved = same_bits<std::uint64_t>(x) + ((kExponentBias << kFractionBits) - kRootHalf);
  const double k = same_bits<double>(same_bits<std::uint64_t>(kRounder) + (moved >> kFractionBits)) -
                   (kRounder + kExponentBias);
  const double f = same_bits<double>((moved & kFraction) + kRootHalf) - 1;
  const double s = f / (2 + f);
  const double z = s * s;
  const double z2 = z * z;
  const double z4 = z2 * z2;
  const double low = (2.0 / 3 + z * (2.0 / 5)) + z2 * (2.0 / 7 + z * (2.0 / 9));
  const double middle = (2.0 / 11 + z * (2.0 / 13)) + z2 * (2.0 / 15 + z * (2.0 / 17));
  const double series = z * (low + z4 * (middle + z4 * (2.0 / 19 + z * (2.0 / 21))));
  const double half_square = f * f / 2;
  return k * kLog2High + (f - (half_square - (s * (half_square + series) + k * kLog2Low)));
}

MINIMAXR_WIDE Block wide_exponentials(const Block& x) {
  static constexpr double kBeyondRange = 750;  // exp() is 0 or infinite from here on
  const Block above =
      each(x, [](const double value) { return value < -kBeyondRange ? -kBeyondRange : value; });
  const Block within =
      each(above, [](const double value) { return value > kBeyondRange ? kBeyondRange : value; });
  return each(within, [](const double value) { return moderate_exponential(value); });
}

MINIMAXR_WIDE Block wide_logarithms(const Block& x) {
  Block logs = each(x, [](const double value) { return normal_logarithm(value); });
  const auto is_normal = [&](const std::size_t i) {
    constexpr std::uint64_t kLargestExponent = 2 * kExponentBias;
    return (same_bits<std::uint64_t>(x[i]) >> kFractionBits) - 1 < kLargestExponent;
  };
  for (std::size_t i = 0; i < kBlock; ++i) {
    if (!is_normal(i)) logs[i] = x[i] == 0 ? -kInf : std::log(x[i]);
  }
  return logs;
}

}  // namespace

Block exponentials(const Block& x) { return wide_exponentials(x); }

Block logarithms(const Block& x) { return wide_logarithms(x); }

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
