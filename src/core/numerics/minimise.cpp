#include "core/numerics/minimise.h"

#include <utility>

namespace minimaxr {
namespace {

struct MinimiseSettings {
  double tie = 1e-13;     // values this close, relatively, are equal
  double plateau = 1e-4;  // equal values over this share of a bracket are an interval of minimisers
  double growth = 3;      // of the steps outside the candidates
  // With a slope. Distances are shares of the bracket.
  double root_tolerance = 1e-13;   // also the distance kept from a corner,
  double corner_ties = 8;          // plus this many ties of x
  double root_error = 1e-12;       // what is reported
  int max_halvings = 12;           // in search of a change of sign
  double most_rise = 1e-9;         // a root that is relatively higher than the start is rejected
  int secant_steps = 7;            // before the bracketing method takes over
  double longest_last_step = 1e6;  // in tolerances: the error of a longer step is not predicted
  // Without one.
  int coarse_bits = 14;        // for Brent's method: enough to start a difference quotient
  int fine_bits = 20;          // for a second run where that fails
  double step = 1e-3;          // of the difference quotient
  double least_rise = 1e-7;    // a relative second difference below this is too near rounding,
  int max_growths = 24;        // so the step is multiplied by 4, up to this often
  double value_error = 1e-14;  // the relative error of the values, for the error of a polished minimiser
  double half_digits = 1e-8;   // about sqrt(epsilon): how well values alone locate a minimum
  double corner_probe = 1e-6;  // a second, wider check that the start is a corner
};
constexpr MinimiseSettings kMinimise;

bool clearly_less(const double a, const double b) {
  return std::isinf(b) ? a < b : a < b - kMinimise.tie * std::abs(b);
}

// Among equal minima the leftmost is kept.
void keep_lower(Minimum& best, const Minimum& other) {
  if (clearly_less(other.value, best.value)) {
    best = other;
  } else if (!clearly_less(best.value, other.value)) {
    best.unique = false;
  }
}

Minimum at(const Evaluated& found, const double error) { return {{found.x, found.x}, found.y, true, error}; }

// Follows the slope down from the start, on either side, to where it changes sign. Nothing is returned if it
// does not, or if a jump makes the slope a poor guide.
std::optional<Minimum> follow_slope(const Objective& f, const Evaluated& start, const Interval& bracket) {
  const double clearance =
      kMinimise.root_tolerance * bracket.width() + kMinimise.corner_ties * kTie * bracket.magnitude();
  Minimum best = at(start, 0);
  for (const double end : {bracket.lower, bracket.upper}) {
    const double side = end < start.x ? -1 : 1;
    if (std::abs(end - start.x) <= 4 * clearance) continue;
    const auto slope_at = [&](const double x) { return Evaluated{x, f.slope(x)}; };
    Evaluated near = slope_at(start.x + side * clearance);
    if (side * near.y >= 0) continue;
    Evaluated far = slope_at(end - side * clearance);
    // The end is no lower than the start, so if it slopes down too, a valley and a ridge lie between.
    double level = start.y;
    for (int halving = 0; halving < kMinimise.max_halvings && side * far.y < 0; ++halving) {
      const Evaluated middle = slope_at(Interval{near.x, far.x}.middle());
      const double height = side * middle.y > 0 ? kInf : f.value(middle.x);
      (height < level ? near : far) = middle;
      level = std::min(level, height);
    }
    if (!(side * near.y < 0 && side * far.y > 0)) return std::nullopt;
    const double x = secant_root(f.slope, near, far, kMinimise.root_tolerance * bracket.width());
    const double y = f.value(x);
    if (y > start.y + kMinimise.most_rise * std::abs(start.y)) return std::nullopt;
    if (best.error == 0 || clearly_less(y, best.value))
      best = at({x, y}, kMinimise.root_error * bracket.width());
  }
  return best;
}

// The vertex near `start`, if the function is a parabola there. The step grows until the function rises well
// clear of its rounding, since a posterior can be far narrower than the scale on which its loss changes.
std::optional<Minimum> parabola_vertex(const Function& f, const Evaluated& start, double step,
                                       const Interval& bounds) {
  const auto fits = [&](const double h) {
    return bounds.contains(start.x - 2 * h) && bounds.contains(start.x + 2 * h);
  };
  const auto shallow = [&] {
    return std::abs(f(start.x - step) + f(start.x + step) - 2 * start.y) <
           kMinimise.least_rise * std::abs(start.y);
  };
  for (int growth = 0; growth < kMinimise.max_growths && fits(4 * step) && shallow(); ++growth) step *= 4;
  const std::optional<double> x = fits(step) ? polish_minimum(f, start, step) : std::nullopt;
  return x ? std::optional(at({*x, f(*x)}, kMinimise.half_digits * step)) : std::nullopt;
}

// Without a slope: Brent's method, and then a difference quotient for the other half of the digits.
Minimum compare_values(const Function& f, const Evaluated& start, const Interval& bracket,
                       const Interval& bounds) {
  const double width = bracket.width();
  const Evaluated coarse = find_minimum(f, bracket, kMinimise.coarse_bits);
  Evaluated best = clearly_less(coarse.y, start.y) ? coarse : start;
  const auto polished = [&](const double step) -> std::optional<Minimum> {
    if (!bracket.contains(best.x - 2 * step) || !bracket.contains(best.x + 2 * step)) return std::nullopt;
    const std::optional<double> x = polish_minimum(f, best, step);
    return x ? std::optional(at({*x, f(*x)}, kMinimise.value_error * width * width / step)) : std::nullopt;
  };
  const double step = kMinimise.step * width;
  if (const auto smooth = parabola_vertex(f, best, step, bounds)) return *smooth;
  const auto rises = [&](const double move) {
    return !clearly_less(f(bracket.clamp(start.x + move * width)), start.y);
  };
  if (best.x == start.x && rises(-kMinimise.half_digits) && rises(kMinimise.half_digits) &&
      rises(-kMinimise.corner_probe) && rises(kMinimise.corner_probe))
    return at(start, 0);
  // Beside a corner, or in a valley that is narrow for its bracket, a shorter step may fit.
  const Evaluated closer = find_minimum(f, bracket.meet({best.x - step, best.x + step}), kMinimise.fine_bits);
  if (closer.y < best.y) best = closer;
  for (const double shrink : {8.0, 64.0, 512.0}) {
    if (const auto smooth = polished(step / shrink)) return *smooth;
  }
  return at(best, kMinimise.half_digits * width);
}

// Improves on a point that is no higher than its neighbours, which are the ends of `bracket`.
Minimum descend(const Objective& f, const Evaluated& start, const Interval& bracket, const Interval& bounds) {
  if (!(bracket.width() > 8 * kEpsilon * bracket.magnitude()) || start.y == -kInf) return at(start, 0);
  const std::optional<Minimum> root = f.slope ? follow_slope(f, start, bracket) : std::nullopt;
  return root ? *root : compare_values(f.value, start, bracket, bounds);
}

// Values that fall all the way to a corner can still pass over a valley just before it. The parabola through
// each three neighbours shows where one could be lower than the `best`.
void try_hidden_valleys(const Objective& f, const std::vector<Evaluated>& points, const Interval& bounds,
                        Minimum& best) {
  for (std::size_t i = 1; i + 1 < points.size(); ++i) {
    const Evaluated& left = points[i - 1];
    const Evaluated& middle = points[i];
    const Evaluated& right = points[i + 1];
    if (!(std::min(left.y, right.y) < middle.y) || Interval{left.x, right.x}.contains(best.range.middle()))
      continue;
    const double before = (middle.y - left.y) / (middle.x - left.x);
    const double bend = ((right.y - middle.y) / (right.x - middle.x) - before) / (right.x - left.x);
    const double x = (left.x + middle.x - before / bend) / 2;
    const Interval bracket = x < middle.x ? Interval{left.x, middle.x} : Interval{middle.x, right.x};
    if (!(bend > 0 && bracket.surrounds(x) && middle.y - bend * square(x - middle.x) < best.value)) continue;
    if (const Evaluated vertex{x, f.value(x)}; clearly_less(vertex.y, best.value))
      best = descend(f, vertex, bracket, bounds);
  }
}

}  // namespace

// The secant method, while it stays inside the bracket and halves the value. The second divided difference
// predicts the error of the next step.
double secant_root(const Function& slope, Evaluated a, Evaluated b, const double tolerance) {
  const auto rate = [](const Evaluated& p, const Evaluated& q) { return (q.y - p.y) / (q.x - p.x); };
  Evaluated older = std::abs(a.y) > std::abs(b.y) ? a : b;
  Evaluated last = older.x == a.x ? b : a;
  double curvature = kInf;
  for (int step = 0; step < kMinimise.secant_steps; ++step) {
    const double x = last.x - last.y / rate(older, last);
    if (std::abs(curvature * (x - last.x) * (x - older.x)) <= tolerance &&
        std::abs(x - last.x) <= kMinimise.longest_last_step * tolerance)
      return x;
    if (!((x - a.x) * (x - b.x) < 0)) break;
    const Evaluated next{x, slope(x)};
    ((next.y < 0) == (a.y < 0) ? a : b) = next;
    if (!(std::abs(next.y) < std::abs(last.y) / 2)) break;
    curvature = (1 - rate(older, last) / rate(last, next)) / (next.x - older.x);
    older = std::exchange(last, next);
  }
  return find_root(slope, a, b, tolerance);
}

Minimum minimise_over(const Function& f, const std::vector<double>& choices) {
  Minimum best{{choices.front(), choices.front()}, f(choices.front()), true, 0};
  for (std::size_t i = 1; i < choices.size(); ++i)
    keep_lower(best, {{choices[i], choices[i]}, f(choices[i]), true, 0});
  return best;
}

Minimum minimise(const Objective& objective, std::vector<double> candidates, const Interval& bounds) {
  const Function& f = objective.value;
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
                          [&](const Evaluated& other) { return clearly_less(other.y, points.back().y); });
    };
    for (double step = span / 2; step < kFarthestStep * span && leads(); step *= kMinimise.growth) {
      const double x = bounds.clamp(points.back().x + side * step);
      if (x == points.back().x) break;
      points.push_back({x, f(x)});
      if (std::isfinite(points.back().y) && !clearly_less(points.back().y, points.end()[-2].y)) break;
    }
  }

  Minimum best{{points.front().x, points.front().x}, kInf, true, 0};
  for (std::size_t first = 0, last = 0; first < points.size(); first = ++last) {
    const double level = points[first].y;
    while (last + 1 < points.size() && !clearly_less(points[last + 1].y, level) &&
           !clearly_less(level, points[last + 1].y))
      ++last;
    const Evaluated& left = points[first > 0 ? first - 1 : 0];
    const Evaluated& right = points[std::min(last + 1, points.size() - 1)];
    if (level == kInf || clearly_less(left.y, level) || clearly_less(right.y, level)) continue;
    const Interval run{points[first].x, points[last].x};
    const Interval bracket{left.x, right.x};
    const Evaluated middle = first == last ? points[first] : Evaluated{run.middle(), f(run.middle())};
    const bool plateau = run.width() > kMinimise.plateau * bracket.width() &&
                         !clearly_less(middle.y, level) && !clearly_less(level, middle.y);
    if (plateau) {
      keep_lower(best,
                 parabola_vertex(f, middle, run.width(), bounds).value_or(Minimum{run, level, false, 0}));
    } else if (clearly_less(level, middle.y)) {
      keep_lower(best, descend(objective, points[first], {left.x, middle.x}, bounds));
      keep_lower(best, descend(objective, points[last], {middle.x, right.x}, bounds));
    } else {
      keep_lower(best,
                 descend(objective, clearly_less(middle.y, level) ? middle : points[first], bracket, bounds));
    }
  }
  try_hidden_valleys(objective, points, bounds, best);
  return best;
}

}  // namespace minimaxr
