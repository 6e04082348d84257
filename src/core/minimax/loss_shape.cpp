#include "core/minimax/loss_shape.h"

namespace minimaxr {

void check_convex(const Loss& loss, const Interval& truths, const Interval& actions) {
  std::vector<double> estimate(kLossShape.actions);
  for (std::size_t j = 0; j < kLossShape.actions; ++j)
    estimate[j] = actions.lower +
                  actions.width() * (static_cast<double>(j) + 0.5) / static_cast<double>(kLossShape.actions);
  const bool jumps = loss.jumps();
  for (int i = 0; i <= kLossShape.truths; ++i) {
    const double truth = truths.clamp(truths.lower + truths.width() * i / kLossShape.truths);
    const std::vector<double> y = loss.values_at(truth, estimate);
    for (std::size_t j = 1; j + 1 < kLossShape.actions; ++j) {
      const double rounding = kLossShape.rounding * (std::abs(y[j - 1]) + std::abs(y[j + 1]));
      if (jumps || y[j - 1] + y[j + 1] - 2 * y[j] < -rounding) {
        throw Failure(jumps ? "The loss jumps, so it is not convex in the estimate."
                            : "The loss is not convex in the estimate: it bends down at theta = " +
                                  shown(truth) + ", estimate = " + shown(estimate[j]) + ".",
                      "The solver needs a convex loss. `minimax_bounds()` can test a rule under any.");
      }
    }
  }
}

double sharpest_power(const Loss& loss, const Interval& truths, const Interval& actions) {
  const double truth = truths.middle();
  const double wide = kLossShape.curvature_step * actions.width();
  const double narrow = kLossShape.slope_step * actions.width();
  double least = 2;
  for (const Kink& kink : loss.traits().kinks) {
    const double place = truth + kink.error_at(truth);
    // A user's loss may not be defined beyond its actions.
    if (loss.traits().targets && !(actions.contains(place - wide) && actions.contains(place + wide)))
      continue;
    const auto bend = [&](const double step) {
      return loss.value(truth, place - step) + loss.value(truth, place + step) - 2 * loss.value(truth, place);
    };
    least = std::min(least, std::log(bend(wide) / bend(narrow)) / std::log(wide / narrow));
  }
  return least;
}

std::array<Block, 2> DifferencedLoss::differences(const Errors& errors, const double share) const {
  // A loss may be infinite at the ends of its range, so the steps shrink there.
  const Block step = tabulate([&](const std::size_t i) {
    const double room = traits().of_error ? kInf
                                          : std::min(errors.estimate[i] - actions_.lower,
                                                     actions_.upper - errors.estimate[i]);
    return share * std::clamp(std::max(room, 0.0), kLossShape.least_room * scale_, scale_);
  });
  const auto at = [&](const double side) {
    const auto moved = [&](const Block& x) {
      return tabulate([&](const std::size_t i) { return x[i] + side * step[i]; });
    };
    const Block estimate =
        traits().of_error ? moved(errors.estimate)
                          : each(moved(errors.estimate), [&](const double a) { return actions_.clamp(a); });
    return loss_.values({errors.truth, estimate, moved(errors.error)});
  };
  const Block below = at(-1);
  const Block here = at(0);
  const Block above = at(1);
  return {tabulate([&](const std::size_t i) { return (above[i] - below[i]) / (2 * step[i]); }),
          tabulate([&](const std::size_t i) {
            return std::max(0.0, (above[i] + below[i] - 2 * here[i]) / square(step[i]));
          })};
}

}  // namespace minimaxr
