#include "core/bayes/bayes_rule.h"

#include "core/bayes/action_cache.h"
#include "core/bayes/shared_means.h"
#include "core/measure/summary.h"

namespace minimaxr {
namespace {

struct BayesRuleSettings {
  std::size_t run = 1024;   // statistics are solved in runs of this many, which the cache can hold
  double pole_reach = 1e6;  // poles of the weight are sought within this many standard errors of the mean
};
constexpr BayesRuleSettings kBayesRule;

// The actions at which a posterior risk is drawn.
struct ActionGridSettings {
  double tail = 0.002;    // the posterior probability that is left out on each side
  double margin = 0.125;  // added on each side, as a share of the range
  int steps = 200;        // enough for a smooth line
};
constexpr ActionGridSettings kActionGrid;

Failure improper_posterior(const double statistic) {
  return {"The posterior is improper at statistic = " + shown(statistic) + ": its integral is infinite.",
          "Use a proper prior, or one that these data can normalise."};
}

Space actions_of(const Problem& problem) {
  const std::optional<Space>& allowed = problem.loss->traits().actions;
  return allowed ? *allowed : Space{problem.estimand->range(problem.space), {}};
}

// Positions in bisection order: each but the ends lies between two earlier ones, which bracket its action.
std::vector<std::size_t> coarse_to_fine(const std::size_t count) {
  std::vector<std::size_t> order;
  if (count > 0) order.push_back(0);
  if (count > 1) order.push_back(count - 1);
  for (std::size_t first = 0; first + 1 < count; first += kBayesRule.run) {
    for (std::size_t step = kBayesRule.run; step > 0; step /= 2) {
      for (std::size_t i = first + step; i + 1 < count && i <= first + kBayesRule.run; i += 2 * step)
        order.push_back(i);
    }
  }
  return order;
}

}  // namespace

Measure on_space(const Measure& prior, const Problem& problem) {
  Measure kept = prior.within(problem.space);
  if (kept.atoms.empty() && kept.parts.empty()) {
    throw Failure("The prior has no mass on the model's space.",
                  problem.space.points.empty() ? "Use a prior whose support meets the space."
                                               : "A finite space needs `prior_discrete()` on its points.");
  }
  return kept;
}

Distribution posterior_distribution(const Measure& prior, const Model& model, const double statistic) {
  Distribution updated(prior.times(model.likelihood(statistic)));
  if (updated.log_mass() == kInf) throw improper_posterior(statistic);
  if (updated.log_mass() == -kInf) {
    throw Failure("There is no posterior: the prior makes statistic = " + shown(statistic) + " impossible.",
                  "Use a prior with mass on a theta that can produce these data. If your code underflows or "
                  "overflows there, work with logarithms.");
  }
  return updated;
}

Distribution proper(const Measure& prior, const std::string& use) {
  Distribution distribution(prior);
  if (distribution.log_mass() == kInf)
    throw Failure("The prior is improper: its integral is infinite.", use + " needs a proper prior.");
  if (distribution.log_mass() == -kInf) {
    throw Failure("The prior has no mass on the model's space.",
                  "Its density is 0 at every theta that was tried there.");
  }
  return distribution;
}

BayesRule::BayesRule(Problem problem, const Measure& prior, PosteriorSummary summary)
    : problem_(std::move(problem)),
      prior_(on_space(prior, problem_)),
      actions_(actions_of(problem_)),
      summary_(std::move(summary)),
      monotone_(problem_.shortcuts && summary_.monotone == Monotone::as_quantiles &&
                has_monotone_rules(problem_)),
      cache_(monotone_ ? std::make_shared<ActionCache>(problem_.model->scale_family()) : nullptr) {}

Action BayesRule::at(const double statistic) const {
  if (const auto known = cache_ ? cache_->recall(statistic) : std::nullopt) return *known;
  if (const auto known = monotone_ ? cache_->pinned(statistic) : std::nullopt) return *known;
  problem_.progress(kNaN);
  const Measure updated = prior_.times(problem_.model->likelihood(statistic),
                                       problem_.shortcuts ? Conjugates::merge : Conjugates::keep_apart);
  const Distribution distribution(updated);
  if (distribution.log_mass() == kInf) throw improper_posterior(statistic);
  // Data of marginal probability 0 do not affect the Bayes risk. They are given the prior's own action.
  if (distribution.log_mass() == -kInf)
    return best_action(prior_, proper(prior_, "A Bayes rule for impossible data"), statistic, std::nullopt);
  const bool searches = monotone_ && !problem_.loss->traits().bayes_is_mean;
  const Action action =
      best_action(updated, distribution, statistic, searches ? cache_->guess(statistic) : std::nullopt);
  if (cache_) cache_->add(statistic, action);
  return action;
}

std::vector<Action> BayesRule::at(const std::vector<double>& statistics) const {
  const bool bayes_is_mean =
      problem_.loss->traits().bayes_is_mean && !problem_.weight && actions_.points.empty();
  const auto is_known = [&](const double statistic) { return cache_ && cache_->recall(statistic); };
  const bool shared = problem_.shortcuts && bayes_is_mean && prior_.atoms.empty() &&
                      prior_.parts.size() == 1 &&
                      !std::all_of(statistics.begin(), statistics.end(), is_known);
  std::vector<Action> actions = shared ? shared_means(problem_, prior_.parts[0], statistics)
                                       : std::vector(statistics.size(), Action{kNaN});
  for (const std::size_t i : coarse_to_fine(actions.size())) {
    if (std::isnan(actions[i].value)) {
      actions[i] = at(statistics[i]);
    } else {
      actions[i].value = actions_.range.clamp(actions[i].value);
      if (cache_) cache_->add(statistics[i], actions[i]);
    }
  }
  return actions;
}

Action BayesRule::best_action(const Measure& measure, const Distribution& distribution,
                              const double statistic, const std::optional<Guess>& guess) const {
  const Loss& loss = problem_.shortcuts ? problem_.loss->surrogate() : *problem_.loss;
  const auto choose = [&](const Distribution& from) {
    const Posterior posterior(from, *problem_.estimand, guess);
    if (summary_.of) return summary_.of(posterior);
    const std::optional<Action> known = problem_.shortcuts ? loss.best_action(posterior) : std::nullopt;
    return known ? Action{actions_.range.clamp(known->value), known->unique, known->error}
                 : posterior.minimise(loss, actions_);
  };
  const auto choose_weighted = [&] {
    // A weight on the loss acts as a factor on the posterior.
    const Distribution tilted(problem_.weight->tilt(measure));
    if (std::isfinite(tilted.log_mass())) return choose(tilted);
    if (tilted.log_mass() > 0) return forced_action(distribution);
    // The weight is 0 wherever the posterior has mass, so every action has risk 0.
    Action any{choose(distribution).value};
    any.unique = false;
    return any;
  };
  const Action action = problem_.weight ? choose_weighted() : choose(distribution);
  if (std::isnan(action.value)) {
    throw InfiniteRisk(
        "The posterior risk is infinite for every action at statistic = " + shown(statistic) + ".",
        "Use a prior with lighter tails, or a loss that grows more slowly.");
  }
  return action;
}

// The weighted posterior has infinite mass at some theta, so only the action that is right there can have a
// finite risk.
Action BayesRule::forced_action(const Distribution& distribution) const {
  std::vector<double> theta = breaks_of(distribution);
  const double reach = kBayesRule.pole_reach * problem_.model->resolution_at(distribution.mean());
  const Interval near =
      distribution.support().meet({distribution.mean() - reach, distribution.mean() + reach});
  std::vector<Cut> poles;
  if (distribution.continuous() && near.bounded())
    problem_.weight->factor->find_cuts({near.lower, 0}, {near.upper, 0}, poles);
  for (const Cut& pole : poles) theta.push_back(pole.at.value());
  std::vector<double> candidates = problem_.estimand->at(theta);
  sort_unique(candidates);
  if (candidates.empty()) return {kNaN};
  return Posterior(distribution, problem_).minimise(*problem_.loss, {{}, candidates});
}

std::vector<double> BayesRule::actions_around(const double best, const Distribution& posterior) const {
  if (!actions_.points.empty()) return actions_.points;
  const double tail = kActionGrid.tail;
  std::vector<double> theta{quantile(posterior, tail, 1 - tail).lower,
                            quantile(posterior, 1 - tail, tail).upper};
  theta.push_back(Interval{theta[0], theta[1]}.middle());
  Interval range{best, best};
  for (const double value : problem_.estimand->at(theta)) {
    if (std::isfinite(value)) range.cover(value);
  }
  const double margin =
      range.width() > 0 ? kActionGrid.margin * range.width() : problem_.model->resolution_at(theta[0]);
  range = actions_.range.meet({range.lower - margin, range.upper + margin});
  std::vector<double> actions{best};
  for (int i = 0; i <= kActionGrid.steps && range.bounded(); ++i)
    actions.push_back(range.clamp(range.lower + range.width() * i / kActionGrid.steps));
  sort_unique(actions);
  return actions;
}

}  // namespace minimaxr
