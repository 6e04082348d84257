#include "core/minimax/zero_one_game.h"

#include "core/minimax/best_response.h"
#include "core/minimax/finite_game.h"
#include "core/numerics/interrupt.h"

namespace minimaxr {
namespace {

struct ZeroOneSettings {
  std::size_t many = 25;    // for fewer points the general routes are as quick, and keep a tiny risk's digits
  int most_halvings = 100;  // a smaller risk is left to those
  double gap_share = 0.01;  // of the tolerance, so that the risks look level
  double first_step = 0.1;  // of the bracket for a quantile, in standard errors
};
constexpr ZeroOneSettings kZeroOne;

// The data along a line, with the masses that each point of the space gives them, times the loss's weight.
class OrderedData {
 public:
  virtual ~OrderedData() = default;

  virtual double start() const = 0;
  virtual double mass_below(std::size_t point, double cut) const = 0;
  // The cut, at `from` or beyond, that leaves this much mass above it.
  virtual double cut_leaving(std::size_t point, double mass, double from) const = 0;
  virtual double log_density(std::size_t point, double at) const = 0;
};

// Outcome j is spread evenly from j to j + 1, so a cut inside it is a randomisation.
class SpreadCounts final : public OrderedData {
 public:
  SpreadCounts(const CountExperiment& experiment, const std::vector<double>& thetas)
      : outcomes_(experiment.outcomes()), states_(thetas.size()) {
    for (std::size_t i = 0; i < thetas.size(); ++i) experiment.state(thetas[i], states_[i]);
  }

  double start() const override { return 0; }
  double mass_below(const std::size_t point, const double cut) const override {
    const State& state = states_[point];
    const auto last = static_cast<std::size_t>(cut);
    double mass = 0;
    for (std::size_t j = state.first * kBlock; j < last; ++j) mass += state.mass_at(j);
    return mass + (cut - std::floor(cut)) * state.mass_at(last);
  }
  double cut_leaving(const std::size_t point, double mass, const double from) const override {
    const State& state = states_[point];
    for (std::size_t j = end_of(state); static_cast<double>(j) > from; mass -= state.mass_at(--j)) {
      if (const double next = state.mass_at(j - 1); next > mass)
        return std::max(from, static_cast<double>(j) - mass / next);
    }
    return from;
  }
  double log_density(const std::size_t point, const double at) const override {
    return std::log(states_[point].mass_at(static_cast<std::size_t>(std::max(0.0, std::ceil(at) - 1))));
  }

  // At each outcome, the Bayes rule is wrong at all the points but the likeliest.
  double bayes_risk(const std::vector<double>& prior) const {
    std::vector<double> likeliest(outcomes_);
    double risk = 0;
    for (std::size_t i = 0; i < states_.size(); ++i) {
      risk += prior[i] * states_[i].floor;
      for (std::size_t j = states_[i].first * kBlock; j < end_of(states_[i]); ++j) {
        const double joint = prior[i] * states_[i].mass_at(j);
        risk += std::min(joint, likeliest[j]);
        likeliest[j] = std::max(joint, likeliest[j]);
      }
    }
    return risk;
  }

 private:
  std::size_t end_of(const State& state) const {
    return std::min(outcomes_, (state.first + state.mass.size()) * kBlock);
  }

  std::size_t outcomes_;
  std::vector<State> states_;
};

class OrderedLine final : public OrderedData {
 public:
  OrderedLine(const ContinuousModel& model, const std::vector<double>& thetas,
              const std::vector<double>& weights)
      : model_(model), thetas_(thetas), weights_(weights) {}

  double start() const override {
    return model_.cover({thetas_.front(), thetas_.front()}, kUnderflowZ).lower;
  }
  double mass_below(const std::size_t point, const double cut) const override {
    return weights_[point] * model_.chance_beyond(cut, thetas_[point], -1);
  }
  double cut_leaving(const std::size_t point, const double mass, const double from) const override {
    const Function excess = [&](const double x) {
      return weights_[point] * model_.chance_beyond(x, thetas_[point], 1) - mass;
    };
    Evaluated before{from, excess(from)};
    for (double step = kZeroOne.first_step; before.y > 0; step *= 2) {
      const double x = model_.stepped(before.x, step);
      const Evaluated after{x, excess(x)};
      if (after.y < 0) return find_root(excess, before, after);
      before = after;
    }
    return before.x;
  }
  double log_density(const std::size_t point, const double at) const override {
    return std::log(weights_[point]) + model_.log_density(Nodes::at(Point{at, 0}), thetas_[point])[0];
  }

 private:
  const ContinuousModel& model_;
  const std::vector<double>& thetas_;
  const std::vector<double>& weights_;
};

// A rule that names each of these points from its own cut up to the next one's.
struct Pass {
  std::vector<std::size_t> points;
  std::vector<double> cuts;
  double level = 0;      // the risk at each of them but the last
  double last_risk = 0;  // if it is above the level, no rule is as good at all these points
};

class ZeroOneGame {
 public:
  explicit ZeroOneGame(const Problem& problem) : thetas_(problem.space.points) {
    for (const double theta : thetas_) {
      weights_.push_back(problem.weight_at(theta));
      floors_.push_back(problem.handicap_at(theta));
    }
  }

  const std::vector<double>& weights() const { return weights_; }

  // The last pass that fails, and the last that succeeds.
  std::array<Pass, 2> bisect(const OrderedData& data, const double tolerance, int& passes) const {
    const auto hardest =
        static_cast<std::size_t>(std::max_element(floors_.begin(), floors_.end()) - floors_.begin());
    Pass failed{{hardest}, {data.start()}, floors_[hardest], floors_[hardest]};
    Pass passed = failed;
    passed.level += largest_magnitude(weights_);
    for (; passes < kZeroOne.most_halvings; ++passes) {
      if (passed.level - failed.level <= kZeroOne.gap_share * tolerance * std::abs(passed.level)) break;
      Pass tried = pass(data, Interval{failed.level, passed.level}.middle());
      (tried.last_risk > tried.level ? failed : passed) = std::move(tried);
    }
    return {failed, passed};
  }

  // The weights under which each two neighbours tie at the cut between them.
  std::vector<double> prior_of(const OrderedData& data, const Pass& pass) const {
    std::vector<double> logs{0};
    for (std::size_t k = 1; k < pass.points.size(); ++k) {
      const auto log_density = [&](const std::size_t point) {
        return std::max(data.log_density(point, pass.cuts[k]), std::log(kTiny));
      };
      logs.push_back(logs.back() + log_density(pass.points[k - 1]) - log_density(pass.points[k]));
    }
    const double top = *std::max_element(logs.begin(), logs.end());
    double total = 0;
    for (double& weight : logs) total += weight = std::exp(weight - top);
    std::vector<double> prior(thetas_.size());
    for (std::size_t k = 0; k < logs.size(); ++k) prior[pass.points[k]] = logs[k] / total;
    return prior;
  }

 private:
  // Each point in turn takes as little of the data as brings its risk down to the level.
  Pass pass(const OrderedData& data, const double level) const {
    Pass made{{}, {}, level, -kInf};
    double cut = data.start();
    for (std::size_t i = 0; i < thetas_.size() && made.last_risk <= level; ++i) {
      allow_interrupt(kBlock);
      if (floors_[i] + weights_[i] <= level) continue;
      made.points.push_back(i);
      made.cuts.push_back(cut);
      made.last_risk = floors_[i] + data.mass_below(i, cut);
      if (made.last_risk <= level) cut = data.cut_leaving(i, level - made.last_risk, cut);
    }
    if (made.points.empty()) made = {{0}, {cut}, level, level};
    return made;
  }

  const std::vector<double>& thetas_;
  std::vector<double> weights_;  // of the loss
  std::vector<double> floors_;
};

BehaviouralRule chances_of(const Pass& pass, const std::size_t outcomes) {
  BehaviouralRule rule(outcomes);
  for (std::size_t k = 0; k < pass.points.size(); ++k) {
    const double from = pass.cuts[k];
    const double to = k + 1 < pass.cuts.size() ? pass.cuts[k + 1] : static_cast<double>(outcomes);
    for (auto j = static_cast<std::size_t>(from); static_cast<double>(j) < to; ++j) {
      const auto lower = static_cast<double>(j);
      rule[j][pass.points[k]] = Interval{lower, lower + 1}.meet({from, to}).width();
    }
  }
  return rule;
}

}  // namespace

bool names_one_of_many(const Game& game) {
  const Loss& loss = *game.problem.loss;
  const std::vector<double>& points = game.problem.space.points;
  const auto finite_weight = [&](const double theta) { return std::isfinite(game.problem.weight_at(theta)); };
  return loss.traits().exact_match && !loss.traits().confined && points.size() >= kZeroOne.many &&
         loss.finite_actions().size() == points.size() &&
         (game.line != nullptr ? !game.line->black_box() : !!game.counts) &&
         std::all_of(points.begin(), points.end(), finite_weight);
}

Solution solve_zero_one_game(const Game& game) {
  const std::vector<double>& thetas = game.problem.space.points;
  const std::vector<double> truths = game.problem.estimand->at(thetas);
  const ZeroOneGame solver(game.problem);
  Solution solution{{}, {}, game.aim()};
  PriorBounds& bounds = solution.bounds;
  std::vector<double> prior;
  double rounding = kEpsilon * largest_magnitude(solver.weights());
  if (game.line != nullptr) {
    const OrderedLine data(*game.line, thetas, solver.weights());
    const auto [failed, passed] = solver.bisect(data, game.aim(), bounds.iterations);
    prior = solver.prior_of(data, failed);
    // Every built-in density has a monotone likelihood ratio, so the failed pass is this prior's Bayes rule.
    bounds.lower = failed.level;
    bounds.upper = passed.level;
    for (std::size_t k = 0; k < passed.points.size(); ++k)
      solution.steps.push_back(Segment::level(k == 0 ? -kInf : passed.cuts[k], truths[passed.points[k]]));
    // A cut is rounded to its last digit.
    rounding *= 1 + largest_magnitude(thetas) / game.line->resolution_at(thetas.back());
  } else {
    const SpreadCounts data(*game.counts, thetas);
    const auto [failed, passed] = solver.bisect(data, game.aim(), bounds.iterations);
    prior = solver.prior_of(data, failed);
    bounds.lower = data.bayes_risk(prior);
    bounds.upper = passed.level;
    solution.branches = branches_of(chances_of(passed, game.counts->outcomes()), *game.counts, truths);
    rounding *= static_cast<double>(game.counts->outcomes());
  }
  bounds.upper += rounding;
  for (std::size_t i = 0; i < thetas.size(); ++i) {
    if (prior[i] == 0) continue;
    bounds.theta.push_back(thetas[i]);
    bounds.weight.push_back(prior[i]);
  }
  return solution;
}

}  // namespace minimaxr
