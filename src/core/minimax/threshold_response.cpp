#include "core/minimax/threshold_response.h"

#include "core/minimax/step_risk.h"
#include "core/numerics/solve.h"

namespace minimaxr {
namespace {

struct ThresholdSettings {
  double cell = 0.5;              // in standard errors: the Bayes action is compared at the ends of each
  double precision = 1e-13;       // of a threshold, as a share of its cell
  double difference_step = 1e-4;  // for the Bayes risk's curvature in a threshold, in standard errors
  double reach = 12;  // an atom this many normal deviates further off than the nearest is left out
};
constexpr ThresholdSettings kThresholds;

}  // namespace

ThresholdResponse::ThresholdResponse(const Problem& problem, const ContinuousModel& model,
                                     std::vector<double> actions)
    : problem_(problem),
      model_(model),
      actions_(std::move(actions)),
      convex_(problem.loss->finite_actions().empty()),
      near_reach_(model.reach(kThresholds.reach).magnitude()) {}

const std::vector<double>& ThresholdResponse::losses_at(const double theta) {
  std::vector<double>& losses = losses_[theta];
  if (!losses.empty()) return losses;
  losses = problem_.loss->values_at(problem_.estimand->at(theta), actions_);
  const double weight = problem_.weight_at(theta);
  for (double& loss : losses) loss *= weight;
  return losses;
}

double ThresholdResponse::observe(const double x) {
  const FactorPtr likelihood = model_.likelihood(model_.statistic(x));
  const double nearest = *std::lower_bound(theta_.begin(), theta_.end() - 1, x);
  const double reach = std::abs(model_.stabilise(nearest) - model_.stabilise(x)) + near_reach_;
  const auto first = std::lower_bound(theta_.begin(), theta_.end() - 1, model_.stepped(x, -reach));
  const std::vector<double> near(first - (first > theta_.begin() ? 1 : 0),
                                 std::upper_bound(first + 1, theta_.end(), model_.stepped(x, reach)));
  const auto offset =
      static_cast<std::size_t>(std::lower_bound(theta_.begin(), theta_.end(), near.front()) - theta_.begin());
  const double reference = *std::min_element(near.begin(), near.end(), [=](const double a, const double b) {
    return std::abs(a - x) < std::abs(b - x);
  });
  joint_.clear();
  for_each_block(near, [&](const Block& theta, const std::size_t start, const std::size_t count) {
    const Block ratio = exponentials(likelihood->log_ratio(Nodes::at(theta), reference, Accuracy::full));
    for (std::size_t i = 0; i < count; ++i)
      joint_.emplace_back(offset + start + i, weight_[offset + start + i] * ratio[i]);
  });
  return model_.log_density(Nodes::at(Point{x, 0}), reference)[0];
}

double ThresholdResponse::risk_difference(const std::size_t a, const std::size_t b) const {
  double total = 0;
  for (const auto& [atom, mass] : joint_)
    total += mass * ((*atom_losses_[atom])[a] - (*atom_losses_[atom])[b]);
  return total;
}

std::size_t ThresholdResponse::best_from(std::size_t action) const {
  for (std::size_t other = 0; other < actions_.size() && !convex_; ++other) {
    if (risk_difference(action, other) > 0) action = other;
  }
  while (action + 1 < actions_.size() && risk_difference(action, action + 1) > 0) ++action;
  while (action > 0 && risk_difference(action, action - 1) > 0) --action;
  return action;
}

ThresholdResponse::Threshold ThresholdResponse::threshold(const Interval& range, const std::size_t from,
                                                          const std::size_t to) {
  const double level = observe(range.middle());
  const Function difference = [&](const double x) {
    const double scale = std::exp(observe(x) - level);
    return scale * risk_difference(from, to);
  };
  const Evaluated left{range.lower, std::min(0.0, difference(range.lower))};
  const Evaluated right{range.upper, std::max(0.0, difference(range.upper))};
  const double root = find_root(difference, left, right, kThresholds.precision * range.width());
  // Where a density is 0, the difference may be no number.
  const double place = std::isnan(root) ? range.middle() : root;
  const double step = kThresholds.difference_step * model_.resolution_at(place);
  const double curvature =
      std::exp(level) * (difference(place + step) - difference(place - step)) / (2 * step);
  return {place, from, to, gradient_scale(curvature)};
}

void ThresholdResponse::add_thresholds(const Interval& range, std::size_t from, const std::size_t to) {
  for (; convex_ && from != to; from = thresholds_.back().to)
    thresholds_.push_back(threshold(range, from, from < to ? from + 1 : from - 1));
  if (from == to) return;
  const Threshold step = threshold(range, from, to);
  observe(step.place);
  const std::size_t between = best_from(from);
  if (between == from || between == to || !range.surrounds(step.place)) {
    thresholds_.push_back(step);
    return;
  }
  add_thresholds({range.lower, step.place}, from, between);
  add_thresholds({step.place, range.upper}, between, to);
}

std::vector<double> ThresholdResponse::respond(const std::vector<double>& theta,
                                               const std::vector<double>& weight) {
  theta_ = theta;
  weight_ = weight;
  atom_losses_.clear();
  for (const double at : theta) atom_losses_.push_back(&losses_at(at));
  const Interval data = model_.cover({theta.front(), theta.back()}, kUnderflowZ);
  const double start = data.lower;
  const auto edge = [&](const int cell) { return model_.stepped(start, cell * kThresholds.cell); };
  observe(start);
  std::size_t action = first_action_ = best_from(0);
  thresholds_.clear();
  for (int cell = 0; edge(cell) < data.upper; ++cell) {
    problem_.progress(kNaN);
    const Interval range{edge(cell), edge(cell + 1)};
    observe(range.upper);
    const std::size_t next = best_from(action);
    add_thresholds(range, action, next);
    action = next;
  }
  for (std::size_t i = 1; i < thresholds_.size(); ++i)
    thresholds_[i].place = std::max(thresholds_[i].place, thresholds_[i - 1].place);
  places_.clear();
  for (const Threshold& step : thresholds_) places_.push_back(step.place);
  risks_.clear();
  for (const double at : theta) risks_.push_back(risk(at));
  return risks_;
}

double ThresholdResponse::risk(const double theta) {
  const std::vector<double>& losses = losses_at(theta);
  const auto [least, most] = std::minmax_element(losses.begin(), losses.end());
  return problem_.handicap_at(theta) +
         step_risk(model_, theta, places_, *most - *least, [&](const std::size_t k) {
           return losses[k == 0 ? first_action_ : thresholds_[k - 1].to];
         });
}

double ThresholdResponse::scaled_gradient(const double theta, BandedVector& out) {
  const std::vector<double>& losses = losses_at(theta);
  // A prior with many atoms is a grid, whose risk does not lie in the tails.
  const Interval near = model_.cover({theta, theta}, theta_.size() > kBlock ? kNegligibleZ : kUnderflowZ);
  const auto first = std::lower_bound(places_.begin(), places_.end(), near.lower);
  out.first = static_cast<std::size_t>(first - places_.begin());
  out.values.clear();
  for_each_block({first, std::lower_bound(first, places_.end(), near.upper)}, [&](const Block& x, std::size_t,
                                                                                  const std::size_t count) {
    const Block density = exponentials(model_.log_density(Nodes::at(x), theta));
    for (std::size_t i = 0; i < count; ++i) {
      const Threshold& step = thresholds_[out.end()];
      out.values.push_back(density[i] * (losses[step.from] - losses[step.to]) * step.gradient_scale);
    }
  });
  const auto k = static_cast<std::size_t>(std::find(theta_.begin(), theta_.end(), theta) - theta_.begin());
  return k < theta_.size() ? risks_[k] : risk(theta);
}

std::vector<Segment> ThresholdResponse::rule() const {
  std::vector<Segment> segments{Segment::level(-kInf, actions_[first_action_])};
  for (const Threshold& step : thresholds_) {
    if (segments.back().from == step.place) segments.pop_back();
    segments.push_back(Segment::level(step.place, actions_[step.to]));
  }
  return segments;
}

}  // namespace minimaxr
