#include "core/risk/far_counts.h"

#include <map>

#include "core/numerics/lattice_sum.h"
#include "core/numerics/solve.h"

namespace minimaxr {
namespace {

struct FarCountSettings {
  double log_negligible = 45;   // terms this far below the highest add less than rounding, however many
  double least_reach = 4;       // times the last count whose mass does not underflow
  double largest_count = 1e15;  // terms that have not died away by here never do
  int peak_bits = 20;           // a peak is located to 2^-this of its bracket
  double roundings = 4;         // of the logarithms of a mass and a loss, which are large and nearly cancel
  double noise_margin = 1e3;    // a lattice sum's error estimate magnifies rounding by up to this
};
constexpr FarCountSettings kFarCounts;

class FarSum {
 public:
  FarSum(const LatticeModel& model, const Loss& loss, const Rule& rule, CountTable& first, const double theta,
         const double truth)
      : model_(model),
        loss_(loss),
        rule_(rule),
        first_(first),
        theta_(theta),
        truth_(truth),
        deviation_(std::sqrt(model.count_variance(theta))) {}

  Approximation run() {
    double last = std::round(kFarCounts.least_reach * model_.window(theta_).upper);
    visit({0, last});
    visit_around(0, 1, last);
    visit_around(model_.mode(theta_), deviation_, last);
    while (goes_on()) {
      if (last > kFarCounts.largest_count) return {kInf, 0};
      visit({last *= 2});
    }
    visit(breaks_within({0, last}));
    visit_peaks(last);
    if (!std::isfinite(std::exp(top_))) return {kInf, 0};
    return top_ > -kInf ? sum_near_top() : Approximation{};
  }

 private:
  struct Term {
    double log;
    double rounding;  // relative, as is
    double doubt;     // the effect of the rule's own error
  };

  Values estimates(const std::vector<double>& counts) {
    const auto tabled = std::upper_bound(counts.begin(), counts.end(), first_.last());
    Values beyond = tabled == counts.end() ? Values{} : rule_.at({tabled, counts.end()});
    Values all{{}, std::max(beyond.noise, first_.noise())};
    for (auto count = counts.begin(); count != tabled; ++count) all.values.push_back(first_.estimate(*count));
    append(all.values, beyond.values);
    return all;
  }

  // At ascending counts.
  std::vector<Term> terms(const std::vector<double>& counts) {
    const Values rule = estimates(counts);
    std::vector<Term> found;
    for_each_block(rule.values, [&](const Block& estimate, const std::size_t first, const std::size_t count) {
      const auto log_loss = [&](const double shift) {
        return loss_.log_values({filled(truth_), estimate, each(estimate, [&](const double value) {
                                   return error_of(truth_, value) + shift;
                                 })});
      };
      const Block logs = log_loss(0);
      const double shift = rule.noise + kEpsilon * std::abs(truth_);
      const Block shifted = log_loss(shift);
      for (std::size_t i = 0; i < count; ++i) {
        if (std::isnan(estimate[i])) throw rule_.undefined(counts[first + i]);
        const double log_mass = model_.log_mass(counts[first + i], theta_);
        const double doubt = std::fmin(1, std::abs(shifted[i] - logs[i]));
        found.push_back({log_mass + logs[i],
                         kFarCounts.roundings * kEpsilon * std::abs(log_mass) +
                             (shift > 0 ? doubt * kEpsilon * std::abs(truth_) / shift : 0),
                         doubt});
      }
    });
    return found;
  }

  void visit(std::vector<double> counts) {
    sort_unique(counts);
    const std::vector<Term> found = terms(counts);
    for (std::size_t i = 0; i < counts.size(); ++i) top_ = std::max(top_, seen_[counts[i]] = found[i].log);
  }

  void visit_around(const double center, const double first_step, const double last) {
    std::vector<double> counts{center};
    for (double step = std::round(first_step); step < last; step *= 2) {
      if (center - step > 0) counts.push_back(center - step);
      if (center + step < last) counts.push_back(center + step);
    }
    visit(counts);
  }

  bool matters(const double log_term) const { return log_term > top_ - kFarCounts.log_negligible; }

  // Whether the last term still matters or rises, unless the sum has overflowed already.
  bool goes_on() const {
    const auto last = seen_.rbegin();
    return std::exp(top_) < kInf && (matters(last->second) || last->second > std::next(last)->second);
  }

  // The counts on both sides of each jump or kink of the rule.
  std::vector<double> breaks_within(const Interval& counts) const {
    const Interval mle = Interval::between(model_.mle(counts.lower), model_.mle(counts.upper));
    std::vector<Cut> edges;
    rule_.outline->find_edges({mle.lower, 0}, {mle.upper, 0}, edges);
    std::vector<double> found;
    for (const Cut& edge : edges) {
      for (const double step : {-1.0, 0.0, 1.0})
        found.push_back(counts.clamp(std::round(model_.statistic(edge.at.value())) + step));
    }
    return found;
  }

  // Between the breaks the logarithm of a term is close to concave, so each peak shows among those seen.
  void visit_peaks(const double last) {
    std::vector<Interval> brackets;
    for (auto at = std::next(seen_.begin()); std::next(at) != seen_.end(); ++at) {
      const auto& [before, left] = *std::prev(at);
      const auto& [after, right] = *std::next(at);
      if (at->second > left && at->second >= right && after - before > 4 * deviation_)
        brackets.push_back({before, after});
    }
    const Function depth = [&](const double count) { return -terms({std::round(count)})[0].log; };
    for (const Interval& bracket : brackets) {
      if (std::exp(top_) == kInf) return;
      const Evaluated peak = find_minimum(depth, bracket, kFarCounts.peak_bits);
      if (matters(-peak.y)) visit_around(std::round(peak.x), deviation_, last);
    }
  }

  Approximation sum_near_top() {
    double doubt = 0;  // the largest, as a share of the highest term
    const BatchFunction scaled = [&](const std::vector<double>& counts) {
      Values shares;
      for (const Term& term : terms(counts)) {
        const double share = shares.values.emplace_back(std::exp(term.log - top_));
        if (share == 0) continue;
        shares.noise = std::max(shares.noise, kFarCounts.noise_margin * share * term.rounding);
        doubt = std::max(doubt, share * (term.rounding + term.doubt));
      }
      return shares;
    };
    Approximation total;
    std::vector<double> cuts;
    for (auto at = seen_.begin(); at != seen_.end(); ++at) {
      const auto next = std::next(at);
      cuts.push_back(at->first);
      if (next != seen_.end() && (matters(at->second) || matters(next->second))) continue;
      if (cuts.size() > 1) total += lattice_sum(scaled, cuts, Summation::extrapolated);
      cuts.clear();
    }
    const double risk = std::exp(top_ + std::log(total.value));
    return {risk, risk < kInf ? risk * (total.error / total.value + 2 * doubt) : 0};
  }

  const LatticeModel& model_;
  const Loss& loss_;
  const Rule& rule_;
  CountTable& first_;
  double theta_;
  double truth_;
  double deviation_;               // of the count
  std::map<double, double> seen_;  // the logarithms of terms, by count
  double top_ = -kInf;             // the highest of those
};

}  // namespace

Approximation sum_far_counts(const LatticeModel& model, const Loss& loss, const Rule& rule, CountTable& first,
                             const double theta, const double truth) {
  return FarSum(model, loss, rule, first, theta, truth).run();
}

}  // namespace minimaxr
