// Sums over more whole numbers than can be visited.
#pragma once

#include "core/numerics/block.h"
#include "core/numerics/host.h"

namespace minimaxr {

// `screened` is `extrapolated`, but passes over a stretch between cuts if five of its terms show it to be
// negligible.
enum class Summation { extrapolated, screened, every_term };

// The sum of `term` from the first cut to the last. Between cuts, trapezoid sums with long strides are
// extrapolated to a stride of 1 (Richardson extrapolation, by the Euler-Maclaurin formula), and a run that
// does not converge is bisected. See "Lattice sums" in docs/methods.md. `rest` is the sum of any other
// terms, which counts towards the tolerance.
Approximation lattice_sum(const BatchFunction& term, const std::vector<double>& cuts, Summation summation,
                          double rest = 0);

// The nearest length of a stretch that leaves no terms to be added one by one. It is at least 1.
double whole_strides(double length);

// How many of the first terms of a sequence must be left out for the rest to be smooth.
std::size_t irregular_head(std::vector<double> terms);

}  // namespace minimaxr
