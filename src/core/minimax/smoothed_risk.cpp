#include "core/minimax/smoothed_risk.h"

namespace minimaxr {
namespace {

// Lengths are in typical errors. The shares affect how fast the bounds meet, and never whether they are true.
struct SmoothingSettings {
  double probe = 1e-6;     // the step over which a corner's jump is measured
  double visible = 1e-11;  // a smaller share of the loss, over that step, may be rounding
  // At a corner a second difference is in proportion to its step, so doubling that gives less than this
  // factor.
  double corner_growth = 2.2;
  double first_width = 0.1;
  double slack_share = 0.3;  // of a constraint's slack, which the hyperbolas may add to its risk
  double most_change = 10;   // the factor by which their width may change in one step
  // Differences have this step, times the root of the relative slack. Their bias is then below the slack.
  double difference_step = 0.5;
  double least_step = 1e-6;  // a second difference over less would be mostly rounding
};
constexpr SmoothingSettings kSmoothing;

// Such a step can be added to an estimate without rounding.
double power_of_two(const double step) { return std::ldexp(1.0, std::ilogb(step)); }

Block plus_multiple(const Block& x, const double factor, const Block& y) {
  return tabulate([&](const std::size_t i) { return x[i] + factor * y[i]; });
}

}  // namespace

SmoothedRisk::SmoothedRisk(State state, const Scoring& scoring, const bool fixed)
    : state_(std::move(state)),
      scoring_(&scoring),
      defined_(scoring.loss.traits().of_error && !scoring.loss.traits().targets ? Interval{}
                                                                                : scoring.actions),
      smoothing_{kSmoothing.first_width * scoring.typical_error,
                 kSmoothing.first_width * scoring.typical_error, kInf},
      gradient_{state_.first * kBlock, std::vector<double>(state_.mass.size() * kBlock)},
      curvature_(gradient_) {
  const double truth = state_.truth[0][0];
  const double step = power_of_two(kSmoothing.probe * scoring.typical_error);
  for (const Kink& kink : scoring.loss.traits().kinks) {
    const double error = kink.error_at(truth);
    at_cusp_ |= fixed && error == 0 && kink.kind != Kink::Kind::corner;
    if (!defined_.surrounds(truth + error - 2 * step) || !defined_.surrounds(truth + error + 2 * step))
      continue;
    const Block errors = plus_multiple(filled(error), step, {0, -1, 1, -2, 2});
    const Block y = scoring.loss.values({filled(truth), plus_multiple(filled(truth), 1, errors), errors});
    const double near = y[1] + y[2] - 2 * y[0];
    const double far = y[3] + y[4] - 2 * y[0];
    // Richardson's extrapolation takes out the curvature on either side.
    if (near > kSmoothing.visible * std::abs(y[0]) && far < kSmoothing.corner_growth * near)
      corners_.push_back({error, (near - far / 4) / step, fixed || kink.slope == -1});
  }
}

void SmoothedRisk::smooth_for(const double slack, const double size) {
  // Newton's step in the logs, since the excess is about a power of the width between 1 and 2.
  if (excess_ > 0) {
    const double power = std::clamp(excess_rate_ / excess_, 1.0, 2.0);
    smoothing_.width *= std::clamp(std::pow(kSmoothing.slack_share * slack / excess_, 1 / power),
                                   1 / kSmoothing.most_change, kSmoothing.most_change);
  }
  smoothing_.step = power_of_two(
      scoring_->typical_error *
      std::max(kSmoothing.least_step, kSmoothing.difference_step * std::sqrt(std::min(1.0, slack / size))));
  smoothing_.slack = slack;
}

SmoothedRisk::Derivatives SmoothedRisk::without_corners(const Errors& errors, const Block& losses,
                                                        const Block& mass) const {
  const Loss& loss = scoring_->loss;
  if (loss.traits().linear) {
    const Block sides = loss.values({errors.truth, errors.estimate, {-1, 1}});
    return {filled((sides[1] - sides[0]) / 2), {}};
  }
  // A loss may be infinite at the ends of the actions, so the steps shrink there. So they do at a cusp on
  // which an estimate can rest, down to about the slack.
  const Block step = tabulate([&](const std::size_t i) {
    const double room = std::min(errors.estimate[i] - defined_.lower, defined_.upper - errors.estimate[i]);
    const double clear =
        std::max(std::abs(errors.error[i]) / 2, square(smoothing_.step) / scoring_->typical_error);
    return std::clamp(room / 2, 0.0, at_cusp_ ? std::min(smoothing_.step, clear) : smoothing_.step);
  });
  const auto change = [&](const double side) {
    const Block moved = plus_multiple(errors.error, side, step);
    Block rest = plus_multiple(loss.values({errors.truth, plus_multiple(errors.estimate, side, step), moved}),
                               -1, losses);
    for (const Corner& corner : corners_) {
      rest = tabulate([&](const std::size_t i) {
        return rest[i] - corner.half_jump *
                             (std::abs(moved[i] - corner.error) - std::abs(errors.error[i] - corner.error));
      });
    }
    return rest;
  };
  const Block below = change(-1);
  const Block above = change(1);
  const Block slope =
      tabulate([&](const std::size_t i) { return step[i] > 0 ? (above[i] - below[i]) / (2 * step[i]) : 0; });
  // Such a loss bends most near an error of 0.
  const Block least =
      damping(slope, tabulate([&](const std::size_t i) {
                return 1 / (std::abs(errors.error[i]) + (at_cusp_ ? step[i] : smoothing_.step));
              }),
              mass);
  return {slope, tabulate([&](const std::size_t i) {
            const double bend = above[i] + below[i];
            const double rounding =
                4 * kTie * (std::abs(losses[i]) + std::abs(errors.estimate[i] * slope[i]));
            return std::max(least[i], bend > rounding ? bend / square(step[i]) : 0);
          })};
}

void SmoothedRisk::add_hyperbola(Corner& corner, const std::size_t block, const Block& errors,
                                 const Block& last_move, Derivatives& total) {
  const double c = corner.half_jump;
  const double width = smoothing_.width;
  const Block& mass = state_.mass[block];
  const Block e = each(errors, [at = corner.error](const double error) { return error - at; });
  const Block radius = each(e, [=](const double x) { return std::sqrt(square(x) + square(width)); });
  const Block inverse = each(radius, [](const double r) { return 1 / r; });
  const Block slope = tabulate([&](const std::size_t i) { return e[i] * inverse[i]; });
  if (block == corner.rate.size()) {
    corner.intercept.push_back(slope);
    corner.rate.emplace_back();
  }
  Block& intercept = corner.intercept[block];
  Block& rate = corner.rate[block];
  rate = tabulate([&](const std::size_t i) {
    const double predicted = std::min(std::max(intercept[i] + rate[i] * e[i], -1.0), 1.0);
    return (1 - predicted * slope[i]) * inverse[i];
  });
  intercept = tabulate([&](const std::size_t i) { return slope[i] - rate[i] * e[i]; });
  excess_ += c * sum([&](const std::size_t i) { return mass[i] * (radius[i] - std::abs(e[i])); });
  excess_rate_ += c * square(width) * dot(mass, inverse);
  total = {plus_multiple(total.slope, c, slope), plus_multiple(total.curvature, c, rate)};
  if (!corner.fixed) return;
  // An estimate that is leaving the corner is not held back, or it could take very many steps to get away.
  const Block held = damping(filled(c), inverse, mass);
  total.curvature = tabulate(
      [&](const std::size_t i) { return total.curvature[i] + (e[i] * last_move[i] > 0 ? 0 : held[i]); });
}

// A sharp bend of the loss is unseen from afar, so Newton's steps would overshoot it. They are held back by
// the curvature of a logarithmic barrier there, but by no more than that of the parabola which bounds a
// corner.
Block SmoothedRisk::damping(const Block& slope, const Block& inverse_distance, const Block& mass) const {
  return tabulate([&](const std::size_t i) {
    return std::min(std::abs(slope[i]), smoothing_.slack * inverse_distance[i] / mass[i]) *
           inverse_distance[i];
  });
}

void SmoothedRisk::evaluate(const AnchoredTable& rule) {
  exact_ = state_.floor;
  excess_ = excess_rate_ = 0;
  for (std::size_t b = 0; b < state_.mass.size(); ++b) {
    const Block& anchor = rule.anchor[state_.first + b];
    const Block& offset = rule.offset[state_.first + b];
    const Block estimate = plus_multiple(anchor, 1, offset);
    const Block error = plus_multiple(plus_multiple(anchor, -1, state_.truth[b]), 1, offset);
    const Errors errors{state_.truth[b], estimate, error};
    const Block losses = scoring_->loss.values(errors);
    const Block& mass = state_.mass[b];
    exact_ += expected(mass, losses);
    Derivatives total = without_corners(errors, losses, mass);
    for (Corner& corner : corners_) add_hyperbola(corner, b, error, rule.last_move[state_.first + b], total);
    const auto store = [&](const Block& derivative, BandedVector& out) {
      const Block terms = tabulate([&](const std::size_t i) {
        const double term = mass[i] * derivative[i];
        return mass[i] > 0 ? term : 0;
      });
      std::copy(terms.begin(), terms.end(), &out.values[b * kBlock]);
    };
    store(total.slope, gradient_);
    store(total.curvature, curvature_);
  }
}

}  // namespace minimaxr
