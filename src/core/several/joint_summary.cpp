// The quantiles, mode and Bayes actions of a JointLaw.
#include "core/bayes/posterior.h"
#include "core/measure/summary.h"
#include "core/several/joint_law.h"

namespace minimaxr {
namespace {

struct JointSummarySettings {
  double first_step = 0.25;  // from a guess at a quantile, in spreads
  double growth = 4;         // of later steps
  double farthest = 1e300;
  double nearest = 1e-150;     // a quantile is followed no closer to 0, well short of the probes of a limit
  double tolerance = 1e-11;    // of a quantile, relative to its size or the spread, whichever is less
  double stated_error = 1e-9;  // in spreads, as follows from the tolerance of a chance
  double least_tail = 1e-15;   // its quantile stands for the extreme of a function with turning points
  double window = 1e-5;        // over which a density is averaged, in spreads
  double lost_share = 1e-3;    // of a tail, that may lie where the doubles cannot follow it
  double plateau = 1e-9;       // densities that differ by this share are equal
  // Under a convolution.
  int newton_steps = 10;          // for a quantile, before the general search takes over
  double last_step = 1e-6;        // in spreads; Newton's method leaves about its square
  double root_tolerance = 1e-10;  // of the slope of a risk, in spreads
  std::array<double, 5> starts{-1.5, -0.7, 0, 0.7, 1.5};  // of a search for an action, in scales of a peak
  int splits = 8;                                         // quantiles from which a search starts
};
constexpr JointSummarySettings kJointSummary;

// Tukey's lambda approximation to the normal quantile.
double rough_normal_quantile(const double p, const double complement) {
  return 4.91 * (std::pow(p, 0.14) - std::pow(complement, 0.14));
}

}  // namespace

bool JointLaw::continuous() const {
  return std::any_of(products_.begin(), products_.end(), [](const Product& product) {
    return product.first->distribution().continuous() || product.second->distribution().continuous();
  });
}

// The spikes, and the pairs of atoms.
std::vector<JointLaw::Spike> JointLaw::atoms() const {
  std::vector<Spike> all = spikes_;
  for (const Product& product : products_) {
    for (const Measure::Atom& a : product.first->distribution().atoms()) {
      for (const Measure::Atom& b : product.second->distribution().atoms()) {
        all.push_back({g_.defined_along(1, {a.theta}, {b.theta})[0],
                       product.weight * std::exp(a.log_mass + b.log_mass)});
      }
    }
  }
  std::sort(all.begin(), all.end(), [](const Spike& a, const Spike& b) { return a.value < b.value; });
  std::vector<Spike> merged;
  for (const Spike& spike : all) {
    if (merged.empty() || !Level{merged.back().value, true}.holds(spike.value))
      merged.push_back({spike.value, 0});
    merged.back().weight += spike.weight;
  }
  return merged;
}

Distribution JointLaw::discrete() const {
  Measure measure;
  for (const Spike& spike : atoms()) {
    if (spike.weight > 0) measure.atoms.push_back({spike.value, std::log(spike.weight)});
  }
  return Distribution(measure);
}

// A typical value of the heaviest product, and how far a standard deviation of each parameter moves it.
Peak JointLaw::bulk() const {
  const Product& product =
      *std::max_element(products_.begin(), products_.end(),
                        [](const Product& a, const Product& b) { return a.weight < b.weight; });
  const std::array<const Marginal*, 2> sides{product.first, product.second};
  const double center = g_.at(sides[0]->typical().location, sides[1]->typical().location);
  double squares = 0;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const auto [location, scale] = sides[axis]->typical();
    const Interval support = sides[axis]->distribution().support();
    const double step = location - support.lower < support.upper - location ? scale : -scale;
    const double moved =
        g_.along(axis, {sides[1 - axis]->typical().location}, {support.clamp(location + step)})[0];
    if (std::isfinite(moved - center)) squares += square(moved - center);
  }
  return {std::isfinite(center) ? center : 0, squares > 0 ? std::sqrt(squares) : 1};
}

double JointLaw::extreme(const double side) const {
  const double tail = kJointSummary.least_tail;
  double most = -kInf;
  if (g_.direction(0) == 0 || g_.direction(1) == 0)
    most = side < 0 ? -quantile(tail, 1 - tail).lower : quantile(1 - tail, tail).upper;
  for (const Spike& spike : spikes_) most = std::max(most, side * spike.value);
  const auto places = [](const Marginal& marginal) {
    std::vector<double> points = marginal.grid();
    append(points, breaks_of(marginal.distribution()));
    append(points, {marginal.distribution().support().lower, marginal.distribution().support().upper});
    return points;
  };
  for (const Product& product : products_) {
    const std::vector<double> second = places(*product.second);
    for (const double first : places(*product.first)) {
      for (const double value : g_.along(1, std::vector(second.size(), first), second))
        most = std::max(most, side * value);
    }
  }
  return side * most;
}

// Refuses an answer if more than `most` of the mass lies within `distance` of an end at which g is infinite,
// on one `side` or, if that is 0, on either.
void JointLaw::check_resolved(const Product& product, const double side, const double most,
                              const double distance) const {
  const std::array<const Marginal*, 2> sides{product.first, product.second};
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const Interval support = sides[axis]->distribution().support();
    for (const double end : {support.lower, support.upper}) {
      if (!std::isfinite(end)) continue;
      const double g = g_.along(axis, {sides[1 - axis]->typical().location}, {end})[0];
      if (!std::isinf(g) || side * g < 0 || product.weight * sides[axis]->mass_beside(end, distance) <= most)
        continue;
      throw Failure("The answer is out of reach: too much of the mass lies within rounding of theta = " +
                        shown(end) + ", where the function of theta is infinite.",
                    "Use a prior whose shapes are not so near to 0.");
    }
  }
}

// Newton's method on the logarithm of the smaller tail.
std::optional<double> JointLaw::convolved_quantile(const double p, const double complement) const {
  if (!convolves()) return std::nullopt;
  const double side = p <= complement ? -1 : 1;
  const auto [center, spread] = bulk();
  double value = center + spread * rough_normal_quantile(p, complement);
  if (!g_.bounds().surrounds(value)) value = Interval{center, g_.bounds().clamp(value)}.middle();
  for (int iteration = 0; iteration < kJointSummary.newton_steps; ++iteration) {
    const auto tail = mixed([&](const MarginalPair& pair) { return convolution_->tail(pair, value, side); });
    if (!tail) break;
    const double chance = tail->mean.value;
    const double step = std::log(std::min(p, complement) / chance) * chance / tail->slope;
    if (!std::isfinite(step)) break;
    // Far in a tail the chance changes within much less than a spread.
    const double scale = std::min(spread, std::abs(chance / tail->slope));
    const double next = value + std::clamp(step, -2 * spread, 2 * spread);
    // By symmetry a median is often 0, where it may tie with the truth.
    if (std::abs(step) < kJointSummary.last_step * scale)
      return std::abs(next) < kJointSummary.tolerance * scale ? 0 : next;
    value = g_.bounds().surrounds(next) ? next : Interval{value, g_.bounds().clamp(next)}.middle();
  }
  return std::nullopt;
}

Interval JointLaw::quantile(const double p, const double complement) const {
  if (!continuous()) return minimaxr::quantile(discrete(), p, complement);
  if (p == 0 || complement == 0) {
    const double end = extreme(p == 0 ? -1 : 1);
    return {end, end};
  }
  if (const std::optional<double> value = convolved_quantile(p, complement)) return {*value, *value};
  for (const Product& product : products_) {
    check_resolved(product, -1, kJointSummary.lost_share * p, Marginal::kResolved);
    check_resolved(product, 1, kJointSummary.lost_share * complement, Marginal::kResolved);
  }
  // The smaller tail is counted, on a scale on which it is nearly straight.
  const Function excess = [&](const double value) {
    const double tail = chance({-kInf, value}, p <= complement ? Region::inside : Region::outside).value;
    const double gap = rough_normal_quantile(tail, 1 - tail) -
                       rough_normal_quantile(std::min(p, complement), std::max(p, complement));
    return p <= complement ? gap : -gap;
  };
  const auto [center, spread] = bulk();
  const double guess = center + spread * rough_normal_quantile(p, complement);
  Evaluated near{guess, excess(guess)};
  Evaluated far = near;
  const double side = near.y < 0 ? 1 : -1;
  for (double step = kJointSummary.first_step * spread; (far.y < 0) == (side > 0);
       step *= kJointSummary.growth) {
    if (step > kJointSummary.farthest) return {side * kInf, side * kInf};
    near = far;
    far = {near.x + side * step, excess(near.x + side * step)};
  }
  Evaluated below = side > 0 ? near : far;
  Evaluated above = side > 0 ? far : near;
  // The quantile may be an atom, or closer to 0 than any tolerance allows for.
  std::vector<double> stops{0};
  for (const Spike& atom : atoms()) stops.push_back(atom.value);
  for (const double stop : stops) {
    if (stop < below.x || stop > above.x) continue;
    const Evaluated at{stop, excess(stop)};
    if (at.y >= 0 && chance({stop, kInf}, Region::outside).value <= p * (1 + kJointSummary.tolerance) &&
        chance({stop, kInf}, Region::inside).value >= complement * (1 - kJointSummary.tolerance))
      return {stop, stop};
    (at.y < 0 ? below : above) = at;
  }
  // Towards 0 the steps square their ratio, and the root is then sought on the log scale.
  if (g_.smooth() && (below.x == 0 || above.x == 0)) {
    Evaluated& inner = below.x == 0 ? below : above;
    Evaluated& outer = below.x == 0 ? above : below;
    for (double ratio = kJointSummary.growth; inner.x == 0; ratio *= ratio) {
      const double trial = outer.x / ratio;
      if (!(std::abs(trial) > kJointSummary.nearest)) return {outer.x, outer.x};
      const Evaluated at{trial, excess(trial)};
      (at.y < 0 ? below : above) = at;
    }
    const double unit = outer.x;
    const double root = unit * std::exp(find_root([&](const double t) { return excess(unit * std::exp(t)); },
                                                  {std::log(inner.x / unit), inner.y}, {0, outer.y},
                                                  kJointSummary.tolerance));
    return {root, root};
  }
  const double size = std::min({spread, std::abs(below.x), std::abs(above.x)});
  const double root = find_root(excess, below, above, (g_.smooth() ? kJointSummary.tolerance : kTie) * size);
  return {root, root};
}

double JointLaw::quantile_error() const {
  return continuous() ? kJointSummary.stated_error * bulk().scale : 0;
}

double JointLaw::density(const double value) const {
  const double half = kJointSummary.window * bulk().scale / 2;
  return std::isfinite(value) ? chance({value - half, value + half}, Region::inside).value / (2 * half) : 0;
}

Interval JointLaw::shortest(const double excluded) const {
  const std::vector<Spike> points = atoms();
  if (!continuous()) {
    Interval best;
    double held = 0;
    for (std::size_t first = 0, last = 0; last < points.size(); ++last) {
      held += points[last].weight;
      for (; first <= last && held >= (1 - excluded) * (1 - Level::kSlack); held -= points[first++].weight) {
        const Interval window{points[first].value, points[last].value};
        if (!best.bounded() || Level{best.width(), false}.holds(window.width())) best = window;
      }
    }
    return best;
  }
  if (!points.empty() || !g_.smooth()) {
    throw Failure("The shortest interval needs a posterior that has either a smooth density or only atoms.",
                  "Use equal tails, with `hpd = FALSE`.");
  }
  const auto interval = [&](const double below) {
    const double above = std::max(0.0, excluded - below);
    return Interval{quantile(below, 1 - below).lower, quantile(1 - above, above).upper};
  };
  // The length falls while the density is higher at the upper end than at the lower.
  const Objective length{[&](const double below) { return interval(below).width(); },
                         [&](const double below) {
                           const Interval ends = interval(below);
                           return density(ends.lower) - density(ends.upper);
                         }};
  std::vector<double> candidates;
  for (int i = 0; i <= kJointSummary.splits; ++i) candidates.push_back(excluded * i / kJointSummary.splits);
  return interval(minimise(length, candidates, {0, excluded}).range.middle());
}

double JointLaw::mode() const {
  std::vector<Spike> points = atoms();
  std::vector<double> candidates;
  const int count = (g_.smooth() ? 2 : 1) * kJointSummary.splits;
  for (int i = 1; i < count && continuous(); ++i) {
    const double p = static_cast<double>(i) / count;
    const double value = quantile(p, 1 - p).lower;
    candidates.push_back(value);
    // A function that is constant on a region has an atom there.
    const double weight = chance({value, value}, Region::inside).value;
    if (weight > kJointSummary.window) points.push_back({value, weight});
  }
  const auto lighter = [](const Spike& a, const Spike& b) { return Level{b.weight, false}.holds(a.weight); };
  if (!points.empty()) return std::max_element(points.begin(), points.end(), lighter)->value;
  const Interval range{extreme(-1), extreme(1)};
  const double found =
      minimise({[&](const double value) { return 1 / density(value); }}, candidates, range).range.lower;
  // The window is cut short at an end, which moves a mode that lies there inside. Of a plateau, the mode is
  // the lower end.
  for (const double end : {range.lower, range.upper}) {
    const double window = kJointSummary.window * bulk().scale;
    const bool level =
        end == range.lower && density(end + window) * (1 + kJointSummary.plateau) >= density(found);
    if (level || std::abs(found - end) <= window) return end;
  }
  return found;
}

// The root of the risk's slope in each valley among the starting points.
std::optional<Action> JointLaw::convolved_action(const Loss& loss) const {
  if (!convolves()) return std::nullopt;
  bool failed = false;
  const auto risk_at = [&](const double action) {
    const std::optional<SlopedMean> found = failed ? std::nullopt : convolved_risk(loss, action);
    failed = !found;
    return found.value_or(SlopedMean{});
  };
  const Function slope = [&](const double action) { return risk_at(action).slope; };
  const auto [center, spread] = bulk();
  std::vector<double> starts{center};
  for (std::size_t j = 0; j < products_.size() && !loss.traits().strictly_convex; ++j) {
    for (const Peak& peak : convolution_->peaks(products_[j].pair())) {
      for (const double z : kJointSummary.starts) {
        const double start = peak.location + z * peak.scale;
        const auto crowds = [&](const double other) { return std::abs(other - start) < peak.scale / 2; };
        if (g_.bounds().surrounds(start) && std::none_of(starts.begin(), starts.end(), crowds))
          starts.push_back(start);
      }
    }
  }
  std::sort(starts.begin(), starts.end());
  std::vector<Evaluated> slopes;
  slopes.reserve(starts.size());
  for (const double start : starts) slopes.push_back({start, slope(start)});
  // Outward, until the risk rises.
  for (const double side : {-1.0, 1.0}) {
    std::reverse(slopes.begin(), slopes.end());
    for (double step = kJointSummary.first_step * spread; !(side * slopes.back().y > 0);
         step *= kJointSummary.growth) {
      const double next = slopes.back().x + side * step;
      if (failed || !g_.bounds().surrounds(next) || step > kUnderflowZ * spread) return std::nullopt;
      slopes.push_back({next, slope(next)});
    }
  }
  std::vector<double> valleys;
  for (std::size_t i = 1; i < slopes.size(); ++i) {
    if (slopes[i - 1].y < 0 && slopes[i].y >= 0)
      valleys.push_back(secant_root(slope, slopes[i - 1], slopes[i], kJointSummary.root_tolerance * spread));
  }
  if (valleys.empty()) return std::nullopt;
  const Minimum best = minimise_over(
      [&](const double action) { return valleys.size() > 1 ? risk_at(action).mean.value : 0; }, valleys);
  const double error = kJointSummary.stated_error * spread;
  const double action = std::abs(best.range.lower) < error ? 0 : best.range.lower;
  return failed ? std::nullopt : std::optional(Action{action, best.unique, error});
}

Action JointLaw::best_action(const Loss& loss) const {
  const std::optional<Space>& allowed = loss.traits().actions;
  if (!continuous()) {
    const Distribution values = discrete();
    const Estimand identity;
    const Posterior posterior(values, identity);
    const std::optional<Action> known = allowed ? std::nullopt : loss.best_action(posterior);
    return known ? *known : posterior.minimise(loss, allowed.value_or(Space{values.support(), {}}));
  }
  if (const std::optional<Action> action = convolved_action(loss)) return *action;
  Objective objective{[&](const double action) { return risk(loss, action).value; }};
  std::vector<double> candidates;
  for (const Spike& atom : atoms()) candidates.push_back(atom.value);
  const int count = loss.traits().strictly_convex ? kJointSummary.splits / 2 : 2 * kJointSummary.splits;
  for (int i = 1; i < count; ++i) {
    const double p = static_cast<double>(i) / count;
    candidates.push_back(quantile(p, 1 - p).lower);
  }
  if (std::isnan(objective.value(candidates.back()))) return {kNaN};
  const Minimum best = allowed && !allowed->points.empty()
                           ? minimise_over(objective.value, allowed->points)
                           : minimise(objective, candidates, allowed ? allowed->range : g_.bounds());
  if (!(best.value < kInf)) return {kNaN};
  return {best.range.middle(), best.unique && best.range.width() == 0, best.error};
}

}  // namespace minimaxr
