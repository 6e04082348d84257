// Random values for a simulation.
#pragma once

#include <cstdint>

#include "core/bayes/distribution.h"

namespace minimaxr {

// By the ziggurat, which is several times as fast as R's inversion.
void fill_normal(double* values, std::size_t count, double sd, std::uint64_t seed);

// Turns uniform values into draws from a distribution.
std::vector<double> invert(const Distribution& distribution, const std::vector<double>& uniforms);

}  // namespace minimaxr
