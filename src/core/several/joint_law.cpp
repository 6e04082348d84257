// The chances and expectations of a JointLaw. Its summaries are in joint_summary.cpp.
#include "core/several/joint_law.h"

#include "core/numerics/interrupt.h"

namespace minimaxr {
namespace {

struct JointLawSettings {
  // The inner chance is steep if it passes between these places, in scales of an inner peak,
  std::array<double, 5> rise{-kNegligibleZ, -kPanelEnds[0], 0, kPanelEnds[0], kNegligibleZ};
  double steep = 1;  // within this many scales of the outer one
  // The distances from an end from which a limit is extrapolated, by Aitken's method,
  std::array<double, 3> probes{1e-250, 1e-225, 1e-200};
  double vague_mass = 1e-12;  // if this much lies nearer than the first
  double most_error = 1e-4;   // an inner mean with a larger relative error is taken not to exist
  double beside_end = 1e-3;
  double most_lost = 1e-6;  // the mass within rounding of a pole that a mean can do without
};
constexpr JointLawSettings kJointLaw;

bool is_in(const double g, const Interval& values, const Region region) {
  const bool inside = Level{values.upper, true}.holds(g) && !Level{values.lower, false}.holds(g);
  return inside == (region == Region::inside);
}

// The mass of the set of points that are in just one of two sets, or of its complement. A crossing is
// found to a few roundings, so a thin stretch has few digits.
Approximation mass_of_difference(const Marginal& marginal, LevelSet a, const LevelSet& b,
                                 const Region region) {
  a.crossings.insert(a.crossings.end(), b.crossings.begin(), b.crossings.end());
  std::sort(a.crossings.begin(), a.crossings.end());
  a.crossings.push_back({kInf, 0});
  bool counted = (a.starts_inside != b.starts_inside) == (region == Region::inside);
  Point from{-kInf, 0};
  const double scale = marginal.typical().scale;
  const double end = std::min(marginal.reach().upper, 1.0);  // that of a chance
  Approximation mass;
  for (const Point& to : a.crossings) {
    if (const double part = counted ? marginal.mass(from, to) : 0; part > 0) {
      const double place = std::min(std::abs(from.value()), std::abs(to.value()));
      const double share = place < kInf ? kTie * place / std::min(scale, to.from(from)) : 0;
      mass += {part, part * std::min(1.0, share)};
    }
    // Beside an end at which the density is infinite, those roundings hold visible mass.
    const double at = to.value();
    if (to.offset == 0 && at < end && end - at < kJointLaw.beside_end * std::abs(end))
      mass.error += marginal.mass({at, -kTie * std::abs(at)}, {at, kTie * std::abs(at)});
    counted = !counted;
    from = to;
  }
  return mass;
}

// Nodes of a density are kept off the ends of its support, at which a function may be undefined.
std::vector<double> node_values(const Nodes& theta, const Observable::Pass pass, const Marginal& marginal) {
  std::vector<double> values(kBlock);
  for (std::size_t i = 0; i < kBlock; ++i)
    values[i] = pass == Observable::Pass::atoms ? theta[i].value() : marginal.reach().clamp(theta[i].value());
  return values;
}

// The errors that a built-in loss spares, if it jumps to 1 on both sides of them.
std::optional<Interval> spared_errors(const Loss& loss) {
  const Loss::Traits& traits = loss.traits();
  if (traits.black_box || !traits.of_error || traits.kinks.size() != 2 || !loss.jumps()) return std::nullopt;
  const Interval errors{traits.kinks[0].offset, traits.kinks[1].offset};
  const std::vector<double> values = loss.values_at(0, {2 * errors.lower, 0, 2 * errors.upper});
  return values == std::vector{1.0, 0.0, 1.0} ? std::optional(errors) : std::nullopt;
}

auto cuts_at(const std::vector<Cut>& places) {
  return [&places](const Point&, const Point&, std::vector<Cut>& cuts) {
    cuts.insert(cuts.end(), places.begin(), places.end());
  };
}

}  // namespace

// Where a level curve meets an atom, an end or a narrow peak of the second marginal.
std::vector<Cut> JointLaw::outer_cuts(const Product& product, const std::vector<Level>& levels) const {
  const Marginal& outer = *product.first;
  const Marginal& inner = *product.second;
  if (!outer.distribution().continuous()) return {};
  std::vector<Point> fixed;
  for (const Measure::Atom& atom : inner.distribution().atoms()) fixed.push_back({atom.theta, 0});
  for (const double edge : inner.distribution().edges()) fixed.push_back({inner.reach().clamp(edge), 0});
  const std::size_t breaks = fixed.size();
  for (const Peak& peak : inner.distribution().peaks()) {
    for (const double z : kJointLaw.rise)
      fixed.push_back({inner.reach().clamp(peak.location + z * peak.scale), 0});
  }
  std::vector<Cut> cuts;
  for (const Level& level : levels) {
    const std::vector<LevelSet> sets = g_.below(level, 0, fixed, outer);
    std::vector<double> rise;
    for (std::size_t i = 0; i < sets.size(); ++i) {
      for (const Point& at : sets[i].crossings) {
        // A crossing within rounding of an end is the end itself, which has its own cut.
        if (!outer.reach().surrounds(at.value())) continue;
        if (i < breaks) cuts.push_back({at});
        if (i >= breaks) rise.push_back(at.value());
      }
    }
    sort_unique(rise);
    for (std::size_t i = 1; i < rise.size(); ++i) {
      if (rise[i] - rise[i - 1] < kJointLaw.steep * outer.typical().scale)
        cuts.insert(cuts.end(), {{{rise[i - 1], 0}}, {{rise[i], 0}}});
    }
  }
  for (const double at : g_.branches(0, inner.typical().location, outer)) cuts.push_back({{at, 0}});
  return cuts;
}

bool JointLaw::convolves() const {
  return convolution_ != nullptr && spikes_.empty() &&
         std::all_of(products_.begin(), products_.end(),
                     [&](const Product& product) { return convolution_->serves(product.pair()); });
}

std::optional<Approximation> JointLaw::convolved_chance(const Product& product, const Interval& values,
                                                        const Region region) const {
  if (convolution_ == nullptr || !convolution_->serves(product.pair())) return std::nullopt;
  const std::array<bool, 2> cuts{values.lower > g_.bounds().lower, values.upper < g_.bounds().upper};
  // The chance between two values would be a difference of tails.
  if (region == Region::inside && cuts[0] == cuts[1]) return std::nullopt;
  Approximation total;
  for (std::size_t end = 0; end < 2; ++end) {
    if (!cuts[end]) continue;
    const double side = (end == 1) == (region == Region::outside) ? 1 : -1;
    const auto tail = convolution_->tail(product.pair(), end == 0 ? values.lower : values.upper, side);
    if (!tail) return std::nullopt;
    total += tail->mean;
  }
  return Approximation{std::min(1.0, total.value), total.error};
}

std::optional<SlopedMean> JointLaw::convolved_risk(const Loss& loss, const double action) const {
  if (!loss.traits().of_error || loss.traits().actions || !std::isfinite(action) || !convolves())
    return std::nullopt;
  // The mean of a loss that is 0 on a half line falls to 0, where its logarithm cannot follow.
  if (loss.traits().linear && loss.value(0, -1) * loss.value(0, 1) == 0) return std::nullopt;
  return mixed([&](const MarginalPair& pair) { return convolution_->risk(pair, loss, action); });
}

Approximation JointLaw::product_chance(const Product& product, const Interval& values,
                                       const Region region) const {
  const Level from{values.lower, false};
  const Level to{values.upper, true};
  const Interval& all = g_.bounds();
  if (from.holds(all.lower) == from.holds(all.upper) && to.holds(all.lower) == to.holds(all.upper))
    return {is_in(all.lower, values, region) ? 1.0 : 0.0, 0};
  if (const auto tails = convolved_chance(product, values, region)) return *tails;
  const Marginal& outer = *product.first;
  const Marginal& inner = *product.second;
  const Interval support = outer.distribution().support();
  const auto given = [&](const Nodes& theta, const Observable::Pass pass, IntegrandSample& sample) {
    const std::vector<double> first = node_values(theta, pass, outer);
    sample.value[0] = sample.noise = filled(0);
    sample.noisy = true;
    for (const Measure::Atom& atom : inner.distribution().atoms()) {
      const std::vector<double> g = g_.defined_along(1, first, std::vector(kBlock, atom.theta));
      for (std::size_t i = 0; i < kBlock; ++i)
        sample.value[0][i] += is_in(g[i], values, region) ? std::exp(atom.log_mass) : 0;
    }
    if (!inner.distribution().continuous()) return;
    const auto below = [&](const Level& level) {
      std::vector<Point> fixed(kBlock);
      for (std::size_t i = 0; i < kBlock; ++i)
        fixed[i] = g_.splits_on_diagonal(level.value) ? theta[i] : Point{first[i], 0};
      return g_.below(level, 1, fixed, inner);
    };
    std::vector<LevelSet> under = below(from);
    const std::vector<LevelSet> up_to = below(to);
    for (std::size_t i = 0; i < kBlock; ++i) {
      const Approximation mass = mass_of_difference(inner, std::move(under[i]), up_to[i], region);
      sample.value[0][i] += mass.value;
      sample.noise[i] = mass.error;
    }
  };
  // Under vague priors the inner chance is still on its way to a limit where the doubles end. The quadrature
  // extrapolates one power law, so that limit is taken out first.
  const auto slow_limit = [&](const double end, const double side) {
    if (!outer.distribution().continuous()) return 0.0;
    if (outer.mass_beside(end, kJointLaw.probes[0]) < kJointLaw.vague_mass) return 0.0;
    const Block offsets = tabulate([&](const std::size_t i) { return side * kJointLaw.probes[i % 3]; });
    IntegrandSample sample;
    given({filled(end), offsets}, Observable::Pass::fine, sample);
    const double near = sample.value[0][0] - sample.value[0][1];
    const double far = sample.value[0][1] - sample.value[0][2];
    return near > kJointLaw.vague_mass && near < far ? sample.value[0][0] + square(near) / (far - near) : 0.0;
  };
  const std::array<double, 2> limits{slow_limit(support.lower, 1), slow_limit(support.upper, -1)};
  const double middle = limits[0] == limits[1] ? kInf : support.middle();
  Observable observable;
  observable.cheap = true;
  observable.sample = [&](const Nodes& theta, const Observable::Pass pass, IntegrandSample& sample) {
    // A chance is at most 1, and no probe of it would bound it better.
    sample.value[0] = filled(1);
    if (pass == Observable::Pass::rough) return;
    given(theta, pass, sample);
    for (std::size_t i = 0; i < kBlock && pass == Observable::Pass::fine; ++i) {
      const double limit = limits[theta[i].value() < middle ? 0 : 1];
      sample.value[0][i] -= limit;
      sample.noise[i] += Level::kSlack * limit;
    }
  };
  std::vector<Cut> cuts = outer_cuts(product, {from, to});
  if (middle < kInf) cuts.push_back({{middle, 0}});
  observable.find_cuts = cuts_at(cuts);
  Approximation found = outer.distribution().expect(observable)[0];
  if (limits[0] > 0) found.value += limits[0] * outer.mass({-kInf, 0}, {middle, 0});
  if (limits[1] > 0) found.value += limits[1] * outer.mass({middle, 0}, {kInf, 0});
  if (!std::isfinite(found.value)) {
    throw Failure("A probability cannot be integrated: too much of the mass lies within rounding of an end.",
                  "Use a prior whose shapes are not so near to 0.");
  }
  // Beside a corner at which g has no value, it varies between points that the doubles cannot tell apart.
  const double corner = support.upper;
  const auto is_plain = [&](const double level) {
    return g_.splits_on_diagonal(level) || !all.surrounds(level);
  };
  if (corner != 0 && std::isfinite(corner) && !(is_plain(values.lower) && is_plain(values.upper))) {
    const double lost = outer.mass_beside(corner) * inner.mass_beside(corner);
    if (lost > found.error && std::isnan(g_.at(corner, corner))) found.error = lost;
  }
  return {Interval{0, 1}.clamp(found.value), found.error};
}

double JointLaw::spike_chance(const Interval& values, const Region region) const {
  double total = 0;
  for (const Spike& spike : spikes_) total += is_in(spike.value, values, region) ? spike.weight : 0;
  return total;
}

Approximation JointLaw::chance(const Interval& values, const Region region) const {
  Approximation total{spike_chance(values, region), 0};
  for (const Product& product : products_) {
    if (product.weight == 0) continue;
    const Approximation part = product_chance(product, values, region);
    total += {product.weight * part.value, product.weight * part.error};
  }
  return {std::min(1.0, total.value), total.error};
}

Approximation JointLaw::expect(const Product& product, const Transform& f,
                               const std::vector<Level>& levels) const {
  const Marginal& inner = *product.second;
  check_resolved(product, 0, kJointLaw.most_lost, Marginal::kResolved);
  const auto given = [&](const double first) {
    std::vector<Cut> cuts;
    for (const double at : g_.branches(1, first, inner)) cuts.push_back({{at, 0}});
    for (std::size_t k = 0; k < levels.size() && inner.distribution().continuous(); ++k) {
      const std::vector<LevelSet> sets = g_.below(levels[k], 1, {{first, 0}}, inner);
      for (const Point& at : sets[0].crossings) cuts.push_back({at});
    }
    Observable observable;
    observable.find_cuts = cuts_at(cuts);
    observable.sample = [&](const Nodes& theta, const Observable::Pass pass, IntegrandSample& sample) {
      const std::vector<double> g =
          g_.defined_along(1, std::vector(kBlock, first), node_values(theta, pass, inner));
      sample.value[0] = f(tabulate([&](const std::size_t i) { return g[i]; }));
      for (std::size_t i = 0; i < kBlock && pass != Observable::Pass::atoms; ++i) {
        if (sample.log_weight[i] < kLogUnderflow) sample.value[0][i] = 0;
      }
    };
    return inner.distribution().expect(observable)[0];
  };
  const std::vector<Cut> cuts = outer_cuts(product, levels);
  const auto [center, spread] = bulk();
  const double size = largest(
      f(tabulate([at = center, step = spread](const std::size_t i) { return i % 2 == 0 ? at : at + step; })));
  bool settled = true;
  Observable observable;
  observable.find_cuts = cuts_at(cuts);
  observable.sample = [&](const Nodes& theta, const Observable::Pass pass, IntegrandSample& sample) {
    const std::vector<double> first = node_values(theta, pass, *product.first);
    sample.noisy = true;
    Approximation mean;
    for (std::size_t i = 0; i < kBlock; ++i) {
      const bool seen = settled && (pass == Observable::Pass::atoms || sample.log_weight[i] > kLogUnderflow);
      if (i == 0 || first[i] != first[i - 1]) mean = seen ? given(first[i]) : Approximation{};
      if (!(mean.error <= kJointLaw.most_error * (std::abs(mean.value) + size))) {
        settled = false;
        mean = {};
      }
      sample.value[0][i] = mean.value;
      sample.noise[i] = mean.error;
    }
  };
  const Approximation found = product.first->distribution().expect(observable)[0];
  return settled ? found : Approximation{kNaN, kInf};
}

Approximation JointLaw::expect(const Transform& f, const std::vector<Level>& levels) const {
  allow_interrupt(spikes_.size());
  Approximation total;
  for (std::size_t first = 0; first < spikes_.size(); first += kBlock) {
    const std::size_t count = std::min(kBlock, spikes_.size() - first);
    const Block values =
        f(tabulate([&](const std::size_t i) { return spikes_[first + std::min(i, count - 1)].value; }));
    for (std::size_t i = 0; i < count; ++i)
      total.value += std::isinf(values[i]) ? values[i] : spikes_[first + i].weight * values[i];
  }
  for (const Product& product : products_) {
    const Approximation part = expect(product, f, levels);
    total += {std::isinf(part.value) ? part.value : product.weight * part.value, product.weight * part.error};
  }
  return total;
}

MeanAndVariance JointLaw::moments() const {
  std::vector<MeanAndVariance> parts;
  std::vector<double> weights;
  for (const Product& product : products_) {
    check_resolved(product, 0, kJointLaw.vague_mass, kJointLaw.probes[0]);
    std::optional<MeanAndVariance> part = g_.separable_moments(*product.first, *product.second);
    if (!part) {
      const Approximation mean = expect(product, [](const Block& g) { return g; }, {});
      const Transform squares = [&](const Block& g) {
        return each(g, [&](const double value) { return square(value - mean.value); });
      };
      part = {mean, std::isfinite(mean.value) ? expect(product, squares, {}).value : kInf};
    }
    parts.push_back(*part);
    weights.push_back(product.weight);
  }
  for (const Spike& spike : spikes_) {
    parts.push_back({{spike.value, 0}, 0});
    weights.push_back(spike.weight);
  }
  const auto share = [&](const std::size_t i, const double x) {
    return std::isfinite(x) ? weights[i] * x : x;
  };
  MeanAndVariance whole{{}, 0};
  for (std::size_t i = 0; i < parts.size(); ++i)
    whole.mean += {share(i, parts[i].mean.value), share(i, parts[i].mean.error)};
  for (std::size_t i = 0; i < parts.size(); ++i)
    whole.variance += share(i, parts[i].variance + square(parts[i].mean.value - whole.mean.value));
  if (!std::isfinite(whole.mean.value)) whole.variance = kInf;
  return whole;
}

Approximation JointLaw::risk(const Loss& loss, const double action) const {
  if (loss.traits().quadratic > 0) {
    const auto [mean, variance] = moments();
    const double miss = std::abs(error_of(mean.value, action));
    if (!std::isfinite(variance + miss)) return {continuous() || miss != 0 ? kInf : 0, 0};
    const double factor = loss.traits().quadratic;
    return {factor * (variance + square(miss)), factor * 2 * (miss + std::sqrt(variance)) * mean.error};
  }
  if (const auto known = convolved_risk(loss, action)) return known->mean;
  // A chance takes one quadrature where a mean takes two.
  if (const auto spared = spared_errors(loss); spared && convolves() && std::isfinite(action))
    return chance({action - spared->upper, action - spared->lower}, Region::outside);
  std::vector<Level> levels;
  for (const Kink& kink : loss.traits().kinks) {
    const double level = action - kink.error_for(action);
    if (std::isfinite(level)) levels.push_back({level, true});
  }
  const Transform losses = [&](const Block& g) {
    return loss.values(
        {g, filled(action), each(g, [&](const double truth) { return error_of(truth, action); }), kTie});
  };
  return expect(losses, levels);
}

}  // namespace minimaxr
