#include "core/families/losses/custom.h"

#include "core/families/losses/fitted.h"
#include "core/families/losses/kinks.h"
#include "core/numerics/failures.h"

namespace minimaxr {
namespace {

struct CustomLossSettings {
  // The loss grows as a power if, at the last of these errors, it is at most `most_growth` times what it is
  // at the others. They are in resolutions, and the bound allows the eighth power.
  std::array<double, 3> growth_errors{1e1, 1e4, 1e7};
  double most_growth = 1e24;
  // An estimate may lie outside the allowed actions by this share of their size:
  double overshoot = 1e-4;     // from an interpolated rule that rests on an end,
  double action_error = 1e-6;  // or from a Bayes action
  // A limit at a truth of 0 is taken at the first of these that gives a number. The second's tenth power does
  // not underflow.
  std::array<double, 2> beside_zero{1e-300, 1e-30};
  double zero_limit = 1e-290;  // a smaller limit, such as 1e-300 log(1e-300), is 0
};
constexpr CustomLossSettings kCustomLoss;

// Whether a function of the error grows faster than a modest power, and where its arithmetic fails, as that
// of log(cosh(error)) does.
void judge_growth(const PairFunction& f, const double resolution, const CustomLoss::Code& code,
                  Loss::Traits& traits) {
  std::vector<double> error;
  for (const double size : kCustomLoss.growth_errors) append(error, {-size * resolution, size * resolution});
  const BatchFunction of_error = [&](const std::vector<double>& at) {
    return Values{f(std::vector<double>(at.size()), at)};
  };
  std::vector<double> loss = of_error(error).values;
  FailedStretches failures(of_error, {{}, resolution, code.hints, code.infinite});
  for (std::size_t i = 0; i < error.size(); ++i) {
    const FailedStretches::Stretch* const stretch = failures.stretch_at(error[i], loss[i]);
    if (stretch == nullptr || !stretch->accidental || stretch->range.bounded()) continue;
    loss[i] = stretch->surrogate;
    traits.finite_errors = traits.finite_errors.meet(error[i] > 0 ? Interval{-kInf, stretch->range.lower}
                                                                  : Interval{stretch->range.upper, kInf});
  }
  const double near = std::abs(loss[0]) + std::abs(loss[1]) + std::abs(loss[2]) + std::abs(loss[3]);
  traits.outgrows_tails =
      !(near < kInf && std::abs(loss[4]) + std::abs(loss[5]) <= kCustomLoss.most_growth * near);
}

double admitted(const double estimate, const Interval& allowed, const double slack) {
  const double action = allowed.clamp(estimate);
  const double size = allowed.bounded() ? allowed.magnitude() : 1 + std::abs(action);
  if (!(std::abs(estimate - action) > slack * size)) return action;
  throw Failure("The estimate " + shown(estimate) + " is outside the loss's actions, [" +
                    shown(allowed.lower) + ", " + shown(allowed.upper) + "].",
                "Keep the rule within them, or widen `actions`.");
}

Loss::Traits traits_of(const PairFunction& f, const Interval& truths, const ActionRange& actions,
                       const double resolution, const CustomLoss::Code& code) {
  Loss::Traits traits;
  traits.outgrows_tails = true;
  traits.black_box = true;
  traits.of_error = code.of_error;
  if (code.of_error) judge_growth(f, resolution > 0 ? resolution : 1, code, traits);
  if (resolution == 0 || truths.width() == 0) {
    traits.outgrows_tails = true;
    // Without a scale on which to look for kinks, the constants in the code stand for them.
    if (code.of_error && resolution == 0) {
      traits.kinks = {Kink{}};
      for (const double hint : code.hints) {
        if (hint != 0 && std::isfinite(hint)) traits.kinks.push_back({Kink::Kind::corner, hint});
      }
    }
  } else if (code.of_error && code.listed.empty() && !actions.moved) {
    traits.kinks = find_error_kinks(f, truths, resolution, code.hints);
  } else {
    traits.kinks = code.listed.empty() ? find_kinks(f, truths, actions, resolution, code.hints)
                                       : find_listed_kinks(f, truths, code.listed, resolution, code.hints);
  }
  if (actions.moved) {
    traits.actions = Space{actions.range, {}};
    traits.targets = actions.targets;
  }
  return traits;
}

}  // namespace

CustomLoss::CustomLoss(PairFunction f, const Interval& truths, const ActionRange& actions,
                       const double resolution, const Code& code)
    : Loss(traits_of(f, truths, actions, resolution, code)),
      f_(std::move(f)),
      constants_(code.of_error ? code.hints : std::vector<double>()),
      allowed_(code.allowed),
      inside_(truths.bounded()       ? truths.middle()
              : truths.lower > -kInf ? kInf
                                     : -kInf) {
  // A fit cannot hold a loss that is lower only at an exact match.
  const auto exact_match = [](const Kink& kink) { return kink.kind == Kink::Kind::jump && kink.offset == 0; };
  if (!code.of_error || actions.moved || resolution == 0 || truths.width() == 0 ||
      std::any_of(traits().kinks.begin(), traits().kinks.end(), exact_match))
    return;
  const BatchFunction at_zero = [this](const std::vector<double>& error) {
    return Values{f_(std::vector<double>(error.size()), error)};
  };
  fitted_ = std::make_unique<FittedLoss>(traits(), at_zero,
                                         Sampling({-truths.width(), truths.width()}, resolution, code.hints));
}

Block CustomLoss::values(const Errors& errors) const {
  std::vector<double> truth(errors.truth.begin(), errors.truth.end());
  std::vector<double> estimate(errors.estimate.begin(), errors.estimate.end());
  // Ties are rare, and one bound for the whole block rules out most of them.
  const double slack = errors.tie * 2 * (largest(errors.truth) + largest(errors.estimate));
  const auto meets = [&](const double constant) {
    return sum([&](const std::size_t i) {
             return std::abs(errors.error[i] - constant) > slack ? 0.0 : 1.0;
           }) > 0;
  };
  const bool ties = errors.tie > 0 && (meets(0) || std::any_of(constants_.begin(), constants_.end(), meets));
  for (std::size_t i = 0; i < kBlock && ties; ++i) {
    if (errors.tied(i)) estimate[i] = truth[i];
    // An error that equals a constant of the code on paper is handed over as that constant.
    for (const double constant : constants_) {
      if (!(std::abs(errors.error[i] - constant) <= errors.slack(i, std::abs(constant))) || errors.tied(i))
        continue;
      truth[i] = 0;
      estimate[i] = constant;
    }
  }
  const double outside = errors.tie > 0 ? kCustomLoss.action_error : kCustomLoss.overshoot;
  for (double& action : estimate) action = admitted(action, allowed_, outside);
  const std::vector<double> losses = f_(truth, estimate);
  return tabulate([&](const std::size_t i) {
    if (!std::isnan(losses[i])) return losses[i];
    if (!std::isfinite(errors.error[i]) || !traits().finite_errors.contains(errors.error[i])) return kInf;
    return limit(truth[i], estimate[i]);
  });
}

double CustomLoss::limit(const double truth, const double estimate) const {
  for (const double distance : kCustomLoss.beside_zero) {
    const double near = truth == 0 ? std::copysign(distance, inside_) : std::nextafter(truth, inside_);
    const double loss = f_({near}, {estimate == truth ? near : estimate})[0];
    if (!std::isnan(loss)) return std::abs(loss) < kCustomLoss.zero_limit ? 0 : loss;
  }
  throw Failure("The loss is NA or NaN at theta = " + shown(truth) + ", estimate = " + shown(estimate) + ".",
                "It must be a number for every truth and estimate that can occur.");
}

}  // namespace minimaxr
