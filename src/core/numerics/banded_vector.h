// Dense vectors, and the rows of a banded matrix.
#pragma once

#include <numeric>

#include "core/numerics/block.h"

namespace minimaxr {

inline double largest_magnitude(const std::vector<double>& values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  return largest;
}

inline double inner(const double* const a, const double* const b, const std::size_t count) {
  std::array<Pair, 4> totals{};
  std::size_t i = 0;
  for (; i + 8 <= count; i += 8) {
#pragma GCC unroll 4
    for (std::size_t k = 0; k < 4; ++k)
      totals[k] += Pair{a[i + 2 * k], a[i + 2 * k + 1]} * Pair{b[i + 2 * k], b[i + 2 * k + 1]};
  }
  const Pair total = (totals[0] + totals[1]) + (totals[2] + totals[3]);
  return std::inner_product(a + i, a + count, b + i, total[0] + total[1]);
}

inline double dot(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

inline void add_multiple(const double factor, const std::vector<double>& values, double* const out) {
  if (factor == 0) return;
  const double* const in = values.data();
  std::size_t k = 0;
  for (; k + 4 <= values.size(); k += 4) {
    MINIMAXR_INDEPENDENT
    for (std::size_t i = 0; i < 4; ++i) out[k + i] += factor * in[k + i];
  }
  for (; k < values.size(); ++k) out[k] += factor * in[k];
}

// A vector that is 0 except from `first` to just before `end()`.
struct BandedVector {
  std::size_t first = 0;
  std::vector<double> values;

  std::size_t end() const { return first + values.size(); }
  double dot(const std::vector<double>& x) const {
    return inner(values.data(), x.data() + first, values.size());
  }
  void add_to(std::vector<double>& out, const double factor) const {
    add_multiple(factor, values, out.data() + first);
  }
  // Becomes the difference quotient of two others, whose bands may differ.
  void set_difference(const BandedVector& below, const BandedVector& above, const double distance) {
    first = std::min(below.first, above.first);
    values.assign(std::max(below.end(), above.end()) - first, 0);
    add_multiple(-1 / distance, below.values, values.data() + (below.first - first));
    add_multiple(1 / distance, above.values, values.data() + (above.first - first));
  }
  // Drops the values at either end that are below a `share` of the largest.
  void trim(const double share) {
    const double least = share * largest_magnitude(values);
    const auto matters = [=](const double value) { return !(std::abs(value) < least); };
    values.erase(std::find_if(values.rbegin(), values.rend(), matters).base(), values.end());
    const auto start = std::find_if(values.begin(), values.end(), matters);
    first += static_cast<std::size_t>(start - values.begin());
    values.erase(values.begin(), start);
  }
};

}  // namespace minimaxr
