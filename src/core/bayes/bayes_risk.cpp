#include "core/bayes/bayes_risk.h"

#include <numeric>

#include "core/bayes/bayes_rule.h"
#include "core/measure/summary.h"
#include "core/numerics/lattice_sum.h"
#include "core/search/sites.h"

namespace minimaxr {
namespace {

struct BayesRiskSettings {
  // Over theta.
  double most_kinked_counts = 1500;  // each count adds kinks to the risk; more are too many to cut at
  double feature_reach = 4096;       // how far the rule is looked at for detail, in standard errors
  std::size_t sites_per_panel = 9;   // of a search grid, which makes a panel three standard errors wide
  double smooth_change = 1e-6;       // a larger relative change within ties of an end is a pole or a jump
  double logged_from = 1e30;         // larger risks go to the quadrature as logarithms, against overflow
  double sample_tail = 1e-25;        // in a tail of this chance, a sum over samples may be past its limit
  // A pole of the risk at an end.
  int probe_bits = 36;         // its power is measured at 2^-36 of the end's size,
  int probe_octaves = 12;      // and this many halvings closer, which is still 16 doubles from the end
  double half_integer = 1e-6;  // a measured power this close to a multiple of 1/2 is that multiple
  // Over the counts.
  double prior_tail = 1e-18;       // the prior probability beyond the last theta whose counts are summed
  double furthest = 1e5;           // the limit on that theta, in standard errors, which bounds the work
  double panel_width = 16;         // of the first panels of the sum, in standard errors
  double every_count_up_to = 1e5;  // a user's rule may be irregular, and is checked at every count up to here
  // Over counts that grow as theta goes to 0, whose marginal distribution has a power-law tail.
  double last_count =
      0x1p40;             // the sum is extrapolated from here, where corrections to the power law are tiny
  double tail_base = 16;  // the power is measured between counts this factor apart
  double least_power = 1e-7;       // terms that fall no faster than count^-(1 + this) have an infinite sum
  double irregular_head = 0x1p13;  // a user's rule is checked at every count up to here
};
constexpr BayesRiskSettings kBayesRisk;

// Next to an end other than 0, the doubles are too coarse to follow a risk that has a pole there. This
// continues the risk between them as c |theta - end|^power.
class PoleAtEnd {
 public:
  PoleAtEnd(RiskFunction& risk, const double end, const double inward) : end_(end) {
    if (!std::isfinite(end) || end == 0 || std::isfinite(risk(end).value)) return;
    const double step = std::copysign(std::ldexp(1.0, std::ilogb(end) - kBayesRisk.probe_bits), inward);
    const double closer = std::ldexp(step, -kBayesRisk.probe_octaves);
    const double power =
        std::log2(risk(end + step).value / risk(end + closer).value) / kBayesRisk.probe_octaves;
    const double nearest = std::round(2 * power) / 2;
    if (std::isfinite(power)) power_ = std::abs(power - nearest) < kBayesRisk.half_integer ? nearest : power;
  }

  // The risk at the `exact` point, over that at the double to which it was rounded.
  double correction(const Point& exact, const double rounded) const {
    return power_ == 0 ? 1 : std::pow(exact.from(end_) / (rounded - end_), power_);
  }

 private:
  double end_;
  double power_ = 0;
};

// The integral of the risk over the prior.
Approximation over_theta(const Problem& problem, RiskFunction& risk, const Distribution& prior) {
  const Interval support = prior.support();
  std::vector<double> landmarks;
  std::vector<PoleAtEnd> poles;
  if (prior.continuous()) {
    const RiskFeatures features = risk.features(kBayesRisk.feature_reach);
    const double tail = kBayesRisk.sample_tail;
    if (!features.sums.empty() && features.load(quantile(prior, 1 - tail, tail).upper) > 1)
      throw TooManyOutcomes();
    const Grid grid = make_grid(problem, features, support);
    const std::size_t stride = kBayesRisk.sites_per_panel;
    for (std::size_t i = stride; i + stride / 2 < grid.theta.size(); i += stride)
      landmarks.push_back(grid.theta[i]);
    poles = {{risk, support.lower, 1}, {risk, support.upper, -1}};
  }
  // A density can have appreciable mass within rounding of its end. The risk there is taken just inside,
  // since at the end itself an estimate could tie with theta.
  const auto clear_of = [&](const double end, const double side) {
    const double gap = std::min(2 * kTie * std::abs(end), support.width() / 4);
    return std::nextafter(std::isfinite(end) ? end + side * gap : end, side * kInf);
  };
  const Interval inside{clear_of(support.lower, 1), clear_of(support.upper, -1)};

  // The error that this causes.
  const auto displacement = [&](const double theta, const double value) {
    const double end = theta == inside.lower ? support.lower : support.upper;
    if (inside.surrounds(theta) || end == 0 || !std::isfinite(end)) return 0.0;
    const double change = std::abs(risk(inside.clamp(theta + (theta - end))).value - value);
    // A pole is corrected for, and beside a jump the risk is constant.
    return change < kBayesRisk.smooth_change * std::abs(value) ? change : 0;
  };

  Observable observable;
  observable.outgrows_tails = problem.loss->traits().outgrows_tails;
  observable.sample = [&](const Nodes& nodes, const Observable::Pass pass, IntegrandSample& sample) {
    const bool atoms = pass == Observable::Pass::atoms;
    sample.noisy = true;
    Approximation value;
    double previous = kNaN;
    const Block thetas =
        atoms ? nodes.anchor : each(nodes.values(), [&](const double at) { return inside.clamp(at); });
    std::vector<double> likely;
    for (std::size_t i = 0; i < kBlock; ++i) {
      if (sample.log_weight[i] > kLogUnderflow && (i == 0 || thetas[i] != thetas[i - 1]))
        likely.push_back(thetas[i]);
    }
    if (!likely.empty()) risk.prefetch(likely);
    for (std::size_t i = 0; i < kBlock; ++i) {
      const double theta = thetas[i];
      // No finite double survives so small a weight, and an infinite risk here would only be an overflow.
      if (sample.log_weight[i] < 2 * kLogUnderflow && !atoms) {
        sample.log_weight[i] = -kInf;
        value = {};
      } else if (theta != previous) {
        try {
          value = risk(theta);
          if (!atoms) value.error += displacement(theta, value.value);
          previous = theta;
        } catch (const Breakdown& failure) {
          if (atoms || !is_negligible(sample.log_weight[i], theta)) throw;
          risk.omit(failure.subject);
          sample.log_weight[i] = -kInf;
        } catch (const TooManyOutcomes&) {
          if (atoms || !is_negligible(sample.log_weight[i], theta)) throw;
          sample.log_weight[i] = -kInf;
        }
      }
      if (value.value == kInf && sample.log_weight[i] < kLogUnderflow && !atoms) sample.log_weight[i] = -kInf;
      double factor = 1;
      for (const PoleAtEnd& pole : poles) factor *= atoms ? 1 : pole.correction(nodes[i], theta);
      sample.value[0][i] = factor * value.value;
      sample.noise[i] = factor * value.error;
    }
    if (sum([&](const std::size_t i) { return sample.value[0][i]; }) > kBayesRisk.logged_from &&
        *std::min_element(sample.value[0].begin(), sample.value[0].end()) >= 0) {
      sample.logged = true;
      sample.value[0] = each(sample.value[0], [](const double v) { return std::log(v); });
    }
  };
  observable.find_cuts = [&](const Point& from, const Point& to, std::vector<Cut>& cuts) {
    const Interval range{from.value(), to.value()};
    std::vector<Break> breaks;
    risk.find_breaks(range, breaks);
    for (const Break& place : breaks) cuts.push_back({{place.theta, 0}});
    for (auto at = std::upper_bound(landmarks.begin(), landmarks.end(), range.lower);
         at != landmarks.end() && *at < range.upper; ++at) {
      cuts.push_back({{*at, 0}});
    }
  };
  return prior.expect(observable)[0];
}

// The thetas whose counts are summed: the natural space, cut off in the prior's tail if it is unbounded.
Interval summed_thetas(const Model& model, const Distribution& prior) {
  const double tail = kBayesRisk.prior_tail;
  Interval thetas = model.natural_space();
  if (thetas.bounded()) return thetas;
  const double furthest = model.stabilise(quantile(prior, 1 - tail, tail).upper) + kUnderflowZ;
  if (!(furthest < kBayesRisk.furthest)) {
    throw Failure("The prior gives weight to more counts than can be summed under this loss.",
                  "Restrict `space`, or use a prior with a lighter tail.");
  }
  thetas.upper = model.unstabilise(furthest);
  return thetas;
}

// The last count that must be summed term by term, up to a `limit`: a user's rule need not be smooth from one
// count to the next.
double last_irregular(const Rule& rule, const double limit) {
  if (rule.source != Rule::Source::user) return 0;
  std::vector<double> counts(static_cast<std::size_t>(limit) + 1);
  std::iota(counts.begin(), counts.end(), 0.0);
  return std::min(limit, static_cast<double>(irregular_head(rule.at(counts).values)));
}

// Term by term up to `head`, and by strides between the `cuts` beyond it.
Approximation sum_between(const BatchFunction& term, std::vector<double> cuts, const double head) {
  Approximation total = lattice_sum(term, {0, head}, Summation::every_term);
  if (!std::isfinite(total.value) || head >= cuts.back()) return total;
  cuts.erase(cuts.begin(), std::upper_bound(cuts.begin(), cuts.end(), head + 1));
  cuts.insert(cuts.begin(), head + 1);
  for (std::size_t i = 1; i + 1 < cuts.size(); ++i)
    cuts[i] = std::min(cuts[i + 1], cuts[i - 1] + whole_strides(cuts[i] - cuts[i - 1]));
  return total += lattice_sum(term, cuts, Summation::screened, total.value);
}

Approximation sum_within_prior(const BatchFunction& term, const Model& model, const Rule& rule,
                               const Distribution& whole) {
  // The terms vary no faster than on the scale of the standard error.
  const Interval natural = summed_thetas(model, whole);
  const double width = model.stabilise(natural.upper) - model.stabilise(natural.lower);
  std::vector<double> cuts =
      even_points(model, natural, static_cast<std::size_t>(width / kBayesRisk.panel_width) + 2);
  for (double& cut : cuts) cut = std::round(model.statistic(cut));
  return sum_between(term, cuts,
                     cuts.back() <= kBayesRisk.every_count_up_to ? last_irregular(rule, cuts.back()) : 0);
}

// The sum of the terms beyond `last`, as the integral of the power law that they follow there.
Approximation power_tail(const BatchFunction& term, const double last) {
  const double base = kBayesRisk.tail_base;
  const std::vector<double> y = term({last, last / base, last / square(base)}).values;
  if (y[0] == 0) return {};
  const auto excess = [&](const std::size_t i) { return std::log(y[i + 1] / y[i]) / std::log(base) - 1; };
  if (!(excess(0) > kBayesRisk.least_power)) return {std::copysign(kInf, y[0]), 0};
  const double tail = y[0] * last / excess(0);
  return {tail, std::abs(tail * (excess(1) / excess(0) - 1))};
}

// For counts that grow as theta goes to 0. No panel is longer than an octave.
Approximation sum_with_power_tail(const BatchFunction& term, const Model& model, const Rule& rule,
                                  const Interval& support) {
  double last = kBayesRisk.last_count;
  dispatch(
      model, [&](const LatticeModel& counts) { last = std::min(last, counts.window_over(support).upper); },
      [](const Model&) {});
  const double head = last_irregular(rule, std::min(last, kBayesRisk.irregular_head));
  std::vector<double> cuts{head + 1};
  while (cuts.back() < last) {
    const double from = cuts.back();
    const double theta = model.unstabilise(model.stabilise(model.mle(from)) - kBayesRisk.panel_width);
    cuts.push_back(std::min({std::max(std::round(model.statistic(theta)), from + 1), 2 * from, last}));
  }
  if (head >= last) cuts = {last};
  Approximation total = sum_between(term, cuts, head);
  if (std::isfinite(total.value) && last == kBayesRisk.last_count) total += power_tail(term, last);
  return total;
}

// The sum over the counts of their marginal probability times the posterior risk. The prior's atoms are
// added separately.
Approximation over_counts(const Problem& problem, RiskFunction& risk, const Measure& prior,
                          const Distribution& whole) {
  const Model& model = *problem.model;
  const Measure continuous{{}, prior.parts, prior.log_scale};
  const BatchFunction term = [&](const std::vector<double>& counts) {
    problem.progress(kNaN);
    Values terms = risk.rule().at(counts);
    terms.noise = 0;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      double& value = terms.values[i];
      if (std::isnan(value)) throw risk.rule().undefined(counts[i]);
      const Distribution updated(continuous.times(model.likelihood(counts[i])));
      const double log_marginal = updated.log_mass() - whole.log_mass();
      const Posterior posterior(updated, problem);
      value = std::isfinite(log_marginal) ? weighted(log_marginal, posterior.risk(*problem.loss, value).value)
                                          : 0;
    }
    return terms;
  };
  const Rule& rule = risk.rule();
  Approximation total = model.excludes_zero() ? sum_with_power_tail(term, model, rule, whole.support())
                                              : sum_within_prior(term, model, rule, whole);
  for (const Measure::Atom& atom : whole.atoms()) {
    const Approximation there = risk(atom.theta);
    total += {weighted(atom.log_mass, there.value), weighted(atom.log_mass, there.error)};
  }
  return total;
}

// The prior means of the probability and the risk of a stretch of data on which the rule's arithmetic fails.
RiskFunction::LeftOut average_left_out(const RiskFunction& risk, const FailedStretches::Stretch& stretch,
                                       const Distribution& prior) {
  const Integrals means =
      prior.expect({2, [&](const Nodes& theta, Observable::Pass, IntegrandSample& sample) {
                      for (std::size_t i = 0; i < kBlock; ++i) {
                        const RiskFunction::LeftOut left = sample.log_weight[i] > kLogUnderflow
                                                               ? risk.left_out(stretch, theta[i].value())
                                                               : RiskFunction::LeftOut{};
                        sample.value[0][i] = left.chance;
                        sample.value[1][i] = left.risk;
                      }
                    }});
  return {means[0].value, means[1].value};
}

// Whether the counts give the risk more kinks than an integral over theta can be cut at, or ones that are
// singular or unknown.
bool has_rough_risk(const Problem& problem) {
  if (!problem.model->on_lattice()) return false;
  const Loss::Traits& traits = problem.loss->traits();
  const bool many = problem.model->statistic_range().upper > kBayesRisk.most_kinked_counts;
  return traits.black_box || std::any_of(traits.kinks.begin(), traits.kinks.end(), [=](const Kink& kink) {
           // A kink of slope -1 lies at a fixed estimate, and so is no kink in theta.
           return (many && kink.slope != -1) || kink.cut_at({}).kind != Cut::Kind::plain;
         });
}

// A randomised rule's Bayes risk is the mean of those of its parts.
Approximation average(const Problem& problem, RiskFunction& risk, const Measure& kept,
                      const Distribution& distribution) {
  if (const Rule& rule = risk.rule(); !rule.parts.empty()) {
    Approximation total;
    for (std::size_t i = 0; i < rule.parts.size(); ++i) {
      const Problem scored = problem.under(rule.parts[i].loss);
      RiskFunction part(scored, rule.parts[i]);
      const Approximation share = average(scored, part, kept, distribution);
      total += {rule.chances[i] * share.value, rule.chances[i] * share.error};
    }
    return total;
  }
  risk.defer_judgement();
  // Towards an end that the counts never reach, each risk is a longer sum than the one before.
  const Model& model = *problem.model;
  const bool endless = model.on_lattice() && model.excludes_zero();
  return distribution.continuous() && !risk.rule().lotteries && (endless || has_rough_risk(problem))
             ? over_counts(problem, risk, kept, distribution)
             : over_theta(problem, risk, distribution);
}

}  // namespace

Approximation bayes_risk(const Problem& problem, RiskFunction& risk, const Measure& prior) {
  const Measure kept = on_space(prior, problem);
  const Distribution distribution = proper(kept, "A Bayes risk");
  Approximation total = average(problem, risk, kept, distribution);
  const auto weigh = [&](const FailedStretches::Stretch& stretch) {
    return average_left_out(risk, stretch, distribution);
  };
  risk.judge(weigh, kNaN, total);
  if (std::isinf(total.value)) total.error = 0;
  return total;
}

}  // namespace minimaxr
