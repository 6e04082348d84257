// Reduces a problem to an experiment with finitely many outcomes. In each function `loss` takes the place of
// the problem's own, and the problem, model and loss must outlive the result.
#pragma once

#include "core/minimax/experiment.h"

namespace minimaxr {

// The loss's weight. Throws unless it is finite.
double finite_weight(const Problem& problem, double theta);

// The outcomes that the space makes likely enough to matter. Null if the data do not reduce to finitely many
// without loss.
std::unique_ptr<CountExperiment> count_experiment(const Problem& problem, const Loss& loss);

// Continuous data, known only to lie between two neighbouring `cuts`, which ascend, or beyond them all. Data
// that end at theta lose nothing if every theta but the largest is a cut.
std::unique_ptr<CountExperiment> interval_experiment(const Problem& problem, const ContinuousModel& model,
                                                     const Loss& loss, std::vector<double> cuts);

// The trapezoid rule with nodes `step` standard errors apart. For an analytic integrand it is exact to
// rounding.
std::unique_ptr<Experiment> trapezoid_experiment(const Problem& problem, const ContinuousModel& model,
                                                 const Loss& loss, const Interval& thetas, double step);

// For a user's density, on the mesh that `make_mesh()` gives for these ascending thetas.
std::unique_ptr<Experiment> mesh_experiment(const Problem& problem, const ContinuousModel& model,
                                            const Loss& loss, std::vector<double> thetas, double heaviest);

}  // namespace minimaxr
