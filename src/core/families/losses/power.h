#pragma once

#include "core/bayes/posterior.h"
#include "core/numerics/exponential.h"
#include "core/numerics/minimise.h"
#include "core/problem/squared_error.h"

namespace minimaxr {

class SquaredLoss final : public SquaredError {
 public:
  std::optional<Action> best_action(const Posterior& posterior) const override { return posterior.mean(); }
};

struct PowerLossSettings {
  int newton_steps = 8;      // after these, the general minimiser takes over
  double last_step = 1e-6;   // in posterior standard deviations; Newton's method leaves about its square
  double root_share = 0.01;  // of the stated error, to which a root of the slope is found
};
constexpr PowerLossSettings kPowerLoss;

// |error|^p
class PowerLoss final : public Loss {
 public:
  explicit PowerLoss(const double p) : Loss(traits_of(p)), p_(p) {}

  Block values(const Errors& errors) const override {
    const Block sizes = powers(errors.error, p_);
    // A low power would turn the rounding of a tie into a visible loss.
    return p_ >= 1 ? sizes : tabulate([&](const std::size_t i) { return errors.tied(i) ? 0 : sizes[i]; });
  }
  Block log_values(const Errors& errors) const override {
    return each(errors.error, [&](const double error) { return p_ * std::log(std::abs(error)); });
  }

  std::optional<Block> slopes(const Errors& errors) const override {
    const Block size = powers(errors.error, p_ - 1);
    return tabulate([&](const std::size_t i) {
      return errors.error[i] == 0 ? 0 : std::copysign(p_ * size[i], errors.error[i]);
    });
  }

  // Newton's method from a guess or the mean. It needs a risk that is smooth in the action.
  std::optional<Action> best_action(const Posterior& posterior) const override {
    if (p_ <= 1) return std::nullopt;
    // Beside an atom, a power below 3 has no bounded third derivative, so a short step proves nothing.
    if (p_ < 3 && p_ != 2 && !posterior.distribution().atoms().empty()) {
      if (const auto action = root_of_slope(posterior); action || p_ < 2) return action;
    }
    auto [action, sd] = posterior.moments();
    if (posterior.guess()) action = posterior.guess()->value;
    for (int iteration = 0; iteration < kPowerLoss.newton_steps && sd > 0 && sd < kInf; ++iteration) {
      const Integrals sums =
          posterior.expect(*this, action, 2, [&, unit = sd](const Errors& errors, IntegrandSample& sample) {
            const Block error = each(errors.error, [&](const double e) { return e / unit; });
            sample.value[1] = powers(error, p_ - 2);
            sample.value[0] = tabulate(
                [&](const std::size_t i) { return error[i] == 0 ? 0 : sample.value[1][i] * error[i]; });
          });
      const double step = sums[0].value / ((p_ - 1) * sums[1].value);
      if (!std::isfinite(step)) break;
      action -= sd * step;
      // Under a long tail the standard deviation is far more than the errors that decide.
      const double scale = p_ < 2 ? std::min(1.0, std::pow(sums[1].value, 1 / (p_ - 2))) : 1;
      if (std::abs(step) < kPowerLoss.last_step * scale) return Action::within(action, kSummaryError * sd);
    }
    return std::nullopt;
  }

 private:
  // The root of the risk's slope. For a power up to 2 it lies within a standard deviation of the mean, and
  // for a higher one it usually does.
  std::optional<Action> root_of_slope(const Posterior& posterior) const {
    const auto [mean, sd] = posterior.moments();
    if (!(sd < kInf)) return std::nullopt;
    const Function slope = [&](const double action) { return posterior.slope(*this, action); };
    const bool continuous = posterior.distribution().continuous();
    const double share = continuous ? kSummaryError : 16 * kEpsilon / (p_ - 1);
    const auto with_error = [&, unit = sd](const double action) {
      return Action::within(action, share * unit + kTie * std::abs(action));
    };
    const double tolerance = (continuous ? kPowerLoss.root_share * share : kEpsilon) * sd;
    if (const auto& guess = posterior.guess(); guess && continuous) {
      const Evaluated start{guess->value, slope(guess->value)};
      const double end = start.y > 0 ? guess->between.lower - tolerance : guess->between.upper + tolerance;
      if (const Evaluated far{end, slope(end)};
          (start.y > 0) != (far.y > 0) && std::isfinite(start.y + far.y))
        return with_error(secant_root(slope, start, far, tolerance));
    }
    const double reach = 2 * sd + kTie * std::abs(mean);
    const Evaluated left{mean - reach, slope(mean - reach)};
    const Evaluated right{mean + reach, slope(mean + reach)};
    if (!(left.y <= 0 && right.y >= 0)) return std::nullopt;
    return with_error(find_root(slope, left, right, tolerance));
  }

  static Traits traits_of(const double p) {
    Traits traits;
    traits.strictly_convex = p > 1;
    const Cut::Kind kind = Cut::kind_of(p);
    if (std::fmod(p, 2) != 0) {
      traits.kinks = {{kind == Cut::Kind::plain  ? Kink::Kind::corner
                       : kind == Cut::Kind::root ? Kink::Kind::root
                                                 : Kink::Kind::cusp}};
    }
    return traits;
  }

  double p_;
};

}  // namespace minimaxr
