// The posterior mean, quantiles and mode: the Bayes actions under squared, linear and zero-one loss.
#include <map>
#include <numeric>

#include "core/bayes/posterior.h"
#include "core/measure/summary.h"

namespace minimaxr {
namespace {

struct PosteriorSummarySettings {
  double heavy_tail_error = 1e-8;  // a larger bound on a mean, in standard deviations, is reported as it is
  double step_tail = 1e-15;        // the probability in each tail in which an estimand's steps are not sought
  double mass_error = 1e-13;       // the usual relative error of a tail
  // Newton's method for a quantile.
  double tolerance = kSummaryError / 100;  // in scales of the highest peak
  int newton_steps = 4;                    // before the bracketing method takes over
  double clearance = 1e3;                  // from any break of the density, in tolerances
  double longest_last_step = 1e6;          // in tolerances: the error of a longer step is not predicted
};
constexpr PosteriorSummarySettings kPosteriorSummary;

// Newton's method from the guess, if the density is smooth between its neighbours and it stays there.
std::optional<double> quantile_near(const Guess& guess, const Distribution& distribution, const double p,
                                    const double complement, const double tolerance) {
  const std::vector<double> breaks = breaks_of(distribution);
  const double margin = kPosteriorSummary.clearance * tolerance + 2 * kTie * guess.between.magnitude();
  const Interval open{guess.between.lower - margin, guess.between.upper + margin};
  if (std::any_of(breaks.begin(), breaks.end(), [&](const double at) { return open.contains(at); }))
    return std::nullopt;
  double q = guess.value;
  double excess = p <= complement ? distribution.probability({-kInf, q}) - p
                                  : complement - distribution.probability({q, kInf});
  for (int iteration = 0; iteration < kPosteriorSummary.newton_steps; ++iteration) {
    const double density = std::exp(distribution.log_density(q));
    const double step = -excess / density;
    // Where the density is too low for the mass to fix the quantile, there may be many.
    if (!open.contains(q + step) || !(density * tolerance > kEpsilon * std::min(p, complement))) break;
    if (std::abs(step) < kPosteriorSummary.longest_last_step * tolerance &&
        square(step) * std::abs(distribution.log_density_slope(q)) < tolerance)
      return q + step;
    const double next = q + step;
    excess += std::copysign(distribution.continuous_mass({std::min(q, next), std::max(q, next)}), step);
    q = next;
  }
  return std::nullopt;
}

// The standard deviation, from a mean square and a mean.
double spread_of(const Integrals& sums) {
  return std::isfinite(sums[0].value) ? std::sqrt(std::max(0.0, sums[0].value - square(sums[1].value)))
                                      : kInf;
}

}  // namespace

double Posterior::typical() const {
  const std::vector<Measure::Atom>& atoms = distribution_.atoms();
  const auto heaviest = std::max_element(
      atoms.begin(), atoms.end(), [](const auto& a, const auto& b) { return a.log_mass < b.log_mass; });
  const double value =
      estimand_.at(distribution_.continuous() ? distribution_.peaks().front().location : heaviest->theta);
  return std::isfinite(value) ? value : 0;
}

// The mean square and the mean of the errors that `center` makes.
Integrals Posterior::errors_about(const double center) const {
  struct NoLoss final : Loss {
    NoLoss() : Loss({}) {}
    Block values(const Errors&) const override { return {}; }
  };
  return expect(NoLoss(), center, 2, [](const Errors& errors, IntegrandSample& sample) {
    sample.value[0] = each(errors.error, square);
    sample.value[1] = errors.error;
  });
}

std::array<double, 2> Posterior::moments() const {
  if (of_theta()) return {distribution_.mean(), std::sqrt(distribution_.variance())};
  const double center = typical();
  const Integrals sums = errors_about(center);
  return {center - sums[1].value, spread_of(sums)};
}

std::optional<Action> Posterior::mean() const {
  const auto usual_error = [&](const double sd) {
    return distribution_.continuous() ? kSummaryError * sd : 0;
  };
  if (of_theta() && std::isfinite(distribution_.variance()))
    return Action::within(distribution_.mean(), usual_error(std::sqrt(distribution_.variance())));
  const double center = typical();
  const Integrals sums = errors_about(center);
  const auto [excess, bound] = sums[1];
  if (!std::isfinite(excess + bound)) return std::nullopt;
  const double sd = spread_of(sums);
  const bool usual =
      sd < kInf && (bound <= kPosteriorSummary.heavy_tail_error * sd || !distribution_.continuous());
  return Action::within(center - excess, usual ? usual_error(sd) : bound);
}

Action Posterior::quantile(const double p, const double complement) const {
  const double scale = distribution_.continuous() ? distribution_.peaks().front().scale : 0;
  const double tolerance = kPosteriorSummary.tolerance * scale;
  // Between two peaks the density may be so low that the rounding of the mass moves the quantile visibly.
  const auto error_at = [&](const double q) {
    const bool valley = distribution_.atoms().empty() && distribution_.peaks().size() > 1 && std::isfinite(q);
    const double moved = valley ? kPosteriorSummary.mass_error * std::min(p, complement) /
                                      std::exp(distribution_.log_density(q))
                                : 0;
    return std::max(kSummaryError * scale, moved < scale ? moved : 0);
  };
  if (const auto q = guess_ && scale > 0 ? quantile_near(*guess_, distribution_, p, complement, tolerance)
                                         : std::nullopt)
    return Action::within(*q, error_at(*q));
  const Interval range = minimaxr::quantile(distribution_, p, complement);
  return Action{range.middle(), range.width() == 0, error_at(range.middle())};
}

std::optional<Action> Posterior::quantile_of_atoms(const double p, const double complement) const {
  Measure image{distribution_.atoms(), {}};
  const std::vector<double> values = estimand_.at(breaks_of(distribution_));
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!std::isfinite(values[i])) return std::nullopt;
    image.atoms[i].theta = values[i];
  }
  const Interval range = minimaxr::quantile(Distribution(image), p, complement);
  return Action{range.middle(), range.width() <= kTie * range.magnitude()};
}

// The atoms, and if the estimand is a step function, the mass on each step as one more.
std::vector<Measure::Atom> Posterior::point_masses() const {
  std::vector<Measure::Atom> atoms = distribution_.atoms();
  if (of_theta() || !distribution_.continuous()) return atoms;
  const double tail = kPosteriorSummary.step_tail;
  const Interval bulk{minimaxr::quantile(distribution_, tail, 1 - tail).lower,
                      minimaxr::quantile(distribution_, 1 - tail, tail).upper};
  std::vector<Interval> steps;
  bool stepped = bulk.width() > 0;
  estimand_.curve().for_each_piece({bulk.lower, 0}, {bulk.upper, 0}, [&](const Piece& piece) {
    steps.push_back(piece.span.meet(bulk));
    return stepped = stepped && piece.flat();
  });
  if (!stepped) return atoms;
  for (const Interval& step : steps)
    atoms.push_back({step.middle(), std::log(distribution_.continuous_mass(step))});
  return atoms;
}

Action Posterior::mode() const {
  const std::vector<Measure::Atom> atoms = point_masses();
  if (atoms.empty()) {
    const Minimum top = density_mode(distribution_);
    const Action theta{top.range.lower, top.unique, top.error};
    const std::vector<double> values =
        estimand_.at({theta.value, distribution_.support().clamp(theta.value + theta.error)});
    return {values[0], theta.unique, std::abs(error_of(values[0], values[1]))};
  }
  std::vector<double> theta(atoms.size());
  std::transform(atoms.begin(), atoms.end(), theta.begin(), [](const auto& atom) { return atom.theta; });
  const std::vector<double> values = estimand_.at(theta);
  std::vector<std::size_t> order(atoms.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](const std::size_t a, const std::size_t b) { return values[a] < values[b]; });
  const double top = std::max_element(atoms.begin(), atoms.end(), [](const auto& a, const auto& b) {
                       return a.log_mass < b.log_mass;
                     })->log_mass;
  std::vector<double> distinct;
  std::map<double, double> mass;
  for (const std::size_t i : order) {
    if (distinct.empty() || values[i] - distinct.back() > kTie * std::abs(values[i]))
      distinct.push_back(values[i]);
    mass[distinct.back()] += std::exp(atoms[i].log_mass - top);
  }
  const Minimum best = minimise_over([&](const double value) { return -mass[value]; }, distinct);
  return {best.range.lower, best.unique};
}

}  // namespace minimaxr
