// A panel of an adaptive quadrature, and the changes of variable that make its integrand smooth.
#pragma once

#include "core/numerics/exponential.h"
#include "core/numerics/kronrod.h"
#include "core/numerics/quadrature.h"

namespace minimaxr::quadrature {

struct RaySettings {
  double log_far = 340;       // rays end at this log |x|, short of where squares overflow
  double log_farthest = 660;  // or at most here, short of where x itself does
  double least_range = 40;    // of t, for a ray that starts far out
  double nearest = 1e-300;    // inward rays end here, short of the subnormal numbers
  double roundings = 1e3;     // or at this many roundings of their origin
};
constexpr RaySettings kRay;

// A change of variable: x - origin is `length` times t, t^2, exp(-t) or exp(t) - 1. The parabola removes a
// square-root singularity at the origin. The rays turn a power law at the origin, or at infinity, into an
// exponential in t.
struct Path {
  enum class Kind { line, parabola, inward_ray, outward_ray };
  Kind kind;
  Point origin;
  double length;          // signed
  bool singular = false;  // the integrand declares a power law at the origin; otherwise it is only suspected

  static Path into_singularity(const Point& at, const double length) {
    Path ray{Kind::inward_ray, at, length};
    ray.singular = true;
    return ray;
  }

  struct Steps {
    Block distance;  // from the origin
    Block log_jacobian;
  };

  // At the Kronrod nodes of a range of t.
  Steps steps(const Interval& range) const {
    const Block t =
        each(kronrod_rule().node, [&](const double u) { return range.lower + range.width() * u; });
    const double log_length = std::log(std::abs(length));
    switch (kind) {
      case Kind::line:
        return {each(t, [&](const double v) { return length * v; }), filled(log_length)};
      case Kind::parabola:
        return {
            each(t, [&](const double v) { return length * v * v; }),
            each(logarithms(t), [twice = log_length + std::log(2)](const double l) { return twice + l; })};
      case Kind::inward_ray:
        return {each(exponentials(each(t, std::negate<>())), [&](const double e) { return length * e; }),
                each(t, [=](const double v) { return log_length - v; })};
      default:
        return {each(exponentials(t), [&](const double e) { return length * (e - 1); }),
                each(t, [=](const double v) { return log_length + v; })};
    }
  }
  Nodes nodes(const Steps& at) const {
    return {filled(origin.anchor), each(at.distance, [&](const double s) { return origin.offset + s; })};
  }
  // The t at which x leaves the range or the resolution of the doubles.
  double last_t() const {
    const double log_length = std::log(std::abs(length));
    if (kind == Kind::outward_ray) {
      // A ray that starts beyond `log_far` still needs a range of t over which to measure its decay.
      return std::max(kRay.log_far - log_length, std::min(kRay.least_range, kRay.log_farthest - log_length));
    }
    return log_length - std::log(std::max(kRay.nearest, kRay.roundings * kEpsilon * std::abs(origin.offset)));
  }
};

// What a panel adds to one integral.
struct Share {
  double value = 0;
  double size = 0;   // the integral of the absolute value
  double error = 0;  // what refinement can remove
  double noise = 0;  // what it cannot
};

struct Panel {
  enum class State {
    closed,     // only bounded, from the values at its ends
    open,       // integrated
    remainder,  // the rest of a ray, extrapolated
  };
  State state;
  Path path;
  Interval t;
  Point end{};  // of a closed panel
  bool final = false;
  std::array<Share, kMaxChannels> shares{};
};

}  // namespace minimaxr::quadrature
