#include "core/bayes/minimise.h"

namespace minimaxr {
namespace {

bool lower(const double a, const double b) { return std::isinf(b) ? a < b : a < b - 1e-13 * std::abs(b); }

// Among equal minima the leftmost is kept.
void keep_lower(Minimum& best, const Minimum& other) {
  if (lower(other.value, best.value)) {
    best = other;
  } else if (!lower(best.value, other.value)) {
    best.unique = false;
  }
}

// Improves on a point that is no higher than its neighbours, which are the ends of `bracket`.
Minimum descend(const Function& f, const Evaluated& start, const Interval& bracket) {
  const auto at = [](const Evaluated& found, const double error) {
    return Minimum{{found.x, found.x}, found.y, true, error};
  };
  const double width = bracket.width();
  if (!(width > 8 * kEpsilon * bracket.magnitude()) || start.y == -kInf) return at(start, 0);
  const Evaluated rough = find_minimum(f, bracket, 14);
  const Evaluated better = lower(rough.y, start.y) ? rough : start;
  const double step = 1e-3 * width;
  if (bracket.contains(better.x - 2 * step) && bracket.contains(better.x + 2 * step)) {
    if (const auto x = polish_minimum(f, better, step)) return at({*x, f(*x)}, 1e-11 * width);
  }
  // A corner, or a minimum that is narrow beside its bracket.
  const Interval near = bracket.meet({better.x - step, better.x + step});
  const double nudge = 1e-8 * width;
  if (better.x == start.x && !lower(f(bracket.clamp(start.x - nudge)), start.y) &&
      !lower(f(bracket.clamp(start.x + nudge)), start.y)) {
    const double probe = 1e-6 * width;
    if (!lower(f(bracket.clamp(start.x - probe)), start.y) &&
        !lower(f(bracket.clamp(start.x + probe)), start.y))
      return at(start, 0);
  }
  Evaluated close = find_minimum(f, near, 20);
  if (better.y < close.y) close = better;
  // Smooth on one side of a nearby corner or end: a shorter step may fit.
  for (double shorter = step / 8; shorter > 1e-3 * step; shorter /= 8) {
    if (!bracket.contains(close.x - 2 * shorter) || !bracket.contains(close.x + 2 * shorter)) continue;
    if (const auto x = polish_minimum(f, close, shorter))
      return at({*x, f(*x)}, 1e-14 * width * width / shorter);
  }
  return at(close, 1e-8 * width);
}

}  // namespace

Minimum minimise_over(const Function& f, const std::vector<double>& choices) {
  Minimum best{{choices.front(), choices.front()}, f(choices.front()), true, 0};
  for (std::size_t i = 1; i < choices.size(); ++i)
    keep_lower(best, {{choices[i], choices[i]}, f(choices[i]), true, 0});
  return best;
}

Minimum minimise(const Function& f, std::vector<double> candidates, const Interval& bounds) {
  for (double& x : candidates) x = bounds.clamp(x);
  sort_unique(candidates);
  std::vector<Evaluated> points;
  for (const double x : candidates) {
    if (std::isfinite(x)) points.push_back({x, f(x)});
  }
  if (points.empty()) return {{}, kInf, true, 0};

  const double span =
      points.size() > 1 ? points.back().x - points.front().x : std::max(1.0, std::abs(points.front().x));
  for (const double side : {-1.0, 1.0}) {
    std::reverse(points.begin(), points.end());
    const auto leads = [&] {
      return std::none_of(points.begin(), points.end() - 1,
                          [&](const Evaluated& other) { return lower(other.y, points.back().y); });
    };
    for (double step = span / 2; step < 1e12 * span && leads(); step *= 3) {
      const double x = bounds.clamp(points.back().x + side * step);
      if (x == points.back().x) break;
      points.push_back({x, f(x)});
      if (std::isfinite(points.back().y) && !lower(points.back().y, points.end()[-2].y)) break;
    }
  }

  Minimum best{{points.front().x, points.front().x}, kInf, true, 0};
  for (std::size_t first = 0, last = 0; first < points.size(); first = ++last) {
    const double level = points[first].y;
    while (last + 1 < points.size() && !lower(points[last + 1].y, level) && !lower(level, points[last + 1].y))
      ++last;
    const Evaluated& left = points[first > 0 ? first - 1 : 0];
    const Evaluated& right = points[std::min(last + 1, points.size() - 1)];
    if (level == kInf || lower(left.y, level) || lower(right.y, level)) continue;
    const Interval run{points[first].x, points[last].x};
    const Interval bracket{left.x, right.x};
    const Evaluated middle = first == last ? points[first] : Evaluated{run.middle(), f(run.middle())};
    const bool plateau =
        run.width() > 1e-4 * bracket.width() && !lower(middle.y, level) && !lower(level, middle.y);
    if (plateau) {
      keep_lower(best, {run, level, false, 0});
    } else if (lower(level, middle.y)) {
      keep_lower(best, descend(f, points[first], {left.x, middle.x}));
      keep_lower(best, descend(f, points[last], {middle.x, right.x}));
    } else {
      keep_lower(best, descend(f, lower(middle.y, level) ? middle : points[first], bracket));
    }
  }
  return best;
}

}  // namespace minimaxr
