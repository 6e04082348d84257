#include "core/numerics/newton_system.h"

#include <numeric>

#include "core/numerics/host.h"
#include "core/numerics/interrupt.h"

namespace minimaxr {
namespace {

struct CholeskySettings {
  double negligible = 1e-30;   // smaller entries change nothing, and their products would be slow subnormals
  double first_ridge = 1e-15;  // added to the unit diagonal: a few roundings
  double ridge_growth = 100;   // after each failure; a small factor would cost many factorisations
};
constexpr CholeskySettings kCholesky;

double banded_dot(const BandedVector& a, const BandedVector& b) {
  const std::size_t first = std::max(a.first, b.first);
  const std::size_t end = std::min(a.end(), b.end());
  return first < end ? inner(&a.values[first - a.first], &b.values[first - b.first], end - first) : 0;
}

double flushed(const double entry) { return std::abs(entry) < kCholesky.negligible ? 0 : entry; }

}  // namespace

NewtonSystem::NewtonSystem(const std::vector<BandedVector>& rows, const std::vector<double>& diagonal)
    : order_(diagonal.size()) {
  std::iota(order_.begin(), order_.end(), 0);
  std::stable_sort(order_.begin(), order_.end(),
                   [&](const std::size_t a, const std::size_t b) { return rows[a].end() < rows[b].end(); });
  std::vector<BandedVector> below(order_.size());
  for (std::size_t i = 0; i < order_.size(); ++i) {
    allow_interrupt(i);
    const BandedVector& own = rows[order_[i]];
    scale_.push_back(1 / std::sqrt(banded_dot(own, own) + diagonal[order_[i]]));
    BandedVector& row = below[i];
    while (row.first < i && rows[order_[row.first]].end() <= own.first) ++row.first;
    row.values.reserve(i - row.first);
    for (std::size_t j = row.first; j < i; ++j)
      row.values.push_back(flushed(banded_dot(own, rows[order_[j]]) * scale_[i] * scale_[j]));
  }
  // Rounding can leave the matrix just short of positive definite.
  for (double ridge = kCholesky.first_ridge; ridge < 1; ridge *= kCholesky.ridge_growth) {
    if (factorise(below, ridge)) return;
  }
  throw Failure("The minimax equations could not be solved.",
                "Check that the loss is finite on the whole space.");
}

bool NewtonSystem::factorise(const std::vector<BandedVector>& below, const double ridge) {
  factor_.assign(below.size(), {});
  pivots_.clear();
  for (std::size_t i = 0; i < below.size(); ++i) {
    allow_interrupt(i);
    BandedVector& row = factor_[i];
    row.first = below[i].first;
    row.values.reserve(below[i].values.size());
    for (const double entry : below[i].values)
      row.values.push_back(flushed((entry - banded_dot(row, factor_[row.end()])) / pivots_[row.end()]));
    const double rest = 1 + ridge - banded_dot(row, row);
    if (rest <= 0) return false;
    pivots_.push_back(std::sqrt(rest));
  }
  return true;
}

std::vector<double> NewtonSystem::solve(std::vector<double> right_side) const {
  BandedVector x;
  for (std::size_t i = 0; i < order_.size(); ++i)
    x.values.push_back((right_side[order_[i]] * scale_[i] - banded_dot(factor_[i], x)) / pivots_[i]);
  for (std::size_t i = order_.size(); i-- > 0;) {
    const double value = x.values[i] / pivots_[i];
    const BandedVector& row = factor_[i];
    for (std::size_t j = row.first; j < i; ++j) x.values[j] -= value * row.values[j - row.first];
    right_side[order_[i]] = value * scale_[i];
  }
  return right_side;
}

}  // namespace minimaxr
