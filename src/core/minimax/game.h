// A problem, with the properties by which a route to its minimax rule is chosen.
#pragma once

#include "core/minimax/experiment.h"
#include "core/minimax/loss_shape.h"
#include "core/minimax/support_domain.h"

namespace minimaxr {

struct GameSettings {
  double tolerance = 1e-8;  // the default gap: ten times the accuracy of each bound
  // The default where no prior with few atoms is least favourable, and the most that it is widened to where
  // that would take too many atoms or too long.
  double grid_tolerance = 1e-6;
  double widest_tolerance = 1e-3;
  // Limits that keep a fit within minutes. A prior has about one atom for each standard error.
  double widest_domain = 128;
  std::size_t most_atoms = 1500;
  // Below this power of a kink, the loss's slope is as good as discontinuous.
  double sharp_power = 1.1;
  // Where the weight is infinite at an end the risk is its limit, which a theta this share of the space
  // inside stands for.
  double inset = 0x1p-44;
  // Atoms stand this many of a jump's own gaps to either side of it, clear of any tie.
  double beside_jump = 100;
  // Towards a scale of 0, the domain goes on to this share of the theta at which the risk starts to level
  // off.
  double scale_depth = 1e-3;
  // A prior with a density needs it to go on until data below it have no more than this chance.
  double scale_chance = 1e-5;
};
constexpr GameSettings kGame;

// Whether theta is an end of the natural space at which the loss's weight is infinite.
bool infinite_weight(const Problem& problem, double theta);

// The domain with a corner wherever the risk of a step rule may have one. Nothing if they are too many.
std::optional<SupportDomain> cut_at_breaks(const Problem& problem, SupportDomain domain,
                                           const std::vector<Segment>& steps);

class Game {
 public:
  // Throws unless the loss is convex or has finitely many actions. The problem must outlive the game.
  Game(const Problem& problem, std::optional<double> tolerance);

  // The user's tolerance, or else the default.
  double aim() const { return tolerance.value_or(kGame.tolerance); }
  // Throws if the space is too large.
  const SupportDomain& domain() const;
  // The loss, with slopes.
  const Loss& smooth_loss() const {
    return problem.loss->surrogate().has_slopes() ? problem.loss->surrogate() : differenced_;
  }
  bool kinked() const { return !problem.loss->traits().kinks.empty(); }
  // Whether the loss's slope jumps, or nearly so.
  bool sharp() const { return kink_power < kGame.sharp_power; }

  const Problem& problem;
  const std::optional<double> tolerance;  // the user's
  const bool finite_actions;
  const Interval actions;   // where a Bayes action can lie
  const double kink_power;  // a convex loss bends like |error| to this power at its sharpest kink
  // At least one is set: the outcomes, if finitely many matter, and the model, if it is continuous.
  std::unique_ptr<CountExperiment> counts;
  const ContinuousModel* line = nullptr;

 private:
  DifferencedLoss differenced_;
  mutable std::optional<SupportDomain> domain_;
};

}  // namespace minimaxr
