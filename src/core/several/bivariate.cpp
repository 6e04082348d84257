#include "core/several/bivariate.h"

#include <cstdint>
#include <cstring>

#include "core/bayes/posterior.h"
#include "core/numerics/solve.h"

namespace minimaxr {
namespace {

struct BivariateSettings {
  std::size_t grid = 96;        // points on each axis from which the shape is read
  std::size_t surveyed = 8;     // marginals of each axis that lend their points to it
  double rounding = 1e-13;      // of a value, relative to the terms that it is made of
  double most_product = 1e100;  // of two changes, from which an interaction is still measured
  int secant_steps = 16;        // after these, every other step is a bisection
};
constexpr BivariateSettings kBivariate;

// The double that is halfway between two others in rank, so that 64 bisections close any bracket.
double middle_by_rank(const double a, const double b) {
  const auto rank = [](const double x) {
    std::int64_t bits = 0;
    const double size = std::abs(x);
    std::memcpy(&bits, &size, sizeof bits);
    return x < 0 ? -bits : bits;
  };
  const std::int64_t middle = rank(a) / 2 + rank(b) / 2;
  const std::int64_t bits = middle < 0 ? -middle : middle;
  double size = 0;
  std::memcpy(&size, &bits, sizeof size);
  return middle < 0 ? -size : size;
}

// At most `count` of the items, evenly spaced, with the first and the last.
template <class Item>
std::vector<Item> evenly_picked(const std::vector<Item>& items, const std::size_t count) {
  if (items.size() <= count) return items;
  std::vector<Item> picked(count);
  for (std::size_t i = 0; i < count; ++i) picked[i] = items[i * (items.size() - 1) / (count - 1)];
  return picked;
}

std::vector<double> survey_grid(const std::vector<const Marginal*>& marginals) {
  std::vector<double> points;
  for (const Marginal* const marginal : evenly_picked(marginals, kBivariate.surveyed))
    append(points, marginal->grid());
  Interval hull = Interval::none();
  std::vector<double> atoms;
  for (const Marginal* const marginal : marginals) {
    if (marginal->distribution().continuous()) {
      hull.cover(marginal->reach().lower);
      hull.cover(marginal->reach().upper);
    }
    for (const Measure::Atom& atom : marginal->distribution().atoms()) atoms.push_back(atom.theta);
  }
  if (hull.width() >= 0) append(points, {hull.lower, hull.upper});
  sort_unique(points);
  sort_unique(atoms);
  points = evenly_picked(points, kBivariate.grid);
  append(points, evenly_picked(atoms, kBivariate.grid));
  sort_unique(points);
  return points;
}

}  // namespace

// A stretch at whose ends the level differs, and the last two points that were tried.
struct Bivariate::Bracket {
  std::size_t row;
  double fixed;
  Interval span{};
  bool holds_at_lower = false;
  Evaluated older{kNaN, kNaN};
  Evaluated newer{kNaN, kNaN};
  double start = kNaN;  // the first point to try
  double step = kNaN;   // from there to the second
};

Bivariate::Bivariate(PairCode code, const std::array<std::vector<const Marginal*>, 2>& marginals)
    : code_(std::move(code)) {
  if (!code_.smooth || marginals[0].empty()) return;
  const std::array<std::vector<double>, 2> grids{survey_grid(marginals[0]), survey_grid(marginals[1])};
  Interval seen = Interval::none();
  bool defined = true;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    bool rises = false;
    bool falls = false;
    for (const double fixed : grids[1 - axis]) {
      const std::vector<double> g = along(axis, std::vector(grids[axis].size(), fixed), grids[axis]);
      for (std::size_t i = 0; i < g.size(); ++i) {
        defined = defined && !std::isnan(g[i]);
        if (!std::isnan(g[i])) seen.cover(g[i]);
        if (i == 0) continue;
        const double slack = tie_slack(kBivariate.rounding, g[i - 1], g[i]);
        rises = rises || g[i] > g[i - 1] + slack;
        falls = falls || g[i] < g[i - 1] - slack;
      }
    }
    direction_[axis] = rises && falls ? 0 : falls ? -1 : 1;
  }
  if (defined && direction_[0] != 0 && direction_[1] != 0) bounds_ = seen;
  if (direction_[0] * direction_[1] < 0) {
    std::vector<double> both = grids[0];
    append(both, grids[1]);
    const double typical = marginals[0][0]->typical().location;
    const double level = at(typical, typical);
    const std::vector<double> g = along(0, both, both);
    const auto differs = [&](const double value) {
      return std::isfinite(value) && std::abs(value - level) > Level::kSlack * std::abs(level);
    };
    const bool varies = seen.lower < level && level < seen.upper;
    if (varies && std::none_of(g.begin(), g.end(), differs)) on_diagonal_ = level;
  }
  std::array<Interval, 2> supports{Interval::none(), Interval::none()};
  for (std::size_t axis = 0; axis < 2; ++axis) {
    for (const Marginal* const marginal : marginals[axis]) {
      supports[axis].cover(marginal->distribution().support().lower);
      supports[axis].cover(marginal->distribution().support().upper);
    }
  }
  const auto middle = [&](const std::size_t axis) {
    return marginals[axis][marginals[axis].size() / 2]->typical();
  };
  separate({middle(0), middle(1)}, supports, grids);
  affine_ = as_affine(grids);
}

std::optional<Affine> Bivariate::as_affine(const std::array<std::vector<double>, 2>& grids) const {
  const double base = at(0, 0);
  const Affine g{base, {at(1, 0) - base, at(0, 1) - base}};
  if (!std::isnormal(g.slopes[0]) || !std::isnormal(g.slopes[1])) return std::nullopt;
  for (const double first : grids[0]) {
    const std::vector<double> values = along(1, std::vector(grids[1].size(), first), grids[1]);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double u = g.slopes[0] * first;
      const double v = g.slopes[1] * grids[1][i];
      if (!(std::abs(base + u + v - values[i]) <=
            kBivariate.rounding * (std::abs(base) + std::abs(u) + std::abs(v))))
        return std::nullopt;
    }
  }
  return g;
}

std::vector<double> Bivariate::along(const std::size_t axis, const std::vector<double>& fixed,
                                     const std::vector<double>& moving) const {
  if (moving.empty()) return {};
  return axis == 0 ? code_.values(moving, fixed) : code_.values(fixed, moving);
}

std::vector<double> Bivariate::defined_along(const std::size_t axis, const std::vector<double>& fixed,
                                             const std::vector<double>& moving) const {
  std::vector<double> g = along(axis, fixed, moving);
  for (std::size_t i = 0; i < g.size(); ++i) {
    if (!std::isnan(g[i])) continue;
    throw Failure("The function of theta is NA or NaN at (" + shown(axis == 0 ? moving[i] : fixed[i], 4) +
                      ", " + shown(axis == 0 ? fixed[i] : moving[i], 4) + "), where the prior has mass.",
                  "Define it there, or use a prior or a space that leaves such values out.");
  }
  return g;
}

bool Bivariate::splits_on_diagonal(const double level) const {
  return std::abs(level - on_diagonal_) <= Level::kSlack * std::abs(on_diagonal_);
}

std::vector<double> Bivariate::branches(const std::size_t axis, const double fixed,
                                        const Marginal& moving) const {
  if (smooth() || !code_.branches || !moving.distribution().continuous()) return {};
  return code_.branches(axis, fixed, moving.grid());
}

std::vector<LevelSet> Bivariate::below(const Level& level, const std::size_t axis,
                                       const std::vector<Point>& fixed, const Marginal& moving) const {
  const std::size_t count = fixed.size();
  if (level.holds(bounds_.lower) == level.holds(bounds_.upper) || std::isinf(level.value))
    return std::vector(count,
                       LevelSet{std::isinf(level.value) ? level.value > 0 : level.holds(bounds_.lower)});
  std::vector<LevelSet> sets(count);
  // Here the crossing is known to all its digits, which counts where a density is infinite at 1.
  if (splits_on_diagonal(level.value)) {
    for (std::size_t i = 0; i < count; ++i) sets[i] = {direction_[axis] > 0, {fixed[i]}};
    return sets;
  }
  std::vector<double> others(count);
  for (std::size_t i = 0; i < count; ++i) others[i] = fixed[i].value();
  std::vector<Bracket> brackets;
  if (direction_[axis] == 0) {
    for (std::size_t i = 0; i < count; ++i) scan(level, axis, moving, {i, others[i]}, sets[i], brackets);
  } else {
    const Interval& reach = moving.reach();
    const std::vector<double> first = defined_along(axis, others, std::vector(count, reach.lower));
    const std::vector<double> last = defined_along(axis, others, std::vector(count, reach.upper));
    for (std::size_t i = 0; i < count; ++i) {
      sets[i].starts_inside = level.holds(first[i]);
      if (sets[i].starts_inside == level.holds(last[i])) continue;
      brackets.push_back({i,
                          others[i],
                          reach,
                          sets[i].starts_inside,
                          {reach.lower, first[i]},
                          {reach.upper, last[i]},
                          moving.typical().location,
                          moving.typical().scale});
    }
  }
  narrow(level, axis, brackets);
  for (const Bracket& bracket : brackets) sets[bracket.row].crossings.push_back({bracket.span.middle(), 0});
  return sets;
}

// Brackets the crossings on a grid, to which are added the function's branch points and the extremes that
// might reach the level between two of its points.
void Bivariate::scan(const Level& level, const std::size_t axis, const Marginal& moving, Bracket row,
                     LevelSet& set, std::vector<Bracket>& brackets) const {
  std::vector<double> grid = moving.grid();
  std::vector<double> places = branches(axis, row.fixed, moving);
  sort_unique(places);
  for (std::size_t i = 1; i < places.size(); ++i) grid.push_back(places[i - 1] / 2 + places[i] / 2);
  append(grid, places);
  sort_unique(grid);
  const std::vector<double> g = defined_along(axis, std::vector(grid.size(), row.fixed), grid);
  std::vector<Evaluated> points(grid.size());
  for (std::size_t i = 0; i < grid.size(); ++i) points[i] = {grid[i], g[i]};
  for (std::size_t i = 1; i + 1 < grid.size(); ++i) {
    const double sign = level.holds(g[i]) ? -1 : 1;
    if (!(sign * g[i] < sign * g[i - 1] && sign * g[i] < sign * g[i + 1])) continue;
    if (std::binary_search(places.begin(), places.end(), grid[i])) continue;
    const Evaluated extreme = find_minimum(
        [&](const double x) { return sign * along(axis, {row.fixed}, {x})[0]; }, {grid[i - 1], grid[i + 1]});
    points.push_back({extreme.x, sign * extreme.y});
  }
  std::sort(points.begin(), points.end(), [](const Evaluated& a, const Evaluated& b) { return a.x < b.x; });
  set.starts_inside = level.holds(points[0].y);
  for (std::size_t i = 1; i < points.size(); ++i) {
    row.older = points[i - 1];
    row.newer = points[i];
    row.span = {row.older.x, row.newer.x};
    row.holds_at_lower = level.holds(row.older.y);
    if (row.holds_at_lower != level.holds(row.newer.y)) brackets.push_back(row);
  }
}

// Dekker's method on all the brackets at once: a secant step where that stays inside, and else a bisection.
void Bivariate::narrow(const Level& level, const std::size_t axis, std::vector<Bracket>& brackets) const {
  const double target = smooth() ? level.value : level.edge();
  std::vector<Bracket*> open;
  std::vector<double> fixed;
  std::vector<double> trial;
  for (int iteration = 0;; ++iteration) {
    open.clear();
    fixed.clear();
    trial.clear();
    for (Bracket& bracket : brackets) {
      const auto [lower, upper] = bracket.span;
      const double middle = middle_by_rank(lower, upper);
      if (upper - lower <= kTie * bracket.span.magnitude() || !bracket.span.surrounds(middle)) continue;
      const auto [x, y] = bracket.newer;
      const double step = (target - y) * ((x - bracket.older.x) / (y - bracket.older.y));
      // A step of at least two roundings passes the root, and so closes the bracket.
      const double least = kTie / 2 * std::abs(x);
      double next = x + (std::abs(step) < least ? (x == lower ? least : -least) : step);
      if (iteration < 2 && !std::isnan(bracket.start))
        next = bracket.start + iteration * (x == lower ? bracket.step : -bracket.step);
      if (!bracket.span.surrounds(next) || (iteration >= kBivariate.secant_steps && iteration % 2 == 0))
        next = middle;
      open.push_back(&bracket);
      fixed.push_back(bracket.fixed);
      trial.push_back(next);
    }
    if (open.empty()) return;
    const std::vector<double> g = along(axis, fixed, trial);
    for (std::size_t i = 0; i < open.size(); ++i) {
      Bracket& bracket = *open[i];
      const bool holds = smooth() ? g[i] < level.value : level.holds(g[i]);
      (holds == bracket.holds_at_lower ? bracket.span.lower : bracket.span.upper) = trial[i];
      if (smooth() && std::abs(g[i] - level.value) <= kTie * std::abs(level.value))
        bracket.span = {trial[i], trial[i]};
      bracket.older = bracket.newer;
      bracket.newer = {trial[i], g[i]};
    }
  }
}

void Bivariate::separate(const std::array<Peak, 2>& anchor, const std::array<Interval, 2>& supports,
                         const std::array<std::vector<double>, 2>& grids) {
  const double base = at(anchor[0].location, anchor[1].location);
  if (!std::isfinite(base) || !(anchor[0].scale > 0 && anchor[1].scale > 0)) return;
  const auto section = [&](const std::size_t axis) -> BatchFunction {
    return [this, axis, fixed = anchor[1 - axis].location](const std::vector<double>& moving) {
      return Values{along(axis, std::vector(moving.size(), fixed), moving)};
    };
  };
  const std::vector<double> first = section(0)(grids[0]).values;
  const std::vector<double> second = section(1)(grids[1]).values;
  // What the two changes leave unexplained at a point of the grid, their product, and the size of the terms.
  std::vector<std::array<double, 3>> residuals;
  std::array<double, 3> widest{0, 0, 0};
  for (std::size_t i = 0; i < first.size(); ++i) {
    const std::vector<double> g = along(1, std::vector(second.size(), grids[0][i]), grids[1]);
    for (std::size_t j = 0; j < g.size(); ++j) {
      const double u = first[i] - base;
      const double v = second[j] - base;
      const double size = std::abs(base) + std::abs(u) + std::abs(v) + std::abs(g[j]);
      if (!std::isfinite(size + u * v)) continue;
      residuals.push_back({g[j] - base - u - v, u * v, size});
      const bool clearer = std::abs(u * v) * widest[2] >= std::abs(widest[1]) * size;
      if (clearer && std::abs(u * v) < kBivariate.most_product) widest = residuals.back();
    }
  }
  for (const double interaction : {0.0, widest[0] / widest[1]}) {
    const auto fits = [&](const std::array<double, 3>& point) {
      return std::abs(point[0] - interaction * point[1]) <= kBivariate.rounding * point[2];
    };
    if (!std::all_of(residuals.begin(), residuals.end(), fits)) continue;
    separation_ = {base, interaction, {}};
    separation_->changes.reserve(2);
    for (std::size_t axis = 0; axis < 2; ++axis)
      separation_->changes.emplace_back(section(axis),
                                        Sampling(supports[axis], anchor[axis].scale).built_in());
    return;
  }
}

std::optional<MeanAndVariance> Bivariate::separable_moments(const Marginal& first,
                                                            const Marginal& second) const {
  if (!separation_) return std::nullopt;
  const Separation& parts = *separation_;
  const auto change = [&](const std::size_t axis, const Marginal& marginal) {
    const auto [place, added] = change_moments_.try_emplace(&marginal);
    if (added) place->second = Posterior(marginal.distribution(), parts.changes[axis]).moments();
    return std::array{place->second[0] - parts.base, place->second[1]};
  };
  const auto [u, u_sd] = change(0, first);
  const auto [v, v_sd] = change(1, second);
  const double k = parts.interaction;
  const auto factor = [&](const double other) { return k == 0 ? 1 : 1 + k * other; };
  // The larger change stands alone, so that an infinite one keeps its sign.
  const double mean = parts.base + (std::abs(u) > std::abs(v) ? v + u * factor(v) : u + v * factor(u));
  const double variance = std::isfinite(u_sd + v_sd)
                              ? square(factor(v) * u_sd) + square(factor(u) * v_sd) + square(k * u_sd * v_sd)
                              : kInf;
  const double size = std::abs(parts.base) + std::abs(u) + std::abs(v);
  const double error =
      kBivariate.rounding * size + kSummaryError * (variance < kInf ? std::sqrt(variance) : size);
  return MeanAndVariance{{mean, error}, variance};
}

}  // namespace minimaxr
