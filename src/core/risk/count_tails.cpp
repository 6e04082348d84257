// Short cut: under a one-sided loss, the risk on counts is the chance of a few runs of them, and so a sum of
// tail probabilities. See "Intervals and tests" in docs/methods.md.
#include <numeric>

#include "core/numerics/solve.h"
#include "core/risk/count_table.h"
#include "core/risk/expectation.h"

namespace minimaxr {
namespace {

struct CountTailSettings {
  double most_counts = 1e7;      // whose estimates are held at once; the general sum needs no such table
  double short_table = 1e5;      // of counts without end; fetched even for a single risk
  double wide_table = 4e5;       // the same, if most of them are likely
  std::size_t most_runs = 64;    // a rule that turns more often is quicker to sum term by term
  std::size_t fetched = 16384;   // estimates in one call of the rule, between which the user may interrupt
  double summed_variance = 1e4;  // of the count; beyond it a sum is slower than the distribution function
  double last_term = 1e-14;      // of the first; the rest is then within the accuracy
  double accuracy = 1e-12;       // of a tail, whose argument is rounded and then magnified by up to sqrt(n)
};
constexpr CountTailSettings kCountTails;

class CountTails final : public Expectation {
 public:
  CountTails(const Problem& problem, const LatticeModel& model, const Rule& rule, const OneSided& costly)
      : problem_(problem), model_(model), rule_(rule), costly_(costly) {}

  Moments at(const double theta, const double truth, bool) override {
    if (!complete_ && !fetch_for(theta)) return general().at(theta, truth, false);
    const auto costs = [&](const double estimate) { return is_costly(truth, estimate); };
    Approximation risk;
    // Within a monotone run, the loss changes at most once.
    auto first = estimates_.begin();
    bool costing = costs(*first);
    double from = 0;
    for (const std::size_t turn : turns_) {
      const auto last = estimates_.begin() + static_cast<std::ptrdiff_t>(turn);
      if (costs(*last) != costing) {
        const auto change = change_within(first, last, [&](double e) { return costs(e) == costing; });
        const auto count = static_cast<double>(change - estimates_.begin());
        if (costing) risk += chance({from, count - 1}, theta);
        from = count;
        costing = !costing;
      }
      first = last;
    }
    if (costing) risk += chance({from, kInf}, theta);
    return {risk};
  }

  // The tail from the real count at which the rule would meet the truth. The rule is taken to be monotone
  // across the likely counts, and is called at only a few of them.
  double envelope(const double theta, const double truth) override {
    const auto at_count = [&](const double count) { return Evaluated{count, rule_.at({count}).values[0]}; };
    const Interval counts = model_.window(theta);
    Evaluated below = at_count(counts.lower);
    Evaluated above = at_count(counts.upper);
    const bool high_costs = is_costly(truth, above.y);
    if (is_costly(truth, below.y) == high_costs) return high_costs ? 1 : 0;
    while (above.x - below.x > 1) {
      const Evaluated middle = at_count(std::floor(Interval{below.x, above.x}.middle()));
      (is_costly(truth, middle.y) == high_costs ? above : below) = middle;
    }
    // The rule between the two counts is taken to be the exponential through them and the next.
    const double step = above.y - below.y;
    const double growth = (at_count(above.x + 1).y - above.y) / step - 1;
    double share = (truth - below.y) / step;
    if (growth > -1 && growth != 0 && growth < kInf) share = std::log1p(share * growth) / std::log1p(growth);
    return model_.tail_chance(below.x + (std::isnan(share) ? 0.5 : share), theta, high_costs ? 1 : -1);
  }

  bool exact() const override { return true; }

  std::optional<std::vector<RuleAtom>> atoms(const Interval& thetas, const Interval& estimates) override {
    const Interval counts = model_.window_over(thetas);
    if (!fetch_to(counts.upper)) return general().atoms(thetas, estimates);
    std::vector<RuleAtom> found;
    for (auto k = static_cast<std::size_t>(counts.lower); static_cast<double>(k) <= counts.upper; ++k) {
      if (estimates.contains(estimates_[k]) && (found.empty() || found.back().estimate != estimates_[k]))
        found.push_back({estimates_[k], {}});
    }
    return found;
  }

 private:
  bool is_costly(const double truth, const double estimate) const {
    return costly_.holds(error_of(truth, estimate), tie_slack(kTie, truth, estimate));
  }

  // The first estimate up to `last` that is not `same`. Along a curve it is seldom far from the latest.
  template <class Iterator, class Same>
  Iterator change_within(Iterator first, Iterator last, const Same& same) {
    for (const std::ptrdiff_t guess : {latest_change_ - 1, latest_change_, latest_change_ + 1}) {
      if (guess < first - estimates_.begin() || guess >= last - estimates_.begin()) continue;
      const auto at = estimates_.begin() + guess;
      if (same(*at)) {
        first = at + 1;
      } else {
        last = at;
      }
    }
    const Iterator change = std::partition_point(first, last, same);
    latest_change_ = change - estimates_.begin();
    return change;
  }

  // One risk is worth a table only if the general sum would call the rule as often.
  bool fetch_for(const double theta) {
    if (usable_ && served_.contains(theta)) return true;
    const Interval window = model_.window(theta);
    const double last = window.upper;
    const bool worth =
        last <= std::max(kCountTails.short_table, static_cast<double>(estimates_.size()) - 1) ||
        (last < 2 * window.width() && last <= kCountTails.wide_table);
    if (!(worth || model_.statistic_range().upper <= kCountTable.every_count_up_to) || !fetch_to(last))
      return false;
    served_.cover(theta);
    return true;
  }

  Expectation& general() {
    if (!general_) general_ = sum_over_counts(problem_, model_, rule_);
    return *general_;
  }

  // From the tails on the side away from the mode, so that a tiny chance keeps its digits.
  Approximation chance(const Interval& counts, const double theta) const {
    const bool upper = counts.upper == kInf || (counts.lower > 0 && counts.lower > model_.mode(theta));
    const double whole = upper ? tail(counts.lower, theta, 1) : tail(counts.upper, theta, -1);
    const double excess = upper ? (counts.upper < kInf ? tail(counts.upper + 1, theta, 1) : 0)
                                : (counts.lower > 0 ? tail(counts.lower - 1, theta, -1) : 0);
    return {whole - excess, kCountTails.accuracy * whole};
  }

  // A short tail that falls from its first count on is summed by the ratios of its masses, which is several
  // times as quick as the model's distribution function.
  double tail(const double count, const double theta, const double side) const {
    const std::vector<double>& ratios = side > 0 ? rises_ : falls_;
    const double tilt = side > 0 ? model_.tilt(theta) : 1 / model_.tilt(theta);
    auto k = static_cast<std::size_t>(count);
    if (ratios.size() < estimates_.size() || k >= ratios.size() || !(ratios[k] * tilt < 1) ||
        model_.count_variance(theta) > kCountTails.summed_variance)
      return model_.tail_chance(count, theta, side);
    // Below the count 0, `k` wraps around and so leaves the table.
    const auto step = static_cast<std::size_t>(side > 0 ? 1 : -1);
    const auto next = [&] {
      const double ratio = k < ratios.size() ? ratios[k] * tilt : 0;
      k += step;
      return ratio;
    };
    double total = 1;
    // Four terms at a time, as each product would otherwise wait for the one before.
    for (double term = 1; term > kCountTails.last_term;) {
      const double first = next();
      const double second = first * next();
      const double third = next();
      const double fourth = third * next();
      total += term * (first + second * (1 + third + fourth));
      term *= second * fourth;
    }
    return total * std::exp(model_.log_mass(count, theta));
  }

  // Extends the table. Returns false if it cannot serve that far.
  bool fetch_to(const double count) {
    if (!(count < kCountTails.most_counts)) return false;
    const double size = model_.statistic_range().upper + 1;
    while (usable_ && static_cast<double>(estimates_.size()) <= count) {
      problem_.progress(kNaN);
      const std::size_t known = estimates_.size();
      const double wanted = size < kCountTails.most_counts ? size : count + 1;
      std::vector<double> counts(std::min(kCountTails.fetched, static_cast<std::size_t>(wanted) - known));
      std::iota(counts.begin(), counts.end(), static_cast<double>(known));
      append(estimates_, rule_.at(counts).values);
      find_turns(known);
      for (std::size_t i = 0; i < counts.size() && wanted <= kCountTails.short_table; ++i) {
        falls_.push_back(rises_.empty() ? 0 : 1 / rises_.back());
        rises_.push_back(model_.ratio(counts[i]));
      }
    }
    complete_ = usable_ && static_cast<double>(estimates_.size()) == size;
    return usable_;
  }

  void find_turns(const std::size_t first) {
    if (!turns_.empty()) turns_.pop_back();
    for (std::size_t k = first; k < estimates_.size(); ++k) {
      usable_ &= !std::isnan(estimates_[k]) && turns_.size() < kCountTails.most_runs;
      if (k == 0 || estimates_[k] == estimates_[k - 1]) continue;
      const double direction = estimates_[k] > estimates_[k - 1] ? 1 : -1;
      if (direction == -direction_) turns_.push_back(k - 1);
      direction_ = direction;
    }
    turns_.push_back(estimates_.size() - 1);
  }

  const Problem& problem_;
  const LatticeModel& model_;
  const Rule& rule_;
  OneSided costly_;
  std::vector<double> estimates_;   // from the count 0 on
  std::vector<double> rises_;       // of the mass to the next count, at tilt 1; kept only for a short table
  std::vector<double> falls_;       // the same to the count before
  std::vector<std::size_t> turns_;  // the last count of each monotone run
  double direction_ = 0;            // of the last run
  std::ptrdiff_t latest_change_ = 0;
  Interval served_ = Interval::none();  // thetas whose counts the table holds
  bool usable_ = true;
  bool complete_ = false;
  std::unique_ptr<Expectation> general_;
};

}  // namespace

std::unique_ptr<Expectation> sum_tails(const Problem& problem, const LatticeModel& model, const Rule& rule,
                                       const OneSided& costly) {
  return std::make_unique<CountTails>(problem, model, rule, costly);
}

}  // namespace minimaxr
