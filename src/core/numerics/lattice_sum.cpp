#include "core/numerics/lattice_sum.h"

#include <numeric>
#include <utility>

#include "core/numerics/solve.h"

namespace minimaxr {
namespace {

struct LatticeSumSettings {
  double tolerance = 1e-11;  // relative to the sum
  double safety = 100;       // the factor on the last correction, which is the error estimate
  std::size_t levels = 6;    // of the extrapolation; each doubles the terms that a run needs
};
constexpr LatticeSumSettings kLatticeSum;

constexpr std::size_t kStrides = std::size_t{1} << (kLatticeSum.levels - 1);

// The terms from `first` up to, but without, `first + length`.
struct Run {
  double first;
  double length;
  Approximation sum;
  double noise = 0;  // an error that bisection would not reduce
};

std::vector<double> counts_from(const double first, const std::size_t count, const double stride) {
  std::vector<double> counts(count);
  for (std::size_t i = 0; i < count; ++i) counts[i] = first + stride * static_cast<double>(i);
  return counts;
}

// Trapezoid sums at doubling strides, extrapolated in the square of the stride to a stride of 1.
Approximation richardson_sum(const std::vector<double>& y, const double stride) {
  std::vector<Evaluated> sums;
  for (std::size_t skip = 1; skip <= kStrides; skip *= 2) {
    double total = 0;
    for (std::size_t i = 0; i <= kStrides; i += skip) total += i == 0 || i == kStrides ? y[i] / 2 : y[i];
    const double h = stride * static_cast<double>(skip);
    sums.push_back({square(h) - 1, total * h});
  }
  if (!std::isfinite(sums.front().y)) return {sums.front().y, 0};
  const auto [value, correction] = neville_at_zero(sums);
  return {value + (y.front() - y.back()) / 2, kLatticeSum.safety * correction};
}

void add_runs(const BatchFunction& term, double first, const double end, const Summation summation,
              std::vector<Run>& runs) {
  // An odd stride shows up a term that depends on the parity of the count.
  const double stride = 2 * std::floor(((end - first) / kStrides - 1) / 2) + 1;
  if (stride >= 3 && summation == Summation::extrapolated) {
    const Values terms = term(counts_from(first, kStrides + 1, stride));
    Run run{first, stride * kStrides, richardson_sum(terms.values, stride)};
    if (run.sum.error < terms.noise * run.length) run.noise = std::exchange(run.sum.error, 0);
    runs.push_back(run);
    first += stride * kStrides;
  }
  if (first == end) return;
  const std::vector<double> y = term(counts_from(first, static_cast<std::size_t>(end - first), 1)).values;
  runs.push_back({first, end - first, {std::accumulate(y.begin(), y.end(), 0.0), 0}});
}

}  // namespace

Approximation lattice_sum(const BatchFunction& term, const std::vector<double>& cuts,
                          const Summation summation) {
  std::vector<Run> runs;
  for (std::size_t i = 1; i < cuts.size(); ++i) add_runs(term, cuts[i - 1], cuts[i], summation, runs);
  add_runs(term, cuts.back(), cuts.back() + 1, Summation::every_term, runs);
  while (true) {
    Approximation total;
    for (const Run& run : runs) total += run.sum;
    const double allowed = kLatticeSum.tolerance * std::abs(total.value);
    if (!std::isfinite(total.value)) return {total.value, 0};
    if (total.error <= allowed) {
      for (const Run& run : runs) total.error += run.noise;
      return {total.value, total.error + allowed};
    }
    std::vector<Run> next;
    for (const Run& run : runs) {
      if (run.sum.error <= allowed / static_cast<double>(runs.size())) {
        next.push_back(run);
        continue;
      }
      const double middle = run.first + kStrides * std::round(run.length / (2 * kStrides));
      add_runs(term, run.first, middle, Summation::extrapolated, next);
      add_runs(term, middle, run.first + run.length, Summation::extrapolated, next);
    }
    runs = std::move(next);
  }
}

}  // namespace minimaxr
