#include "core/numerics/edge.h"

#include "core/numerics/piece.h"

namespace minimaxr {
namespace {

// How far apart two values are; infinitely far if only one is finite.
double gap(const double a, const double b) {
  if (a == b || (std::isnan(a) && std::isnan(b))) return 0;
  return std::isfinite(a) && std::isfinite(b) ? std::abs(a - b) : kInf;
}

double bend(const std::vector<double>& y, const std::size_t i) {
  if (std::isfinite(y[i - 1] + y[i] + y[i + 1])) return std::abs((y[i - 1] - y[i]) + (y[i + 1] - y[i]));
  return std::max(gap(y[i - 1], y[i]), gap(y[i], y[i + 1]));
}

// With the points as close as doubles get: a pole if there is one, else the far side of the largest step.
double last_bit(const std::vector<double>& x, const std::vector<double>& y) {
  std::size_t best = 1;
  for (std::size_t i = 2; i < y.size(); ++i) {
    if (gap(y[i - 1], y[i]) > gap(y[best - 1], y[best])) best = i;
  }
  return std::isinf(y[best - 1]) && std::isfinite(y[best]) ? x[best - 1] : x[best];
}

// Halves the window around a jump, at one value a step, until it is `narrowest` or turns out to be a slope.
Interval close_in(const BatchFunction& f, Interval window, double left, double right,
                  const double narrowest) {
  while (window.width() > std::max(narrowest, kEpsilon * window.magnitude())) {
    const double value = f({window.middle()}).values[0];
    if (!(std::min(gap(left, value), gap(value, right)) < gap(left, right) / 20)) break;
    const bool before = gap(left, value) < gap(value, right);
    (before ? window.lower : window.upper) = window.middle();
    (before ? left : right) = value;
  }
  return window;
}

}  // namespace

// Where values are costly, what a zoom has shown is not thrown away: a narrow but smooth turn gives a place
// too.
std::optional<double> locate_edge(const BatchFunction& f, const Interval& span, const std::size_t steps) {
  const auto count = static_cast<double>(steps);
  const double shrink = count / 2;
  const Block outer = fitting_nodes(span);
  Interval window{outer.front(), outer.back()};
  std::vector<double> x(steps + 1);
  const bool costly = steps < kBlock;
  double previous = 0;
  for (int zoom = 0;; ++zoom) {
    for (std::size_t i = 0; i <= steps; ++i) {
      x[i] = window.clamp(window.lower + window.width() * static_cast<double>(i) / count);
    }
    // The nodes stop just short of an end, so from closer than this a pole at the end would look smooth.
    if (window.upper - span.lower < 1e-13 * span.width()) return span.lower;
    if (span.upper - window.lower < 1e-13 * span.width()) return span.upper;
    const auto [y, noise] = f(x);
    if (window.width() <= shrink * kEpsilon * window.magnitude() || window.width() < 0x1p-64 * span.width())
      return last_bit(x, y);

    std::size_t worst = 1;
    for (std::size_t i = 2; i < steps; ++i) {
      if (bend(y, i) > bend(y, worst)) worst = i;
    }
    const double size = bend(y, worst);
    const double spacing = window.width() / count;
    const double slope = std::min(gap(y[worst - 1], y[worst]), gap(y[worst], y[worst + 1]));
    const double rounding = noise + kEpsilon * (std::abs(y[worst]) + window.magnitude() * slope / spacing);
    if (std::isfinite(size)) {
      // A bend that keeps to an end and fades there needs only pieces that narrow towards it.
      const bool fading = costly && zoom >= 2 && size < previous / 2;
      if (fading && window.lower == outer.front()) return span.lower + span.width() / 6;
      if (fading && window.upper == outer.back()) return span.upper - span.width() / 6;
      if (size <= 4 * rounding && spacing > 0 && (zoom < 2 || size < previous / std::sqrt(shrink))) {
        return zoom >= 2 ? std::optional<double>(x[worst]) : std::nullopt;
      }
      if (size < previous / (0.7 * square(shrink))) return fading ? std::optional(x[worst]) : std::nullopt;
    }
    const bool jump = costly && std::abs(size - previous) < previous / 10 && slope < size / 20;
    previous = std::isfinite(size) ? size : 0;
    window = {x[worst - 1], x[worst + 1]};
    if (jump) window = close_in(f, window, y[worst - 1], y[worst + 1], 0x1p-64 * span.width());
  }
}

}  // namespace minimaxr
