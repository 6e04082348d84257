// A problem with a convex loss, as every method of solving it sees it.
#pragma once

#include "core/minimax/arena.h"
#include "core/minimax/loss_shape.h"
#include "core/rule.h"

namespace minimaxr {

// The widest space, in standard errors.
constexpr double kWidestArena = 128;
constexpr std::size_t kMostAtoms = 1500;

constexpr double kDefaultTolerance = 1e-8;
// The default where no prior with few atoms is least favourable.
constexpr double kGridTolerance = 1e-3;

// Whether theta is an end of the natural space at which the loss's weight is infinite.
bool infinite_weight(const Problem& problem, double theta);

// The problem must outlive the result.
Arena lay_arena(const Problem& problem);

// The arena with a corner wherever the risk of a step rule may have one. Nothing if they are too many.
std::optional<Arena> cut_at_breaks(const Problem& problem, Arena arena, const std::vector<Segment>& steps);

class Game {
 public:
  // Throws unless the problem can be solved. It must outlive the game.
  Game(const Problem& problem, std::optional<double> tolerance);

  // The loss, with slopes.
  const Loss& smooth_loss() const {
    return problem.loss->stand_in().has_slopes() ? problem.loss->stand_in() : differenced_;
  }
  bool kinked() const { return !problem.loss->traits().kinks.empty(); }
  // Whether the loss's slope jumps, or nearly so.
  bool sharp() const { return power < 1.1; }

  const Problem& problem;
  const Model& model;
  const std::optional<double> tolerance;  // the user's
  const Interval truths;
  const Interval actions;  // where a Bayes action can lie
  const double power;      // of the loss's sharpest bend
  const Arena arena;

 private:
  DifferencedLoss differenced_;
};

}  // namespace minimaxr
