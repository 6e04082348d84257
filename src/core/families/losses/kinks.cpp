#include "core/families/losses/kinks.h"

#include <utility>

#include "core/numerics/piecewise.h"

namespace minimaxr {
namespace {

// Distances are in resolutions.
struct KinkSettings {
  double reach = 64;       // kinks are looked for at least this far from an error of 0,
  double farthest = 1024;  // and at most this far: a loss that rounds has too many steps to list
  std::size_t most = 50;   // each costs every integral a panel; more are left for the quadrature to find
  // A break is a jump if the loss changes over `near_step` by at least `jump_share` of its change over
  // `far_step`.
  double near_step = 1e-10;
  double far_step = 1e-6;
  double jump_share = 0.9;
  // Sampling locates a jump to nearly all the digits of the error, and a corner to about half of them.
  double on_jump = 1e-13;
  double on_corner = 1e-8;
  double same_slope = 1e-6;   // lines whose slopes differ by less are one
  double whole_slope = 1e-9;  // a slope this near a whole number is rounded to it
  double steepest = 100;      // a steeper line would lose its digits
  // The three truths lie these numbers of steps from an end: uneven, and off the round numbers.
  std::array<double, 3> steps{1, 1.618, 2.414};
  double bounded_step = 0.0437;  // a share of the range
  double unbounded_step = 0.437;
};
constexpr KinkSettings kKink;

// Where a function of the error breaks. `size` is that of the numbers whose difference the error is.
std::vector<Kink> breaks_of(const BatchFunction& of_error, const Interval& errors, const double size,
                            const double resolution, const std::vector<double>& hints) {
  if (!(errors.width() > 0)) return {};
  Piecewise curve(of_error, Sampling(errors, resolution, hints).built_in());
  std::vector<Cut> edges{{{0, 0}}};
  curve.find_edges({errors.lower, 0}, {errors.upper, 0}, edges);
  std::vector<Kink> kinks;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const double error = edges[i].at.value();
    if (!errors.surrounds(error)) continue;
    const auto change = [&](const double distance) {
      const double step = distance * (resolution + size);
      const std::vector<double> y = of_error({error - step, error, error + step}).values;
      return std::abs(y[0] - y[1]) + std::abs(y[2] - y[1]);
    };
    const double near = change(kKink.near_step);
    const bool jump = near > 0 && !(near < kKink.jump_share * change(kKink.far_step));
    // The first edge, at 0, was put there to catch a loss that is lower only at an exact match.
    if (i > 0 || jump)
      kinks.push_back({jump                                ? Kink::Kind::jump
                       : edges[i].kind != Cut::Kind::plain ? Kink::Kind::cusp
                                                           : Kink::Kind::corner,
                       error});
  }
  return kinks;
}

// The errors at which the loss breaks, for one truth.
std::vector<Kink> kinks_at(const PairFunction& f, const double truth, const ActionRange& actions,
                           const double resolution, const std::vector<double>& hints) {
  const BatchFunction of_error = [&](std::vector<double> error) {
    for (double& value : error) value = actions.range.clamp(value + truth);
    return Values{f(std::vector<double>(error.size(), truth), error), 4 * kEpsilon * std::abs(truth)};
  };
  Interval near_by{truth - kKink.reach * resolution, truth + kKink.reach * resolution};
  for (const double target : {actions.targets.lower, actions.targets.upper}) {
    if (actions.moved && std::abs(target - truth) < kKink.farthest * resolution) near_by.cover(target);
  }
  near_by = near_by.meet(actions.range);
  return breaks_of(of_error, {near_by.lower - truth, near_by.upper - truth}, std::abs(truth), resolution,
                   hints);
}

// The same for one action, as the truth varies.
std::vector<Kink> kinks_for(const PairFunction& f, const double action, const Interval& truths,
                            const double resolution, std::vector<double> hints) {
  const double nearest = truths.clamp(action);
  const double reach = (truths.bounded() ? kKink.farthest : kKink.reach) * resolution;
  const Interval near_by = truths.meet({nearest - reach, nearest + reach});
  // At an end of the truths the code may have only a limit.
  const Interval inside{std::nextafter(near_by.lower, kInf), std::nextafter(near_by.upper, -kInf)};
  const BatchFunction of_error = [&](std::vector<double> error) {
    for (double& value : error) value = inside.clamp(action - value);
    return Values{f(error, std::vector<double>(error.size(), action)), 4 * kEpsilon * std::abs(action)};
  };
  // A constant in the code may be a truth as well as an error.
  for (std::size_t i = hints.size(); i > 0; --i) hints.push_back(action - hints[i - 1]);
  return breaks_of(of_error, {action - near_by.upper, action - near_by.lower}, std::abs(action), resolution,
                   hints);
}

void add_kink(std::vector<Kink>& kinks, const Kink& kink, const double tolerance) {
  const auto same = std::find_if(kinks.begin(), kinks.end(), [&](const Kink& other) {
    return std::abs(other.offset - kink.offset) < tolerance &&
           std::abs(other.slope - kink.slope) < kKink.same_slope;
  });
  if (same == kinks.end()) {
    kinks.push_back(kink);
  } else {
    same->kind = std::max(same->kind, kink.kind);
  }
}

}  // namespace

std::vector<Kink> find_kinks(const PairFunction& f, const Interval& truths, const ActionRange& actions,
                             const double resolution, const std::vector<double>& hints) {
  std::vector<std::array<double, 3>> trios;
  const auto trio = [&](const double start, const double step) {
    trios.push_back(
        {start + kKink.steps[0] * step, start + kKink.steps[1] * step, start + kKink.steps[2] * step});
  };
  if (truths.bounded()) {
    trio(truths.lower, kKink.bounded_step * truths.width());
    trio(truths.upper, -kKink.bounded_step * truths.width());
  } else {
    trio(truths.clamp(0), (truths.upper < kInf ? -1 : 1) * kKink.unbounded_step * resolution);
  }
  std::vector<Kink> kinks{Kink{}};
  for (const std::array<double, 3>& t : trios) {
    const double tolerance = kKink.on_corner * (resolution + std::abs(t[0]));
    std::array<std::vector<Kink>, 3> found;
    for (std::size_t j = 0; j < 3 && (j == 0 || !found[0].empty()); ++j)
      found[j] = kinks_at(f, t[j], actions, resolution, hints);
    if (found[0].size() > kKink.most) continue;
    for (const Kink& first : found[0]) {
      for (const Kink& last : found[2]) {
        double slope = (last.offset - first.offset) / (t[2] - t[0]);
        if (std::abs(slope - std::round(slope)) < kKink.whole_slope) slope = std::round(slope);
        const Kink line{first.kind, first.offset - slope * t[0], slope};
        const auto on_line = [&](const Kink& middle) {
          return std::abs(middle.offset - line.error_at(t[1])) < tolerance;
        };
        if (std::any_of(found[1].begin(), found[1].end(), on_line)) add_kink(kinks, line, tolerance);
      }
    }
  }
  return kinks;
}

std::vector<Kink> find_error_kinks(const PairFunction& f, const Interval& truths, const double resolution,
                                   std::vector<double> hints) {
  const BatchFunction of_error = [&](const std::vector<double>& error) {
    return Values{f(std::vector<double>(error.size()), error)};
  };
  for (std::size_t i = hints.size(); i > 0; --i) hints.push_back(-hints[i - 1]);
  const double reach = std::min(kKink.reach * resolution, truths.width());
  const std::vector<Kink> found = breaks_of(of_error, {-reach, reach}, 0, resolution, hints);
  std::vector<Kink> kinks{Kink{}};
  for (std::size_t i = 0; i < found.size() && found.size() <= kKink.most; ++i)
    add_kink(kinks, found[i], kKink.on_corner * resolution);
  return kinks;
}

std::vector<Kink> find_listed_kinks(const PairFunction& f, const Interval& truths,
                                    const std::vector<double>& actions, const double resolution,
                                    const std::vector<double>& hints) {
  std::vector<Kink> kinks{Kink{}};
  std::vector<Kink> next = kinks_for(f, actions.front(), truths, resolution, hints);
  for (std::size_t i = 0; i < actions.size() && kinks.size() < kKink.most; ++i) {
    const std::vector<Kink> here =
        std::exchange(next, i + 1 < actions.size() ? kinks_for(f, actions[i + 1], truths, resolution, hints)
                                                   : std::vector<Kink>());
    for (std::size_t j = 0; j < here.size() && here.size() <= kKink.most; ++j) {
      Kink line = here[j];
      const double truth = actions[i] - line.offset;
      const double tolerance = (line.kind == Kink::Kind::jump ? kKink.on_jump : kKink.on_corner) *
                               (resolution + std::abs(actions[i]) + std::abs(truth));
      const auto known = std::find_if(kinks.begin(), kinks.end(), [&](const Kink& kink) {
        return std::abs(kink.error_for(actions[i]) - line.offset) <= tolerance;
      });
      if (known != kinks.end()) {
        known->kind = std::max(known->kind, line.kind);
        continue;
      }
      // Aimed at the next action's break, the line meets those of all the others if they are in line.
      const double rise = next.size() == here.size() ? next[j].offset - line.offset : 0;
      if (std::abs(rise) > tolerance) {
        const double run = actions[i + 1] - actions[i] - rise;

        if (std::abs(rise) < kKink.steepest * std::abs(run)) line.slope = rise / run;
      }
      line.offset -= line.slope * truth;
      kinks.push_back(line);
    }
  }
  return kinks;
}

}  // namespace minimaxr
