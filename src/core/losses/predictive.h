#pragma once

#include "core/bayes/belief.h"
#include "core/losses/fitted.h"

namespace minimaxr {

// The expected value of a loss against one new observation.
class PredictiveLoss final : public Loss {
 public:
  PredictiveLoss(std::shared_ptr<const Loss> inner, const Model& model);

  Block values(const Errors& errors) const override;
  std::optional<Action> best_action(const Belief& belief) const override;
  const Loss& stand_in() const override { return fitted_ ? static_cast<const Loss&>(*fitted_) : *this; }

 private:
  // No prediction matches a continuous observation, so where only a match counts, all are equally good.
  bool hopeless() const { return inner_->traits().exacting && traits().actions->points.empty(); }
  Estimate integrated(double theta, double estimate) const;

  std::shared_ptr<const Loss> inner_;
  std::shared_ptr<const Model> observation_;
  std::unique_ptr<FittedLoss> fitted_;  // where the loss depends on the error alone
};

}  // namespace minimaxr
