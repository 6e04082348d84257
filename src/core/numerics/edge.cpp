#include "core/numerics/edge.h"

#include "core/numerics/piece.h"

namespace minimaxr {
namespace {

struct EdgeDetectionSettings {
  // A second difference that falls by this share of the square of the zoom is smooth.
  double smooth_share = 0.7;
  double rounding_margin = 4;  // one within this many roundings is noise
  double jump_change = 10;     // at a jump, it changes by less than 1 / this in a zoom,
  double jump_contrast = 20;   // and the step is this many times the one beside it
  double end_parts = 6;        // a decaying one at an end cuts off 1 / this of the span
  double end_share = 1e-13;    // of the span: a window this near an end is at the end
  double narrowest = 0x1p-64;  // share of the span, which ends a zoom towards 0
};
constexpr EdgeDetectionSettings kEdgeDetection;

// How far apart two values are; infinitely far if only one is finite.
double gap(const double a, const double b) {
  if (a == b || (std::isnan(a) && std::isnan(b))) return 0;
  return std::isfinite(a) && std::isfinite(b) ? std::abs(a - b) : kInf;
}

double second_difference(const std::vector<double>& y, const std::size_t i) {
  if (std::isfinite(y[i - 1] + y[i] + y[i + 1])) return std::abs((y[i - 1] - y[i]) + (y[i + 1] - y[i]));
  return std::max(gap(y[i - 1], y[i]), gap(y[i], y[i + 1]));
}

// With the points as close as doubles get: a pole if there is one, else the far side of the largest step.
double edge_at_last_bit(const std::vector<double>& x, const std::vector<double>& y) {
  std::size_t best = 1;
  for (std::size_t i = 2; i < y.size(); ++i) {
    if (gap(y[i - 1], y[i]) > gap(y[best - 1], y[best])) best = i;
  }
  return std::isinf(y[best - 1]) && std::isfinite(y[best]) ? x[best - 1] : x[best];
}

// Halves the window around a jump, at one value a step, until it is `narrowest` or turns out to be a slope.
Interval bisect_jump(const BatchFunction& f, Interval window, double left, double right,
                     const double narrowest) {
  while (window.width() > std::max(narrowest, kEpsilon * window.magnitude())) {
    const double value = f({window.middle()}).values[0];
    if (!(std::min(gap(left, value), gap(value, right)) < gap(left, right) / kEdgeDetection.jump_contrast))
      break;
    const bool before = gap(left, value) < gap(value, right);
    (before ? window.lower : window.upper) = window.middle();
    (before ? left : right) = value;
  }
  return window;
}

}  // namespace

// Where values are costly, a narrow but smooth turn is returned too, so that the zooms are not wasted.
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
    if (window.upper - span.lower < kEdgeDetection.end_share * span.width()) return span.lower;
    if (span.upper - window.lower < kEdgeDetection.end_share * span.width()) return span.upper;
    const auto [y, noise, slack] = f(x);
    if (window.width() <= shrink * kEpsilon * window.magnitude() ||
        window.width() < kEdgeDetection.narrowest * span.width())
      return edge_at_last_bit(x, y);

    std::size_t worst = 1;
    for (std::size_t i = 2; i < steps; ++i) {
      if (second_difference(y, i) > second_difference(y, worst)) worst = i;
    }
    const double size = second_difference(y, worst);
    const double spacing = window.width() / count;
    const double slope = std::min(gap(y[worst - 1], y[worst]), gap(y[worst], y[worst + 1]));
    const double rounding = noise + kEpsilon * (std::abs(y[worst]) + window.magnitude() * slope / spacing);
    if (std::isfinite(size)) {
      // A second difference that stays at an end and decays there needs only pieces that narrow towards it.
      const bool fading = costly && zoom >= 2 && size < previous / 2;
      if (fading && window.lower == outer.front())
        return span.lower + span.width() / kEdgeDetection.end_parts;
      if (fading && window.upper == outer.back()) return span.upper - span.width() / kEdgeDetection.end_parts;
      if (size <= kEdgeDetection.rounding_margin * rounding && spacing > 0 &&
          (zoom < 2 || size < previous / std::sqrt(shrink))) {
        return zoom >= 2 ? std::optional<double>(x[worst]) : std::nullopt;
      }
      if (size < previous / (kEdgeDetection.smooth_share * square(shrink)))
        return fading ? std::optional(x[worst]) : std::nullopt;
    }
    const bool jump = costly && std::abs(size - previous) < previous / kEdgeDetection.jump_change &&
                      slope < size / kEdgeDetection.jump_contrast;
    previous = std::isfinite(size) ? size : 0;
    window = {x[worst - 1], x[worst + 1]};
    if (jump)
      window = bisect_jump(f, window, y[worst - 1], y[worst + 1], kEdgeDetection.narrowest * span.width());
  }
}

}  // namespace minimaxr
