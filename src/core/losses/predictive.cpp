#include "core/losses/predictive.h"

#include "core/risk/expectation.h"

namespace minimaxr {
namespace {

Loss::Traits traits_of(const Loss::Traits& inner, const Model& observation) {
  Loss::Traits traits{{}, 0, inner.wild, inner.opaque, inner.of_error && observation.location_family()};
  const Interval range = observation.statistic_range();
  traits.actions = Space{range, {}};
  if (dynamic_cast<const LatticeModel*>(&observation) == nullptr) return traits;
  for (int count = 0; count <= range.upper; ++count) {
    const auto outcome = static_cast<double>(count);
    if (inner.exacting) traits.actions->points.push_back(outcome);
    for (const Kink& kink : inner.kinks)
      traits.kinks.push_back({kink.kind, outcome + kink.error_at(outcome), -1});
  }
  return traits;
}

}  // namespace

PredictiveLoss::PredictiveLoss(std::shared_ptr<const Loss> inner, const Model& model)
    : Loss(traits_of(inner->traits(), *model.one_observation())),
      inner_(std::move(inner)),
      observation_(model.one_observation()) {
  if (!traits().of_error || inner_->traits().quadratic > 0 || hopeless()) return;
  const BatchFunction f = [this](const std::vector<double>& errors) {
    Values losses;
    for (const double error : errors) losses.values.push_back(integrated(0, error).value);
    losses.noise = 1e-13 * *std::min_element(losses.values.begin(), losses.values.end());
    return losses;
  };
  fitted_ = std::make_unique<FittedLoss>(traits(), f,
                                         Sampling{{}, observation_->resolution(), true, false, false, {}});
}

Estimate PredictiveLoss::integrated(const double theta, const double estimate) const {
  const auto& model = dynamic_cast<const ContinuousModel&>(*observation_);
  Integrand integrand;
  integrand.sample = [&](const Nodes& y, bool, Sample& sample) {
    sample.log_weight = model.log_density(y, theta);
    store_loss(
        *inner_,
        {y.values(), filled(estimate), each(y.from(estimate), [](const double above) { return -above; })},
        sample);
  };
  integrand.find_cuts = [&](const Point&, const Point&, std::vector<Cut>& cuts) {
    for (const Kink& kink : inner_->traits().kinks) {
      if (kink.slope != -1) cuts.push_back(kink.cut_at({estimate, -kink.error_for(estimate)}));
    }
  };
  return integrate(integrand, model.landmarks(theta))[0];
}

Block PredictiveLoss::values(const Errors& errors) const {
  if (hopeless()) return inner_->values({errors.truth, errors.estimate, errors.error});
  if (const double factor = inner_->traits().quadratic; factor > 0) {
    return tabulate([&](const std::size_t i) {
      return factor * (square(errors.error[i]) + observation_->mle_moments(errors.truth[i])[1]);
    });
  }
  if (const auto* const lattice = dynamic_cast<const LatticeModel*>(observation_.get())) {
    Block total{};
    for (int count = 0; count <= lattice->statistic_range().upper; ++count) {
      const auto outcome = static_cast<double>(count);
      const Block loss =
          inner_->values({filled(outcome), errors.estimate,
                          each(errors.estimate, [=](const double a) { return a - outcome; }), kTie});
      for (std::size_t i = 0; i < kBlock; ++i) {
        total[i] += weighted(lattice->log_mass(outcome, lattice->natural_space().clamp(errors.truth[i])),
                             loss[i], false);
      }
    }
    return total;
  }
  if (fitted_ && std::isfinite(sum([&](const std::size_t i) { return errors.error[i]; })))
    return fitted_->values(errors);
  return tabulate([&](const std::size_t i) {
    return std::isfinite(errors.error[i]) ? integrated(errors.truth[i], errors.estimate[i]).value
                                          : inner_->value(0, errors.error[i]);
  });
}

std::optional<Action> PredictiveLoss::best_action(const Belief& belief) const {
  if (hopeless()) return Action{belief.moments()[0], false};
  return inner_->traits().quadratic > 0 ? belief.mean() : std::nullopt;
}

}  // namespace minimaxr
