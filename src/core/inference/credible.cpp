#include "core/inference/credible.h"

#include "core/measure/summary.h"
#include "core/numerics/minimise.h"
#include "core/problem/one_sided_loss.h"

namespace minimaxr {
namespace {

struct CredibleSettings {
  int splits = 16;  // of the excluded probability between the tails, tried under a posterior of any shape
  double split_tolerance = 1e-12;  // of the split that makes the length least, as a share of that probability
  double accuracy = 1e-10;         // of the ends of the shortest interval, as a share of its length
  int newton_steps = 8;            // before a root of the split takes over
  double last_change =
      1e-7;  // of the log densities, and as a share of the length; Newton's method leaves its square
  double no_slope = 1e-7;  // the same where only lengths can be compared
};
constexpr CredibleSettings kCredible;

// The posterior distribution of the estimand. `direction` is as in `Estimand::direction()`.
class EstimandPosterior {
 public:
  EstimandPosterior(const Posterior& posterior, const Estimand& estimand, const double direction)
      : posterior_(posterior), theta_(posterior.distribution()), estimand_(estimand), direction_(direction) {}

  // The innermost value that leaves no more than `tail` beyond it on one side.
  double end(const double tail, const double side) const {
    if (direction_ != 0) return estimand_.at(theta_end(tail, direction_ * side));
    if (!theta_.continuous()) {
      std::vector<double> theta;
      std::vector<double> mass;
      for (const Measure::Atom& atom : theta_.atoms()) {
        theta.push_back(atom.theta);
        mass.push_back(std::exp(atom.log_mass));
      }
      return innermost(Distribution(Measure::of(estimand_.at(theta), mass)), tail, side);
    }
    // The values on a stretch of theta that leaves out half of `tail` bracket the end.
    const Interval bracket = estimand_.range({{theta_end(tail / 4, -1), theta_end(tail / 4, 1)}, {}});
    const Function excess = [&](const double value) { return beyond(value, side) - tail; };
    const double outer = side > 0 ? bracket.upper : bracket.lower;
    const double inner = side > 0 ? bracket.lower : bracket.upper;
    const Evaluated from{inner, excess(inner)};
    const Evaluated to{outer, excess(outer)};
    return from.y <= 0 ? inner : to.y >= 0 ? outer : find_root(excess, from, to);
  }

  // Minimises the length over the share of `excluded` that lies below the interval.
  Action shortest_end(const double excluded, const double side) const {
    const auto interval = [&](const double below) {
      return Interval{end(below, -1), end(excluded - below, 1)};
    };
    Objective length{[&](const double below) { return interval(below).width(); }};
    const bool smooth = direction_ != 0 && theta_.atoms().empty();
    // The length falls while the density is higher at the upper end than at the lower.
    if (smooth) {
      length.slope = [&](const double below) {
        return error_of(log_density_at(excluded - below, 1), log_density_at(below, -1));
      };
    }
    const bool one_peak = smooth && estimand_.identity() && theta_.peaks().size() == 1;
    const std::optional<Interval> level = one_peak ? level_ends(excluded) : std::nullopt;
    const Interval found =
        level ? *level
              : interval(one_peak ? root_or_end(length.slope, excluded)
                                  : minimise(length, splits_of(excluded), {0, excluded}).range.middle());
    const double accuracy = !theta_.continuous() ? 0 : smooth ? kCredible.accuracy : kCredible.no_slope;
    return Action::within(side > 0 ? found.upper : found.lower,
                          found.bounded() ? accuracy * found.width() : 0);
  }

 private:
  // Newton's method for two ends of equal density, from those of equal tails. Nothing if an end reaches a
  // break.
  std::optional<Interval> level_ends(const double excluded) const {
    Interval ends{theta_end(excluded / 2, -1), theta_end(excluded / 2, 1)};
    Interval smooth;
    for (const double edge : theta_.edges()) {
      if (ends.contains(edge)) return std::nullopt;
      smooth = smooth.meet(edge < ends.lower ? Interval{edge, kInf} : Interval{-kInf, edge});
    }
    double outside = excluded;
    for (int iteration = 0; iteration < kCredible.newton_steps; ++iteration) {
      const std::array<double, 2> logs{theta_.log_density(ends.lower), theta_.log_density(ends.upper)};
      const std::array<double, 2> slopes{theta_.log_density_slope(ends.lower),
                                         theta_.log_density_slope(ends.upper)};
      if (!(slopes[0] > 0 && slopes[1] < 0)) break;
      const std::array<double, 2> densities{std::exp(logs[0]), std::exp(logs[1])};
      // Each end moves to where its log density would be `common`, which is chosen to restore the mass.
      const std::array<double, 2> rates{densities[0] / slopes[0], -densities[1] / slopes[1]};
      const double shortfall = outside * std::log(excluded / outside);
      const double common = (shortfall + rates[0] * logs[0] + rates[1] * logs[1]) / (rates[0] + rates[1]);
      const Interval next{ends.lower + (common - logs[0]) / slopes[0],
                          ends.upper + (common - logs[1]) / slopes[1]};
      if (!smooth.surrounds(next.lower) || !smooth.surrounds(next.upper) || !(next.width() > 0)) break;
      if (std::abs(common - logs[0]) + std::abs(common - logs[1]) < kCredible.last_change &&
          std::abs(next.lower - ends.lower) + std::abs(next.upper - ends.upper) <
              kCredible.last_change * next.width())
        return next;
      ends = next;
      outside = theta_.continuous_mass({-kInf, ends.lower}) + theta_.continuous_mass({ends.upper, kInf});
    }
    return std::nullopt;
  }

  // Where a rising slope passes 0, between 0 and `excluded`.
  static double root_or_end(const Function& slope, const double excluded) {
    const Evaluated first{0, slope(0)};
    if (first.y >= 0) return 0;
    const Evaluated last{excluded, slope(excluded)};
    return last.y <= 0 ? excluded : find_root(slope, first, last, kCredible.split_tolerance * excluded);
  }

  // Probabilities below the interval to try: an even spread, and those that put an end on an atom.
  std::vector<double> splits_of(const double excluded) const {
    std::vector<double> splits;
    for (int i = 0; i <= kCredible.splits; ++i) splits.push_back(excluded * i / kCredible.splits);
    for (const Measure::Atom& atom : theta_.atoms()) {
      for (const double below :
           {beyond(estimand_.at(atom.theta), -1), excluded - beyond(estimand_.at(atom.theta), 1)}) {
        if (below > 0 && below < excluded) splits.push_back(below);
      }
    }
    return splits;
  }

  // The probability that the estimand lies strictly on one side of a value.
  double beyond(const double value, const double side) const {
    return posterior_.risk(OneSidedLoss({-side, OneSided::Tie::spared}), value).value;
  }

  static double innermost(const Distribution& distribution, const double tail, const double side) {
    return side > 0 ? quantile(distribution, 1 - tail, tail).lower
                    : quantile(distribution, tail, 1 - tail).upper;
  }
  double theta_end(const double tail, const double side) const { return innermost(theta_, tail, side); }

  // The estimand's log density at such an end.
  double log_density_at(const double tail, const double side) const {
    const double theta = theta_end(tail, direction_ * side);
    if (!std::isfinite(theta)) return -kInf;
    return theta_.log_density(theta) - std::log(std::abs(estimand_.curve().slope(theta)));
  }

  const Posterior& posterior_;
  const Distribution& theta_;
  const Estimand& estimand_;
  double direction_;
};

}  // namespace

BayesRule credible_rule(const Problem& problem, const Measure& prior, const CredibleBound& bound) {
  const std::shared_ptr<const Estimand> estimand = problem.estimand;
  const auto summary = [=, direction = estimand->direction(problem.space)](const Posterior& posterior) {
    const EstimandPosterior values(posterior, *estimand, direction);
    if (bound.shortest) return values.shortest_end(bound.excluded, bound.side);
    const double tail = bound.excluded / 2;
    if (const Distribution& theta = posterior.distribution(); posterior.of_theta() && theta.continuous()) {
      const Action end =
          bound.side > 0 ? posterior.quantile(1 - tail, tail) : posterior.quantile(tail, 1 - tail);
      if (end.unique || theta.atoms().empty()) return end;
    }
    const double end = values.end(tail, bound.side);
    const double spread = posterior.distribution().continuous() ? std::abs(end - posterior.typical()) : 0;
    return Action::within(end, std::isfinite(spread) ? kSummaryError * spread : 0);
  };
  return {problem, prior, {summary, bound.shortest ? Monotone::unknown : Monotone::as_quantiles}};
}

}  // namespace minimaxr
