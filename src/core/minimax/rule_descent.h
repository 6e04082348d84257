// The minimax rule for finitely many outcomes under any convex loss, by working on the rule itself. Where a
// loss is straight between two atoms, a least favourable prior has many Bayes rules, and most are not
// minimax.
//
// Minimise t subject to R(theta, d) <= t at each theta of an adaptive grid (`constraint_grid.h`), with the
// estimates d within the actions. This convex program is solved by a primal-dual interior-point method with
// the predictor and corrector of Mehrotra (1992). The multipliers are a least favourable prior.
// See "A convex loss with kinks" in docs/methods.md.
#pragma once

#include "core/minimax/experiment.h"

namespace minimaxr {

// The place and the risk of each local maximum of a rule's risk.
using PeaksOf = std::function<std::vector<Evaluated>(const Table& rule)>;

// The experiment's loss need have no slopes.
TableSolution descend_rule(const CountExperiment& experiment, const SupportDomain& domain,
                           const Interval& actions, const PeaksOf& peaks_of, const BayesRiskOf& bayes_risk,
                           double tolerance);

}  // namespace minimaxr
