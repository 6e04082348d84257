#include "core/risk/count_table.h"

#include "core/numerics/solve.h"
#include "core/risk/expectation.h"

namespace minimaxr {
namespace {

// Where the counts have no end, a search makes ever longer tables. A user's rule is evaluated at every count
// of those up to this length.
constexpr double kEveryEndlessCount = 1e5;

}  // namespace

CountTable::CountTable(const LatticeModel& model, const Rule& rule, const Progress& progress,
                       const double last)
    : model_(model),
      rule_(rule),
      progress_(progress),
      refined_(rule.source == Rule::Source::formula && model.mean_parameter() &&
               model.resolution() < kCountTable.fine_resolution),
      last_(before_overflow(last)),
      rows_(static_cast<std::size_t>(last_) / kBlock + 1),
      pages_(std::min(kCountTable.most_pages, rows_ / kCountTable.page_rows + 1)),
      extremes_(filled(0)) {
  extremes_.front() = kInf;
  extremes_.back() = -kInf;
  const auto spread = [&](const std::size_t count) {
    std::vector<double> counts(count);
    for (std::size_t i = 0; i < count; ++i)
      counts[i] = std::round(last_ * static_cast<double>(i) / static_cast<double>(count - 1));
    return counts;
  };
  std::vector<double> sample = spread(kBlock - 2);
  if (rows_ <= kCountTable.page_rows ||
      (rule.source == Rule::Source::user &&
       last_ <= (cut_short() ? kEveryEndlessCount : kCountTable.every_count_up_to))) {
    for (std::size_t index = 0; index < rows_; index += kCountTable.page_rows) row(index);
    for (double& count : sample) count = estimate(count);
  } else {
    if (rule.source == Rule::Source::user) fetch(spread(kCountTable.page_rows * kBlock));
    if (!rule.hints.empty()) fetch(named_counts(rule, model, last_));
    row(0);
    row(rows_ - 1);
    sample = fetch(sample);
  }
  std::copy(sample.begin(), sample.end(), extremes_.begin() + 1);
}

// Whole rows are kept, so that no count is weighed with another's estimate.
double CountTable::before_overflow(const double last) const {
  if (model_.statistic_range().bounded() || rule_.source != Rule::Source::user) return last;
  const auto estimate = [&](const double count) { return std::abs(rule_.at({std::floor(count)}).values[0]); };
  const auto finite = [&](const double count) { return estimate(count) < kInf; };
  if (finite(last) || !finite(kBlock)) return last;
  const double edge = std::floor(find_boundary(finite, kBlock, last));
  // A rule that is modest up to the edge is infinite beyond it by design, and an undefined one is refused
  // only where its data can occur.
  if (estimate(edge) < kNearOverflow && estimate(edge + 1) == kInf) return last;
  return std::floor((edge + 1) / kBlock) * kBlock - 1;
}

std::vector<double> named_counts(const Rule& rule, const LatticeModel& model, const double last) {
  std::vector<double> counts{0};
  for (const double hint : rule.hints) {
    for (const double count : {hint, model.statistic(hint)}) {
      for (const double step : {-1.0, 0.0, 1.0})
        counts.push_back(std::clamp(std::round(count) + step, 0.0, last));
    }
  }
  sort_unique(counts);
  return counts;
}

std::vector<double> CountTable::fetch(const std::vector<double>& counts) {
  progress_(kNaN);
  Values fetched = rule_.at(counts);
  noise_ = std::max(noise_, fetched.noise);
  Interval hull{extremes_.front(), extremes_.back()};
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (std::isnan(fetched.values[i])) throw rule_.undefined(counts[i]);
    hull.cover(fetched.values[i]);
  }
  extremes_.front() = hull.lower;
  extremes_.back() = hull.upper;
  return std::move(fetched.values);
}

// Only for an MLE that is the count over n.
Block CountTable::residues(const Block& estimates, const double first) const {
  const double n = model_.statistic(1);
  return tabulate([&](const std::size_t i) {
    const double count = std::min(first + static_cast<double>(i), last_);
    const double mle = model_.mle(count);
    const double residue = rule_.curve->minus(Point{mle, std::fma(-mle, n, count) / n}, estimates[i]);
    // Anything more is a jump of the rule, where a tie has decided.
    return std::abs(residue) <= kTie * std::abs(estimates[i]) ? residue : 0;
  });
}

void CountTable::load(const std::size_t page, Page& slot) {
  const auto first = static_cast<double>(page * kCountTable.page_rows * kBlock);
  std::vector<double> counts(
      static_cast<std::size_t>(std::min<double>(kCountTable.page_rows * kBlock, last_ - first + 1)));
  for (std::size_t i = 0; i < counts.size(); ++i) counts[i] = first + static_cast<double>(i);
  const std::vector<double> estimates = fetch(counts);
  slot.index = page;
  slot.rows.clear();
  slot.rows.reserve(counts.size() / kBlock + 1);
  for_each_block(estimates, [&](const Block& block, const std::size_t start, std::size_t) {
    const Block residue = refined_ ? residues(block, first + static_cast<double>(start)) : Block{};
    Row row{block, residue, {}, 1, Interval::none()};
    for (std::size_t i = 0; i < kBlock; ++i) {
      row.hull.cover(block[i]);
      row.ratio[i] = row.across;
      row.across *= model_.ratio(first + static_cast<double>(start + i));
    }
    slot.rows.push_back(row);
  });
}

}  // namespace minimaxr
