#include "core/minimax/refinement.h"

namespace minimaxr {
namespace {

// These were tuned for the least work over a range of problems. They affect how fast the bounds meet, and
// never whether they are true.
struct RefinementSettings {
  // A cell's error goes as the cube of its width. It is left alone below the first share of the goal, and
  // else divided to the second.
  double left_alone = 0.7;
  double divided_to = 0.4;
  double grading = 2.1;  // the most by which neighbouring cells differ, as a skew hat has a larger error
  // Where a panel's estimates pass a kink, its error is this times its mass, times the cell's width to the
  // kink's power, times the cube of their span in cells. That span counts up to `widest_span`.
  double kink_error = 0.005;
  double widest_span = 2;
  double explained = 1.5;    // times that error is not put down to the cell
  double panel_share = 0.3;  // of the goal, for that error
  double harmless = 0.01;    // of that share, below which a panel may span more than a cell
  // A corner of the rule can hide beyond a panel's outer node, and then shows as a step to the next panel.
  // The error is this times the mass times the step, of which no more counts than `steepest` times the climbs
  // nearby.
  double corner_error = 0.03;
  double steepest = 4;
  double corner_parts = 8;
};
constexpr RefinementSettings kRefinement;

// A panel whose estimates meet a kink of the loss within a cell, with the relative errors that it causes.
struct Meeting {
  std::size_t panel;
  double span;  // of its estimates, in cells
  double kink_error;
  double corner_error;
};

std::vector<Meeting> meetings(const Game& game, const LineData& data, const Cell& cell,
                              const PanelRule& rule) {
  const SupportDomain& domain = game.domain();
  const double width = cell.places.width() / domain.unit();
  const std::vector<double> truths =
      game.problem.estimand->at({domain.theta(cell.places.lower), domain.theta(cell.places.upper)});
  const auto climb = [&](const std::size_t k) { return k < rule.size() ? rule.climb(k) : 0; };
  std::vector<Meeting> all;
  for (const Kink& kink : game.problem.loss->traits().kinks) {
    const Interval actions =
        Interval::between(truths[0] + kink.error_at(truths[0]), truths[1] + kink.error_at(truths[1]));
    for (std::size_t k = 0; k < rule.size(); ++k) {
      Interval span = Interval::between(rule.ends[k][0], rule.ends[k][1]);
      if (k > 0) span.cover(rule.ends[k - 1][1]);
      if (k + 1 < rule.size()) span.cover(rule.ends[k + 1][0]);
      if (!(span.meet(actions).width() > 0)) continue;
      const double mass = rule.panel(k).width() *
                          data.densities({rule.panel(k).middle()}, domain.theta(cell.places.middle()))[0];
      const double cells = std::min(span.width() / actions.width(), kRefinement.widest_span);
      const double step = std::min(span.width() - climb(k),
                                   kRefinement.steepest * std::max({climb(k - 1), climb(k), climb(k + 1)}));
      all.push_back(
          {k, cells, kRefinement.kink_error * mass * std::pow(width, game.kink_power) * cells * square(cells),
           kRefinement.corner_error * mass * std::pow(width * step / actions.width(), game.kink_power)});
    }
  }
  return all;
}

void grade(const std::vector<Cell>& cells, const std::vector<bool>& active, std::vector<int>& parts) {
  const auto follow = [&](const std::size_t c, const std::size_t beside) {
    const double widest = kRefinement.grading * cells[beside].places.width() / parts[beside];
    if (active[c]) parts[c] = std::max(parts[c], parts_for(cells[c].places.width() / widest));
  };
  for (std::size_t c = 1; c < cells.size(); ++c) follow(c, c - 1);
  for (std::size_t c = cells.size() - 1; c > 0; --c) follow(c - 1, c);
}

}  // namespace

Meshes refined_meshes(const Game& game, const LineData& data, const SpreadPrior& prior,
                      const SpreadSolution& found, const std::vector<double>& tops, const double goal,
                      std::vector<int> panel_parts) {
  const double size = std::abs(found.level);
  std::vector<int> parts;
  std::vector<bool> active;
  std::vector<std::vector<Meeting>> met;
  for (std::size_t c = 0; c < prior.cells.size(); ++c) {
    const Cell& cell = prior.cells[c];
    active.push_back(tops[c] > found.level - found.slack);
    met.push_back(active[c] ? meetings(game, data, cell, found.rule) : std::vector<Meeting>());
    double explained = 0;
    for (const Meeting& meeting : met[c]) explained = std::max(explained, meeting.kink_error);
    // A risk that is too high raises the upper bound. One that is too low lowers the other, by the prior's
    // share.
    const double shortfall = std::min(found.risks[cell.falling], found.risks[cell.falling + 1]) - tops[c];
    const double share = std::min(1.0, prior.density(cell, 0.5) * game.domain().length());
    const double error = std::max(tops[c] - found.level, share * shortfall) / size;
    const double excess = (error - kRefinement.explained * explained) / goal;
    parts.push_back(excess > kRefinement.left_alone ? parts_for(std::cbrt(excess / kRefinement.divided_to))
                                                    : 1);
  }
  grade(prior.cells, active, parts);

  std::vector<double> edges = prior.edges;
  for (std::size_t c = 0; c < prior.cells.size(); ++c) {
    append(edges, divided({prior.cells[c].places.lower, prior.cells[c].places.upper}, {parts[c]}));
    for (const Meeting& meeting : met[c]) {
      const double excess =
          meeting.kink_error * std::pow(parts[c], 3 - game.kink_power) / (kRefinement.panel_share * goal);
      const bool follows_cell = parts[c] > 1 && excess > kRefinement.harmless;
      int& own = panel_parts[meeting.panel];
      own = std::max(
          {own, parts_for(std::sqrt(std::sqrt(excess))),
           parts_for(follows_cell ? meeting.span * parts[c] : 1),
           static_cast<int>(std::min(kRefinement.corner_parts, std::sqrt(meeting.corner_error / goal)))});
    }
  }
  sort_unique(edges);
  return {edges, divided(found.rule.edges, panel_parts)};
}

}  // namespace minimaxr
