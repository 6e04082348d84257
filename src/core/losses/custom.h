#pragma once

#include "core/problem.h"

namespace minimaxr {

// From truths and estimates, in pairs, to losses.
using PairFunction =
    std::function<std::vector<double>(const std::vector<double>&, const std::vector<double>&)>;

// A user's loss. Its kinks are found by sampling, if they move with the truth along a line.
class CustomLoss final : public Loss {
 public:
  // `truths` is the range of the estimand and `resolution` the scale on which errors matter; 0 skips the
  // search.
  CustomLoss(PairFunction f, const Interval& truths, double resolution, const std::vector<double>& hints);

  Block values(const Errors& errors) const override;

 private:
  PairFunction f_;
  double inside_;  // a truth away from the ends of the range
};

}  // namespace minimaxr
