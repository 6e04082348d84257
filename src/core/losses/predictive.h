#pragma once

#include "core/bayes/belief.h"

namespace minimaxr {

// The expected value of a loss against one new observation.
class PredictiveLoss final : public Loss {
 public:
  PredictiveLoss(std::shared_ptr<const Loss> inner, const Model& model);

  Block values(const Errors& errors) const override;
  std::optional<Action> best_action(const Belief& belief) const override;

 private:
  Estimate integrated(double theta, double estimate) const;

  std::shared_ptr<const Loss> inner_;
  std::shared_ptr<const Model> observation_;
  std::unique_ptr<Piecewise> of_error_;  // where the loss depends on the error alone
};

}  // namespace minimaxr
