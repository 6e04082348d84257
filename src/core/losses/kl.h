#pragma once

#include "core/bayes/belief.h"

namespace minimaxr {

class KlLoss final : public Loss {
 public:
  explicit KlLoss(std::shared_ptr<const Model> model) : Loss(traits_of(*model)), model_(std::move(model)) {}

  Block values(const Errors& errors) const override { return model_->divergence(errors); }
  // Theta is the mean of an exponential family.
  std::optional<Action> best_action(const Belief& belief) const override { return belief.mean(); }

 private:
  static Traits traits_of(const Model& model) {
    Traits traits;
    traits.of_error = model.location_family();
    return traits;
  }

  std::shared_ptr<const Model> model_;
};

}  // namespace minimaxr
