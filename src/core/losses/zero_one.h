#pragma once

#include "core/bayes/belief.h"

namespace minimaxr {

class ZeroOneLoss final : public Loss {
 public:
  ZeroOneLoss() : Loss(own_traits()) {}

  Block values(const Errors& errors) const override {
    return tabulate([&](const std::size_t i) { return errors.tie > 0 && errors.tied(i) ? 0.0 : 1.0; });
  }
  std::optional<Action> best_action(const Belief& belief) const override { return belief.mode(); }

 private:
  static Traits own_traits() {
    Traits traits{{{Kink::Kind::jump}}};
    traits.exacting = true;
    return traits;
  }
};

}  // namespace minimaxr
