#include "core/several/action_table.h"

namespace minimaxr {
namespace {

struct TableSumSettings {
  double usual_mass = 1e-17;        // counts of less are left out at first
  double least_mass = 1e-300;       // and these, if that could have mattered
  double omitted = 1e-11;           // the share of a risk that may be left out
  std::size_t few_outcomes = 1000;  // with more, a user's loss of the error is taken to stay below
  double user_loss_margin = 100;    // this multiple of its largest sample
  double rounding = 1e-13;          // of a sum, relative to its terms: each mass is some hundreds of products
};
constexpr TableSumSettings kTableSum;

// The first two moments of the actions about a centre.
struct ActionMoments {
  double center;
  double first = 0;
  double second = 0;

  void add(const OutcomeRun& run, const double* const actions) {
    std::array<Pair, 2> firsts{};
    std::array<Pair, 2> seconds{};
    std::size_t i = 0;
    for (; i + 4 <= run.count; i += 4) {
#pragma GCC unroll 2
      for (std::size_t half = 0; half < 2; ++half) {
        const std::size_t at = i + 2 * half;
        const Pair offset = Pair{actions[at], actions[at + 1]} - center;
        const Pair term = Pair{run.mass[at], run.mass[at + 1]} * offset;
        firsts[half] += term;
        seconds[half] += term * offset;
      }
    }
    for (; i < run.count; ++i) {
      firsts[0][0] += run.mass[i] * (actions[i] - center);
      seconds[0][0] += run.mass[i] * square(actions[i] - center);
    }
    first += run.weight * (firsts[0][0] + firsts[0][1] + firsts[1][0] + firsts[1][1]);
    second += run.weight * (seconds[0][0] + seconds[0][1] + seconds[1][0] + seconds[1][1]);
  }
  double bias(const double truth) const { return error_of(truth, center) + first; }
  double variance() const { return second == kInf ? kInf : std::max(0.0, second - square(first)); }
};

// Calls `use(losses, first, count)` on each block of a run.
template <class F>
void for_each_loss(const Loss& loss, const double truth, const OutcomeRun& run, const double* const actions,
                   const F& use) {
  const Block truths = filled(truth);
  for (std::size_t first = 0; first < run.count; first += kBlock) {
    const std::size_t count = std::min(kBlock, run.count - first);
    const Block estimates =
        tabulate([&](const std::size_t i) { return actions[first + std::min(i, count - 1)]; });
    const Block errors = each(estimates, [=](const double estimate) { return error_of(truth, estimate); });
    use(loss.values({truths, estimates, errors, kTie}), first, count);
  }
}

}  // namespace

TableRisk ActionTable::risk(const Loss& loss, const std::vector<double>& theta, const double truth) const {
  const Loss::Traits& traits = loss.traits();
  const bool sampled =
      traits.black_box && traits.of_error && !traits.actions && outcomes_->size() > kTableSum.few_outcomes;
  if ((traits.black_box && !sampled) || !range_.bounded() || !std::isfinite(truth))
    return over_all(loss, theta, truth);
  // A built-in loss is greatest at one of the two extreme actions.
  std::vector<double> actions{range_.lower, range_.upper};
  if (sampled) actions.push_back(range_.clamp(truth));
  for (std::size_t i = actions.size(); i < kBlock && sampled; ++i)
    actions.push_back(range_.lower + range_.width() * static_cast<double>(i - 2) / (kBlock - 2));
  double worst = 0;
  for (const double value : loss.values_at(truth, actions)) {
    if (!(value >= 0 && value < kInf)) return over_all(loss, theta, truth);
    worst = std::max(worst, value * (sampled ? kTableSum.user_loss_margin : 1));
  }
  if (sampled && worst == 0) return over_all(loss, theta, truth);
  const TableRisk found = over_likely(
      loss, theta, truth, kTableSum.usual_mass / (sampled ? kTableSum.user_loss_margin : 1), worst);
  return found.risk.error <= kTableSum.omitted * found.risk.value ? found
         : sampled                                                ? over_all(loss, theta, truth)
                   : over_likely(loss, theta, truth, kTableSum.least_mass, worst);
}

TableRisk ActionTable::over_likely(const Loss& loss, const std::vector<double>& theta, const double truth,
                                   const double least, const double worst) const {
  const double quadratic = loss.traits().quadratic;
  ActionMoments moments{actions_[outcomes_->typical(theta)]};
  double total = 0;
  const double omitted = outcomes_->for_each_run(theta, least, [&](const OutcomeRun& run) {
    moments.add(run, actions_ + run.first);
    if (quadratic > 0) return;
    for_each_loss(loss, truth, run, actions_ + run.first,
                  [&](const Block& losses, const std::size_t first, const std::size_t count) {
                    total += run.weight * sum([&](const std::size_t i) {
                               return i < count ? run.mass[first + i] * losses[i] : 0;
                             });
                  });
  });
  if (quadratic > 0) total = quadratic * (moments.variance() + square(moments.bias(truth)));
  const double unseen = total == 0 && least == kTableSum.least_mass ? 0 : omitted * worst;
  return {{total, kTableSum.rounding * total + unseen}, moments.bias(truth), moments.variance()};
}

// An infinite term counts wherever its outcome can occur.
TableRisk ActionTable::over_all(const Loss& loss, const std::vector<double>& theta,
                                const double truth) const {
  const auto times = [](const double mass, const double value) {
    return std::isinf(value) ? value : mass * value;
  };
  const double typical = actions_[outcomes_->typical(theta)];
  ActionMoments moments{std::isfinite(typical) ? typical : 0};
  double total = 0;
  double size = 0;
  double worst = 0;
  const double omitted = outcomes_->for_each_run(theta, kEveryCount, [&](const OutcomeRun& run) {
    const double* const actions = actions_ + run.first;
    for_each_loss(loss, truth, run, actions,
                  [&](const Block& losses, const std::size_t first, const std::size_t count) {
                    for (std::size_t i = 0; i < count; ++i) {
                      const double mass = run.weight * run.mass[first + i];
                      const double offset = actions[first + i] - moments.center;
                      moments.first += times(mass, offset);
                      moments.second += times(mass, square(offset));
                      total += times(mass, losses[i]);
                      size += times(mass, std::abs(losses[i]));
                      worst = std::max(worst, std::abs(losses[i]));
                    }
                  });
  });
  if (std::isnan(total)) {
    throw Failure(
        "The loss is not defined for an estimate that can occur where the estimand is " + shown(truth) + ".",
        "It must have a value for every estimate that the rule can give.");
  }
  const double error = std::isinf(total) ? 0 : kTableSum.rounding * size + omitted * worst;
  return {{total, error}, moments.bias(truth), moments.variance()};
}

}  // namespace minimaxr
