#include "core/numerics/lattice_sum.h"

#include <numeric>
#include <utility>

#include "core/numerics/solve.h"

namespace minimaxr {
namespace {

struct LatticeSumSettings {
  double tolerance = 1e-11;  // relative to the sum
  double safety = 100;       // the factor on the last correction, which is the error estimate
  std::size_t probes = 5;    // of a stretch that is screened
  double hidden_rise = 1e4;  // of a term between them: a peak that is 4 standard errors from both needs 3000
  std::size_t smooth_order = 8;  // a sequence is smooth where its differences of this order
  double smooth_share =
      2e-12;               // are below this share of its terms, which allows for 2^8 times their rounding
  std::size_t levels = 6;  // of the extrapolation; each doubles the terms that a run needs
};
constexpr LatticeSumSettings kLatticeSum;

constexpr std::size_t kStrides = std::size_t{1} << (kLatticeSum.levels - 1);

// The terms from `first` up to, but without, `first + length`.
struct Run {
  double first;
  double length;
  Approximation sum;
  bool probed = false;  // only a few of its terms have been seen
  double noise = 0;     // an error that bisection would not reduce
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
  if (stride >= 3 && summation != Summation::every_term) {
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

Run probe(const BatchFunction& term, const double first, const double length) {
  const double stride = std::floor((length - 1) / static_cast<double>(kLatticeSum.probes - 1));
  std::vector<double> counts = counts_from(first, kLatticeSum.probes, stride);
  counts.back() = first + length - 1;
  Run run{first, length, {}, true};
  for (const double y : term(counts).values) {
    run.sum.value += y * length / static_cast<double>(kLatticeSum.probes);
    run.sum.error = std::max(run.sum.error, kLatticeSum.hidden_rise * std::abs(y) * length);
  }
  return run;
}

}  // namespace

double whole_strides(const double length) {
  const double stride = 2 * std::round((length / kStrides - 1) / 2) + 1;
  return stride < 3 ? std::max(1.0, std::round(length)) : stride * kStrides;
}

std::size_t irregular_head(std::vector<double> terms) {
  const std::vector<double> original = terms;
  for (std::size_t order = 0; order < kLatticeSum.smooth_order && !terms.empty(); ++order) {
    std::adjacent_difference(terms.begin(), terms.end(), terms.begin());
    terms.erase(terms.begin());
  }
  for (std::size_t i = terms.size(); i > 0; --i) {
    const std::size_t last = i - 1 + kLatticeSum.smooth_order;
    const double size = Interval{original[i - 1], original[last]}.magnitude();
    if (!(std::abs(terms[i - 1]) <= kLatticeSum.smooth_share * size && size < kInf)) return last + 1;
  }
  return terms.empty() ? original.size() : 0;
}

Approximation lattice_sum(const BatchFunction& term, const std::vector<double>& cuts,
                          const Summation summation, const double rest) {
  std::vector<Run> runs;
  for (std::size_t i = 1; i < cuts.size(); ++i) {
    const double length = cuts[i] - cuts[i - 1];
    if (summation == Summation::screened && length > kStrides) {
      runs.push_back(probe(term, cuts[i - 1], length));
    } else {
      add_runs(term, cuts[i - 1], cuts[i], summation, runs);
    }
  }
  add_runs(term, cuts.back(), cuts.back() + 1, Summation::every_term, runs);
  while (true) {
    Approximation total;
    for (const Run& run : runs) total += run.sum;
    const double allowed = kLatticeSum.tolerance * (std::abs(total.value) + std::abs(rest));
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
      if (run.probed) {
        add_runs(term, run.first, run.first + run.length, Summation::extrapolated, next);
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
