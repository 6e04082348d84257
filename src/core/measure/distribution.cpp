#include "core/measure/distribution.h"

#include "core/measure/peaks.h"
#include "core/numerics/host.h"
#include "core/numerics/interrupt.h"
#include "core/numerics/special.h"

namespace minimaxr {
namespace {

struct NormaliseSettings {
  double step_ratio = 1e6;  // towards a far end of a range; it leaves a probe well within the previous step
  double point_roundings = 8;     // a peak narrower than this many roundings of theta may be an atom,
  double point_clearance = 1e-9;  // if it is this far, relatively, from the ends of the support,
  double point_fall = 1e6;        // or its log density falls by this much over that distance
  double most_error = 1e-3;       // a mass with a larger relative error is refused,
  double noisy = 1e-5;            // unless the density's own relative error is above this
  double looseness = 16;          // the error estimate of the mass is divided by this,
  double most_inherited = 2e-12;  // and capped here, before later integrals inherit it
  double atom_roundings = 32;     // the error of an atom's term
};
constexpr NormaliseSettings kNormalise;

// One atom or part, before the whole is normalised.
struct Component {
  double log_height;  // can be huge, so it is not added to the width
  double log_width;
  Point mean;
  double variance;
};

// The landmarks within a range. A finite end far out in a tail is reached in widening steps, since the
// probes of a single panel would pass over the mass at its near end.
std::vector<Point> clip(const std::vector<Point>& landmarks, const Interval& range, const double scale) {
  std::vector<Point> kept{{range.lower, 0}};
  const auto keep = [&](const Point& at) {
    if (at.from(range.lower) > 0 && at.from(range.upper) < 0) kept.push_back(at);
  };
  const auto approach = [&](const Point& from, const double end, const double side) {
    const double distance = -side * from.from(end);
    double step = kNormalise.step_ratio * std::max(scale, kEpsilon * std::abs(from.value()));
    for (; step < distance / 2 && distance < kInf; step *= kNormalise.step_ratio)
      keep(from.moved(side * step));
  };
  if (std::isinf(landmarks.front().anchor)) approach(landmarks[1], range.lower, -1);
  std::reverse(kept.begin() + 1, kept.end());
  for (std::size_t i = 1; i + 1 < landmarks.size(); ++i) keep(landmarks[i]);
  if (std::isinf(landmarks.back().anchor)) approach(landmarks[landmarks.size() - 2], range.upper, 1);
  // A ray takes its length from the panel before it, so a tail beyond every landmark needs one of its own.
  if (kept.size() == 1 && std::isinf(range.lower) != std::isinf(range.upper)) {
    const bool upper = std::isinf(range.upper);
    const double end = upper ? range.lower : range.upper;
    const Point& last = landmarks[upper ? landmarks.size() - 2 : 1];
    keep({end, (upper ? 1 : -1) * std::max(scale, std::abs(last.from(end)))});
  }
  kept.push_back({range.upper, 0});
  return kept;
}

Observable constant_one() {
  Observable one{
      1, [](const Nodes&, Observable::Pass, IntegrandSample& sample) { sample.value[0] = filled(1); }};
  one.cheap = true;
  return one;
}

}  // namespace

Distribution::Distribution(const Measure& measure) : atoms_(measure.atoms) {
  std::vector<Component> components;
  for (const Measure::Part& density : measure.parts) {
    Part part{density, find_peaks(density), {}};
    if (part.peaks.empty()) continue;
    const auto [center, scale] = part.peaks.front();
    part.landmarks = make_landmarks(part.peaks, density.support, Tails::to_underflow, density.factors);
    double log_height = density.log_weight;
    for (const FactorPtr& factor : density.factors) {
      log_height += factor->log_value(center);
      // At a peak the slopes of the log factors cancel, but their rounding errors do not.
      const double step =
          std::min({scale, center - density.support.lower, density.support.upper - center}) / 2;
      const double log_change =
          std::abs(factor->log_ratio(Nodes::at(Point{center, step}), center, Accuracy::rough)[0]);
      part.rounding += factor->accuracy(center) + (std::isfinite(log_change) ? 8 * kEpsilon * log_change : 0);
    }
    part.density.log_weight = -std::log(scale);
    Observable powers{
        3, [at = center, unit = scale](const Nodes& theta, Observable::Pass, IntegrandSample& sample) {
          sample.value[0] = filled(1);
          sample.value[1] = each(theta.from(at), [=](const double step) { return step / unit; });
          sample.value[2] = each(sample.value[1], square);
        }};
    powers.cheap = true;
    const auto [mass, first, second] = integrate_part(part, powers, {});
    // A bell so much narrower than the spacing of the doubles that it cannot be integrated is a point.
    const Interval near{center - kNormalise.point_clearance * std::abs(center),
                        center + kNormalise.point_clearance * std::abs(center)};
    // Beside an end it must fall away as no pole does.
    const auto is_clear = [&, at = center](const double side, const double other) {
      return density.support.surrounds(side) ||
             (density.support.surrounds(other) &&
              log_ratio(density, Nodes::at(Point{other, 0}), at, Accuracy::full)[0] < -kNormalise.point_fall);
    };
    if (!(mass.value > 0 && mass.value < kInf) &&
        scale < kNormalise.point_roundings * kEpsilon * std::abs(center) &&
        is_clear(near.lower, near.upper) && is_clear(near.upper, near.lower)) {
      atoms_.push_back({center, log_height + std::log(scale)});
      continue;
    }
    if (mass.value == 0) continue;
    if (mass.error > kNormalise.most_error * mass.value && part.rounding < kNormalise.noisy) {
      throw Failure(
          "The density cannot be normalised: its integral diverges, or converges too slowly to tell.",
          "Use a proper prior with lighter tails.");
    }
    // Every later integral is divided by this one, whose error estimate is a loose bound.
    if (mass.value < kInf)
      part.rounding += std::min(kNormalise.most_inherited, mass.error / mass.value / kNormalise.looseness);
    const double shift = first.value / mass.value;
    const double spread =
        std::isfinite(second.value) ? std::max(0.0, second.value / mass.value - square(shift)) : kInf;
    components.push_back({log_height,
                          std::log(scale) + std::log(mass.value),
                          {center, scale * shift},
                          square(scale) * spread});
    parts_.push_back(std::move(part));
  }
  std::sort(atoms_.begin(), atoms_.end(), [](const auto& a, const auto& b) { return a.theta < b.theta; });
  components.insert(components.begin(), atoms_.size(), {});
  std::transform(atoms_.begin(), atoms_.end(), components.begin(), [](const Measure::Atom& atom) {
    return Component{atom.log_mass, 0, {atom.theta, 0}, 0};
  });
  if (components.empty()) return;

  const Component top =
      *std::max_element(components.begin(), components.end(), [](const Component& a, const Component& b) {
        return a.log_height + a.log_width < b.log_height + b.log_width;
      });
  log_mass_ = top.log_height + top.log_width;
  if (!std::isfinite(log_mass_)) return;
  const auto log_share = [&](const Component& component) {
    return (component.log_height - top.log_height) + (component.log_width - top.log_width);
  };
  double total = 0;
  for (const Component& component : components) total += std::exp(log_share(component));
  const double log_total = std::log(total);
  log_mass_ += log_total + measure.log_scale;

  double shift = 0;
  const auto distance = [&](const Component& component) { return component.mean.from(top.mean.anchor); };
  for (const Component& component : components)
    shift += weighted(log_share(component) - log_total, distance(component));
  mean_ = top.mean.anchor + shift;
  variance_ = 0;
  for (std::size_t i = 0; i < components.size(); ++i) {
    const double log_weight = log_share(components[i]) - log_total;
    variance_ += std::isfinite(shift)
                     ? weighted(log_weight, components[i].variance + square(distance(components[i]) - shift))
                     : kInf;
    if (i < atoms_.size()) {
      atoms_[i].log_mass = log_weight;
    } else {
      parts_[i - atoms_.size()].density.log_weight = log_weight - components[i].log_width;
    }
  }
}

Integrals Distribution::integrate_part(const Part& part, const Observable& observable,
                                       const Interval& range) {
  const Interval within = range.meet(part.density.support);
  if (!(within.width() > 0)) return {};
  Integrand integrand;
  integrand.channels = observable.channels;
  integrand.cheap = observable.cheap;
  integrand.sample = [&](const Nodes& theta, const Accuracy accuracy, IntegrandSample& sample) {
    sample.log_weight = each(log_ratio(part.density, theta, part.peaks.front().location, accuracy),
                             [&](const double ratio) { return ratio + part.density.log_weight; });
    sample.rounding = part.rounding;
    observable.sample(theta, accuracy == Accuracy::rough ? Observable::Pass::rough : Observable::Pass::fine,
                      sample);
  };
  integrand.find_cuts = [&](const Point& from, const Point& to, std::vector<Cut>& cuts) {
    for (const FactorPtr& factor : part.density.factors) factor->find_cuts(from, to, cuts);
    if (observable.find_cuts) observable.find_cuts(from, to, cuts);
  };
  return integrate(
      integrand, clip(observable.outgrows_tails ? make_landmarks(part.peaks, part.density.support,
                                                                 Tails::past_underflow, part.density.factors)
                                                : part.landmarks,
                      within, part.peaks.front().scale));
}

Integrals Distribution::expect_continuous(const Observable& observable, const Interval& range) const {
  Integrals total{};
  for (const Part& part : parts_) {
    const Integrals share = integrate_part(part, observable, range);
    for (std::size_t k = 0; k < observable.channels; ++k) total[k] += share[k];
  }
  return total;
}

Integrals Distribution::expect(const Observable& observable, const Interval& range) const {
  allow_interrupt(atoms_.size());
  Integrals total = expect_continuous(observable, range);
  for (std::size_t first = 0; first < atoms_.size(); first += kBlock) {
    const auto atom = [&](const std::size_t i) { return atoms_[std::min(first + i, atoms_.size() - 1)]; };
    IntegrandSample sample;
    sample.log_weight = tabulate([&](const std::size_t i) { return atom(i).log_mass; });
    observable.sample(Nodes::at(tabulate([&](const std::size_t i) { return atom(i).theta; })),
                      Observable::Pass::atoms, sample);
    for (std::size_t i = 0; i < std::min(kBlock, atoms_.size() - first); ++i) {
      const double theta = atom(i).theta;
      if (std::abs(range.clamp(theta) - theta) > kTie * std::abs(theta)) continue;
      for (std::size_t k = 0; k < observable.channels; ++k) {
        const double term = weighted(sample.log_weight[i], sample.value[k][i], k == 0 && sample.logged);
        total[k].value += term;
        if (!std::isfinite(term)) continue;
        total[k].error += kNormalise.atom_roundings * kEpsilon * std::abs(term) +
                          (k == 0 && sample.noisy ? weighted(sample.log_weight[i], sample.noise[i]) : 0);
      }
    }
  }
  return total;
}

double Distribution::log_expectation(const FactorPtr& factor) const {
  Measure measure{atoms_, {}};
  for (const Part& part : parts_) {
    Measure::Part& density = measure.parts.emplace_back(part.density);
    for (const FactorPtr& own : density.factors)
      density.log_weight -= own->log_value(part.peaks.front().location);
  }
  return Distribution(measure.times(factor)).log_mass();
}

double Distribution::probability(const Interval& range) const {
  return std::min(1.0, expect(constant_one(), range)[0].value);
}

double Distribution::continuous_mass(const Interval& range) const {
  return expect_continuous(constant_one(), range)[0].value;
}

double Distribution::log_density(const Part& part, const double theta) {
  if (!part.density.support.contains(theta)) return -kInf;
  return part.density.log_weight +
         log_ratio(part.density, Nodes::at(Point{theta, 0}), part.peaks.front().location, Accuracy::full)[0];
}

double Distribution::log_density(const double theta) const {
  allow_interrupt(parts_.size());
  double total = -kInf;
  for (const Part& part : parts_) total = log_sum(total, log_density(part, theta));
  return total;
}

double Distribution::log_density_slope(const double theta) const {
  const double total = parts_.size() == 1 ? 0 : log_density(theta);
  double slope = 0;
  for (const Part& part : parts_) {
    const double share = parts_.size() == 1 ? 1 : std::exp(log_density(part, theta) - total);
    for (const FactorPtr& factor : part.density.factors)
      slope += share > 0 ? share * factor->log_slope(theta) : 0;
  }
  return slope;
}

std::vector<Peak> Distribution::peaks() const {
  std::vector<Peak> all;
  for (const Part& part : parts_) all.insert(all.end(), part.peaks.begin(), part.peaks.end());
  return all;
}

Interval Distribution::support() const {
  Interval hull = Interval::none();
  for (const Measure::Atom& atom : atoms_) hull.cover(atom.theta);
  for (const Part& part : parts_) {
    hull.cover(part.density.support.lower);
    hull.cover(part.density.support.upper);
  }
  return hull;
}

std::vector<double> Distribution::edges() const {
  std::vector<double> places;
  for (const Part& part : parts_) {
    const Interval& support = part.density.support;
    std::vector<Cut> cuts{{{support.lower, 0}}, {{support.upper, 0}}};
    for (const Peak& peak : part.peaks) {
      const Interval near = support.meet(
          {peak.location - kNegligibleZ * peak.scale, peak.location + kNegligibleZ * peak.scale});
      for (const FactorPtr& factor : part.density.factors)
        factor->find_cuts({near.lower, 0}, {near.upper, 0}, cuts);
    }
    for (const Cut& cut : cuts) {
      if (std::isfinite(cut.at.value()) && support.contains(cut.at.value())) places.push_back(cut.at.value());
    }
  }
  sort_unique(places);
  return places;
}

}  // namespace minimaxr
