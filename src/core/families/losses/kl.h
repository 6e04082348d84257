#pragma once

#include "core/bayes/posterior.h"

namespace minimaxr {

// KL(p_truth, p_estimate) for one observation, which the model defines.
class KlLoss final : public Loss {
 public:
  explicit KlLoss(const Model& model)
      : Loss(traits_of(*model.one_observation())), model_(model.one_observation()) {}

  Block values(const Errors& errors) const override { return model_->divergence(errors); }
  // Where theta is the mean of an exponential family, the slope is the error over the variance at the
  // estimate.
  std::optional<Block> slopes(const Errors& errors) const override {
    if (!traits().bayes_is_mean) return model_->divergence_slopes(errors);
    return tabulate([&](const std::size_t i) {
      return errors.error[i] == 0 ? 0 : errors.error[i] / variance(errors.estimate[i]);
    });
  }
  // That differs from the second derivative by a multiple of the error, which averages to 0 at the Bayes
  // action.
  Block curvatures(const Errors& errors) const override {
    if (!traits().bayes_is_mean) return Loss::curvatures(errors);
    return each(errors.estimate, [&](const double estimate) { return 1 / variance(estimate); });
  }
  std::optional<Action> best_action(const Posterior& posterior) const override {
    // The divergence grows at least as fast as theta, so without a mean every risk is infinite.
    return traits().bayes_is_mean ? std::optional(posterior.mean().value_or(Action{kNaN})) : std::nullopt;
  }

 private:
  static Traits traits_of(const Model& model) {
    Traits traits;
    if (!model.regular()) traits.kinks = {{Kink::Kind::jump}};
    traits.of_error = model.location_family();
    traits.bayes_is_mean = model.mean_parameter();
    dispatch(
        model,
        // A user's masses may be called only on the model's space, and the divergence there may be infinite.
        [&](const ListedModel& listed) {
          traits.actions = listed.space();
          traits.outgrows_tails = true;
          traits.black_box = true;
        },
        [](const Model&) {});
    return traits;
  }

  double variance(const double theta) const { return model_->mle_error(theta).variance; }

  std::shared_ptr<const UnivariateModel> model_;
};

}  // namespace minimaxr
