// The 21-point Gauss-Kronrod rule on [0, 1], with a guard node just inside each end.
//
// A Gauss rule cannot see a jump that lies between its outer node and the end. The guards can: each is
// compared with the polynomial through the other nodes.
#pragma once

#include "core/numerics/block.h"

namespace minimaxr {

struct KronrodRule {
  static constexpr double kGuard = 1e-11;
  static constexpr std::size_t kFirst = 0;
  static constexpr std::size_t kMiddle = 11;
  static constexpr std::size_t kLast = 22;

  Block node;
  Block weight;
  // Each of these sums to 0 on polynomials of degree 19: Kronrod less Gauss, and the two guards' misfits.
  std::array<Block, 3> null;
};

const KronrodRule& kronrod_rule();

}  // namespace minimaxr
