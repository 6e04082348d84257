#include "core/minimax/local_reduction.h"

#include <numeric>
#include <utility>

namespace minimaxr {
namespace {

// Lengths are in the domain's unit, and densities are per standard error.
struct ReductionSettings {
  double grid_density = 3;         // of the places that tell which of a window's local maxima is the highest
  int least_cells = 12;            // of that grid, on a short space
  double end_reach = 12;           // in standard errors: how far from its end the first or last g_k may peak
  double rare_count = 1e-3;        // a count's tail chance, as a share of the loss's quantile level
  double first_spread = 0.02;      // the share of an evenly rising rule in the first, which makes it strict
  double difference_step = 2e-4;   // in the place: near the fourth root of the rounding
  int most_steps = 30;             // enough for bisection alone
  double last_newton_step = 3e-5;  // convergence is quadratic, so the error is then its square
  double last_bisection = 1e-9;    // the same error
  double same_place = 1e-6;        // a maximum this near an end of its window, or a flat point, is at it
  double gradient_band = 1e-12;    // smaller shares of the largest derivative are dropped
  double hessian_band = 1e-6;      // the same for a vector that enters squared
};
constexpr ReductionSettings kReduction;

using Vector = std::vector<double>;

}  // namespace

template <class F>
void LocalReduction::for_each_outcome(const State& state, const F& visit) const {
  const std::size_t first = state.first * kBlock;
  const std::size_t count = std::min(state.mass.size() * kBlock, experiment_.outcomes() - first);
  for (std::size_t i = 0; i < count; ++i) visit(index(first + i), state.mass[i / kBlock][i % kBlock]);
}

LocalReduction::LocalReduction(const CountExperiment& experiment, const SupportDomain& domain,
                               const Interval& actions)
    : domain_(domain), experiment_(experiment), last_(experiment.outcomes() - 1) {
  const int cells =
      std::max(kReduction.least_cells, static_cast<int>(kReduction.grid_density * domain_.length()));
  for (int i = 0; i <= cells; ++i) {
    places_.push_back(i == cells ? domain_.length() : domain_.length() * i / cells);
    experiment.state(domain_.theta(places_.back()), states_.emplace_back());
  }
  const bool rising = states_.front().truth[0][0] <= states_.back().truth[0][0];
  start_ = (rising ? actions.lower : actions.upper) - experiment.origin();
  span_ = rising ? actions.width() : -actions.width();
  under_ = experiment.losses(filled(span_), filled(0))[0];
  over_ = experiment.losses(filled(0), filled(span_))[0];
  // Counts that are rare even at an end of the space all get that end, so one estimate serves them.
  const double rare = kReduction.rare_count * std::min(under_, over_) / (under_ + over_);
  const std::size_t first = quantile(states_.front(), rare);
  last_ = std::max(first, quantile(states_.back(), 1 - rare));
  first_ = first;
}

std::size_t LocalReduction::quantile(const State& state, const double share) const {
  double left = 0;
  for_each_outcome(state, [&](std::size_t, const double mass) { left += share * mass; });
  std::size_t found = 0;
  for_each_outcome(state, [&](const std::size_t j, const double mass) {
    if (left > 0) found = j;
    left -= mass;
  });
  return found;
}

// The posterior means under a flat prior on the places.
Vector LocalReduction::first_rule() const {
  Vector moment(estimates());
  Vector total(moment.size(), std::numeric_limits<double>::min());
  for (const State& state : states_) {
    for_each_outcome(state, [&](const std::size_t j, const double mass) {
      moment[j] += mass * truth(state);
      total[j] += mass;
    });
  }
  const auto count = static_cast<double>(moment.size());
  double highest = 0;
  for (std::size_t j = 0; j < moment.size(); ++j) {
    highest = std::clamp(moment[j] / total[j], highest, 1.0);
    moment[j] = highest + kReduction.first_spread * (static_cast<double>(j + 1) / (count + 1) - highest);
  }
  return moment;
}

Table LocalReduction::table(const Vector& rule) const {
  Table table(experiment_.blocks());
  for (std::size_t j = 0; j < experiment_.outcomes(); ++j)
    table[j / kBlock][j % kBlock] = start_ + span_ * std::clamp(rule[index(j)], 0.0, 1.0);
  return table;
}

// The first and the last R_k are multiples of the rule's bias, which may have several local maxima.
// So those two get a window for each standard error.
std::vector<LocalMaximum> LocalReduction::windows() const {
  const double length = domain_.length();
  const int stretches = static_cast<int>(std::ceil(std::min(length, kReduction.end_reach)));
  const auto stretch = [&](const int i) { return Interval{0, length}.meet({i - 1.0, i + 0.0}); };
  std::vector<LocalMaximum> maxima;
  for (int i = 0; i <= stretches; ++i) maxima.push_back({0, stretch(i)});
  for (std::size_t k = 1; k < estimates(); ++k) maxima.push_back({k, {0, length}});
  for (int i = stretches; i >= 0; --i)
    maxima.push_back({estimates(), {length - stretch(i).upper, length - stretch(i).lower}});
  return maxima;
}

void LocalReduction::locate(const Vector& rule, std::vector<LocalMaximum>& maxima) {
  std::vector<Evaluated> best;
  best.reserve(maxima.size());
  for (const LocalMaximum& peak : maxima) best.push_back({peak.window.middle(), -kInf});
  // On the grid, every R_k follows from R_0 by a cumulative sum.
  Vector heights(rule.size() + 1);
  for (std::size_t i = 0; i < states_.size(); ++i) {
    std::fill(heights.begin(), heights.end(), 0);
    heights[0] = height(states_[i], 0, rule);
    for_each_outcome(states_[i], [&](const std::size_t j, const double mass) {
      heights[j + 1] += (under_ + over_) * mass * (truth(states_[i]) - rule[j]);
    });
    std::partial_sum(heights.begin(), heights.end(), heights.begin());
    for (std::size_t k = 0; k < maxima.size(); ++k) {
      const double value = heights[maxima[k].rank];
      if (maxima[k].window.contains(places_[i]) && value > best[k].y) best[k] = {places_[i], value};
    }
  }
  for (std::size_t k = 0; k < maxima.size(); ++k) {
    const Interval range = maxima[k].window.meet({best[k].x - places_[1], best[k].x + places_[1]});
    if (!range.contains(maxima[k].place)) maxima[k].place = best[k].x;
    maximise(rule, range, maxima[k]);
  }
}

// R_k at one state.
double LocalReduction::height(const State& state, const std::size_t rank, const Vector& rule) const {
  const double target = truth(state);
  double total = state.floor;
  for_each_outcome(state, [&](const std::size_t j, const double mass) {
    total += mass * loss_slope(j, rank) * (rule[j] - target);
  });
  return total;
}

BandedVector LocalReduction::gradient(const State& state, const std::size_t rank) const {
  BandedVector out{index(state.first * kBlock), {}};
  out.values.resize(index((state.first + state.mass.size()) * kBlock - 1) + 1 - out.first);
  for_each_outcome(state, [&](const std::size_t j, const double mass) {
    out.values[j - out.first] += mass * loss_slope(j, rank);
  });
  return out;
}

// Locates a maximum in `range` by Newton's method, safeguarded by bisection, and takes its derivatives.
void LocalReduction::maximise(const Vector& rule, Interval range, LocalMaximum& peak) {
  const Interval& window = peak.window;
  const double h = kReduction.difference_step * domain_.unit();
  double concavity = 0;  // minus the second derivative in the place
  for (int iteration = 0; iteration < kReduction.most_steps; ++iteration) {
    const double centre = std::clamp(peak.place, h, domain_.length() - h);
    std::array<double, 3> y{};
    for (std::size_t i = 0; i < 3; ++i) {
      experiment_.state(domain_.theta(centre + h * (static_cast<double>(i) - 1)), stencil_[i]);
      y[i] = height(stencil_[i], peak.rank, rule);
    }
    concavity = ((y[1] - y[0]) + (y[1] - y[2])) / square(h);
    const double slope = (y[2] - y[0]) / (2 * h) - concavity * (peak.place - centre);
    // At an end of the natural space the slope in the place is 0. If that is a minimum, the way up is
    // inwards.
    const bool at_minimum = std::abs(slope) < -kReduction.same_place * concavity;
    const bool upwards = at_minimum ? peak.place < domain_.length() / 2 : slope > 0;
    (upwards ? range.lower : range.upper) = peak.place;
    const double newton = peak.place + slope / concavity;
    const bool trusted = concavity > 0 && range.contains(newton);
    const double end = upwards ? range.upper : range.lower;
    const double next = trusted ? newton : iteration == 0 && !window.surrounds(end) ? end : range.middle();
    const double step = std::abs(next - std::exchange(peak.place, next));
    if (step < (trusted ? kReduction.last_newton_step : kReduction.last_bisection) * domain_.unit()) break;
  }
  const double nearer = peak.place < window.middle() ? window.lower : window.upper;
  if (std::abs(peak.place - nearer) < kReduction.same_place * domain_.unit()) peak.place = nearer;
  experiment_.state(domain_.theta(peak.place), stencil_[1]);
  peak.height = height(stencil_[1], peak.rank, rule);
  peak.gradient = gradient(stencil_[1], peak.rank);
  peak.gradient.trim(kReduction.gradient_band);
  peak.rank_one = {};
  if (peak.place == nearer || !(concavity > 0)) return;
  peak.rank_one.set_difference(gradient(stencil_[0], peak.rank), gradient(stencil_[2], peak.rank),
                               2 * h * std::sqrt(concavity));
  peak.rank_one.trim(kReduction.hessian_band);
}

}  // namespace minimaxr
