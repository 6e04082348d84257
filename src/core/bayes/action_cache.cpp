#include "core/bayes/action_cache.h"

#include "core/numerics/solve.h"

namespace minimaxr {
namespace {

struct ActionCacheSettings {
  std::size_t capacity = 20000;  // bounds the memory; statistics come in runs, so starting again costs little
  int neighbours = 4;            // on each side of a statistic, for the interpolation
  double spacing = 1.0 / 3;      // the least between them, in gaps; closer ones would magnify their errors
  Interval errors{1e-2, 1e3};    // in standard errors: where a user's loss is checked for a single valley,
  double error_ratio = 1.15;     // at sizes this factor apart
};
constexpr ActionCacheSettings kActionCache;

bool falls_then_rises(const Loss& loss, const double resolution) {
  std::vector<double> error{0};
  for (double size = kActionCache.errors.lower; size < kActionCache.errors.upper;
       size *= kActionCache.error_ratio)
    append(error, {-size * resolution, size * resolution});
  std::sort(error.begin(), error.end());
  const std::vector<double> y = loss.values_at(std::vector<double>(error.size()), error);
  const auto bottom = std::min_element(y.begin(), y.end());
  return std::is_sorted(y.begin(), bottom, std::greater<>()) && std::is_sorted(bottom, y.end());
}

// Whether the estimand is the truth of a one-sided test: an indicator with one step.
bool is_one_step(const Estimand& estimand, const Interval& space) {
  if (estimand.curve().sampled()) return false;
  std::vector<Cut> steps;
  estimand.curve().find_edges({space.lower, 0}, {space.upper, 0}, steps);
  const bool last_apart =
      space.upper < kInf && estimand.curve().piece_at({space.upper, 0}).span.lower == space.upper;
  return steps.size() + (last_apart ? 1 : 0) <= 1;
}

}  // namespace

bool has_monotone_rules(const Problem& problem) {
  const Loss& loss = *problem.loss;
  if (problem.model->black_box()) return false;
  if (!problem.estimand->identity())
    return loss.traits().confined && loss.traits().of_error && !loss.traits().black_box &&
           is_one_step(*problem.estimand, problem.space.range);
  // A table may hold any losses.
  if (loss.traits().confined && !loss.traits().of_error) return false;
  return !loss.traits().black_box ||
         (&loss.surrogate() != &loss && falls_then_rises(loss.surrogate(), problem.model->resolution()));
}

void ActionCache::add(const double statistic, const Action& action) {
  if (actions_.size() >= kActionCache.capacity) actions_.clear();
  if (action.unique && std::isfinite(action.value)) actions_.emplace(statistic, action);
}

std::optional<Action> ActionCache::recall(const double statistic) const {
  const auto known = actions_.find(statistic);
  return known == actions_.end() ? std::nullopt : std::optional(known->second);
}

std::optional<Action> ActionCache::pinned(const double statistic) const {
  const auto above = actions_.lower_bound(statistic);
  if (above == actions_.end() || above == actions_.begin() ||
      std::prev(above)->second.value != above->second.value)
    return std::nullopt;
  return Action::within(above->second.value, std::max(above->second.error, std::prev(above)->second.error));
}

std::optional<Guess> ActionCache::guess(const double statistic) const {
  auto right = actions_.upper_bound(statistic);
  if (right == actions_.begin() || right == actions_.end()) return std::nullopt;
  auto left = std::prev(right);
  const double base = left->second.value;
  const Interval between{std::min(base, right->second.value), std::max(base, right->second.value)};
  const bool logged = relative_ && between.lower > 0;
  const auto from = [=](const double origin, const double x) {
    return logged ? std::log(x / origin) : x - origin;
  };
  const auto point = [&](const auto entry) {
    return Evaluated{from(statistic, entry->first), from(base, entry->second.value)};
  };
  std::vector<Evaluated> points{point(left), point(right)};
  const double gap = points.back().x - points.front().x;
  const double share = std::min(-points.front().x, points.back().x) / gap;
  const auto past = [&](const auto entry, const double side) {
    return logged ? entry->first * std::exp(side * gap * kActionCache.spacing)
                  : entry->first + side * gap * kActionCache.spacing;
  };
  for (int k = 1;
       k < kActionCache.neighbours && (right = actions_.upper_bound(past(right, 1))) != actions_.end(); ++k)
    points.push_back(point(right));
  for (int k = 1;
       k < kActionCache.neighbours && (left = actions_.lower_bound(past(left, -1))) != actions_.begin(); ++k)
    points.insert(points.begin(), point(--left));
  const double step = neville_at_zero(points).value;
  const double value = logged ? base * std::exp(step) : base + step;
  return Guess{std::isnan(value) ? between.middle() : between.clamp(value), between, share};
}

}  // namespace minimaxr
