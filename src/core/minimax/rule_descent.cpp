#include "core/minimax/rule_descent.h"

#include <utility>

#include "core/minimax/constraint_grid.h"
#include "core/numerics/newton_system.h"
namespace minimaxr {
namespace {

// The shares affect how fast the bounds meet, and never whether they are true.
struct DescentSettings {
  int steps = 300;           // several times what a fit usually takes
  double first_slack = 0.3;  // as a share of the first rule's maximum risk
  double first_room = 0.1;   // in typical errors: how far the first rule stays from the ends of the actions
  double rarest = 1e-150;    // the chance that stands in for a smaller one, so that nothing underflows
  double to_boundary = 0.9;  // the share of the way to 0 that a slack or a multiplier may go in one step
  double least_centring = 0.1;  // the barrier falls to no less than this share in one step
  // The Newton decrement stands in for the duality gap, up to this multiple of it. Beyond that, the level is
  // raised by the decrement, or by this share of the risk if that is less.
  double jammed = 5;
  double most_loosening = 0.01;
  // A step is cut to the `backtrack` share, so many times at most, until it violates no constraint by more
  // than so many of its slacks, and the risks bend no more than was foreseen.
  double backtrack = 0.4;
  int most_backtracks = 6;
  double most_violation = 2;
  // In slacks. An estimate that a typical error changes a risk by less is left out of the Newton system
  // there.
  double band = 0.01;
  // In tolerances: the duality gap at which the bounds are computed, and the gap that they must reach. The
  // rest is left for the caller's own search for the maximum.
  double settled = 0.2;
  double gap_share = 0.5;
  // The barrier keeps this share of that duality gap. Any less, and the lightest atoms would never settle.
  double least_gap = 0.2;
  double rounding = 1e-14;  // a relative duality gap that counts as settled under any tolerance
  int most_scans = 8;       // for peaks that the grid has missed
  // Atoms are merged within each of these budgets in turn, which are in tolerances, until the gap closes.
  std::array<double, 10> budgets{1e4, 1e3, 100, 10, 1, 0.1, 0.01, 1e-3, 1e-5, 0};
  // If it does not, there is another round with a duality gap that is smaller by this factor.
  double tightening = 0.25;
  std::array<int, 3> steady_steps{2, 10, 10};  // on a fixed grid, in each round
};
constexpr DescentSettings kDescent;

// A constraint's linear model: gradient . step + change of slack + residual = level_factor * change of level.
struct Inequality {
  double slack;
  double multiplier;
  double barrier_weight;
  double level_factor;  // 1 for a risk, and 0 for an end of the actions
  double residual;
  BandedVector gradient;
  bool coupled =
      true;  // otherwise it bounds an estimate that no risk depends on, and need not hold up the rest
};

double step_within(const double length, const double value, const double change) {
  return change < 0 ? std::min(length, -kDescent.to_boundary * value / change) : length;
}

// Keeps the rule if it is the best so far, and returns the peaks of its risk.
std::vector<Evaluated> consider(const Table& rule, const PeaksOf& peaks_of, TableSolution& best) {
  std::vector<Evaluated> peaks = peaks_of(rule);
  double highest = -kInf;
  for (const Evaluated& peak : peaks) highest = std::max(highest, peak.y);
  if (highest < best.bounds.upper) {
    best.bounds.upper = highest;
    best.rule = rule;
  }
  return peaks;
}

class RuleDescent {
 public:
  RuleDescent(const CountExperiment& experiment, const SupportDomain& domain, const Interval& actions,
              const double tolerance)
      : domain_(domain),
        scoring_{experiment.loss(), actions, actions.width() / std::max(1.0, domain.length())},
        tolerance_(tolerance),
        outcomes_(experiment.outcomes()),
        grid_(experiment, domain, scoring_),
        now_{{Table(experiment.blocks()), Table(experiment.blocks()), Table(experiment.blocks())}},
        anchors_{actions.lower, actions.upper},
        chance_(experiment.blocks() * kBlock, kDescent.rarest) {
    for (const RiskConstraint& each : grid_.constraints()) {
      if (domain.is_corner(each.place)) anchors_.push_back(each.risk.state().truth[0][0]);
    }
    sort_unique(anchors_);
    start_rule();
    start_multipliers();
  }

  TableSolution run(const PeaksOf& peaks_of, const BayesRiskOf& bayes_risk) {
    TableSolution best{{{}, {}, -kInf}, table()};
    for (std::size_t round = 0; round < kDescent.steady_steps.size() && steps_ < kDescent.steps; ++round) {
      improve_rule(peaks_of, best);
      if (improve_prior(bayes_risk, round, best.bounds)) break;
      settled_ *= kDescent.tightening;
    }
    best.bounds.iterations = steps_;
    return best;
  }

 private:
  using Vector = std::vector<double>;

  struct Step {
    Vector rule;
    double level;
    Vector slack{};
    Vector multiplier{};
    double primal_length = 1;
    double dual_length = 1;
  };

  double margin() const { return std::max(settled_ * tolerance_, kDescent.rounding) * now_.size; }

  // Goes on until no peak of the risk stands above the level.
  void improve_rule(const PeaksOf& peaks_of, TableSolution& best) {
    for (int scan = 0; scan < kDescent.most_scans && steps_ < kDescent.steps; ++scan) {
      do {
        advance();
        grid_.adapt(now_);
      } while (std::max({duality_gap(), decrement_, grid_.highest_risk() - now_.level}) > margin() &&
               steps_ < kDescent.steps);
      std::vector<double> missed;
      for (const Evaluated& peak : consider(table(), peaks_of, best)) {
        if (peak.y > now_.level + margin()) missed.push_back(peak.x);
      }
      if (missed.empty()) break;
      grid_.add(missed, now_);
    }
    // No interior point reaches a risk of 0, as where the data tell the states apart.
    if (steps_ >= kDescent.steps) consider(now_.rule.anchor, peaks_of, best);
  }

  // Returns whether the gap has closed. Before the last round, a prior with more atoms than any game needs is
  // passed over.
  bool improve_prior(const BayesRiskOf& bayes_risk, const std::size_t round, PriorBounds& bounds) {
    // A change of the grid disturbs the multipliers, so they are taken after some steps without one.
    for (int step = 0; step < kDescent.steady_steps[round]; ++step) advance();
    const bool last = round + 1 == kDescent.steady_steps.size() || steps_ >= kDescent.steps;
    std::size_t tried = 0;
    for (const double budget : kDescent.budgets) {
      PriorBounds prior = grid_.prior(budget * tolerance_);
      const std::size_t atoms = prior.theta.size();
      if (!last && atoms > outcomes_ + 1) break;
      if (std::exchange(tried, atoms) == atoms) continue;
      prior.lower = bayes_risk(prior);
      bounds.raise_lower(prior);
      if (bounds.gap() <= kDescent.gap_share * tolerance_) return true;
    }
    return false;
  }

  // The posterior means under a flat prior on the grid.
  void start_rule() {
    Vector total(chance_.size());
    Vector moment(chance_.size());
    for (const RiskConstraint& each : grid_.constraints()) {
      const State& state = each.risk.state();
      const double weight = total_mass(state);
      for (std::size_t j = each.risk.gradient().first; j < each.risk.gradient().end() && weight > 0; ++j) {
        const double chance = state.mass_at(j) / weight;
        chance_[j] = std::max(chance_[j], chance);
        total[j] += chance;
        moment[j] += chance * state.truth[0][0];
      }
    }
    const double room = kDescent.first_room * scoring_.typical_error;
    const Interval inner{scoring_.actions.lower + room, scoring_.actions.upper - room};
    for (std::size_t j = 0; j < total.size(); ++j)
      move_estimate(j, total[j] > 0 ? inner.clamp(moment[j] / total[j]) : inner.middle());
  }

  // Every product of a slack and its multiplier starts in proportion to its barrier weight.
  void start_multipliers() {
    std::vector<RiskConstraint>& risks = grid_.constraints();
    for (RiskConstraint& each : risks) {
      each.risk.evaluate(now_.rule);
      first_size_ = std::max(first_size_, std::abs(each.risk.smoothed()));
    }
    if (first_size_ == 0) first_size_ = 1;  // as when the loss forgives every error
    now_.size = first_size_;
    double highest = -kInf;
    for (const RiskConstraint& each : risks) highest = std::max(highest, each.risk.smoothed());
    now_.level = highest + kDescent.first_slack * first_size_;
    double total = 0;
    for (RiskConstraint& each : risks) {
      each.slack = now_.level - each.risk.smoothed();
      total += 1 / each.slack;
    }
    for (RiskConstraint& each : risks) each.multiplier = 1 / (total * each.slack);
    for (std::size_t k = 0; k < 2 * chance_.size(); ++k)
      end_multipliers_.push_back(chance_[k / 2] / (total * room(k)));
  }

  // How far estimate k / 2 is from the lower end of the actions if k is even, and else from the upper.
  double room(const std::size_t k) const {
    const double anchor = now_.rule.anchor[k / 2 / kBlock][k / 2 % kBlock];
    const double offset = now_.rule.offset[k / 2 / kBlock][k / 2 % kBlock];
    return k % 2 == 0 ? (anchor - scoring_.actions.lower) + offset
                      : (scoring_.actions.upper - anchor) - offset;
  }

  void move_estimate(const std::size_t j, const double change) {
    double& anchor = now_.rule.anchor[j / kBlock][j % kBlock];
    double& offset = now_.rule.offset[j / kBlock][j % kBlock];
    offset += change;
    const auto above = std::lower_bound(anchors_.begin() + 1, anchors_.end() - 1, anchor + offset);
    const double nearest = anchor + offset < Interval{*(above - 1), *above}.middle() ? *(above - 1) : *above;
    offset += std::exchange(anchor, nearest) - nearest;
  }

  Table table() const {
    Table rule = now_.rule.anchor;
    for (std::size_t b = 0; b < rule.size(); ++b)
      rule[b] = tabulate(
          [&](const std::size_t i) { return scoring_.actions.clamp(rule[b][i] + now_.rule.offset[b][i]); });
    return rule;
  }

  double duality_gap() const {
    double gap = 0;
    for (const RiskConstraint& each : grid_.constraints()) gap += each.slack * each.multiplier;
    for (std::size_t k = 0; k < end_multipliers_.size(); ++k) gap += room(k) * end_multipliers_[k];
    return gap;
  }

  // Takes the linear models of the constraints, and returns the Newton system in the estimates. Its matrix is
  // P'P plus a diagonal, where P has a row for each risk. The rows are in order, so the columns are banded.
  NewtonSystem linearise() {
    inequalities_.clear();
    imbalance_.assign(chance_.size(), 0);
    curvature_.assign(chance_.size(), 0);
    for (const RiskConstraint& each : grid_.constraints()) {
      each.risk.curvature().add_to(curvature_, each.multiplier);
      each.risk.gradient().add_to(imbalance_, each.multiplier);
      BandedVector row = above(each.risk.gradient(), kDescent.band * each.slack / scoring_.typical_error);
      inequalities_.push_back({each.slack, each.multiplier, 1, 1,
                               each.risk.smoothed() + each.slack - now_.level, std::move(row)});
    }
    const std::vector<BandedVector> columns = weighted_columns();
    Vector diagonal = curvature_;
    for (std::size_t k = 0; k < end_multipliers_.size(); ++k) {
      const std::size_t j = k / 2;
      const double side = k % 2 == 0 ? -1 : 1;
      diagonal[j] += end_multipliers_[k] / room(k);
      imbalance_[j] += side * end_multipliers_[k];
      // A full barrier would push a rare outcome's estimate to the middle of the actions.
      const double weight = std::min(1.0, chance_[j] * first_size_ / now_.size);
      inequalities_.push_back(
          {room(k), end_multipliers_[k], weight, 0, 0, {j, {side}}, !columns[j].values.empty()});
    }
    return {columns, diagonal};
  }

  // The columns of P, from the inequalities so far.
  std::vector<BandedVector> weighted_columns() const {
    std::vector<BandedVector> columns(chance_.size());
    std::vector<std::size_t> ends(columns.size());
    for (std::size_t i = 0; i < inequalities_.size(); ++i) {
      const BandedVector& row = inequalities_[i].gradient;
      std::fill_n(ends.begin() + static_cast<std::ptrdiff_t>(row.first), row.values.size(), i + 1);
    }
    for (std::size_t i = 0; i < inequalities_.size(); ++i) {
      const Inequality& each = inequalities_[i];
      const double root = std::sqrt(each.multiplier / each.slack);
      for (std::size_t j = each.gradient.first; j < each.gradient.end(); ++j) {
        BandedVector& column = columns[j];
        if (column.values.empty()) column = {i, Vector(ends[j] - i)};
        column.values[i - column.first] = root * each.gradient.values[j - each.gradient.first];
      }
    }
    return columns;
  }

  // The part of a vector from the first value to the last whose size reaches `least`.
  static BandedVector above(const BandedVector& whole, const double least) {
    const auto matters = [=](const double value) { return std::abs(value) >= least; };
    const auto last = std::find_if(whole.values.rbegin(), whole.values.rend(), matters).base();
    const auto first = std::find_if(whole.values.begin(), last, matters);
    return {whole.first + static_cast<std::size_t>(first - whole.values.begin()), {first, last}};
  }

  // Newton's step towards the given products of slack and multiplier. The level borders the system, and is
  // eliminated by its Schur complement.
  Step newton_step(const Vector& products, const NewtonSystem& system) const {
    Vector side(imbalance_.size());
    add_multiple(-1, imbalance_, side.data());
    Vector border(side.size());
    double level_side = -1;
    double level_diagonal = 0;
    for (std::size_t c = 0; c < inequalities_.size(); ++c) {
      const Inequality& each = inequalities_[c];
      const double multiplier_aim = (products[c] + each.multiplier * each.residual) / each.slack;
      const double coupling = each.level_factor * each.multiplier / each.slack;
      each.gradient.add_to(side, each.multiplier - multiplier_aim);
      each.gradient.add_to(border, coupling);
      level_side += each.level_factor * multiplier_aim;
      level_diagonal += coupling;
    }
    const Vector free = system.solve(side);
    const Vector tied = system.solve(border);
    Step step{free, (level_side + dot(free, border)) / (level_diagonal - dot(tied, border))};
    add_multiple(step.level, tied, step.rule.data());
    for (std::size_t c = 0; c < inequalities_.size(); ++c) {
      const Inequality& each = inequalities_[c];
      step.slack.push_back(each.level_factor * step.level - each.gradient.dot(step.rule) - each.residual);
      step.multiplier.push_back((products[c] - each.multiplier * step.slack[c]) / each.slack -
                                each.multiplier);
      if (!each.coupled) continue;
      step.primal_length = step_within(step.primal_length, each.slack, step.slack[c]);
      step.dual_length = step_within(step.dual_length, each.multiplier, step.multiplier[c]);
    }
    return step;
  }

  // Mehrotra's predictor and corrector.
  Step corrected_step() {
    const NewtonSystem system = linearise();
    Vector products(inequalities_.size());
    const Step predictor = newton_step(products, system);
    // The duality gap bounds the error only once the rule is Bayes. A barrier that fell sooner would jam it.
    decrement_ = 0;
    for (std::size_t j = 0; j < curvature_.size(); ++j)
      decrement_ += curvature_[j] * square(predictor.rule[j]);
    const double gap = duality_gap();
    double weights = 0;
    for (const Inequality& each : inequalities_) weights += each.barrier_weight;
    const double reach = std::min(predictor.primal_length, predictor.dual_length);
    const double aim = std::max(kDescent.least_centring, square(1 - reach)) *
                       std::clamp(decrement_, gap, kDescent.jammed * gap);
    const double barrier = std::max(aim, kDescent.least_gap * margin()) / weights;
    for (std::size_t c = 0; c < products.size(); ++c) {
      products[c] = barrier * inequalities_[c].barrier_weight;
      if (inequalities_[c].coupled) products[c] -= reach * predictor.slack[c] * predictor.multiplier[c];
    }
    return newton_step(products, system);
  }

  // The barrier has fallen too soon, and only very short steps are left. This goes back to a larger duality
  // gap.
  void loosen() {
    const double rise = std::min(decrement_, kDescent.most_loosening * now_.size);
    now_.level += rise;
    std::vector<RiskConstraint>& risks = grid_.constraints();
    const double product = kDescent.least_centring * rise / static_cast<double>(risks.size());
    for (RiskConstraint& each : risks) {
      each.slack += rise;
      each.multiplier = std::max(each.multiplier, product / each.slack);
    }
  }

  // Takes a share of the step in the estimates and the level. Returns whether the linear models held well
  // enough.
  bool try_step(const Step& step, const double length) {
    for (std::size_t j = 0; j < step.rule.size(); ++j) {
      const Interval allowed{-kDescent.to_boundary * room(2 * j), kDescent.to_boundary * room(2 * j + 1)};
      move_estimate(j, now_.rule.last_move[j / kBlock][j % kBlock] = allowed.clamp(length * step.rule[j]));
    }
    now_.level += length * step.level;
    bool held = true;
    double error = 0;  // the prior's mean of how far the risks lie above their linear models
    for (std::size_t c = 0; c < grid_.constraints().size(); ++c) {
      RiskConstraint& each = grid_.constraints()[c];
      each.risk.evaluate(now_.rule);
      const double violation = each.risk.smoothed() - now_.level;
      held &= violation <= kDescent.most_violation * each.slack;
      error += each.multiplier *
               (violation + each.slack + length * step.slack[c] - (1 - length) * inequalities_[c].residual);
    }
    return held && error <= std::max(length * decrement_, kDescent.least_centring * duality_gap());
  }

  void advance() {
    const Step step = corrected_step();
    std::vector<RiskConstraint>& risks = grid_.constraints();
    double length = step.primal_length;
    for (std::size_t c = 0; c < risks.size(); ++c)
      risks[c].risk.smooth_for(risks[c].slack + length * step.slack[c], now_.size);
    const Iterate start = now_;
    for (int backtracks = 0; !try_step(step, length) && backtracks < kDescent.most_backtracks; ++backtracks) {
      now_ = start;
      length *= kDescent.backtrack;
    }
    for (std::size_t c = 0; c < inequalities_.size(); ++c) {
      double& multiplier = c < risks.size() ? risks[c].multiplier : end_multipliers_[c - risks.size()];
      multiplier += step_within(step.dual_length, multiplier, step.multiplier[c]) * step.multiplier[c];
    }
    // A violated constraint gets a slack as large as its violation, which holds the barrier up until it is
    // met.
    for (std::size_t c = 0; c < risks.size(); ++c)
      risks[c].slack =
          std::max(risks[c].slack + length * step.slack[c], std::abs(now_.level - risks[c].risk.smoothed()));
    now_.size = std::min(first_size_, std::abs(now_.level) + duality_gap());
    if (decrement_ > kDescent.jammed * std::max(duality_gap(), margin())) loosen();
    ++steps_;
    domain_.progress(digits_reached(duality_gap() / now_.size, tolerance_));
  }

  const SupportDomain& domain_;
  const Scoring scoring_;
  double tolerance_;
  double settled_ = kDescent.settled;
  std::size_t outcomes_;
  ConstraintGrid grid_;
  Iterate now_;
  Vector anchors_;          // the estimates that a rule may need to give exactly
  Vector chance_;           // the greatest of each outcome
  Vector end_multipliers_;  // of the bounds on the estimates, in the order of `room()`
  double first_size_ = 0;
  int steps_ = 0;
  std::vector<Inequality> inequalities_;  // the risks, and then the bounds on the estimates
  Vector imbalance_;                      // the Lagrangian's gradient in the estimates
  Vector curvature_;                      // and its Hessian
  double decrement_ = 0;
};

}  // namespace

TableSolution descend_rule(const CountExperiment& experiment, const SupportDomain& domain,
                           const Interval& actions, const PeaksOf& peaks_of, const BayesRiskOf& bayes_risk,
                           const double tolerance) {
  return RuleDescent(experiment, domain, experiment.centred(actions), tolerance).run(peaks_of, bayes_risk);
}

}  // namespace minimaxr
