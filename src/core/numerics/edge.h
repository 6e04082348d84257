// Finds where a sampled function is not smooth.
#pragma once

#include <optional>

#include "core/numerics/block.h"
#include "core/numerics/host.h"

namespace minimaxr {

// Zooms in on the largest second difference in `span`. On a smooth function it shrinks with the square of the
// spacing, and nothing is returned. At a jump, kink, pole or the border of a region of non-finite values it
// does not, and the place is returned to nearly the last bit. Each zoom takes `steps` + 1 values: many where
// a call is the cost, few where a value is.
std::optional<double> locate_edge(const BatchFunction& f, const Interval& span, std::size_t steps);

}  // namespace minimaxr
