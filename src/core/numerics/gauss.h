// Gauss-Legendre rules on [0, 1], for stretches that are too short and too many for the Kronrod rule.
#pragma once

#include <array>

namespace minimaxr {

struct GaussNode {
  double share;
  double weight;
};

constexpr std::array<GaussNode, 2> kGauss2{{{0.21132486540518712, 0.5}, {0.78867513459481288, 0.5}}};
constexpr std::array<GaussNode, 3> kGauss3{
    {{0.11270166537925831, 5.0 / 18}, {0.5, 8.0 / 18}, {0.88729833462074169, 5.0 / 18}}};

}  // namespace minimaxr
