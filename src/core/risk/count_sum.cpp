#include "core/risk/count_sum.h"

namespace minimaxr {
namespace {

struct CountSumSettings {
  double truncation = 1e-12;           // the share of the sum that each tail may leave out
  double tiny_mass = 1e-280;           // below this, near underflow, a mass is taken from its logarithm
  Interval moderate_tilt{1e-6, 1e12};  // the powers of these across a block stay far from overflow
  std::size_t every_row_up_to = 12;    // in so short a table, a user's loss is evaluated at every count
  // in a longer one, it is taken to stay below this multiple of its largest sample
  double user_loss_margin = 1e3;
  double growth_slack = 1e-9;       // covers the rounding of the masses in the test for divergence
  std::size_t fewest_skipped = 64;  // rows; trades the cost of a test against that of summing them
  double base_roundings = 64;       // allowed for the first mass and the loss
  // caps the estimates' size, in deviations, in the rounding of the bias
  double rounded_deviations = 1e6;
  // a row's moments are used if cancellation leaves this share of the squares
  double least_squares = 0.01;
  double least_error = 0.1;  // and this share of the error
};
constexpr CountSumSettings kSum;

// What the last three rows added to a sum.
struct LastRows {
  double first = 0;
  double second = 0;
  double third = 0;

  void push(const double term) { *this = {second, third, term}; }
  // Whether they grew, and at a pace that did not slacken.
  bool diverge() const {
    return first > 0 && third / second >= (1 - kSum.growth_slack) * std::max(1.0, second / first);
  }
  // What further rows would add if they fell at the same pace.
  double rest() const { return third == 0 ? 0 : third < second ? third / (second / third - 1) : kInf; }
};

// The sum at one theta.
class CountSum {
 public:
  CountSum(const LatticeModel& model, const Loss& loss, const std::optional<Polynomial>& polynomial,
           CountTable& table, const double theta, const double truth, const bool with_moments)
      : model_(model),
        loss_(loss),
        polynomial_(polynomial),
        table_(table),
        theta_(theta),
        tilt_(model.tilt(theta)),
        mode_(model.mode(theta)),
        center_(table.estimate(mode_)),
        truth_(filled(truth)) {
    const Block& extremes = table.extremes();
    const Interval hull{extremes.front(), extremes.back()};
    with_moments_ = with_moments && hull.bounded();
    widest_ = square(hull.width());
    const double farthest = Interval{hull.lower - truth, hull.upper - truth}.magnitude();
    worst_ = polynomial ? polynomial->bound(farthest) : kInf;
    log_worst_ = worst_ > 0 ? kLogHugeLoss : -kInf;
    if (!(worst_ < kHugeLoss)) bound_loss(extremes);
  }

  PartialSum run(const bool with_moments) {
    const std::size_t start = static_cast<std::size_t>(mode_) / kBlock;
    const double log_mass = model_.log_mass(static_cast<double>(start * kBlock), theta_);
    const double mass = kSum.moderate_tilt.contains(tilt_) ? std::exp(log_mass) : 0;
    powers_[0] = 1;
    powers_[1] = tilt_;
#pragma GCC unroll 22
    for (std::size_t i = 2; i < kBlock; ++i) powers_[i] = powers_[i / 2] * powers_[i - i / 2];
    stride_ = powers_.back() * tilt_;
    // The side on which the loss may overflow goes first, since an infinite risk spares the other.
    if (steep_below_) descend(start, mass);
    ascend(start, mass);
    if (!steep_below_) descend(start, mass);

    // Each step of the recurrence rounds, and so does the tilt that it multiplies by.
    const double rounding = kEpsilon * (kSum.base_roundings + static_cast<double>(steps_ * kBlock));
    const double share = rounding + 2 * kSum.truncation + rule_rounding();
    Moments result{{risk_, std::isfinite(risk_) ? share * std::abs(risk_) + noise_ : 0}};
    if (with_moments_) {
      result.bias = beyond_rounding(error_of(truth_[0], center_) + first_, mean_rounding(rounding));
      result.variance = variance();
    } else if (with_moments) {
      const auto infinite = [](const double end) { return std::isinf(end) ? end : 0; };
      result.bias = infinite(table_.extremes().front()) + infinite(table_.extremes().back());
      result.variance = kInf;
    }
    return {result, unfinished_, last_rows_.diverge()};
  }

 private:
  // NaN if the table ended while the squares still mattered.
  double variance() const {
    if (!std::isfinite(second_) || (at_last_row_ && last_squares_.diverge())) return kInf;
    if (at_last_row_ && last_squares_.rest() > kSum.truncation * second_) return kNaN;
    return std::max(0.0, second_ - square(first_));
  }

  void bound_loss(const Block& extremes) {
    const Block error = each(extremes, [&](const double estimate) { return error_of(truth_[0], estimate); });
    IntegrandSample sample;
    store_loss(loss_, {truth_, extremes, error, kTie}, sample);
    const Block& losses = sample.value[0];
    worst_ = largest(losses);
    log_worst_ = worst_ > 0 ? kLogHugeLoss : -kInf;
    if (sample.logged) {
      log_worst_ = *std::max_element(losses.begin(), losses.end());
      worst_ = std::exp(log_worst_);
    }
    if (log_worst_ == kInf) risk_ = kInf;
    steep_below_ = log_worst_ > -kLogUnderflow && losses.front() > losses.back();
    if (loss_.traits().black_box) {
      worst_ = table_.rows() <= kSum.every_row_up_to || worst_ == 0 ? kInf : kSum.user_loss_margin * worst_;
      log_worst_ = table_.rows() <= kSum.every_row_up_to
                       ? kInf
                       : std::max(log_worst_, 0.0) + std::log(kSum.user_loss_margin);
    }
  }

  // `mass` is that of the row's first count, or 0 once it is too small to carry.
  void ascend(std::size_t index, double mass) {
    while (true) {
      const CountTable::Row& row = table_.row(index);
      const double before = risk_;
      const double squares_before = second_;
      add(row, index, mass);
      if (table_.cut_short()) {
        last_rows_.push(risk_ - before);
        last_squares_.push(second_ - squares_before);
        at_last_row_ = index + 1 == table_.rows();
      }
      // Beyond a table that was cut short the loss has no known bound, so the terms must be seen to die away.
      unfinished_ = table_.cut_short() && std::abs(risk_ - before) > kSum.truncation * std::abs(risk_);
      if (++index == table_.rows()) return;
      mass = mass > kSum.tiny_mass ? mass * (row.across * stride_) : 0;
      if (!unfinished_ && is_slight(mass) &&
          finished(index, mass, decay_above(row.across / row.ratio.back())))
        return;
      if (mass == 0 && !unfinished_) index += idle_rows(index, 1);
    }
  }

  void descend(std::size_t index, double mass) {
    while (index > 0) {
      if (is_slight(mass) && finished(index, mass, 1 / (table_.row(index).ratio[1] * tilt_))) return;
      if (mass == 0) index -= idle_rows(index, -1);
      const CountTable::Row& row = table_.row(--index);
      mass = mass > kSum.tiny_mass ? mass / (row.across * stride_) : 0;
      add(row, index, mass);
    }
  }

  // How many rows on one side of a row's first count add nothing. Under an exponential loss the worst case is
  // so far off that it would keep the sum going long after its terms have died away. A stretch is bounded by
  // its first mass and the losses at its ends.
  std::size_t idle_rows(const std::size_t index, const double side) {
    if (steps_ % kSum.fewest_skipped != 0 || !table_.orderly() || loss_.traits().black_box ||
        !loss_.traits().outgrows_tails)
      return 0;
    const double ratio = table_.row(index).ratio[1];
    const double decay = side > 0 ? decay_above(ratio) : 1 / (ratio * tilt_);
    const double log_left = model_.log_mass(static_cast<double>(index * kBlock), theta_) - std::log1p(-decay);
    if (!(log_left + std::log(widest_) < kLogUnderflow)) return 0;
    const auto negligible = [&](const std::size_t at) {
      const CountTable::Row& row = table_.row(at);
      const Block logs = loss_.log_values({truth_, row.estimate, distances(row, truth_[0]), kTie});
      return log_left + *std::max_element(logs.begin(), logs.end()) < std::log(kEpsilon * risk_);
    };
    if (!negligible(index)) return 0;
    std::size_t idle = 0;
    const std::size_t room = side < 0 ? index : table_.rows() - index;
    for (std::size_t rows = kSum.fewest_skipped;
         rows < room && negligible(side < 0 ? index - rows : index + rows); rows *= 4)
      idle = rows;
    return idle;
  }

  // Bounds P(k + 1) / P(k) from the count that has this ratio upward.
  double decay_above(const double ratio) const { return std::max(ratio, model_.ratio_limit()) * tilt_; }

  // The quick part of finished().
  bool is_slight(const double mass) const {
    return mass <= kSum.tiny_mass || !(mass * worst_ > kSum.truncation * std::abs(risk_));
  }

  // Whether the counts beyond a row's first matter, given that their masses fall at least by `decay` each.
  bool finished(const std::size_t index, const double mass, const double decay) const {
    if (!(decay < 1)) return false;
    const double allowed = kSum.truncation * std::abs(risk_);
    if (mass > kSum.tiny_mass) {
      const double scale = 1 - decay;
      return (std::isinf(risk_) || mass * worst_ <= allowed * scale) &&
             (!with_moments_ || mass * widest_ <= kSum.truncation * second_ * scale);
    }
    const double log_left = model_.log_mass(static_cast<double>(index * kBlock), theta_) - std::log1p(-decay);
    const auto negligible = [&](const double log_size, const double bar) {
      return log_left + log_size <= std::max(std::log(bar), kLogUnderflow);
    };
    return (std::isinf(risk_) || negligible(log_worst_, allowed)) &&
           (!with_moments_ || negligible(std::log(widest_), kSum.truncation * second_));
  }

  static Block distances(const CountTable::Row& row, const double origin) {
    return tabulate([&](const std::size_t i) { return (row.estimate[i] - origin) + row.residue[i]; });
  }

  double step_at_mode() const {
    return std::abs(table_.estimate(mode_ < table_.last() ? mode_ + 1 : std::max(0.0, mode_ - 1)) - center_);
  }

  // The error of the mean estimate: the rounding of the masses and estimates, and the omitted tails.
  double mean_rounding(const double of_masses) const {
    if (second_ == 0) return 0;
    const double step = step_at_mode();
    const double width = std::sqrt(widest_);
    const double deviation = std::min(std::sqrt(second_), second_ / (step > 0 ? step : width));
    return of_masses * deviation +
           kEpsilon * std::min(std::abs(center_), kSum.rounded_deviations * deviation) +
           kSum.truncation * second_ / width;
  }

  // The share of the risk that the estimates' own rounding can account for. That shows only in a large
  // sample, and where the rule is constant its value is taken as it stands.
  double rule_rounding() const {
    const double step = step_at_mode();
    if (table_.refined() || model_.resolution() >= kCountTable.fine_resolution || loss_.jumps() ||
        !(step > 0 && step < kInf))
      return 0;
    const double counts = std::sqrt(model_.count_variance(theta_));
    return kEpsilon * std::abs(center_) /
           (step * std::max(1.0, counts) + std::abs(error_of(truth_[0], center_)));
  }

  void add(const CountTable::Row& row, const std::size_t index, const double mass) {
    ++steps_;
    if (!(polynomial_ && mass > kSum.tiny_mass && add_by_moments(row, mass))) add_by_losses(row, index, mass);
  }

  // Short cut: a row's share of such a risk follows from its moments, unless it has a corner or they cancel.
  bool add_by_moments(const CountTable::Row& row, const double mass) {
    const double truth = truth_[0];
    const auto [under, over, quadratic] = *polynomial_;
    if (table_.refined() || (quadratic == 0 && row.hull.surrounds(truth))) return false;
    std::array<Pair, 3> sums{};
#pragma GCC unroll 4
    for (std::size_t i = 0; i < kBlock; i += 2) {
      const Pair weight = Pair{row.ratio[i], row.ratio[i + 1]} * Pair{powers_[i], powers_[i + 1]};
      const Pair deviation = Pair{row.estimate[i], row.estimate[i + 1]} - center_;
      sums[0] += weight;
      sums[1] += weight * deviation;
      sums[2] += weight * deviation * deviation;
    }
    const auto total = [&](const std::size_t k) { return mass * (sums[k][0] + sums[k][1]); };
    const double shift = center_ - truth;
    const double error = total(1) + shift * total(0);
    const double squares = total(2) + shift * (total(1) + error);
    if (!(squares > kSum.least_squares * square(shift) * total(0) && squares < kInf &&
          (quadratic > 0 || std::abs(error) > kSum.least_error * std::abs(shift) * total(0))))
      return false;
    first_ += total(1);
    second_ += total(2);
    count(row, (error < 0 ? -under : over) * error + quadratic * squares);
    return true;
  }

  Block log_masses(const CountTable::Row& row, const std::size_t index) const {
    const auto direct = [&](const std::size_t i) {
      return model_.log_mass(static_cast<double>(index * kBlock + i), theta_);
    };
    if (!kSum.moderate_tilt.contains(tilt_) || !(row.ratio.back() * powers_.back() > kSum.tiny_mass))
      return tabulate(direct);
    const double first = direct(0);
    return tabulate([&](const std::size_t i) { return first + std::log(row.ratio[i] * powers_[i]); });
  }

  void add_by_losses(const CountTable::Row& row, const std::size_t index, const double mass) {
    const double truth = truth_[0];
    const Block error =
        std::isfinite(truth)
            ? distances(row, truth)
            : each(row.estimate, [=](const double estimate) { return error_of(truth, estimate); });
    const Errors errors{truth_, row.estimate, error, kTie};
    const bool carried = mass > kSum.tiny_mass;
    const Block log_mass = carried ? Block{} : log_masses(row, index);
    const Block weight = carried ? tabulate([&](const std::size_t i) { return row.ratio[i] * powers_[i]; })
                                 : exponentials(log_mass);
    const double unit = carried ? mass : 1;
    if (with_moments_) {
      const Block deviation = distances(row, center_);
      const Block weighted = tabulate([&](const std::size_t i) { return weight[i] * deviation[i]; });
      if (const double squares = dot(weighted, deviation); carried && squares < kInf) {
        first_ += mass * dot(weight, deviation);
        second_ += mass * squares;
      } else {
        // A square may overflow, and a mass underflow, where their product does neither. So each deviation is
        // multiplied by the root of its mass first.
        const Block root = exponentials(
            each(carried ? log_masses(row, index) : log_mass, [](const double l) { return l / 2; }));
        const Block scaled = tabulate([&](const std::size_t i) { return root[i] * deviation[i]; });
        first_ += dot(root, scaled);
        second_ += dot(scaled, scaled);
      }
    }
    if (std::isinf(risk_)) return;
    const Block loss = loss_.values(errors);
    double term = unit * dot(weight, loss);
    if (!std::isfinite(term) ||
        (!carried && log_worst_ > kLogHugeLoss && *std::max_element(loss.begin(), loss.end()) > kHugeLoss)) {
      const Block log_loss = loss_.log_values(errors);
      const Block logs = carried ? log_masses(row, index) : log_mass;
      term = sum([&](const std::size_t i) {
        return logs[i] > -kInf && loss[i] > 0 ? std::exp(logs[i] + log_loss[i]) : 0;
      });
    }
    count(row, term);
  }

  void count(const CountTable::Row& row, const double term) {
    risk_ += term;
    if (const double noise = table_.noise(); noise > 0 && std::isfinite(term)) {
      const double farthest = Interval{row.hull.lower - truth_[0], row.hull.upper - truth_[0]}.magnitude();
      noise_ += term * std::min(1.0, 2 * noise / farthest);
    }
  }

  const LatticeModel& model_;
  const Loss& loss_;
  const std::optional<Polynomial>& polynomial_;
  CountTable& table_;
  double theta_;
  double tilt_;
  double mode_;
  double center_;  // deviations are taken from here, so that the variance does not cancel
  Block truth_;
  Block powers_;
  double stride_ = 0;
  bool with_moments_;
  double widest_;  // bounds the squared deviation
  double worst_;   // bounds the loss
  double log_worst_;
  bool steep_below_ = false;
  bool unfinished_ = false;
  bool at_last_row_ = false;  // of a table that was cut short
  LastRows last_rows_;        // of the risk
  LastRows last_squares_;
  std::size_t steps_ = 0;
  double risk_ = 0;
  double noise_ = 0;
  double first_ = 0;
  double second_ = 0;
};

}  // namespace

PartialSum sum_table(const LatticeModel& model, const Loss& loss, const std::optional<Polynomial>& polynomial,
                     CountTable& table, const double theta, const double truth, const bool with_moments) {
  return CountSum(model, loss, polynomial, table, theta, truth, with_moments).run(with_moments);
}

}  // namespace minimaxr
