// Where a user's loss is not smooth. Its breaks are found by piecewise Chebyshev approximation at a few
// truths or actions, and joined by straight lines. See "A user's loss" in docs/methods.md.
#pragma once

#include "core/families/losses/action_range.h"

namespace minimaxr {

// `resolution` is the scale on which errors matter, and `hints` are the constants in the code. A kink at an
// error of 0 is always listed: few losses are smooth there, and a break in a high derivative escapes the
// search.

// The breaks that lie on one line across three truths.
std::vector<Kink> find_kinks(const PairFunction& f, const Interval& truths, const ActionRange& actions,
                             double resolution, const std::vector<double>& hints);

// The breaks of a loss that depends on nothing but the error.
std::vector<Kink> find_error_kinks(const PairFunction& f, const Interval& truths, double resolution,
                                   std::vector<double> hints);

// Lines through all the breaks of a loss that may be called only at the listed `actions`. A line that passes
// where some action has no break costs a cut, and changes no value.
std::vector<Kink> find_listed_kinks(const PairFunction& f, const Interval& truths,
                                    const std::vector<double>& actions, double resolution,
                                    const std::vector<double>& hints);

}  // namespace minimaxr
