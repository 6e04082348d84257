#include "core/minimax/game.h"

#include "core/minimax/discretise.h"
#include "core/risk/risk_function.h"

namespace minimaxr {
namespace {

Interval bounded_truths(const Problem& problem) {
  const Interval truths = problem.estimand->range(problem.space);
  if (truths.bounded()) return truths;
  throw Failure("The estimand is not bounded on the space, so there is no minimax rule to find.",
                "Restrict `space` to where it is finite.");
}

// Under a predictive loss the actions are values of a new observation, which need not end with the space.
Interval action_range(const Problem& problem) {
  if (const std::vector<double>& listed = problem.loss->finite_actions(); !listed.empty())
    return {listed.front(), listed.back()};
  const Interval truths = bounded_truths(problem);
  const std::optional<Space>& own = problem.loss->traits().actions;
  if (!own) return truths;
  if (const std::optional<Interval>& targets = problem.loss->traits().targets) return *targets;
  return own->range.meet(forecast_range(*problem.model, truths, kNegligibleZ));
}

double convex_power(const Problem& problem, const Interval& actions) {
  const Interval truths = bounded_truths(problem);
  const Loss& loss = *problem.loss;
  if (loss.traits().black_box || !problem.model->regular()) check_convex(loss, truths, actions);
  return sharpest_power(loss, truths, actions);
}

// About one standard error of an estimate.
double typical_error(const Problem& problem, const Interval& actions) {
  const Interval& range = problem.space.range;
  return actions.width() / std::max(1.0, range.width() / problem.model->resolution_at(range.upper));
}

// A scale of 0 is infinitely far away, so the domain ends where theta is far below the standard error at its
// top. The upper bound is still taken over the whole space.
double least_scale(const Problem& problem, const double top) {
  const Model& model = *problem.model;
  const double modest = top * std::min(1.0, model.resolution()) / 8;
  const bool spread =
      !model.regular() || (!problem.loss->traits().kinks.empty() && problem.loss->finite_actions().empty());
  // The chance of data below a small share of theta is a power of that share.
  const double root = model.regular() ? square(model.resolution()) : model.resolution();
  const double depth =
      std::min(model.regular() ? kGame.scale_depth : 1, spread ? std::pow(kGame.scale_chance, root) : 1);
  return std::min(modest, std::max(modest * depth, model.stepped(top, -kGame.widest_domain / 2)));
}

SupportDomain support_domain(const Problem& problem) {
  const Model& model = *problem.model;
  const Space& space = problem.space;
  const double inset = kGame.inset * space.range.width();
  const bool interval = space.points.empty();
  std::vector<double> corners = interval ? std::vector{space.range.lower, space.range.upper} : space.points;
  if (interval && infinite_weight(problem, corners.front())) corners.front() += inset;
  if (interval && infinite_weight(problem, corners.back())) corners.back() -= inset;
  if (!model.reaches(corners.front())) corners.front() = least_scale(problem, corners.back());
  const Interval range{corners.front(), corners.back()};
  const double start = model.stabilise(range.lower);
  const double length = model.stabilise(range.upper) - start;
  if (length > kGame.widest_domain || corners.size() > kGame.most_atoms) {
    throw Failure(
        "The space is too large to solve on: " +
            (length > kGame.widest_domain ? shown(std::round(length)) + " standard errors wide."
                                          : shown(static_cast<double>(corners.size())) + " points."),
        "The limits are " + shown(kGame.widest_domain) + " standard errors and " + shown(kGame.most_atoms) +
            " points. Narrow `space`, or lower `n`.");
  }
  // Every rule's risk can break where the estimand, the weight or the loss of one of finitely many actions
  // does.
  const std::vector<double>& actions = problem.loss->finite_actions();
  if (interval && (problem.black_box() || !actions.empty())) {
    std::vector<Break> breaks;
    for (const double action : actions.empty() ? std::vector{kInf} : actions)
      RiskFunction(problem, linear_rule(problem, 0, action)).find_breaks(range, breaks);
    for (const Break& place : breaks) {
      const double aside = kGame.beside_jump * place.gap;
      const double margin = kGame.beside_jump * aside;
      for (const double theta : {place.theta - aside, place.theta + aside}) {
        if (Interval{range.lower + margin, range.upper - margin}.contains(theta)) corners.push_back(theta);
      }
    }
    sort_unique(corners);
  }
  SupportDomain domain;
  for (const double theta : corners) domain.corners.push_back(model.stabilise(theta) - start);
  domain.theta = [=, places = domain.corners, &model](const double place) {
    const auto corner = std::lower_bound(places.begin(), places.end(), place);
    if (corner != places.end() && *corner == place)
      return corners[static_cast<std::size_t>(corner - places.begin())];
    return range.clamp(model.unstabilise(start + place));
  };
  domain.interval = interval;
  domain.progress = problem.progress;
  return domain;
}

}  // namespace

bool infinite_weight(const Problem& problem, const double theta) {
  const Model& model = *problem.model;
  return problem.weight && model.reaches(theta) && !model.natural_space().surrounds(theta) &&
         !std::isfinite(problem.weight_at(theta));
}

std::optional<SupportDomain> cut_at_breaks(const Problem& problem, SupportDomain domain,
                                           const std::vector<Segment>& steps) {
  if (!domain.interval) return domain;
  std::vector<Break> breaks;
  if (!RiskFunction(problem, straight_rule(problem, steps)).find_breaks(problem.space.range, breaks))
    return std::nullopt;
  const double start = problem.model->stabilise(domain.theta(0));
  const Interval places{0, domain.length()};
  for (const Break& place : breaks)
    domain.corners.push_back(places.clamp(problem.model->stabilise(place.theta) - start));
  sort_unique(domain.corners);
  return domain;
}

Game::Game(const Problem& problem, const std::optional<double> tolerance)
    : problem(problem),
      tolerance(tolerance),
      finite_actions(!problem.loss->finite_actions().empty()),
      actions(action_range(problem)),
      kink_power(finite_actions ? 0 : convex_power(problem, actions)),
      differenced_(*problem.loss, actions, typical_error(problem, actions)) {
  // The domain's limits are checked first, since they also bound the number of counts.
  if (!finite_actions) domain();
  counts = count_experiment(problem, finite_actions ? *problem.loss
                                     : sharp()      ? problem.loss->surrogate()
                                                    : smooth_loss());
  dispatch(
      *problem.model, [&](const ContinuousModel& model) { line = &model; }, [](const Model&) {});
}

const SupportDomain& Game::domain() const {
  if (!domain_) domain_ = support_domain(problem);
  return *domain_;
}

}  // namespace minimaxr
