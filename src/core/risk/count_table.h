// A rule's values at the counts, in blocks. They are fetched a page at a time and only a bounded number of
// pages is kept, so memory does not grow with n.
#pragma once

#include "core/problem/rule.h"

namespace minimaxr {

struct CountTableSettings {
  std::size_t page_rows = 64;      // fetched in one call of the rule
  std::size_t most_pages = 1024;   // trades memory against fetching a page again
  double every_count_up_to = 1e6;  // in so short a table, a user's rule is evaluated at every count
  double fine_resolution = 1e-3;   // below this standard error, the rounding of the estimates shows in a risk
};
constexpr CountTableSettings kCountTable;

// A rule that treats a few counts apart names them, as counts or as shares. These are those, their neighbours
// and 0.
std::vector<double> named_counts(const Rule& rule, const LatticeModel& model, double last);

class CountTable {
 public:
  struct Row {
    Block estimate;  // past the last count, the last estimate again
    Block residue;   // what the estimate lost by rounding, where that is known and can matter
    Block ratio;     // mass relative to the block's first count, at tilt 1
    double across;   // the same for the next block's first count
    Interval hull;   // of the estimates
  };

  // Where the model's counts go on beyond `last`, the table ends there, or before the rule overflows.
  CountTable(const LatticeModel& model, const Rule& rule, const Progress& progress, double last);

  double last() const { return last_; }
  // Whether the rule is the core's own, so that no lone count has an outlying estimate.
  bool orderly() const { return rule_.source != Rule::Source::user; }
  bool cut_short() const { return last_ < model_.statistic_range().upper; }

  std::size_t rows() const { return rows_; }
  const Row& row(const std::size_t index) {
    const std::size_t page = index / kCountTable.page_rows;
    Page& slot = pages_[page % kCountTable.most_pages];
    if (slot.index != page) load(page, slot);
    return slot.rows[index % kCountTable.page_rows];
  }
  double estimate(const double count) {
    const auto k = static_cast<std::size_t>(count);
    return row(k / kBlock).estimate[k % kBlock];
  }

  // Estimates that do occur, spread over the counts. The first is the least seen and the last the greatest.
  const Block& extremes() const { return extremes_; }
  // The largest absolute error that the rule has reported for its estimates.
  double noise() const { return noise_; }
  // Whether the rows have residues. Only in a large sample do the estimates lie close enough to need them.
  bool refined() const { return refined_; }

 private:
  struct Page {
    std::size_t index = static_cast<std::size_t>(-1);
    std::vector<Row> rows;
  };

  double before_overflow(double last) const;
  std::vector<double> fetch(const std::vector<double>& counts);
  Block residues(const Block& estimates, double first) const;
  void load(std::size_t page, Page& slot);

  const LatticeModel& model_;
  const Rule& rule_;
  const Progress& progress_;
  bool refined_;
  double last_;
  std::size_t rows_;
  std::vector<Page> pages_;
  Block extremes_;
  double noise_ = 0;
};

}  // namespace minimaxr
