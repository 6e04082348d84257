#include "core/minimax/panel_rule.h"

#include "core/minimax/best_response.h"
#include "core/numerics/gauss.h"

namespace minimaxr {
namespace {

struct RegretSettings {
  double jitter = 0.6180339887498949;  // the golden ratio, by which samples keep out of step with the atoms
  double errors = 3;                   // the stated error, in standard errors of the sampling
  std::size_t batch = 4 * kBlock;      // samples whose masses are held at once
  double accuracy = 0.01;              // of the regret at each sample, which is rounded up
  double rounding = 1e-11;             // of a posterior risk
  double first_step = 1e-3;            // of the search for the Bayes action, in the posterior's spread
  double growth = 4;
  int most_steps = 40;
};
constexpr RegretSettings kRegret;

// The atoms' joint masses with one observation.
class PointPosterior {
 public:
  PointPosterior(const Game& game, const double* const truth, const double* const mass,
                 const std::size_t blocks)
      : loss_(game.smooth_loss()),
        actions_(inner_actions(game)),
        truth_(truth),
        mass_(mass),
        blocks_(blocks) {}

  // An upper bound on the posterior risk of `estimate` less the least. The risk is convex, so it lies above
  // its tangents on either side of the minimum (Kelley's cutting planes).
  double regret(const double estimate) const {
    const Tangent own = tangent(actions_.clamp(estimate));
    if (own.slope == 0) return 0;
    Tangent near = own;
    std::optional<Tangent> far;
    const double end = own.slope > 0 ? actions_.lower : actions_.upper;
    double step = kRegret.first_step * distance(own.action);
    double least = -kInf;
    for (int k = 0; k < kRegret.most_steps; ++k, step *= kRegret.growth) {
      const Interval bracket = Interval::between(near.action, far ? far->action : end);
      const double lowest =
          !far ? end
               : bracket.clamp(near.action + (far->at(near.action) - near.value) / (near.slope - far->slope));
      least = near.at(lowest);
      const double doubt = std::min(near.value, far ? far->value : kInf) - least;
      if (!(doubt > kRegret.accuracy * (own.value - least) + kRegret.rounding * std::abs(own.value))) break;
      const Tangent next =
          tangent(far ? lowest : bracket.clamp(near.action - std::copysign(step, own.slope)));
      if (next.slope * own.slope > 0) {
        near = next;
      } else {
        far = next;
      }
    }
    return std::max(0.0, own.value - least);
  }

 private:
  struct Tangent {
    double action;
    double value;
    double slope;

    double at(const double other) const { return value + slope * (other - action); }
  };

  // The root mean square distance of the truth from an action.
  double distance(const double action) const {
    double total = 0;
    double squares = 0;
    for (std::size_t i = 0; i < blocks_ * kBlock; i += kBlock) {
      total += sum([&](const std::size_t k) { return mass_[i + k]; });
      squares += sum([&](const std::size_t k) { return mass_[i + k] * square(truth_[i + k] - action); });
    }
    return std::sqrt(squares / total);
  }

  Tangent tangent(const double action) const {
    Tangent result{action, 0, 0};
    const Block estimate = filled(action);
    for (std::size_t b = 0; b < blocks_; ++b) {
      const Block truth = block_at(truth_ + b * kBlock);
      const Block mass = block_at(mass_ + b * kBlock);
      const Block error = each(truth, [=](const double value) { return action - value; });
      result.value += expected(mass, loss_.values({truth, estimate, error}));
      result.slope += expected(mass, loss_.slopes({truth, estimate, error}).value_or(Block{}));
    }
    return result;
  }

  const Loss& loss_;
  Interval actions_;
  const double* truth_;
  const double* mass_;
  std::size_t blocks_;
};

// The regret of the estimate at each of the ascending `x`, times the marginal density.
std::vector<double> regrets_at(const Game& game, const LineData& data, const PanelRule& rule,
                               const PriorBounds& prior, const std::vector<double>& x) {
  const std::size_t atoms = prior.theta.size();
  std::vector<double> truth = game.problem.estimand->at(prior.theta);
  truth.resize(atoms + kBlock, truth.back());
  const std::vector<double> weights =
      game.problem.weight ? game.problem.weight->values(prior.theta).values : std::vector<double>(atoms, 1);
  std::vector<double> regrets;
  std::vector<double> masses;
  for (std::size_t start = 0; start < x.size(); start += kRegret.batch) {
    const std::vector<double> batch(&x[start], &x[start] + std::min(kRegret.batch, x.size() - start));
    const auto window = [&](const double theta) { return data.window(batch, {theta, theta}); };
    const auto lowest = std::partition_point(prior.theta.begin(), prior.theta.end(),
                                             [&](const double theta) { return window(theta).end == 0; });
    const auto past = std::partition_point(
        lowest, prior.theta.end(), [&](const double theta) { return window(theta).first < batch.size(); });
    const auto first = static_cast<std::size_t>(lowest - prior.theta.begin());
    const auto count = static_cast<std::size_t>(past - lowest);
    const std::size_t blocks = (count + kBlock - 1) / kBlock;
    masses.assign(batch.size() * blocks * kBlock, 0);
    for (std::size_t k = first; k < first + count; ++k) {
      const LineData::Window near = window(prior.theta[k]);
      const std::vector<double> density = data.densities(batch, near, prior.theta[k]);
      for (std::size_t j = near.first; j < near.end; ++j)
        masses[j * blocks * kBlock + k - first] = prior.weight[k] * weights[k] * density[j - near.first];
    }
    for (std::size_t j = 0; j < batch.size(); ++j) {
      const PointPosterior posterior(game, &truth[first], masses.data() + j * blocks * kBlock, blocks);
      regrets.push_back(posterior.regret(rule.at(batch[j])));
    }
  }
  return regrets;
}

}  // namespace

double PanelRule::at(const double x) const {
  const auto k =
      static_cast<std::size_t>(std::upper_bound(edges.begin() + 1, edges.end() - 1, x) - edges.begin()) - 1;
  return within(k, std::clamp((x - edges[k]) / panel(k).width(), 0.0, 1.0));
}

std::vector<Segment> PanelRule::segments() const {
  std::vector<Segment> all{Segment::level(-kInf, ends.front()[0])};
  for (std::size_t k = 0; k <= size(); ++k) {
    const double value = k < size() ? ends[k][0] : ends.back()[1];
    const double slope = k < size() ? (ends[k][1] - value) / panel(k).width() : 0;
    if (slope != 0 || all.back().slope != 0 || all.back().value != value)
      all.push_back({edges[k], edges[k], value, slope, slope - 1, true});
  }
  return all;
}

PanelRisk::PanelRisk(const Problem& problem, const LineData& data, const PanelRule& rule)
    : problem_(problem), data_(data), rule_(rule) {
  for (std::size_t k = 0; k < rule.size(); ++k) add_nodes(k, {0, 1}, whole_);
  whole_.pad();
}

void PanelRisk::add_nodes(const std::size_t k, const Interval& shares, Nodes& nodes) const {
  for (const GaussNode& node : kGauss3) {
    const double share = point_in(shares, node.share);
    nodes.x.push_back(point_in(rule_.panel(k), share));
    nodes.weight.push_back(node.weight * shares.width() * rule_.panel(k).width());
    nodes.estimate.push_back(rule_.within(k, share));
  }
}

double PanelRisk::operator()(const double theta) const {
  const Loss& loss = problem_.loss->surrogate();
  const double truth = problem_.estimand->at(theta);
  const LineData::Window near = data_.window(rule_.edges, {theta, theta});
  const std::size_t first = std::max<std::size_t>(near.first, 1) - 1;
  const std::size_t end = std::min(near.end, rule_.size());

  std::map<std::size_t, std::vector<double>> cuts;  // as shares of their panels
  const std::vector<double> breaks = data_.breaks(theta);
  for (const double x : breaks) {
    for (std::size_t k = first; k < end; ++k) {
      if (rule_.panel(k).surrounds(x)) cuts[k].push_back((x - rule_.edges[k]) / rule_.panel(k).width());
    }
  }
  for (const Kink& kink : loss.traits().kinks) {
    const double action = truth + kink.error_at(truth);
    for (std::size_t k = first; k < end; ++k) {
      const auto [left, right] = rule_.ends[k];
      if ((left - action) * (right - action) < 0) cuts[k].push_back((action - left) / (right - left));
    }
  }
  const LineData::Window nodes{first * kGauss3.size(), end * kGauss3.size()};
  std::vector<double> density = data_.densities(whole_.x, nodes, theta);
  Nodes parts;
  for (auto& [k, shares] : cuts) {
    std::fill_n(&density[(k - first) * kGauss3.size()], kGauss3.size(), 0);
    append(shares, {0, 1});
    sort_unique(shares);
    for (std::size_t i = 1; i < shares.size(); ++i) add_nodes(k, {shares[i - 1], shares[i]}, parts);
  }
  parts.pad();
  const double risk = whole_.risk(loss, truth, nodes.first, density) +
                      parts.risk(loss, truth, 0, data_.densities(parts.x, theta));
  return problem_.handicap_at(theta) + problem_.weight_at(theta) * risk;
}

void PanelRisk::Nodes::pad() {
  weight.resize(x.size() + kBlock);
  estimate.resize(x.size() + kBlock, x.empty() ? 0 : estimate.back());
}

double PanelRisk::Nodes::risk(const Loss& loss, const double truth, const std::size_t first,
                              const std::vector<double>& density) const {
  const Block truths = filled(truth);
  double total = 0;
  for (std::size_t k = 0; k + kBlock < density.size(); k += kBlock) {
    const Block estimates = block_at(&estimate[first + k]);
    total += expected(
        tabulate([&](const std::size_t i) { return density[k + i] * weight[first + k + i]; }),
        loss.values({truths, estimates, each(estimates, [=](const double a) { return a - truth; })}));
  }
  return total;
}

// Stratified sampling, with two points in each stratum, whose difference shows the error.
Regret find_regret(const Game& game, const LineData& data, const PanelRule& rule, const PriorBounds& prior,
                   const std::vector<double>& masses, const double samples) {
  // The rule is least sure where it climbs fastest, so that counts as much as the mass.
  double total_climb = kTiny;
  for (std::size_t k = 0; k < rule.size(); ++k) total_climb += rule.climb(k);
  std::vector<std::size_t> counts;
  std::vector<double> x;
  for (std::size_t k = 0; k < rule.size(); ++k) {
    counts.push_back(2 +
                     2 * static_cast<std::size_t>(samples * (masses[k] + rule.climb(k) / total_climb) / 4));
    for (std::size_t i = 0; i < counts[k]; ++i) {
      const double jitter = std::fmod(kRegret.jitter * static_cast<double>(x.size() + 1), 1);
      x.push_back(
          point_in(rule.panel(k), (static_cast<double>(i) + jitter) / static_cast<double>(counts[k])));
    }
  }
  const std::vector<double> values = regrets_at(game, data, rule, prior, x);
  Regret regret{std::vector<double>(rule.size()), {}};
  double variance = 0;
  for (std::size_t k = 0, j = 0; k < rule.size(); ++k) {
    const double width = rule.panel(k).width() / static_cast<double>(counts[k]);
    for (const std::size_t end = j + counts[k]; j < end; j += 2) {
      regret.panels[k] += width * (values[j] + values[j + 1]);
      variance += square(width * (values[j] - values[j + 1]));
    }
    regret.total.value += regret.panels[k];
  }
  regret.total.error = kRegret.errors * std::sqrt(variance);
  return regret;
}

}  // namespace minimaxr
