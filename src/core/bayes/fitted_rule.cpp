// A Bayes rule as a function. A risk needs it at far more statistics than can be solved one by one, so it is
// interpolated by Chebyshev pieces. See "The rule as a function" in docs/methods.md.
#include "core/bayes/bayes_rule.h"
#include "core/bayes/step_rule.h"

namespace minimaxr {
namespace {

struct FittedRuleSettings {
  // Hints, in standard errors.
  double hints_from = 16;       // a prior nearer to 0 needs none, as the fit's first pieces are narrow there
  double first_hint = 4;        // from the prior's outermost features; the distance then doubles
  std::size_t most_atoms = 24;  // more make a grid, whose rule has steps too many and too small to seek out
  // The fit on log scales.
  double log_resolution = 0.25;  // the scale on which the rule is taken to vary with the log of the statistic
  double least_resolution = 1e-3;  // logarithms cost a digit or two, which a more precise model cannot spare
  double short_step = 400;      // counts; a step of a rule that is shorter is quicker to solve than to locate
  double counts_per_atom = 50;  // locating the kink that an atom makes takes at least this many actions
  double density_ulps = 8;      // the rounding assumed of a user's log density, in units of the last place
};
constexpr FittedRuleSettings kFittedRule;

// Where the rule is likely to bend: at the prior's peaks, atoms and ends, and in widening steps from those.
std::vector<double> prior_hints(const Measure& prior, const Model& model) {
  std::vector<double> places;
  for (const Measure::Atom& atom : prior.atoms) places.push_back(atom.theta);
  for (const Measure::Part& part : prior.parts) {
    append(places, {part.support.lower, part.support.upper});
    for (const FactorPtr& factor : part.factors) {
      for (const Peak& peak : factor->peaks()) places.push_back(peak.location);
    }
  }
  places.erase(
      std::remove_if(places.begin(), places.end(), [&](const double at) { return !model.reaches(at); }),
      places.end());
  // Where the data end at theta, the rule breaks at each of them.
  if (!model.regular()) return places;
  const Interval hull = finite_hull(places);
  if (!hull.bounded()) return {};
  std::vector<double> hints{hull.lower, hull.upper};
  if (model.horizon() < kInf) return hints;
  if (hull.magnitude() < kFittedRule.hints_from * model.resolution()) return {};
  for (double step = kFittedRule.first_hint * model.resolution(); step < hull.magnitude(); step *= 2)
    append(hints, {hull.lower - step, hull.upper + step});
  return hints;
}

// The posterior can change abruptly wherever a user's density breaks at one of the prior's atoms, however
// close two such places are. So each is a hint, and so is a point between each two.
std::vector<double> density_hints(const Measure& prior, const Model& model) {
  if (!model.black_box() || prior.atoms.empty() || prior.atoms.size() > kFittedRule.most_atoms) return {};
  std::vector<double> places;
  const auto add_breaks = [&](const ContinuousModel& density) {
    if (!density.breaks_move()) return;
    for (const Measure::Atom& atom : prior.atoms) append(places, density.breaks(atom.theta));
  };
  dispatch(model, add_breaks, [](const Model&) {});
  sort_unique(places);
  for (std::size_t i = places.size(); i > 1; --i)
    places.push_back(Interval{places[i - 2], places[i - 1]}.middle());
  return places;
}

// A rule in a scale family is needed over dozens of octaves, and is close to a power law in most. One piece
// of a fit on log scales serves a dozen of them.
BatchFunction fit_on_log_scales(const BayesRule& rule, const double slack, const Model& model,
                                std::vector<double> hints) {
  const BatchFunction of_log = [=](std::vector<double> t) {
    for (double& value : t) value = std::exp(value);
    Values logs;
    for (const Action& action : rule.at(t)) {
      if (std::isfinite(logs.values.emplace_back(std::log(action.value))))
        logs.noise = std::max(logs.noise, std::max(slack, action.error) / action.value);
    }
    return logs;
  };
  for (double& hint : hints) hint = std::log(model.statistic(hint));
  Sampling sampling({}, kFittedRule.log_resolution, hints);
  sampling.doubling = false;
  return [rule, curve = std::make_shared<Piecewise>(of_log, sampling.built_in())](
             const std::vector<double>& statistics) {
    Values estimates{statistics};
    for (double& value : estimates.values) {
      const Point t{std::log(value), 0};
      const Piece& piece = curve->piece_at(t);
      // A constant piece may equal an atom of the prior, and exp(log()) would break that tie.
      if (piece.flat()) {
        value = rule.at(std::exp(piece.span.middle())).value;
        continue;
      }
      value = std::exp(piece.minus(t, 0));
      const double relative = piece.error + kEpsilon * (std::abs(t.anchor) + std::abs(std::log(value)));
      if (std::isfinite(relative * value)) estimates.noise = std::max(estimates.noise, relative * value);
    }
    return estimates;
  };
}

}  // namespace

// How far the rounding of a user's density moves the action under a discrete prior. With heavy tails the rule
// tends to the prior's own action, which may be 0, so a fit to a relative tolerance would try to follow that
// noise.
double BayesRule::rounding_error(const double statistic) const {
  if (!problem_.model->black_box() || problem_.model->discrete() || !prior_.parts.empty()) return 0;
  const Distribution updated(prior_.times(problem_.model->likelihood(statistic)));
  if (!std::isfinite(updated.log_mass())) return 0;
  const double spread = Posterior(updated, *problem_.estimand).moments()[1] * std::sqrt(updated.variance());
  const double error = kFittedRule.density_ulps * kEpsilon * (1 + std::abs(updated.log_mass())) * spread /
                       updated.support().width();
  return std::isfinite(error) ? error : 0;
}

Rule BayesRule::rule(const double slack) const {
  const BatchFunction direct = [self = *this, slack](const std::vector<double>& statistics) {
    Values estimates{{}, slack};
    if (!statistics.empty())
      estimates.noise +=
          std::min(self.rounding_error(statistics.front()), self.rounding_error(statistics.back()));
    for (const Action& action : self.at(statistics)) {
      estimates.values.push_back(action.value);
      estimates.noise = std::max(estimates.noise, action.error);
    }
    return estimates;
  };
  const Function action = [this](const double statistic) { return at(statistic).value; };
  if (const auto steps = summary_.of ? std::vector<Segment>() : bayes_steps(problem_, prior_, action);
      !steps.empty()) {
    Rule rule = straight_rule(problem_, steps);
    rule.at = direct;
    return rule;
  }
  const Model& model = *problem_.model;
  std::vector<double> hints = prior_hints(prior_, model);
  append(hints, density_hints(prior_, model));
  // A loss that jumps away from the truth needs every digit of the rule.
  const bool logged = problem_.shortcuts && model.scale_family() &&
                      model.resolution() > kFittedRule.least_resolution && actions_.range.lower >= 0 &&
                      (!problem_.loss->jumps() || problem_.loss->traits().exact_match);
  Rule rule = sampled_rule(problem_, logged ? fit_on_log_scales(*this, slack, model, hints) : direct,
                           Rule::Source::computed, hints);
  rule.at = direct;
  // A predicted count steps up every n counts of the total, and a fit would spend more on locating each step.
  const bool short_steps =
      problem_.loss->traits().whole_actions &&
      model.statistic(0.5) < kFittedRule.short_step * model.one_observation()->statistic(0.5);
  // So it would on the kink that each atom makes under a loss with kinks.
  const Interval& thetas = problem_.space.range;
  const bool many_kinks = prior_.parts.empty() && !problem_.loss->traits().kinks.empty() &&
                          std::abs(model.statistic(thetas.upper) - model.statistic(thetas.lower)) <
                              kFittedRule.counts_per_atom * static_cast<double>(prior_.atoms.size());
  // The likelihood is defined and smooth between the counts too.
  if (!short_steps && !many_kinks) interpolate_counts(rule, model);
  return rule;
}

}  // namespace minimaxr
