// Logarithms and powers of a block. `exponentials()` is declared beside `Block`.
#pragma once

#include "core/numerics/block.h"

namespace minimaxr {

Block logarithms(const Block& x);
// |x|^p. Its relative error is up to |log x| roundings, or p times that for a power outside [-1, 8].
Block powers(const Block& x, double p);
// power * log(x / base), where `step` is x - base.
Block log_power(const Block& x, const Block& step, double base, double power);

}  // namespace minimaxr
