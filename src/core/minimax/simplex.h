// The simplex method for dense programs whose entries span many orders of magnitude.
//
// No fixed tolerance can tell a small entry from rounding there. So the same steps are taken on a few copies
// of the data, each disturbed in its last digits, and a number on which they disagree counts as 0.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace minimaxr {

// Numbers that differ by less than this share are equal. Sums of thousands of terms can round so far.
constexpr double kRoundingShare = 1e-13;

// Each row is a variable: its bound, less its entries times the columns' variables. All are at least 0.
class Simplex {
 public:
  explicit Simplex(std::size_t columns);

  // `sizes` are those of the numbers from which the entries were computed. `bound` is at least 0.
  void add_row(const std::vector<double>& entries, const std::vector<double>& sizes, double bound);
  // Maximises the variable of a row, and returns whether it is bounded.
  bool maximise(std::size_t row);
  // After `maximise()`, fixes at 0 the variables that would lower that row's.
  void hold(std::size_t row);
  // The variables of the columns.
  std::vector<double> solution() const;

 private:
  using Number = std::array<double, 4>;  // a value, then its disturbed copies

  static int sign(const Number& number);
  std::size_t entering(std::size_t goal, bool careful) const;
  std::size_t leaving(std::size_t column, bool careful) const;
  void pivot(std::size_t row, std::size_t column);

  std::vector<std::vector<Number>> rows_;  // each ends with its bound
  // The variable that each column and row now stands for. The first columns' are numbered before the rows'.
  std::vector<std::size_t> free_;
  std::vector<std::size_t> basic_;
  std::vector<bool> held_;  // by column
  std::uint64_t noise_ = 1;
};

}  // namespace minimaxr
