#include "core/measure/summary.h"

namespace minimaxr {
namespace {

struct QuantileSettings {
  std::array<double, 5> knots{-kNegligibleZ, -2, 0, 2, kNegligibleZ};  // first brackets, in scales of a peak
  double tolerance = 1e-14;                                            // as a share of the last bracket
  int newton_steps = 8;             // before a bracketing method takes over
  double longest_last_step = 1e-6;  // of that bracket: the error of a longer step is not predicted
  double ties = 64;                 // a sum of masses within this many ties of p equals p
  double growth = 4;                // of the steps into an infinite tail,
  double farthest = 1e300;          // which stop short of overflow
  double shrinkage = 64;            // of the steps towards a singular end
  double cancellation = 10;         // a tail may be found by subtraction from one this many times as large
  // Closer to 0, a mass would be integrated over doubles that have lost digits.
  double least_distance = 1e-306;
};
constexpr QuantileSettings kQuantile;

struct OutlineSettings {
  std::array<double, 7> points{-3, -1.5, -0.7, 0, 0.7, 1.5, 3};  // in scales of a peak
  double jump = 1e-6;  // a smaller step in the log density may be the error of a fit
};
constexpr OutlineSettings kOutline;

// The quantile that leaves `p` in one tail. Mass is summed from that tail, so a tiny `p` keeps its digits.
// `side` is 1 for the lower tail and -1 for the upper.
Interval tail_quantile(const Distribution& distribution, const double p, const double side) {
  std::vector<double> knots = distribution.edges();
  for (const Measure::Atom& atom : distribution.atoms()) knots.push_back(atom.theta);
  for (const Peak& peak : distribution.peaks()) {
    for (const double z : kQuantile.knots)
      knots.push_back(distribution.support().clamp(peak.location + z * peak.scale));
  }
  sort_unique(knots);
  const double span = knots.back() - knots.front();
  if (side < 0) std::reverse(knots.begin(), knots.end());

  const double tail = -side * kInf;
  const double tie = kQuantile.ties * kTie * p;

  // The excess over `p` just before and just after each knot, as far as the first that is clearly past it.
  std::vector<Measure::Atom> atoms = distribution.atoms();
  if (side < 0) std::reverse(atoms.begin(), atoms.end());
  auto atom = atoms.begin();
  Evaluated before{tail, -p};
  Evaluated after{side * kInf, 1 - p};
  std::optional<double> reached;
  for (const double knot : knots) {
    const double below = before.y + distribution.continuous_mass(Interval::between(before.x, knot));
    if (below > tie) {
      if (reached) return Interval::between(*reached, before.x);
      after = {knot, below};
      break;
    }
    before = {knot, below};
    for (; atom != atoms.end() && atom->theta == knot; ++atom) before.y += std::exp(atom->log_mass);
    if (!reached && before.y >= -tie) reached = knot;
    if (before.y > tie) return Interval::between(*reached, knot);
  }
  if (reached) return {*reached, *reached};

  // An infinite tail is extrapolated, and less precisely the further out it starts. A quantile of a power law
  // magnifies that error by 1 / power. So the mass is counted back from the knot, unless too much cancels.
  const bool endless = std::isinf(before.x);
  const Function excess = [&](const double q) {
    const bool nearer = std::abs(after.x - q) < std::abs(q - before.x);
    const bool backwards =
        (endless || nearer) && std::isfinite(after.x) && after.y < kQuantile.cancellation * p;
    return backwards ? after.y - distribution.continuous_mass(Interval::between(q, after.x))
                     : before.y + distribution.continuous_mass(Interval::between(before.x, q));
  };
  const auto try_point = [&](const double q) {
    const double y = excess(q);
    (y < 0 ? before : after) = {q, y};
    return y;
  };
  for (double step = span; std::isinf(before.x) && step < kQuantile.farthest; step *= kQuantile.growth)
    try_point(after.x - side * step);
  for (double step = span; std::isinf(after.x) && step < kQuantile.farthest; step *= kQuantile.growth)
    try_point(before.x + side * step);
  if (std::isinf(before.x + after.x)) return Interval::between(before.x + after.x, before.x + after.x);
  // Beside a singular end the quantile can be many orders of magnitude closer than the next knot.
  for (const double end : distribution.edges()) {
    const Evaluated& near = end == before.x ? before : after;
    const Evaluated& far = end == before.x ? after : before;
    while (near.x == end && end + (far.x - end) / kQuantile.shrinkage != end) {
      if (std::abs(far.x - end) / kQuantile.shrinkage < kQuantile.least_distance) return {end, end};
      try_point(end + (far.x - end) / kQuantile.shrinkage);
    }
  }
  // Newton's method on the logarithm of the tail, which is nearly straight.
  const double width = std::abs(after.x - before.x);
  const double tolerance = kQuantile.tolerance * width;
  double q = before.x + (after.x - before.x) * before.y / (before.y - after.y);
  for (int iteration = 0;
       iteration < kQuantile.newton_steps && Interval::between(before.x, after.x).surrounds(q); ++iteration) {
    const double y = try_point(q);
    const double rate = std::exp(distribution.log_density(q)) / (y + p);
    const double step = -side * std::log1p(y / p) / rate;
    const double curvature = rate + std::abs(distribution.log_density_slope(q));
    q += step;
    if (std::abs(step) < kQuantile.longest_last_step * width && square(step) * curvature < tolerance &&
        Interval::between(before.x, after.x).contains(q))
      return {q, q};
  }
  q = find_root(excess, before, after, tolerance);
  return {q, q};
}

}  // namespace

Interval quantile(const Distribution& distribution, const double p, const double complement) {
  if (p == 0 || complement == 0) {
    // A user's density may be 0 on part of its declared support.
    double end = p == 0 ? distribution.support().lower : distribution.support().upper;
    for (const double edge : distribution.edges()) {
      const Interval beyond = p == 0 ? Interval{end, edge} : Interval{edge, end};
      if (beyond.width() > 0 && distribution.probability(beyond) == 0) end = edge;
    }
    return {end, end};
  }
  return p <= complement ? tail_quantile(distribution, p, 1) : tail_quantile(distribution, complement, -1);
}

std::vector<double> outline(const Distribution& distribution) {
  std::vector<double> theta = distribution.edges();
  const Interval support = distribution.support();
  for (const Peak& peak : distribution.peaks()) {
    for (const double z : kOutline.points) {
      if (support.surrounds(peak.location + z * peak.scale)) theta.push_back(peak.location + z * peak.scale);
    }
  }
  sort_unique(theta);
  return theta;
}

Minimum density_mode(const Distribution& distribution) {
  std::vector<double> theta = outline(distribution);
  // At a jump the density may be highest on the side that does not own the point.
  for (const double edge : distribution.edges()) {
    const double left = std::nextafter(edge, -kInf);
    if (distribution.log_density(left) > distribution.log_density(edge) + kOutline.jump)
      theta.push_back(left);
  }
  const double level = distribution.log_density(distribution.peaks().front().location);
  const Objective depth{[&](const double at) { return std::exp(level - distribution.log_density(at)); },
                        [&](const double at) { return -distribution.log_density_slope(at); }};
  return minimise(depth, theta, distribution.support());
}

}  // namespace minimaxr
