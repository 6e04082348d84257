#include "core/several/joint_posteriors.h"

#include <numeric>

#include "core/numerics/special.h"

namespace minimaxr {
namespace {

struct JointTestSettings {
  double tie = 1e-11;  // a chance this near to the threshold equals it on paper, as in a symmetric trial
  double most_error = 1e-7;  // a larger error may leave the decision open
  int guided_steps = 6;      // so many outcomes are tried beside the last row's boundary, before bisection
};
constexpr JointTestSettings kJointTest;

}  // namespace

JointPosteriors::JointPosteriors(JointPrior prior, JointData data, const PairCode& code, const bool shortcuts)
    : prior_(std::move(prior)),
      data_(std::move(data)),
      marginals_(prior_.products.size()),
      ordered_(shortcuts) {
  bool possible = true;
  for (std::size_t arm = 0; arm < 2; ++arm) {
    const std::shared_ptr<const Model>& model = data_.models[arm];
    std::vector<double> statistics = model ? data_.statistics[arm] : std::vector{0.0};
    sort_unique(statistics);
    places_[arm].resize(size());
    for (std::size_t i = 0; i < size() && model; ++i) {
      const auto place = std::lower_bound(statistics.begin(), statistics.end(), data_.statistics[arm][i]);
      places_[arm][i] = static_cast<std::size_t>(place - statistics.begin());
    }
    for (std::size_t j = 0; j < marginals_.size(); ++j) {
      const Measure& before = prior_.products[j].arms[arm];
      for (const double statistic : statistics) {
        const Marginal& after = marginals_[j][arm].emplace_back(
            model ? before.times(model->likelihood(statistic)) : before, shortcuts);
        if (after.log_mass() == kInf) {
          throw Failure("The posterior of arm " + std::to_string(arm + 1) +
                            " is improper at statistic = " + shown(statistic) + ": its integral is infinite.",
                        "Use a proper prior, or one that these data can normalise.");
        }
        possible = possible && after.log_mass() > -kInf;
      }
    }
  }
  std::array<std::vector<const Marginal*>, 2> surveyed;
  for (std::size_t j = 0; j < marginals_.size(); ++j) {
    for (std::size_t arm = 0; arm < 2; ++arm) {
      if (!possible) marginals_[j][arm].emplace_back(prior_.products[j].arms[arm], shortcuts);
      for (const Marginal& marginal : marginals_[j][arm]) {
        if (std::isfinite(marginal.log_mass())) surveyed[arm].push_back(&marginal);
      }
    }
  }
  g_ = std::make_unique<Bivariate>(code, surveyed);
  if (const std::optional<Affine>& affine = g_->affine(); affine && shortcuts) {
    const auto width = [&](const std::size_t arm) {
      return std::abs(affine->slopes[arm]) * surveyed[arm][surveyed[arm].size() / 2]->typical().scale;
    };
    convolution_ = std::make_unique<Convolution>(*affine, width(0) > width(1) ? 0 : 1);
  }
  ordered_ = ordered_ && possible && g_->direction(1) != 0;
}

const Marginal& JointPosteriors::marginal(const std::size_t product, const std::size_t arm,
                                          const std::size_t place) const {
  const std::vector<Marginal>& all = marginals_[product][arm];
  return all[std::min(place, all.size() - 1)];
}

std::vector<double> JointPosteriors::log_masses(const std::size_t outcome) const {
  std::vector<double> logs;
  for (std::size_t j = 0; j < marginals_.size(); ++j) {
    logs.push_back(std::log(prior_.products[j].weight) + marginal(j, 0, places_[0][outcome]).log_mass() +
                   marginal(j, 1, places_[1][outcome]).log_mass());
  }
  const std::size_t points = prior_.values.size();
  for (std::size_t k = 0; k < points; ++k)
    logs.push_back(prior_.log_weights[k] +
                   (data_.log_likelihoods.empty() ? 0 : data_.log_likelihoods[outcome * points + k]));
  return logs;
}

double JointPosteriors::log_marginal(const std::size_t outcome) const {
  const std::vector<double> logs = log_masses(outcome);
  return std::accumulate(logs.begin(), logs.end(), -kInf, log_sum);
}

JointLaw JointPosteriors::at(const std::size_t outcome) const {
  std::vector<double> logs = log_masses(outcome);
  const bool possible = *std::max_element(logs.begin(), logs.end()) > -kInf;
  if (!possible) {
    logs.clear();
    for (const JointPrior::Product& product : prior_.products) logs.push_back(std::log(product.weight));
    append(logs, prior_.log_weights);
  }
  const double top = *std::max_element(logs.begin(), logs.end());
  double total = 0;
  for (const double log_mass : logs) total += std::exp(log_mass - top);
  std::vector<JointLaw::Product> products;
  std::vector<JointLaw::Spike> spikes;
  for (std::size_t j = 0; j < logs.size(); ++j) {
    if (logs[j] == -kInf) continue;
    const double weight = std::exp(logs[j] - top) / total;
    if (j >= marginals_.size()) {
      spikes.push_back({prior_.values[j - marginals_.size()], weight});
      continue;
    }
    const auto arm = [&](const std::size_t i) {
      return &marginal(j, i, possible ? places_[i][outcome] : SIZE_MAX);
    };
    products.push_back({weight, arm(0), arm(1)});
    if (!std::isfinite(arm(0)->log_mass() + arm(1)->log_mass()))
      throw Failure("The prior is improper: its integral is infinite.",
                    "A Bayes rule for impossible data needs a proper prior.");
  }
  return {*g_, convolution_.get(), std::move(products), std::move(spikes)};
}

// The outcomes that share the first arm's statistic. The arms have monotone likelihood ratios, so under each
// product a tail of a monotone g moves one way along the row (Karlin and Rubin 1956). The tails at two
// outcomes then bound those at all between, and only those near the boundary of the test need a quadrature.
class JointPosteriors::TestRow {
 public:
  TestRow(const JointPosteriors& posteriors, const std::vector<std::size_t>& outcomes, const Interval& null,
          const double threshold)
      : posteriors_(posteriors),
        outcomes_(outcomes),
        null_(null),
        threshold_(threshold),
        decided_(outcomes.size()) {
    laws_.reserve(outcomes.size());
    for (const std::size_t outcome : outcomes) laws_.push_back(posteriors.at(outcome));
  }

  // `boundary` holds the places at which the last row's decision changed, and receives this row's.
  void decide(std::vector<Action>& actions, std::vector<std::size_t>& boundary) {
    boundary_ = boundary;
    const Tails lowest(laws_[0].products().size(), {1, 0});
    const Tails highest(lowest.size(), {0, 1});
    if (posteriors_.ordered_) {
      const bool rises = posteriors_.g_->direction(1) > 0;
      decide_between(0, outcomes_.size(), rises ? lowest : highest, rises ? highest : lowest, 0);
    }
    boundary.clear();
    for (std::size_t i = 0; i < outcomes_.size(); ++i) {
      if (!decided_[i]) solve(i);
      actions[outcomes_[i]] = decided_[i].value_or(Action{});
      if (i > 0 && actions[outcomes_[i]].value != actions[outcomes_[i - 1]].value)
        boundary.push_back(place(i));
    }
  }

 private:
  // For each product, the chances below and above the null.
  using Tails = std::vector<std::array<double, 2>>;

  std::size_t place(const std::size_t i) const { return posteriors_.places_[1][outcomes_[i]]; }

  Tails solve(const std::size_t i) {
    const JointLaw& law = laws_[i];
    Approximation outside{law.spike_chance(null_, Region::outside), 0};
    Tails tails;
    for (const JointLaw::Product& product : law.products()) {
      const Approximation under = law.product_chance(product, {null_.lower, kInf}, Region::outside);
      const Approximation over = law.product_chance(product, {-kInf, null_.upper}, Region::outside);
      outside += {product.weight * (under.value + over.value), product.weight * (under.error + over.error)};
      tails.push_back({under.value, over.value});
    }
    const double excess = outside.value - threshold_;
    if (outside.error > kJointTest.most_error && std::abs(excess) < outside.error) {
      throw Failure(
          "The Bayes test cannot be decided: too much of a posterior lies within rounding of an end.",
          "Use a prior whose shapes are not so near to 0.");
    }
    const double tie = kJointTest.tie * threshold_;
    decided_[i] = Action{excess > tie ? 1.0 : 0.0, std::abs(excess) > tie};
    return tails;
  }

  // `left` and `right` bound the tails of the outcomes from `first` up to `end`.
  void decide_between(const std::size_t first, const std::size_t end, Tails left, Tails right,
                      const int depth) {
    const Interval& all = posteriors_.g_->bounds();
    const std::array<bool, 2> reached{Level{null_.lower, false}.holds(all.lower),
                                      !Level{null_.upper, true}.holds(all.upper)};
    std::vector<std::size_t> open;
    for (std::size_t i = first; i < end; ++i) {
      if (decided_[i]) continue;
      const double spikes = laws_[i].spike_chance(null_, Region::outside);
      Interval outside{spikes, spikes};
      for (std::size_t j = 0; j < left.size(); ++j) {
        for (std::size_t side = 0; side < 2; ++side) {
          const double weight = reached[side] ? laws_[i].products()[j].weight : 0;
          outside.lower += weight * std::min(left[j][side], right[j][side]);
          outside.upper += weight * std::max(left[j][side], right[j][side]);
        }
      }
      if (outside.lower > threshold_ + kJointTest.most_error) decided_[i] = Action{1};
      if (outside.upper < threshold_ - kJointTest.most_error) decided_[i] = Action{0};
      if (!decided_[i]) open.push_back(i);
    }
    if (open.empty()) return;
    const auto distance = [&](const std::size_t i) {
      std::size_t least = SIZE_MAX;
      for (const std::size_t at : boundary_)
        least = std::min(least, std::max(at, place(i)) - std::min(at, place(i)));
      return least;
    };
    const std::size_t pivot =
        depth >= kJointTest.guided_steps || boundary_.empty()
            ? open[open.size() / 2]
            : *std::min_element(open.begin(), open.end(), [&](const std::size_t a, const std::size_t b) {
                return distance(a) < distance(b);
              });
    const Tails middle = solve(pivot);
    decide_between(open.front(), pivot, std::move(left), middle, depth + 1);
    decide_between(pivot + 1, open.back() + 1, middle, std::move(right), depth + 1);
  }

  const JointPosteriors& posteriors_;
  const std::vector<std::size_t>& outcomes_;
  Interval null_;
  double threshold_;
  std::vector<JointLaw> laws_;
  std::vector<std::optional<Action>> decided_;
  std::vector<std::size_t> boundary_;
};

std::vector<Action> JointPosteriors::tests(const Interval& null, const double threshold,
                                           const Progress& progress) const {
  std::vector<std::vector<std::size_t>> rows(1 + *std::max_element(places_[0].begin(), places_[0].end()));
  for (std::size_t i = 0; i < size(); ++i) rows[places_[0][i]].push_back(i);
  std::vector<Action> actions(size());
  std::vector<std::size_t> boundary;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    progress(static_cast<double>(k) / static_cast<double>(rows.size()));
    std::sort(rows[k].begin(), rows[k].end(),
              [&](const std::size_t a, const std::size_t b) { return places_[1][a] < places_[1][b]; });
    TestRow(*this, rows[k], null, threshold).decide(actions, boundary);
  }
  return actions;
}

}  // namespace minimaxr
