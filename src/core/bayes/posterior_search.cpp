// The Bayes action under any loss: a multistart search of the posterior risk or, where neighbouring actions
// predict this one, a root of its slope. See "The general search" in docs/methods.md.
#include "core/bayes/posterior.h"
#include "core/measure/summary.h"
#include "core/numerics/minimise.h"

namespace minimaxr {
namespace {

struct PosteriorSearchSettings {
  // Starting points.
  double least_spread = 1e3 * kEpsilon;  // of sd / mean, for mean - sd and mean + sd to be of use
  double peak_reach = 3;                 // a jump of the loss is tried this many scales either side of a peak
  int target_steps = 16;                 // across the range that the loss suggests
  double neighbour_clearance = 0.02;     // in scales of the highest peak; rounding would rank closer points
  double contrast = 1e-7;                // a relative change in risk that is well above a quadrature's error
  double contrast_growth = 1e3;          // a quadratic risk then changes by at most a tenth at the last step
  // Confirming a guess. A wider bracket succeeds more often, and can hide a larger jump of the rule.
  double leeway = 0.05;              // of the bracket, times `Guess::share`, unless the risk is convex
  double least_reach = 100;          // of the bracket, in errors of the action
  double last_step = 0.1;            // a first secant step of under this many errors is final
  double root_tolerance = 1.0 / 30;  // in errors of the action
  // Among many atoms, whose corners are too many to try at every statistic.
  std::size_t many_atoms = 25;
  double atoms_room = 1.0 / 16;  // searched beyond the neighbours' actions, in posterior standard deviations
  // The result.
  double unattained = kFarthestStep / 100;  // a minimiser this many spans out has run off to infinity
  double unknown_kinks = 100;               // multiplies the error under a user's loss with no known slope
};
constexpr PosteriorSearchSettings kPosteriorSearch;

double span_of(const Interval& hull) {
  return hull.width() > 0 ? hull.width() : std::max(1.0, hull.magnitude());
}

// A user's actions may be on so much larger a scale than the truth that all the candidates have the same risk
// but for rounding. This adds the nearest action on either side whose risk is clearly different.
void reach_contrast(const Function& risk, const Interval& actions, std::vector<double>& candidates) {
  const Interval hull = finite_hull(candidates);
  if (!hull.bounded()) return;
  const double level = risk(actions.clamp(hull.middle()));
  const auto same = [&](const double action) {
    return !std::isfinite(action) ||
           std::abs(risk(actions.clamp(action)) - level) < kPosteriorSearch.contrast * std::abs(level);
  };
  if (!std::all_of(candidates.begin(), candidates.end(), same)) return;
  for (const double end : {actions.lower, actions.upper}) {
    const double from = hull.clamp(end);
    double step = std::copysign(span_of(hull), end - from);
    while (actions.surrounds(from + step) && same(from + step)) step *= kPosteriorSearch.contrast_growth;
    if (!same(from + step)) candidates.push_back(actions.clamp(from + step));
  }
}

void check_attained(const Minimum& best, const std::vector<double>& candidates) {
  const Interval hull = finite_hull(candidates);
  const double action = best.range.middle();
  if (!(best.value < kInf &&
        std::abs(action - hull.clamp(action)) > kPosteriorSearch.unattained * span_of(hull)))
    return;
  throw Failure("The posterior risk keeps falling as the estimate goes to " + shown(action * kInf) +
                    ", so no action is best.",
                "Check the sign of the loss, or give `loss_custom()` a range of `actions`.");
}

Action action_at(const Minimum& best, const Loss& loss) {
  const bool rough = loss.traits().black_box && !loss.has_slopes();
  return {best.value < kInf ? best.range.middle() : kNaN, best.unique,
          best.error * (rough ? kPosteriorSearch.unknown_kinks : 1)};
}

}  // namespace

bool looks_convex(const Loss& loss, const double widest_error) {
  if (!loss.traits().of_error || loss.jumps()) return false;
  const Block error = tabulate(
      [&](const std::size_t i) { return widest_error * (2.0 * static_cast<double>(i) / (kBlock - 1) - 1); });
  const Block y = loss.values({Block{}, error, error});
  for (std::size_t i = 1; i + 1 < kBlock; ++i) {
    if (!(y[i - 1] + y[i + 1] - 2 * y[i] >= -kPosteriorSearch.contrast * std::abs(y[i]))) return false;
  }
  return true;
}

// The actions at which the posterior risk may not be smooth, ascending.
std::vector<double> Posterior::corners(const Loss& loss) const {
  std::vector<double> actions;
  for (const double truth : estimand_.at(breaks_of(distribution_))) {
    if (!std::isfinite(truth)) continue;
    actions.push_back(truth);
    for (const Kink& kink : loss.traits().kinks) actions.push_back(truth + kink.error_at(truth));
  }
  for (const Kink& kink : loss.traits().kinks) {
    if (kink.slope == -1) actions.push_back(kink.offset);
  }
  sort_unique(actions);
  return actions;
}

// Every corner of the posterior risk, and a point in each of its valleys.
std::vector<double> Posterior::trial_actions(const Loss& loss) const {
  if (loss.traits().strictly_convex) {
    const auto [mean, sd] = moments();
    if (sd > kPosteriorSearch.least_spread * std::abs(mean) && sd < kInf) return {mean - sd, mean, mean + sd};
  }
  std::vector<double> places = outline(distribution_);
  // A long tail can draw the action far from every peak.
  if (const double mean = distribution_.mean(); !places.empty() && mean > places.back() && mean < kInf)
    append(places, {(places.back() + mean) / 2, mean});
  std::vector<double> candidates = estimand_.at(places);
  // A jump of the loss may do best just clear of a narrow peak, which then has a valley of its own.
  if (const std::vector<Peak> peaks = distribution_.peaks(); peaks.size() > 1 && loss.jumps()) {
    for (const auto& [at, scale] : peaks) {
      for (const double truth : estimand_.at(
               {at - kPosteriorSearch.peak_reach * scale, at, at + kPosteriorSearch.peak_reach * scale})) {
        for (const Kink& kink : loss.traits().kinks) candidates.push_back(truth + kink.error_at(truth));
      }
    }
  }
  if (const std::optional<Interval>& targets = loss.traits().targets) {
    for (const double truth : estimand_.at(places)) {
      for (const Kink& kink : loss.traits().kinks) candidates.push_back(truth + kink.error_at(truth));
    }
    for (int i = 0; i <= kPosteriorSearch.target_steps && targets->bounded(); ++i)
      candidates.push_back(targets->lower + targets->width() * i / kPosteriorSearch.target_steps);
  }
  const std::vector<double> exact = corners(loss);
  // Between two corners the risk may have a valley, or a level of its own.
  for (std::size_t i = 1; i < exact.size() && !distribution_.atoms().empty(); ++i)
    candidates.push_back(Interval{exact[i - 1], exact[i]}.middle());
  append(candidates, exact);
  candidates.erase(
      std::remove_if(candidates.begin(), candidates.end(), [](const double a) { return std::isnan(a); }),
      candidates.end());
  return candidates;
}

// The local minimum beside the guess, if there is one. It is taken for the global one: had the rule jumped to
// another valley between the neighbours, the guess would be off by its share of that jump. A corner or a
// second peak between them could cause a jump there and back, so either leads to the full search.
std::optional<Action> Posterior::confirm(const Guess& guess, const Loss& loss,
                                         const Interval& actions) const {
  Interval scales = Interval::none();
  // A narrow peak acts as an atom does, at each kink of the loss.
  Interval truths = guess.between;
  for (const Kink& kink : loss.traits().kinks) {
    for (const double end : {guess.between.lower, guess.between.upper})
      truths.cover(end - kink.error_for(end));
  }
  int peaks_between = 0;
  for (const Peak& peak : distribution_.peaks()) {
    scales.cover(peak.scale);
    peaks_between += truths.contains(peak.location) ? 1 : 0;
  }
  const double sd = std::sqrt(distribution_.variance());
  const double spread = distribution_.continuous() ? std::min(sd, scales.upper) : sd;
  const double error = kSummaryError * spread + kEpsilon * std::abs(guess.value);
  const bool convex = loss.traits().strictly_convex;
  const double width = guess.between.width();
  const double leeway =
      std::min({width, sd, scales.lower}) * (convex ? 1 : kPosteriorSearch.leeway * guess.share);
  const double reach = std::max(leeway, kPosteriorSearch.least_reach * error);
  const Interval searched{guess.between.lower - reach, guess.between.upper + reach};
  const std::vector<double> sharp = convex ? std::vector<double>() : corners(loss);
  if (!std::isfinite(error) || (!convex && peaks_between > 1 && width > scales.lower) ||
      std::any_of(sharp.begin(), sharp.end(), [&](const double at) { return searched.contains(at); }))
    return std::nullopt;

  const Function gradient = [&](const double estimate) { return slope(loss, estimate); };
  const Evaluated start{guess.value, gradient(guess.value)};
  const double side = start.y > 0 ? -1 : 1;
  const auto rises = [&](const double way) -> std::optional<Evaluated> {
    const double x = actions.clamp(start.x + way * reach);
    const double y = gradient(x);
    return way * y > 0 && std::isfinite(y + start.y) ? std::optional(Evaluated{x, y}) : std::nullopt;
  };
  const std::optional<Evaluated> end = rises(side);
  if (!end || (start.y == 0 && !rises(-side))) return std::nullopt;
  const double step = start.y * (end->x - start.x) / (start.y - end->y);
  if (std::abs(step) < kPosteriorSearch.last_step * error) return Action::within(start.x + step, error);
  return Action::within(secant_root(gradient, start, *end, kPosteriorSearch.root_tolerance * error), error);
}

// The search over a range of actions.
Action Posterior::minimise_within(const Loss& loss, const Interval& actions) const {
  const Loss::Traits& traits = loss.traits();
  const Function objective = [&](const double estimate) { return risk(loss, estimate).value; };
  const Function gradient = [&](const double estimate) { return slope(loss, estimate); };
  const bool sloped = loss.has_slopes() && (!loss.jumps() || (of_theta() && traits.of_error));
  // The posterior gives the scale only of actions that are in the units of theta.
  const Guess* const guess = guess_ && (!traits.actions || traits.of_error) ? &*guess_ : nullptr;
  if (const auto found = guess != nullptr && sloped ? confirm(*guess, loss, actions) : std::nullopt)
    return *found;

  std::vector<double> candidates = trial_actions(loss);
  Interval searched = actions;
  if (guess != nullptr && distribution_.continuous()) {
    const std::vector<Peak> peaks = distribution_.peaks();
    // Beside a jump of the rule, the neighbours lie in the two valleys that compete.
    for (const double neighbour : {guess->between.lower, guess->between.upper}) {
      const auto crowds = [&](const double a) {
        return std::abs(a - neighbour) < kPosteriorSearch.neighbour_clearance * peaks.front().scale;
      };
      if (sloped && std::none_of(candidates.begin(), candidates.end(), crowds))
        candidates.push_back(neighbour);
    }
    // Values alone need room to tell a valley from their rounding.
    double room = 0;
    for (const Peak& peak : peaks) room = std::max(room, peak.scale);
    searched = actions.meet({guess->between.lower - room, guess->between.upper + room});
  } else if (guess != nullptr && distribution_.atoms().size() >= kPosteriorSearch.many_atoms &&
             looks_convex(loss, distribution_.support().width())) {
    const double room = kPosteriorSearch.atoms_room * std::sqrt(distribution_.variance());
    searched = actions.meet({guess->between.lower - room, guess->between.upper + room});
  }
  // A loss of the error that cannot outgrow a tail has a finite risk at every action or at none. That is
  // tested at the smallest action, as a far one would hide the divergence under its own large loss.
  if (traits.of_error && !traits.outgrows_tails && weight_ == nullptr && !candidates.empty()) {
    const auto smaller = [](const double a, const double b) { return std::abs(a) < std::abs(b); };
    if (objective(*std::min_element(candidates.begin(), candidates.end(), smaller)) == kInf) return {kNaN};
  }
  if (traits.black_box && guess == nullptr) reach_contrast(objective, actions, candidates);
  const Minimum best = minimaxr::minimise({objective, sloped ? gradient : nullptr}, candidates, searched);
  if (traits.black_box) check_attained(best, candidates);
  return action_at(best, loss);
}

Action Posterior::minimise(const Loss& loss, const Space& actions) const {
  const std::vector<double>& points = actions.points;
  if (points.empty()) return minimise_within(loss, actions.range);
  const Interval open = guess_ ? guess_->between : Interval{};
  const std::vector<double> choices(std::lower_bound(points.begin(), points.end(), open.lower),
                                    std::upper_bound(points.begin(), points.end(), open.upper));
  return action_at(minimise_over([&](const double estimate) { return risk(loss, estimate).value; }, choices),
                   loss);
}

}  // namespace minimaxr
