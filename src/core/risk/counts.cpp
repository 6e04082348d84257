// Expectation over a count: picks a table of estimates that is long enough for theta, and sums over it.
// See "Sums over counts" in docs/methods.md.
#include <map>

#include "core/problem/squared_error.h"
#include "core/risk/count_sum.h"
#include "core/risk/far_counts.h"
#include "core/risk/wide_counts.h"

namespace minimaxr {
namespace {

struct CountSettings {
  double first_rows = 64;       // where the counts have no end, a table has this many rows times a power of 4
  double largest_count = 1e14;  // well inside the integers that a double holds exactly
  double widest_window = 1e9;   // counts whose mass does not underflow: a sum of a few seconds
  int widenings = 4;            // tables tried before a sum is reported as unfinished
  double atom_budget = 2e8;     // terms summed at all the atoms' kinks: about a third of a second
  double most_scanned = 2e7;    // counts that are scanned for atoms; trades time against a complete search
  double wide_variance = 5e5;   // of the count: beyond it, a lattice sum is quicker than a table
  double widest_step = 2.5;     // standard errors between the nodes of an interpolated curve
  double fewest_atoms = 64.0;   // these are visited whatever they cost
  double far_variance = 1e5;    // of the count: beyond it, a sum by strides is quicker than a table
  double tilted_reach =
      0x1p12;  // standard errors, where a table must serve an exponential loss: a total of 4e6
};
constexpr CountSettings kCounts;

std::optional<Polynomial> polynomial_of(const Problem& problem) {
  const Loss& loss = *problem.loss;
  if (!problem.shortcuts) return std::nullopt;
  if (loss.traits().linear) return Polynomial{loss.value(0, -1), loss.value(0, 1), 0};
  if (loss.traits().quadratic > 0) return Polynomial{0, 0, loss.traits().quadratic};
  return std::nullopt;
}

class CountExpectation final : public Expectation {
 public:
  CountExpectation(const Problem& problem, const LatticeModel& model, const Rule& rule)
      : problem_(problem), model_(model), rule_(rule), polynomial_(polynomial_of(problem)) {
    table_for(model.mle(0));
  }

  Moments at(const double theta, const double truth, const bool with_moments) override {
    const double tilt = model_.tilt(theta);
    if (!with_moments && is_wide(theta, truth)) {
      if (const auto risk =
              sum_wide_counts(model_, *problem_.loss, rule_, table_for(model_.mle(0)), theta, truth))
        return {*risk};
    }
    if (tilt > 0 && tilt < kInf) {
      return is_far(theta, truth) ? far_sum_at(theta, truth, with_moments)
                                  : sum_at(*problem_.loss, polynomial_, theta, truth, with_moments);
    }
    const double certain = table_for(theta).estimate(model_.mode(theta));
    const double loss = problem_.loss->value(truth, certain);
    const double noise = table_for(theta).noise();
    const double share =
        16 * kEpsilon + (noise > 0 ? std::min(1.0, 2 * noise / std::abs(error_of(truth, certain))) : 0);
    return {{loss, std::isfinite(loss) ? share * std::abs(loss) : 0}, error_of(truth, certain), 0};
  }

  bool exact() const override { return true; }
  double reach() const override {
    return has_exponential_loss() && !rule_.outline ? kCounts.tilted_reach : kInf;
  }

  // Against one truth the risk is a power series in theta, whatever the loss.
  double smoothness(const Interval& thetas) override {
    const Piece& truth = problem_.estimand->curve().piece_at({thetas.lower, 0});
    return truth.flat() && truth.holds({thetas.upper, 0}) ? kCounts.widest_step : 0;
  }

  std::optional<std::vector<RuleAtom>> atoms(const Interval& thetas, const Interval& estimates) override {
    const Interval counts = model_.window_over(thetas);
    if (counts.width() > kCounts.most_scanned) return std::nullopt;
    const double most =
        std::max(kCounts.fewest_atoms, kCounts.atom_budget / model_.window(thetas.middle()).width());
    std::vector<RuleAtom> found;
    CountTable& table = table_for(model_.theta_of_most(thetas));
    const auto last = static_cast<std::size_t>(std::min(counts.upper, table.last()));
    for (auto k = static_cast<std::size_t>(counts.lower); k <= last; ++k) {
      const double estimate = table.row(k / kBlock).estimate[k % kBlock];
      if (!estimates.contains(estimate)) continue;
      const double mle = model_.mle(static_cast<double>(k));
      if (found.empty() || found.back().estimate != estimate)
        found.push_back({estimate, {mle, mle}, Interval::none()});
      found.back().thetas.cover(mle);
      found.back().counts.cover(static_cast<double>(k));
      if (static_cast<double>(found.size()) > most) return std::nullopt;
    }
    for (RuleAtom& atom : found) {
      atom.thetas = {model_.unstabilise(model_.stabilise(atom.thetas.lower) - 2 * kUnderflowZ),
                     model_.unstabilise(model_.stabilise(atom.thetas.upper) + 2 * kUnderflowZ)};
    }
    return found;
  }

 private:
  // A user's rule may do anything at one count, so every count is visited.
  bool is_wide(const double theta, const double truth) const {
    if (!problem_.space.points.empty() || rule_.source == Rule::Source::user) return false;
    const double variance = model_.count_variance(theta);
    return problem_.shortcuts && !model_.statistic_range().bounded() &&
           !problem_.loss->traits().outgrows_tails && std::isfinite(truth) &&
           variance > kCounts.wide_variance &&
           model_.mode(theta) + std::sqrt(variance) < kCounts.largest_count;
  }

  // A table with every count that matters at theta, or one that is `wider` by so many steps.
  CountTable& table_for(const double theta, const int wider = 0) {
    if (whole_ != nullptr) return *whole_;
    const Interval range = model_.statistic_range();
    double last = range.upper;
    if (!range.bounded()) {
      const Interval window = model_.window(theta);
      const double needed = window.upper + 1;
      if (needed < kCounts.largest_count && window.width() > kCounts.widest_window) {
        throw Failure("At theta = " + shown(theta) + " the count has too many likely values to sum over.",
                      "Keep `theta` or `space` to where the counts are smaller.");
      }
      if (!(needed < kCounts.largest_count)) {
        throw Failure("At theta = " + shown(theta) + " the total is too large to sum over.",
                      "It must stay below " + shown(kCounts.largest_count) +
                          ". Restrict `space`, or use a prior with a lighter tail.");
      }
      double counts = kCounts.first_rows * kBlock;
      while (counts < needed) counts *= 4;
      last = counts * static_cast<double>(1 << (2 * wider)) - 1;
    }
    CountTable& table = tables_.try_emplace(last, model_, rule_, problem_.progress, last).first->second;
    if (range.bounded()) whole_ = &table;
    return table;
  }

  // Such a loss moves the terms that matter away from the mode, by a share of the count itself.
  bool has_exponential_loss() const {
    const Loss::Traits& loss = problem_.loss->traits();
    return loss.outgrows_tails && !loss.black_box && loss.of_error && loss.kinks.empty() &&
           !model_.statistic_range().bounded();
  }

  // Strides could step over the detail of a rule that has no outline, such as one that rounds.
  bool is_far(const double theta, const double truth) const {
    return has_exponential_loss() && problem_.shortcuts && rule_.outline && std::isfinite(truth) &&
           model_.count_variance(theta) > kCounts.far_variance &&
           model_.window(theta).upper < kCounts.largest_count;
  }

  Moments far_sum_at(const double theta, const double truth, const bool with_moments) {
    Moments moments =
        with_moments ? sum_at(SquaredError(), Polynomial{0, 0, 1}, theta, truth, true) : Moments{};
    moments.risk = sum_far_counts(model_, *problem_.loss, rule_, table_for(model_.mle(0)), theta, truth);
    return moments;
  }

  Moments sum_at(const Loss& loss, const std::optional<Polynomial>& polynomial, const double theta,
                 const double truth, const bool with_moments) {
    CountTable* table = &table_for(theta);
    bool diverges = false;
    std::optional<double> partial;
    for (int wider = 0; wider < kCounts.widenings; ++wider) {
      if (wider > 0) table = &table_for(theta, wider);
      if (model_.mode(theta) > table->last()) continue;
      const PartialSum sum = sum_table(model_, loss, polynomial, *table, theta, truth, with_moments);
      const Moments& result = sum.moments;
      if (!sum.unfinished) {
        // The squares may need more counts than the risk does.
        if (with_moments && std::isnan(result.variance) && wider + 1 < kCounts.widenings) continue;
        return result;
      }
      diverges = sum.diverges;
      partial = result.risk.value;
    }
    if (std::isnan(rule_.at({table->last() + kBlock}).values[0]))
      throw rule_.undefined(table->last() + kBlock);
    if (diverges) return {{kInf, 0}, kNaN, kInf};
    // The terms beyond the table are unknown, so what was summed, or else the typical loss, has no bound
    // above.
    const double seen = partial ? *partial : loss.value(truth, rule_.at({model_.mode(theta)}).values[0]);
    return seen < kInf ? Moments{{seen, kInf}} : Moments{{kInf, 0}, kNaN, kInf};
  }

  const Problem& problem_;
  const LatticeModel& model_;
  const Rule& rule_;
  std::optional<Polynomial> polynomial_;
  std::map<double, CountTable> tables_;  // by the last count asked for
  CountTable* whole_ = nullptr;          // the only one, where the counts end
};

}  // namespace

std::unique_ptr<Expectation> sum_over_counts(const Problem& problem, const LatticeModel& model,
                                             const Rule& rule) {
  return std::make_unique<CountExpectation>(problem, model, rule);
}

}  // namespace minimaxr
