// The outcomes of several counts, and their chances. They are the product of two independent arms, or the
// simplex of a multinomial, whose cells are independent Poisson counts given their total. Either way a chance
// is a product of one mass for each count, so a sum over outcomes is taken one count at a time.
#pragma once

#include "core/problem/lattice_model.h"

namespace minimaxr {

// The masses of the counts from `first` on.
struct CountMasses {
  std::size_t first = 0;
  std::vector<double> mass;
  double omitted = 0;  // bounds the chance of all other counts

  std::size_t end() const { return first + mass.size(); }
  double at(const std::size_t count) const { return mass[count - first]; }
};

// As the least mass to be kept, this keeps every count that can occur, even if its mass underflows.
constexpr double kEveryCount = -1;

// One count, from 0 to `size` - 1. Unless it is `closed`, greater counts occur and are omitted.
class CountAxis {
 public:
  CountAxis(std::shared_ptr<const Model> model, std::size_t size, bool closed);

  const LatticeModel& model() const { return *lattice_; }
  std::size_t size() const { return up_.size(); }
  bool closed() const { return closed_; }
  std::size_t mode(double theta) const;
  CountMasses masses(double theta, double least) const;

 private:
  std::shared_ptr<const Model> owner_;
  const LatticeModel* lattice_;
  bool closed_;
  std::vector<double> up_;               // P(k + 1) / P(k), but for the tilt
  std::vector<double> down_;             // its inverse
  mutable std::vector<double> scratch_;  // where masses() works
};

// Consecutive outcomes. The chance of outcome `first + i` is `weight * mass[i]`.
struct OutcomeRun {
  std::size_t first;
  std::size_t count;
  double weight;
  const double* mass;
};

// Outcomes are numbered in order of their last count, then of the one before, and so on.
class CountOutcomes {
 public:
  using Visit = std::function<void(const OutcomeRun&)>;

  static CountOutcomes product(CountAxis first, CountAxis second);
  // `cell` is a Poisson count of mean n theta, up to n.
  static CountOutcomes simplex(CountAxis cell, std::size_t cells);

  bool is_simplex() const { return !compositions_.empty(); }
  std::size_t dimension() const { return dimension_; }
  const CountAxis& axis(const std::size_t i) const { return axes_[is_simplex() ? 0 : i]; }
  std::size_t size() const;
  std::vector<std::size_t> counts(std::size_t outcome) const;
  // One of the likelier outcomes.
  std::size_t typical(const std::vector<double>& theta) const;
  // Visits the outcomes whose counts each have a mass above `least`, and bounds the chance of the rest.
  double for_each_run(const std::vector<double>& theta, double least, const Visit& visit) const;

 private:
  // The number of ways to put `total` into the first `cells` with fewer than `count` in the last of them.
  std::size_t preceding(const std::size_t cells, const std::size_t total, const std::size_t count) const {
    return compositions_[cells][total] - compositions_[cells][total - count];
  }
  void visit_cells(const std::vector<CountMasses>& masses, std::size_t cells, std::size_t total,
                   std::size_t first, double weight, std::vector<double>& scratch, const Visit& visit) const;

  std::vector<CountAxis> axes_;
  std::size_t dimension_ = 2;
  std::vector<std::vector<std::size_t>> compositions_;  // by the number of cells and their total
};

}  // namespace minimaxr
