// Logarithms and powers of a block, several at a time. `exponentials()` is declared beside `Block`.
#pragma once

#include "core/numerics/block.h"

// Compiles a function twice, and lets the loader pick the one with wider vectors where the processor has
// them. Neither fuses a multiplication with an addition, so both give the same bits.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define MINIMAXR_WIDE __attribute__((target_clones("avx2", "default"), flatten))
#else
#define MINIMAXR_WIDE
#endif

namespace minimaxr {

Block logarithms(const Block& x);
// |x|^p. Its relative error is up to |log x| roundings, or p times that for a power outside [-1, 8].
Block powers(const Block& x, double p);
// power * log(x / base), where `step` is x - base.
Block log_power(const Block& x, const Block& step, double base, double power);

}  // namespace minimaxr
