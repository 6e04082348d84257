#include "core/minimax/newton_system.h"

#include <Eigen/Cholesky>

#include "core/numerics/host.h"

namespace minimaxr {
namespace {

using Eigen::Index;

// A pull is 0 outside the outcomes that its theta can produce.
double overlap(const Pull& a, const Pull& b) {
  const std::size_t first = std::max(a.first, b.first);
  const std::size_t end = std::min(a.first + a.values.size(), b.first + b.values.size());
  if (first >= end) return 0;
  const auto part = [&](const Pull& pull) {
    return Eigen::Map<const Eigen::VectorXd>(&pull.values[first - pull.first],
                                             static_cast<Index>(end - first));
  };
  return part(a).dot(part(b));
}

}  // namespace

std::array<std::vector<double>, 2> solve_gram(const std::vector<Pull>& pulls,
                                              const std::vector<double>& diagonal,
                                              std::array<std::vector<double>, 2> sides) {
  const auto size = static_cast<Index>(diagonal.size());
  // The weights span many orders of magnitude, so the system is scaled to a unit diagonal.
  Eigen::VectorXd scale(size);
  for (Index i = 0; i < size; ++i) scale[i] = 1 / std::sqrt(overlap(pulls[i], pulls[i]) + diagonal[i]);
  Eigen::MatrixXd system(size, size);
  for (Index j = 0; j < size; ++j) {
    for (Index i = j + 1; i < size; ++i) {
      const double entry = overlap(pulls[i], pulls[j]) * scale[i] * scale[j];
      // Smaller entries change nothing, and their products would be slow subnormals.
      system(i, j) = std::abs(entry) > 1e-30 ? entry : 0;
    }
  }
  // Rounding can leave the matrix just short of positive definite.
  for (double ridge = 1e-15; ridge < 1; ridge *= 100) {
    system.diagonal().setConstant(1 + ridge);
    const Eigen::LLT<Eigen::MatrixXd> factor(system);
    if (factor.info() != Eigen::Success) continue;
    for (std::vector<double>& side : sides) {
      Eigen::Map<Eigen::VectorXd> b(side.data(), size);
      const Eigen::VectorXd x = factor.solve(b.cwiseProduct(scale));
      b = x.cwiseProduct(scale);
    }
    return sides;
  }
  throw Failure("The minimax equations could not be solved.",
                "Check that the loss is finite on the whole space.");
}

}  // namespace minimaxr
