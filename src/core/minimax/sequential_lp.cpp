#include "core/minimax/sequential_lp.h"

#include "core/minimax/linear_game.h"

namespace minimaxr {
namespace {

// The reach of a step is about the most by which it could change a risk. The shares are tuned: they trade the
// number of rounds against the chance that the radius shrinks before the rule is near its optimum.
struct TrustRegionSettings {
  int rounds = 150;
  double gap_share = 0.5;  // of the tolerance. The rest is left for the caller's own search for the maximum.
  double active_reaches = 4;      // a peak further below the highest cannot become the highest in one step
  double least_change = 1e-10;    // in reaches. An estimate that changes no risk by more stays where it is.
  double model_error = 0.3;       // in reaches. A step whose risk exceeds the prediction by more is refused.
  double fine_radius = 0.25;      // of the mean spacing of the estimates. A longer step spans several kinks.
  double coarse_progress = 0.02;  // in reaches: by how much a longer step must lower the prediction
  double fine_progress = 0.01;    // in tolerances: by how much a shorter one must
  double growth = 1.5;            // of the radius after such progress, up to the fine radius
  double shrinkage = 0.5;         // of the radius otherwise
  double settled = 1e3;           // in tolerances. Once the prediction moves by less, the prior is tried.
};
constexpr TrustRegionSettings kTrustRegion;

// Each estimate becomes a mixture of itself and the two ends of its trust interval. The loss is convex, so
// the same mixture of the three losses bounds its loss from above.
constexpr std::size_t kMoves = 3;
using Moves = std::array<Table, kMoves>;

struct Proposal {
  Table rule;
  PriorBounds prior;
  double predicted;  // largest risk
  double reach;
};

double highest_of(const std::vector<Evaluated>& peaks) {
  double highest = -kInf;
  for (const Evaluated& peak : peaks) highest = std::max(highest, peak.y);
  return highest;
}

// The change of the risk at one state, for each move of each estimate.
std::vector<double> risk_changes(const CountExperiment& experiment, const double label, const Moves& moves) {
  State state;
  experiment.state(label, state);
  std::vector<double> changes(kMoves * kBlock * experiment.blocks());
  for (std::size_t b = 0; b < state.mass.size(); ++b) {
    const std::size_t block = state.first + b;
    const Block now = experiment.losses(state.truth[b], moves[0][block]);
    for (std::size_t move = 1; move < kMoves; ++move) {
      const Block moved = experiment.losses(state.truth[b], moves[move][block]);
      for (std::size_t k = 0; k < kBlock; ++k) {
        if (state.mass[b][k] > 0)
          changes[kMoves * (block * kBlock + k) + move] = state.mass[b][k] * (moved[k] - now[k]);
      }
    }
  }
  changes.resize(kMoves * experiment.outcomes());
  return changes;
}

// Nothing if the moves change no risk, or make one infinite.
std::optional<Proposal> propose(const CountExperiment& experiment, const std::vector<Evaluated>& peaks,
                                const Interval& actions, const Table& rule, const double radius) {
  Moves moves{rule, rule, rule};
  for (std::size_t b = 0; b < rule.size(); ++b) {
    moves[1][b] = each(rule[b], [&](const double estimate) { return actions.clamp(estimate - radius); });
    moves[2][b] = each(rule[b], [&](const double estimate) { return actions.clamp(estimate + radius); });
  }
  std::vector<std::vector<double>> changes;
  double reach = 0;
  for (const Evaluated& peak : peaks) {
    double total = 0;
    for (const double change : changes.emplace_back(risk_changes(experiment, peak.x, moves)))
      total += std::abs(change);
    reach = std::max(reach, total / 2);
  }
  const double upper = highest_of(peaks);
  if (!(reach > 0 && reach < kInf && upper < kInf)) return std::nullopt;

  LinearGame game;
  for (std::size_t j = 0; j < experiment.outcomes(); ++j) game.add_outcome(kMoves);
  std::vector<double> labels;
  for (std::size_t i = 0; i < peaks.size(); ++i) {
    if (upper - peaks[i].y > kTrustRegion.active_reaches * reach) continue;
    for (double& change : changes[i])
      change = std::abs(change) < kTrustRegion.least_change * reach ? 0 : change / reach;
    game.add_state((peaks[i].y - upper) / reach, std::move(changes[i]));
    labels.push_back(peaks[i].x);
  }
  const Equilibrium found = solve_linear_game(game);
  Proposal proposal{rule, {}, upper + reach * found.upper, reach};
  for (std::size_t j = 0; j < experiment.outcomes(); ++j) {
    const auto at = [&](const std::size_t move) { return moves[move][j / kBlock][j % kBlock]; };
    double step = 0;
    for (std::size_t move = 1; move < kMoves; ++move)
      step += found.chances[kMoves * j + move] * (at(move) - at(0));
    proposal.rule[j / kBlock][j % kBlock] = actions.clamp(at(0) + step);
  }
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (!(found.prior[i] > 0)) continue;
    proposal.prior.theta.push_back(labels[i]);
    proposal.prior.weight.push_back(found.prior[i]);
  }
  return proposal;
}

}  // namespace

TableSolution solve_sequential_lp(const CountExperiment& experiment, const PeakOracle& peaks_of,
                                  const BayesRiskOf& bayes_risk, const Interval& actions, Table rule,
                                  double radius, const double tolerance, const Progress& progress) {
  const double fine = kTrustRegion.fine_radius * actions.width() / static_cast<double>(experiment.outcomes());
  std::vector<Evaluated> peaks = peaks_of(rule);
  TableSolution best{{}, rule};
  double last_predicted = kInf;
  for (int round = 1; round <= kTrustRegion.rounds && radius > kEpsilon * actions.width(); ++round) {
    progress(digits_reached(best.bounds.gap(), tolerance));
    ++best.bounds.iterations;
    const double upper = highest_of(peaks);
    if (upper < best.bounds.upper) {
      best.bounds.upper = upper;
      best.rule = rule;
    }
    if (best.bounds.gap() <= kTrustRegion.gap_share * tolerance) break;
    const std::optional<Proposal> proposal = propose(experiment, peaks, actions, rule, radius);
    if (!proposal) {
      radius *= kTrustRegion.shrinkage;
      continue;
    }
    const double fall = last_predicted - proposal->predicted;
    const bool settled = std::abs(fall) < kTrustRegion.settled * tolerance * upper;
    if (const PriorBounds& prior = proposal->prior;
        !prior.theta.empty() && (settled || round == kTrustRegion.rounds))
      best.bounds.raise_lower({prior.theta, prior.weight, bayes_risk(prior)});
    // A step moves the peaks, which raises the risk until the next step levels them again. So progress is
    // judged by the programs' predictions, and a step is refused only if its risk is far above its own.
    std::vector<Evaluated> next = peaks_of(proposal->rule);
    const bool accepted = highest_of(next) - proposal->predicted < kTrustRegion.model_error * proposal->reach;
    if (accepted) {
      rule = proposal->rule;
      peaks = std::move(next);
    }
    const double wanted = radius > fine ? kTrustRegion.coarse_progress * proposal->reach
                                        : kTrustRegion.fine_progress * tolerance * upper;
    radius = accepted && fall > wanted ? std::max(radius, std::min(kTrustRegion.growth * radius, fine))
                                       : kTrustRegion.shrinkage * radius;
    last_predicted = proposal->predicted;
  }
  return best;
}

}  // namespace minimaxr
