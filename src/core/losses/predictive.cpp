#include "core/losses/predictive.h"

#include "core/bayes/summary.h"
#include "core/risk/expectation.h"

namespace minimaxr {
namespace {

// Each value of the loss is a sum over the counts that a new observation can be.
constexpr double kMostOutcomes = 1e4;
// Where the counts have no end, a rarer one than this has no kink worth knowing of.
constexpr double kRare = 1e-16;

// The counts that matter in a range of theta.
Interval outcomes(const LatticeModel& model, const Interval& thetas) {
  const Interval counts{model.window(thetas.lower).lower, model.window(thetas.upper).upper};
  if (!(counts.width() <= kMostOutcomes)) {
    throw Failure(
        "At theta = " + shown(thetas.upper) + ", a new count has too many values to sum a loss over.",
        "Restrict `space` or the prior to smaller thetas, or predict under squared loss.");
  }
  return counts;
}

Loss::Traits traits_of(const Loss::Traits& inner, const Model& model, const Interval& space) {
  Loss::Traits traits{{}, 0, inner.wild, inner.opaque, inner.of_error && model.location_family()};
  const std::shared_ptr<const Model> observation = model.forecast(1).model;
  traits.actions = Space{observation->statistic_range(), {}};
  const auto* const lattice = dynamic_cast<const LatticeModel*>(observation.get());
  if (lattice == nullptr) return traits;
  const bool endless = !traits.actions->range.bounded();
  if (endless && !(space.upper <= kMostOutcomes)) return traits;
  const double last = endless ? lattice->last_count(space.upper, 1, kRare) : traits.actions->range.upper;
  for (int count = 0; count <= last; ++count) {
    const auto outcome = static_cast<double>(count);
    if (inner.exacting) traits.actions->points.push_back(outcome);
    for (const Kink& kink : inner.kinks)
      traits.kinks.push_back({kink.kind, outcome + kink.error_at(outcome), -1});
  }
  return traits;
}

}  // namespace

PredictiveLoss::PredictiveLoss(std::shared_ptr<const Loss> inner, const Model& model, const Interval& space)
    : Loss(traits_of(inner->traits(), model, space)),
      inner_(std::move(inner)),
      observation_(model.one_observation()),
      lattice_(dynamic_cast<const LatticeModel*>(observation_.get())) {
  if (!traits().of_error || inner_->traits().quadratic > 0 || hopeless()) return;
  const BatchFunction f = [this](const std::vector<double>& errors) {
    Values losses;
    for (const double error : errors) losses.values.push_back(integrated(0, error).value);
    losses.noise = 1e-13 * *std::min_element(losses.values.begin(), losses.values.end());
    return losses;
  };
  fitted_ = std::make_unique<FittedLoss>(traits(), f, observation_->sampling({}, false));
}

Estimate PredictiveLoss::integrated(const double theta, const double estimate) const {
  const Forecast forecast = observation_->forecast(theta);
  const auto& model = dynamic_cast<const ContinuousModel&>(*forecast.model);
  Integrand integrand;
  integrand.sample = [&](const Nodes& y, bool, Sample& sample) {
    sample.log_weight = model.log_density(y, forecast.theta);
    store_loss(*inner_, {y.values(), filled(estimate), each(y.from(estimate), std::negate<>())}, sample);
  };
  integrand.find_cuts = [&](const Point&, const Point&, std::vector<Cut>& cuts) {
    for (const Kink& kink : inner_->traits().kinks) {
      if (kink.slope != -1) cuts.push_back(kink.cut_at({estimate, -kink.error_for(estimate)}));
    }
  };
  std::vector<Point> landmarks = model.landmarks(forecast.theta);
  // An exponential tail need not outweigh a wild loss, so it is followed to its end.
  if (inner_->traits().wild && model.scale_family() && model.regular()) landmarks.push_back({kInf, 0});
  return integrate(integrand, landmarks)[0];
}

Block PredictiveLoss::summed(const Errors& errors) const {
  const Block truth = each(errors.truth, [&](const double t) { return lattice_->natural_space().clamp(t); });
  const auto [least, most] = std::minmax_element(truth.begin(), truth.end());
  const Interval counts = outcomes(*lattice_, {*least, *most});
  Block total{};
  for (int step = 0; step <= counts.width(); ++step) {
    const double outcome = counts.lower + step;
    const Block loss =
        inner_->values({filled(outcome), errors.estimate,
                        each(errors.estimate, [=](const double a) { return a - outcome; }), kTie});
    double log_mass = kNaN;
    for (std::size_t i = 0; i < kBlock; ++i) {
      if (i == 0 || truth[i] != truth[i - 1]) log_mass = lattice_->log_mass(outcome, truth[i]);
      total[i] += weighted(log_mass, loss[i], false);
    }
  }
  return total;
}

// The estimate less the mean of a new observation, and that observation's variance.
std::array<Block, 2> PredictiveLoss::misses(const Errors& errors) const {
  std::array<Block, 2> out{};
  Forecast forecast{observation_, kNaN};
  for (std::size_t i = 0; i < kBlock; ++i) {
    const double truth = errors.truth[i];
    if (i == 0 || truth != errors.truth[i - 1]) forecast = observation_->forecast(truth);
    const auto [bias, variance] = forecast.model->mle_error(forecast.theta);
    out[0][i] = (forecast.theta == truth ? errors.error[i] : errors.estimate[i] - forecast.theta) - bias;
    out[1][i] = variance;
  }
  return out;
}

Block PredictiveLoss::values(const Errors& errors) const {
  if (hopeless()) return inner_->values({errors.truth, errors.estimate, errors.error});
  if (const double factor = inner_->traits().quadratic; factor > 0) {
    const std::array<Block, 2> miss = misses(errors);
    return tabulate([&](const std::size_t i) { return factor * (square(miss[0][i]) + miss[1][i]); });
  }
  if (lattice_ != nullptr) return summed(errors);
  if (fitted_ && std::isfinite(sum([&](const std::size_t i) { return errors.error[i]; })))
    return fitted_->values(errors);
  return tabulate([&](const std::size_t i) {
    return std::isfinite(errors.error[i]) ? integrated(errors.truth[i], errors.estimate[i]).value
                                          : inner_->value(0, errors.error[i]);
  });
}

std::optional<Block> PredictiveLoss::slopes(const Errors& errors) const {
  const double factor = inner_->traits().quadratic;
  if (factor == 0) return std::nullopt;
  return each(misses(errors)[0], [=](const double miss) { return 2 * factor * miss; });
}

std::optional<Action> PredictiveLoss::best_action(const Belief& belief) const {
  if (hopeless()) return Action{belief.moments()[0], false};
  if (inner_->traits().quadratic > 0)
    return lattice_ != nullptr || observation_->location_family() ? belief.mean() : predicted_mean(belief);
  if (lattice_ == nullptr || traits().actions->range.bounded()) return std::nullopt;
  return best_count(belief);
}

Action PredictiveLoss::predicted_mean(const Belief& belief) const {
  const Forecast typical = observation_->forecast(belief.typical());
  const double trial = typical.theta + typical.model->mle_error(typical.theta).bias;
  if (!std::isfinite(trial)) return {kNaN};
  // The forecast is made from the rounded theta, which shows where the posterior is narrow.
  const double rounding = std::min(1e-3, kTie * std::abs(belief.typical()) / belief.moments()[1]);
  const Integrals sums = belief.expect(*this, trial, 3, [&](const Errors& errors, Sample& sample) {
    const std::array<Block, 2> miss = misses(errors);
    sample.rounding += rounding;
    sample.value = {each(miss[0], square), miss[0], miss[1]};
  });
  if (!std::isfinite(sums[0].value + sums[2].value)) return {kNaN};
  return {trial - sums[1].value, true, (1e-11 + rounding) * std::sqrt(sums[0].value)};
}

// The inner loss's own best action under the predictive distribution of the count.
Action PredictiveLoss::best_count(const Belief& belief) const {
  const Distribution& posterior = belief.distribution();
  const Interval counts = outcomes(
      *lattice_, {quantile(posterior, kRare, 1 - kRare).lower, quantile(posterior, 1 - kRare, kRare).upper});
  std::vector<double> values;
  std::vector<double> masses;
  double total = 0;
  for (int step = 0; step <= counts.width() && (total < 0.5 || masses.back() > kRare * kRare); ++step) {
    values.push_back(counts.lower + step);
    const FactorPtr likelihood = lattice_->likelihood(values.back());
    const Observable mass{1, [&](const Nodes& theta, Observable::Pass, Sample& sample) {
                            sample.value[0] = exponentials(each(
                                theta.values(), [&](const double t) { return likelihood->log_value(t); }));
                          }};
    total += masses.emplace_back(posterior.expect(mass)[0].value);
  }
  const Distribution predictive(Measure::of(values, masses));
  const Estimand count;
  const Belief about_count(predictive, count);
  const std::optional<Action> known = inner_->best_action(about_count);
  return known ? *known : about_count.minimise(*inner_, {traits().actions->range, {}});
}

}  // namespace minimaxr
