#include "core/minimax/spread_game.h"

#include "core/minimax/best_response.h"
#include "core/minimax/hat_response.h"
#include "core/numerics/gauss.h"
#include "core/numerics/newton_system.h"

namespace minimaxr {
namespace {

// The shares were tuned for the fewest steps over a range of problems.
struct SpreadGameSettings {
  // The barrier is the largest of these shares of the complementarity, of the gap, and of the tolerance.
  double centring = 0.05;
  double barrier_of_gap = 0.02;
  double barrier_floor = 0.1;
  double first_slack = 0.3;   // as a share of the gap
  double off_centre = 0.1;    // the least share of its barrier that a weight times its slack may be
  double to_boundary = 0.97;  // the share of the way to 0 that a weight or a slack may go in one step
  // Backtracking divides the step by this, so many times at most, while the merit falls by more than this
  // share of the complementarity.
  double backtrack = 2.5;
  int most_backtracks = 6;
  double allowed_fall = 0.01;
  // The slacks are set afresh after a step shorter than this, if the gap is this many times the
  // complementarity.
  double blocked = 0.1;
  double astray = 10;
  int most_steps = 60;
  int idle_steps = 12;        // without a smaller gap
  double last_centring = 10;  // in tolerances: from this gap on, the centres stay
  double precision = 0.3;     // of the estimates, in tolerances
  double band = 1e-7;         // a smaller share of a gradient is left out of the Hessian
  double active = 3;  // in margins: a hat whose risk is further below the level has no weight to speak of
};
constexpr SpreadGameSettings kSpreadGame;

// A primal-dual interior-point method on the weights, with the equations of the prior ascent. Each hat's
// barrier is in proportion to its area, so that dividing a cell leaves the central path where it was.
class HatAscent {
 public:
  HatAscent(HatResponse& response, SpreadPrior& prior, std::vector<double> areas, const double margin)
      : response_(response), weight_(prior.weight), areas_(std::move(areas)), margins_(weight_.size()) {
    respond();
    const double size = std::abs(dot(weight_, risks_));
    for (std::size_t i = 0; i < weight_.size(); ++i)
      risks_[i] += margins_[i] = prior.hats[i].atom() ? 0 : margin * size;
    restart();
  }

  // Returns the number of steps.
  int run(const double tolerance, const Progress& progress) {
    int steps = 0;
    double least_gap = kInf;
    for (int idle = 0; steps < kSpreadGame.most_steps && idle < kSpreadGame.idle_steps; ++steps, ++idle) {
      progress(kNaN);
      const double aim = tolerance * std::abs(highest());
      if (!(gap() > aim)) break;
      if (gap() < least_gap) idle = 0;
      least_gap = std::min(least_gap, gap());
      const double now = gap();
      if (least_gap > kSpreadGame.last_centring * aim) response_.recentre(risks_);
      barrier_ =
          std::max({kSpreadGame.centring * dot(weight_, slack_),
                    std::min(kSpreadGame.barrier_of_gap * now, barrier_), kSpreadGame.barrier_floor * aim});
      advance();
    }
    return steps;
  }

  double highest() const { return *std::max_element(risks_.begin(), risks_.end()); }
  std::vector<double> risks() const {
    std::vector<double> own = risks_;
    add_multiple(-1, margins_, own.data());
    return own;
  }

 private:
  double gap() const { return highest() - dot(weight_, risks_); }

  void respond() {
    risks_ = response_.respond(weight_);
    add_multiple(1, margins_, risks_.data());
  }

  // Sets the slacks. A weight that is far below the central path would block every step, so it is raised.
  void restart() {
    set_slacks();
    // That moves the risks, and may call for more.
    for (int pass = 0; pass < 2; ++pass) {
      const double old_gap = gap();
      const double room = level_ - highest();
      const std::vector<double> before = weight_;
      for (std::size_t i = 0; i < weight_.size(); ++i)
        weight_[i] = std::max(weight_[i], kSpreadGame.off_centre * room * areas_[i] / slack_[i]);
      if (weight_ == before) break;
      const double total = std::accumulate(weight_.begin(), weight_.end(), 0.0);
      for (double& weight : weight_) weight /= total;
      respond();
      set_slacks();
      if (gap() < 2 * old_gap) break;
    }
    barrier_ = kInf;
  }

  void set_slacks() {
    level_ = highest() + std::max(kSpreadGame.first_slack * gap(), kTie * std::abs(highest()) + kTiny);
    slack_.clear();
    for (const double risk : risks_) slack_.push_back(level_ - risk);
  }

  // The longest step, up to 1, that keeps the values positive.
  static double longest(const std::vector<double>& values, const std::vector<double>& step) {
    double size = 1;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (step[i] < 0) size = std::min(size, -kSpreadGame.to_boundary * values[i] / step[i]);
    }
    return size;
  }

  void advance() {
    const std::size_t count = weight_.size();
    std::vector<BandedVector> gradients = response_.scaled_gradients();
    std::vector<double> diagonal(count);
    for (std::size_t i = 0; i < count; ++i) {
      gradients[i].trim(kSpreadGame.band);
      diagonal[i] = slack_[i] / weight_[i];
    }
    const NewtonSystem system(gradients, diagonal);
    const std::vector<double> ones(count, 1);
    const std::vector<double> tied = system.solve(ones);
    std::vector<double> step(count);
    std::vector<double> slack_step(count);
    std::vector<double> products(count);
    double level_step = 0;
    // Mehrotra's corrector repeats the step with the product of its changes taken off.
    for (int pass = 0; pass < 2; ++pass) {
      const double reached = pass == 0 ? 0 : longest(weight_, step) * longest(slack_, slack_step);
      for (std::size_t i = 0; i < count; ++i) {
        products[i] = barrier_ * areas_[i] - reached * step[i] * slack_step[i];
        step[i] = risks_[i] - level_ + products[i] / weight_[i];
      }
      step = system.solve(step);
      // The level is the multiplier that keeps the weights' sum at 1.
      level_step = dot(step, ones) / dot(tied, ones);
      add_multiple(-level_step, tied, step.data());
      for (std::size_t i = 0; i < count; ++i)
        slack_step[i] = (products[i] - slack_[i] * step[i]) / weight_[i] - slack_[i];
    }

    // The gradient of the Bayes risk is the risks, so the trapezoid rule gives its rise along the step.
    const std::vector<double> start = weight_;
    const std::vector<double> before = risks_;
    const double allowance = kSpreadGame.allowed_fall * dot(weight_, slack_);
    double size = longest(weight_, step);
    int tries = 0;
    for (;; size /= kSpreadGame.backtrack) {
      double rise = 0;
      for (std::size_t i = 0; i < count; ++i) weight_[i] = start[i] + size * step[i];
      respond();
      for (std::size_t i = 0; i < count; ++i) {
        rise += size * step[i] * ((before[i] + risks_[i]) / 2 - level_) +
                barrier_ * areas_[i] * std::log(weight_[i] / start[i]);
      }
      if (rise > -allowance || tries++ == kSpreadGame.most_backtracks) break;
    }
    // The slacks only scale the equations, so each may go its own way, as far as the central path allows.
    for (std::size_t i = 0; i < count; ++i) {
      slack_[i] = std::max({slack_[i] + size * slack_step[i], (1 - kSpreadGame.to_boundary) * slack_[i],
                            kSpreadGame.off_centre * barrier_ * areas_[i] / weight_[i]});
    }
    level_ += size * level_step;
    if (size < kSpreadGame.blocked && gap() > kSpreadGame.astray * dot(weight_, slack_)) restart();
  }

  HatResponse& response_;
  std::vector<double>& weight_;
  std::vector<double> areas_;  // they add to 1
  std::vector<double> margins_;
  std::vector<double> risks_;  // with the margins
  std::vector<double> slack_;
  double level_ = 0;  // the risk that all hats with weight are to share
  double barrier_ = kInf;
};

}  // namespace

SpreadSolution solve_spread_game(const Game& game, const LineData& data, SpreadPrior& prior,
                                 const std::vector<double>& panels, const PanelRule& guess,
                                 const double tolerance, const double margin) {
  std::vector<double> start;
  for (std::size_t k = 1; k < panels.size() && guess.size() > 0; ++k) {
    for (const GaussNode& node : kGauss2)
      start.push_back(guess.at(point_in({panels[k - 1], panels[k]}, node.share)));
  }
  HatTable table = tabulate_hats(game, data, prior, panels);
  SpreadSolution solution;
  for (const NodeMasses& node : table.nodes) solution.entries += node.count;
  HatResponse response(game, prior, std::move(table), start, kSpreadGame.precision * tolerance);
  HatAscent ascent(response, prior, SpreadPrior(game.domain(), prior.edges).weight, margin);
  solution.steps = ascent.run(tolerance, game.problem.progress);
  solution.risks = ascent.risks();
  solution.level = ascent.highest() - margin * std::abs(ascent.highest());
  solution.slack = kSpreadGame.active * margin * std::abs(solution.level);
  solution.rule.edges = panels;

  // The line through a panel's two estimates has their mean and their risk, unless it must be levelled to
  // keep within the actions.
  for (std::size_t j = 0; j < 2 * (panels.size() - 1); j += 2) {
    const double mean = (response.estimate(j) + response.estimate(j + 1)) / 2;
    const double room = std::min(mean - game.actions.lower, game.actions.upper - mean);
    const double slope =
        (response.estimate(j + 1) - response.estimate(j)) / (kGauss2[1].share - kGauss2[0].share);
    const double half = std::clamp(slope / 2, -room, room);
    solution.rule.ends.push_back({game.actions.clamp(mean - half), game.actions.clamp(mean + half)});
    solution.masses.push_back(response.marginal(j) + response.marginal(j + 1));
  }
  const double total = std::accumulate(solution.masses.begin(), solution.masses.end(), kTiny);
  for (double& mass : solution.masses) mass /= total;
  return solution;
}

}  // namespace minimaxr
