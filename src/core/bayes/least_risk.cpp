#include "core/bayes/least_risk.h"

#include "core/bayes/bayes_rule.h"

namespace minimaxr {
namespace {

struct LeastRiskSettings {
  std::size_t least_atoms = 25;  // with fewer, a fit of the rule is quick enough
  double spacing = 0.5;          // of the landmarks, as a share of that of any one atom's own
  double accuracy = 1e-9;        // what is promised of a risk; the marginal density must integrate as well
};
constexpr LeastRiskSettings kLeastRisk;

struct Truth {
  double value;
  double theta;
  double log_mass;
};

// The integral over x of m(x) min_a E[L(g(theta), a) | x].
class LeastRisk {
 public:
  // The `truths` ascend, and their masses sum to 1.
  LeastRisk(const Problem& problem, const ContinuousModel& model, const Measure& prior,
            std::vector<Truth> truths)
      : problem_(problem),
        model_(model),
        loss_(*problem.loss),
        rule_(problem, prior),
        truths_(std::move(truths)),
        posterior_(truths_.size()),
        level_(loss_.traits().linear ? loss_.value(0, -1) / (loss_.value(0, -1) + loss_.value(0, 1)) : 0.5) {}

  // The risk, and the mass of the marginal density.
  Integrals integrals() {
    std::vector<double> breaks;
    if (model_.breaks_move()) {
      for (const Truth& truth : truths_) append(breaks, model_.breaks(truth.theta));
    }
    Integrand integrand;
    integrand.channels = 2;
    integrand.sample = [&](const Nodes& x, const Accuracy accuracy, IntegrandSample& sample) {
      sample_risk(x, accuracy, sample);
    };
    integrand.find_cuts = [&](const Point& from, const Point& to, std::vector<Cut>& cuts) {
      for (const double x : breaks) cuts.push_back({{x, 0}});
      if (loss_.traits().linear) find_steps(from, to, cuts);
    };
    return integrate(integrand, landmarks());
  }

 private:
  // Those of all the atoms' densities, thinned.
  std::vector<Point> landmarks() const {
    std::vector<Evaluated> all;  // each with the distance to its nearest neighbour
    for (const Truth& truth : truths_) {
      const std::vector<Point> own = model_.landmarks(truth.theta);
      const auto gap = [&](const std::size_t i) {
        return i > 0 && i < own.size() ? own[i].value() - own[i - 1].value() : kInf;
      };
      for (std::size_t i = 0; i < own.size(); ++i)
        all.push_back({own[i].value(), std::min(gap(i), gap(i + 1))});
    }
    std::sort(all.begin(), all.end(), [](const Evaluated& a, const Evaluated& b) { return a.x < b.x; });
    std::vector<Point> kept{{all.front().x, 0}};
    for (const auto& [x, gap] : all) {
      if (x - kept.back().anchor > kLeastRisk.spacing * gap) kept.push_back({x, 0});
    }
    if (kept.back().anchor < all.back().x) kept.push_back({all.back().x, 0});
    return kept;
  }

  // Sets `posterior_` to the posterior probabilities at each x, and returns the log marginal density.
  Block update(const Nodes& x) {
    problem_.progress(kNaN);
    const Block at = x.values();
    const std::vector<double> points(at.begin(), at.end());
    Block top = filled(std::numeric_limits<double>::lowest());
    for (std::size_t k = 0; k < truths_.size(); ++k) {
      Block& logs = posterior_[k];
      // A user's model keeps a description of the density for only so many thetas.
      if (model_.black_box()) {
        std::copy_n(model_.log_densities(points, truths_[k].theta).begin(), kBlock, logs.begin());
      } else {
        logs = model_.log_density(x, truths_[k].theta);
      }
      // Far out, a formula may overflow to NaN. Anywhere else, the mass that is then missing gives it away.
      logs =
          each(logs, [&](const double log) { return std::isnan(log) ? -kInf : log + truths_[k].log_mass; });
      top = tabulate([&](const std::size_t i) { return std::max(top[i], logs[i]); });
    }
    Block total{};
    for (Block& mass : posterior_) {
      mass = exponentials(tabulate([&](const std::size_t i) { return mass[i] - top[i]; }));
      total = tabulate([&](const std::size_t i) { return total[i] + mass[i]; });
    }
    const Block scale = each(total, [](const double all) { return all > 0 ? 1 / all : 0; });
    for (Block& mass : posterior_) mass = tabulate([&](const std::size_t i) { return mass[i] * scale[i]; });
    return tabulate([&](const std::size_t i) { return top[i] + std::log(total[i]); });
  }

  Block posterior_quantiles() const {
    Block below{};
    Block quantiles{};
    for (std::size_t k = 0; k < truths_.size(); ++k) {
      quantiles =
          tabulate([&](const std::size_t i) { return below[i] < level_ ? truths_[k].value : quantiles[i]; });
      below = tabulate([&](const std::size_t i) { return below[i] + posterior_[k][i]; });
    }
    return quantiles;
  }

  Block posterior_risks(const Block& actions) const {
    Block risks{};
    for (std::size_t k = 0; k < truths_.size(); ++k) {
      const Block truth = filled(truths_[k].value);
      const Block error = each(actions, [&](const double action) { return action - truths_[k].value; });
      const Block losses = loss_.values({truth, actions, error, kTie});
      risks = tabulate([&](const std::size_t i) { return risks[i] + posterior_[k][i] * losses[i]; });
    }
    return risks;
  }

  void sample_risk(const Nodes& x, const Accuracy accuracy, IntegrandSample& sample) {
    sample.log_weight = update(x);
    sample.value[1] = filled(1);
    // The quantile is the Bayes action of a linear loss. Under any other its risk is an upper bound.
    Block actions = posterior_quantiles();
    if (loss_.traits().linear || accuracy == Accuracy::rough) {
      sample.value[0] = posterior_risks(actions);
      return;
    }
    Block moved = actions;
    for (std::size_t i = 0; i < kBlock; ++i) {
      if (!(sample.log_weight[i] > kLogUnderflow)) continue;
      const Action best = rule_.at(model_.statistic(x[i].value()));
      actions[i] = best.value;
      moved[i] = best.value + best.error;
    }
    sample.value[0] = posterior_risks(actions);
    const Block beside = posterior_risks(moved);
    sample.noisy = true;
    sample.noise = tabulate([&](const std::size_t i) { return std::abs(beside[i] - sample.value[0][i]); });
  }

  // The quantile steps past a truth where the posterior probability up to it passes the level. One
  // interpolant locates that well enough, since the quadrature finds any kink that is missed.
  void find_steps(const Point& from, const Point& to, std::vector<Cut>& cuts) {
    const Interval span{from.value(), to.value()};
    const Block x = fitting_nodes(span);
    update(Nodes::at(x));
    Block excess = filled(-level_);
    std::vector<Point> roots;
    for (std::size_t k = 0; k + 1 < truths_.size(); ++k) {
      excess = tabulate([&](const std::size_t i) { return excess[i] + posterior_[k][i]; });
      const auto [least, most] = std::minmax_element(excess.begin(), excess.end());
      if (*least < 0 && *most > 0 &&
          truths_[k + 1].value - truths_[k].value > kTie * std::abs(truths_[k].value))
        Piece::fit(span, x, excess).solve(0, 0, from, to, roots);
    }
    for (const Point& root : roots) cuts.push_back({root});
  }

  const Problem& problem_;
  const ContinuousModel& model_;
  const Loss& loss_;
  BayesRule rule_;
  std::vector<Truth> truths_;
  std::vector<Block> posterior_;  // of each truth
  double level_;                  // of the quantile
};

}  // namespace

std::optional<Approximation> integrate_least_risk(const Problem& problem, const Measure& prior) {
  const Loss::Traits& traits = problem.loss->traits();
  if (!problem.shortcuts || problem.handicap || !problem.model->on_line() || !prior.parts.empty() ||
      traits.kinks.empty() || traits.actions)
    return std::nullopt;
  const Measure kept = on_space(prior, problem);
  if (kept.atoms.size() < kLeastRisk.least_atoms) return std::nullopt;
  const Distribution distribution(kept);
  std::vector<Truth> truths;
  double total = 0;
  for (const auto& [theta, log_mass] : distribution.atoms()) {
    // The loss's weight acts as a part of the prior.
    const double weight = problem.weight_at(theta);
    const double value = problem.estimand->at(theta);
    if (!problem.model->reaches(theta) || !std::isfinite(weight + value)) return std::nullopt;
    truths.push_back({value, theta, log_mass + std::log(weight)});
    total += std::exp(truths.back().log_mass);
  }
  if (!(total > 0)) return std::nullopt;
  for (Truth& truth : truths) truth.log_mass -= std::log(total);
  std::sort(truths.begin(), truths.end(), [](const Truth& a, const Truth& b) { return a.value < b.value; });
  // Otherwise the rule jumps between valleys, and a fit locates such jumps faster than a quadrature.
  if (!looks_convex(*problem.loss, truths.back().value - truths.front().value)) return std::nullopt;
  try {
    const ContinuousModel& model = *std::get<const ContinuousModel*>(problem.model->sample_space());
    const Integrals found = LeastRisk(problem, model, kept, std::move(truths)).integrals();
    const auto [risk, error] = found[0];
    if (!(error < kLeastRisk.accuracy * std::abs(risk) && std::isfinite(risk) &&
          std::abs(found[1].value - 1) < kLeastRisk.accuracy))
      return std::nullopt;
    return Approximation{total * risk, total * (error + std::abs(risk * (found[1].value - 1)))};
  } catch (const LostDigits&) {
    return std::nullopt;
  }
}

}  // namespace minimaxr
