#include "core/problem/branches.h"

namespace minimaxr {
namespace {

struct BranchSettings {
  // The conditions are tried at the statistics +-2^(k / steps), out to 2^+-octaves.
  int steps = 4;
  int octaves = 60;
  double most_roots = 16;  // of one condition; with more it is taken to be periodic, and left to the samples
  // A branch is narrow below this share of a standard error, or the second of its distance from 0. Each is
  // four times the spacing of the samples, near 0 and far from it.
  double narrow = 1.0 / 4;
  double narrow_far = 1.0 / 64;
  double same_root = 1e-13;  // relatively closer roots differ only by rounding
};
constexpr BranchSettings kBranches;

Column trial_statistics(const Interval& range) {
  const int most = kBranches.steps * kBranches.octaves;
  Column grid;
  for (const int side : {-1, 1}) {
    for (int k = -most; k <= most; ++k) {
      const double x = range.clamp(side * std::exp2(static_cast<double>(side * k) / kBranches.steps));
      if (grid.empty() || x > grid.back()) grid.push_back(x);
    }
  }
  return grid;
}

}  // namespace

std::vector<double> narrow_branches(Formula& formula, const Model& model) {
  if (model.discrete()) return {};
  const std::vector<double> roots =
      formula.branch_points(Formula::kX, 0, trial_statistics(model.statistic_range()), kBranches.most_roots);
  std::vector<double> inside;
  for (std::size_t i = 1; i < roots.size(); ++i) {
    const Interval branch = Interval::between(model.mle(roots[i - 1]), model.mle(roots[i]));
    const double narrow = std::max(kBranches.narrow * model.resolution_at(branch.middle()),
                                   kBranches.narrow_far * branch.magnitude());
    if (branch.width() < narrow && branch.width() > kBranches.same_root * branch.magnitude())
      inside.push_back(branch.middle());
  }
  return inside;
}

}  // namespace minimaxr
