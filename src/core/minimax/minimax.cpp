#include "core/minimax/minimax.h"

#include "core/minimax/ascent.h"
#include "core/minimax/finite_game.h"
#include "core/minimax/methods.h"
#include "core/minimax/threshold_player.h"

namespace minimaxr {
namespace {

Solution solve_convex(const Game& game, const bool counts, const ProgramSolver& solver) {
  if (game.actions.width() == 0 || game.arena.length() == 0)
    return certified(game.problem,
                     {{{game.arena.theta(0)}, {1}}, {}, game.tolerance.value_or(kDefaultTolerance)});
  if (counts) return solve_on_counts(game, solver);
  const std::optional<Solution> found = game.model.regular() ? solve_on_line(game) : std::nullopt;
  return found ? *found : solve_on_grids(game, solver);
}

// On continuous data, ties between actions have no probability, so the rule needs no randomisation.
Solution choose_among_actions(const Problem& problem, const double tolerance) {
  const Arena arena = lay_arena(problem);
  ThresholdPlayer player(problem, problem.loss->finite_actions(), false);
  Atoms atoms = even_atoms(arena, kFirstSpacing);
  const Play play = ascend(player, arena, atoms, tolerance);
  return certified(problem, {play, player.rule(), tolerance});
}

}  // namespace

Solution solve_minimax(const Problem& problem, const std::optional<double> tolerance,
                       const ProgramSolver& solver) {
  // Where the data end at theta, they say only which points of a finite space are still possible.
  const bool counts =
      problem.model->discrete() || (!problem.model->regular() && !problem.space.points.empty());
  if (problem.loss->finite_actions().empty()) return solve_convex(Game(problem, tolerance), counts, solver);
  const double aim = tolerance.value_or(kDefaultTolerance);
  return counts ? solve_finite_game(problem, aim, solver) : choose_among_actions(problem, aim);
}

}  // namespace minimaxr
