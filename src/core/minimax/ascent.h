// The least favourable prior, by a primal-dual interior-point method ("Prior ascent" in docs/methods.md).
//
// The Bayes risk is concave in a prior's weights, and its gradient is the risk of the Bayes rule. Newton
// steps on the barrier problem change the weights and the atoms' places together, and steps in the weights
// alone correct each move. As in an exchange method, peaks of the risk that have no atom get one, and atoms
// that meet are merged.
#pragma once

#include "core/minimax/atoms.h"
#include "core/minimax/best_response.h"

namespace minimaxr {

// Improves `atoms` until the bounds are within a relative `tolerance`, or as far as it can, and then prunes
// them. The response is left with the Bayes rule of the result. It gives up once it has more than `most`
// atoms.
PriorBounds ascend(BestResponse& response, const SupportDomain& domain, Atoms& atoms, double tolerance,
                   std::size_t most = std::numeric_limits<std::size_t>::max());

// The same for atoms that are to stay as they are, but for their weights.
PriorBounds ascend_weights(BestResponse& response, const SupportDomain& domain, Atoms& atoms,
                           double tolerance);

}  // namespace minimaxr
