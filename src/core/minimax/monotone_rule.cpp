#include "core/minimax/monotone_rule.h"

#include <map>

#include "core/minimax/local_reduction.h"
#include "core/numerics/newton_system.h"

namespace minimaxr {
namespace {

// The shares affect how fast the bounds meet, and never whether they are true.
struct MonotoneRuleSettings {
  int steps = 80;                // several times what a fit usually takes
  double first_level = 1.3;      // times the first rule's maximum risk, which leaves every slack well above 0
  double to_boundary = 0.99;     // the share of the way to 0 that a slack or a multiplier may go in one step
  double least_centring = 0.01;  // the barrier falls to no less than this share in one step
  double settled = 0.03;    // the duality gap, in tolerances, at which the prior's Bayes risk is computed
  double rounding = 1e-14;  // a relative duality gap that counts as settled under any tolerance
  int most_priors = 6;      // settled steps, as each costs a Bayes risk
  double gap_share = 0.5;   // of the tolerance. The rest is left for the caller's own search for the maximum.
};
constexpr MonotoneRuleSettings kMonotone;

using Vector = std::vector<double>;

// value(d) + slack = level_factor * t. It holds a local maximum below the level t, or an estimate below the
// next.
struct Constraint {
  double slack = 0;
  double multiplier = 0;
  double residual = 0;      // the left side less the right
  double level_factor = 0;  // 1 or 0
  BandedVector gradient{};  // of the value
};

class InteriorPoint {
 public:
  InteriorPoint(const CountExperiment& experiment, const SupportDomain& domain, const Interval& actions)
      : domain_(domain),
        reduction_(experiment, domain, actions),
        rule_(reduction_.first_rule()),
        maxima_(reduction_.windows()),
        constraints_(maxima_.size() + rule_.size() + 1) {
    reduction_.locate(rule_, maxima_);
    level_ = kMonotone.first_level * highest();
    double total = 0;
    for (std::size_t k = 0; k < maxima_.size(); ++k) {
      peak(k) = {level_ - maxima_[k].height, 0, 0, 1};
      total += 1 / peak(k).slack;
    }
    for (std::size_t k = 0; k <= rule_.size(); ++k) {
      order(k).slack = (k < rule_.size() ? rule_[k] : 1) - (k > 0 ? rule_[k - 1] : 0);
      order(k).gradient = k == 0              ? BandedVector{0, {-1}}
                          : k == rule_.size() ? BandedVector{k - 1, {1}}
                                              : BandedVector{k - 1, {1, -1}};
    }
    for (Constraint& each : constraints_) each.multiplier = 1 / (total * each.slack);
  }

  TableSolution run(const BayesRiskOf& bayes_risk, const double tolerance) {
    TableSolution best{{{}, {}, -kInf}, reduction_.table(rule_)};
    const double settled = std::max(kMonotone.settled * tolerance, kMonotone.rounding);
    for (int step = 1, priors = 0; step <= kMonotone.steps && priors < kMonotone.most_priors; ++step) {
      domain_.progress(digits_reached(duality_gap() / level_, tolerance));
      ++best.bounds.iterations;
      advance();
      reduction_.locate(rule_, maxima_);
      if (highest() < best.bounds.upper) {
        best.bounds.upper = highest();
        best.rule = reduction_.table(rule_);
      }
      if (step < kMonotone.steps && duality_gap() > settled * level_) continue;
      ++priors;
      // The active constraints alone are tried first, as they give a prior with fewer atoms.
      for (const double least : {1.0, 0.0}) {
        if (const PriorBounds found = prior(least); !found.theta.empty())
          best.bounds.raise_lower({found.theta, found.weight, bayes_risk(found)});
        if (best.bounds.gap() <= kMonotone.gap_share * tolerance) return best;
      }
    }
    return best;
  }

 private:
  struct Step {
    Vector rule;
    double level;
    Vector slack;
    Vector multiplier;
  };

  Constraint& peak(const std::size_t k) { return constraints_[k]; }
  Constraint& order(const std::size_t k) { return constraints_[maxima_.size() + k]; }
  double highest() const {
    double height = -kInf;
    for (const LocalMaximum& maximum : maxima_) height = std::max(height, maximum.height);
    return height;
  }
  double duality_gap() const {
    double gap = 0;
    for (const Constraint& each : constraints_) gap += each.slack * each.multiplier;
    return gap;
  }

  // The multipliers that exceed `least` times their relative slack.
  PriorBounds prior(const double least) {
    std::map<double, double> atoms;
    for (std::size_t k = 0; k < maxima_.size(); ++k) {
      if (peak(k).multiplier > least * peak(k).slack / level_)
        atoms[domain_.theta(maxima_[k].place)] += peak(k).multiplier;
    }
    PriorBounds prior;
    for (const auto& [theta, weight] : atoms) {
      prior.theta.push_back(theta);
      prior.weight.push_back(weight);
    }
    return prior;
  }

  // The barrier's Hessian in the estimates is P'P. Returns the columns of P, whose rows are taken by rank so
  // that the columns are banded.
  std::vector<BandedVector> columns() {
    std::vector<BandedVector> columns(rule_.size());
    std::size_t row = 0;
    const auto put = [&](const BandedVector& entries, const double weight) {
      const double root = std::sqrt(weight);
      for (std::size_t j = entries.first; j < entries.end(); ++j) {
        BandedVector& column = columns[j];
        if (column.values.empty()) column.first = row;
        column.values.resize(row - column.first);
        column.values.push_back(root * entries.values[j - entries.first]);
      }
      ++row;
    };
    const auto put_barrier = [&](const Constraint& bound) {
      put(bound.gradient, bound.multiplier / bound.slack);
    };
    for (std::size_t k = 0; k < maxima_.size(); ++k) {
      put(maxima_[k].rank_one, peak(k).multiplier);
      put_barrier(peak(k));
      if (k == 0 || maxima_[k].rank != maxima_[k - 1].rank) put_barrier(order(maxima_[k].rank));
    }
    return columns;
  }

  // Newton's step towards the given products of slack and multiplier. The level borders the system, and
  // is eliminated by its Schur complement.
  Step newton_step(const Vector& products, const NewtonSystem& system) const {
    Vector side(rule_.size());
    Vector border(rule_.size());
    double level_side = -1;
    double level_diagonal = 0;
    for (std::size_t c = 0; c < constraints_.size(); ++c) {
      const auto& [slack, multiplier, residual, level_factor, gradient] = constraints_[c];
      const double multiplier_aim = (products[c] + multiplier * residual) / slack;
      const double coupling = level_factor * multiplier / slack;
      gradient.add_to(side, -multiplier_aim);
      gradient.add_to(border, coupling);
      level_side += level_factor * multiplier_aim;
      level_diagonal += coupling;
    }
    const Vector free = system.solve(side);
    const Vector tied = system.solve(border);
    Step step{free, (level_side + dot(free, border)) / (level_diagonal - dot(tied, border)), {}, {}};
    add_multiple(step.level, tied, step.rule.data());
    for (std::size_t c = 0; c < constraints_.size(); ++c) {
      const auto& [slack, multiplier, residual, level_factor, gradient] = constraints_[c];
      step.slack.push_back(level_factor * step.level - gradient.dot(step.rule) - residual);
      step.multiplier.push_back((products[c] - multiplier * step.slack.back()) / slack - multiplier);
    }
    return step;
  }

  double step_length(const Step& step) const {
    double size = 1;
    const auto keep_positive = [&](const double value, const double change) {
      if (change < 0) size = std::min(size, -kMonotone.to_boundary * value / change);
    };
    for (std::size_t c = 0; c < constraints_.size(); ++c) {
      keep_positive(constraints_[c].slack, step.slack[c]);
      keep_positive(constraints_[c].multiplier, step.multiplier[c]);
    }
    return size;
  }

  // Mehrotra's predictor and corrector.
  void advance() {
    for (std::size_t k = 0; k < maxima_.size(); ++k) {
      peak(k).gradient = maxima_[k].gradient;
      // A constraint that holds with room to spare has its slack reset, so that it leaves no residual.
      if (level_ - maxima_[k].height > peak(k).slack / 2) peak(k).slack = level_ - maxima_[k].height;
      peak(k).residual = maxima_[k].height + peak(k).slack - level_;
    }
    const NewtonSystem system(columns(), Vector(rule_.size()));
    Vector products(constraints_.size());
    const Step predictor = newton_step(products, system);
    const double predicted_length = step_length(predictor);
    const double barrier = std::max(kMonotone.least_centring, std::pow(1 - predicted_length, 2)) *
                           duality_gap() / static_cast<double>(products.size());
    for (std::size_t c = 0; c < products.size(); ++c)
      products[c] = barrier - predicted_length * predictor.slack[c] * predictor.multiplier[c];
    const Step step = newton_step(products, system);
    const double size = step_length(step);
    add_multiple(size, step.rule, rule_.data());
    level_ += size * step.level;
    for (std::size_t c = 0; c < constraints_.size(); ++c) {
      constraints_[c].slack += size * step.slack[c];
      constraints_[c].multiplier += size * step.multiplier[c];
    }
  }

  const SupportDomain& domain_;
  LocalReduction reduction_;
  Vector rule_;
  std::vector<LocalMaximum> maxima_;
  std::vector<Constraint> constraints_;
  double level_ = 0;
};

}  // namespace

TableSolution solve_monotone_rule(const CountExperiment& experiment, const SupportDomain& domain,
                                  const Interval& actions, const BayesRiskOf& bayes_risk,
                                  const double tolerance) {
  return InteriorPoint(experiment, domain, actions).run(bayes_risk, tolerance);
}

}  // namespace minimaxr
