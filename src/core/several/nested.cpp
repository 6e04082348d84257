#include "core/several/nested.h"

#include <map>
#include <numeric>

#include "core/numerics/kronrod.h"

namespace minimaxr {
namespace {

struct NestedSettings {
  // The inner errors are noise to the outer integral, so they must be well below its tolerance.
  double inner_tolerance = 1e-10;
  double outer_tolerance = 3e-9;
  double truncation = 1e-14;  // a sum over counts stops at terms of this share of its total
  int grid_steps = 4;      // conditions are tried this often between landmarks: about once a standard error
  int halvings = 40;       // and at this many points on the way to a scale of 0
  double most_roots = 16;  // of one condition; with more it is taken to be periodic, and left to bisection
  double same_root = 16 * kEpsilon;  // relatively closer roots differ only by rounding
  // Arithmetic may fail where the density, per standard error, is below this: a chance of about 1e-11.
  double log_negligible = -25;
  // Poles are looked for out to 2^this standard errors from 0. A function diverges if its product with the
  // distance keeps this share at each step inward. A jump that was placed roughly can fake only one step.
  int pole_octaves = 50;
  std::array<double, 3> pole_distances{1e-8, 1e-10, 1e-12};  // as shares of the pole's scale
  double pole_share = 0.98;
  double reach = 0x1p16;  // standard errors to which a search goes; rounding then costs five digits
};
constexpr NestedSettings kNested;

// The finite landmarks of a density, with points between them.
Column condition_grid(const ContinuousModel& model, const double theta) {
  Column grid;
  double last = kNaN;
  for (const Point& landmark : model.landmarks(theta)) {
    const double next = landmark.value();
    for (int i = 1; last == 0 && model.scale_family() && i <= kNested.halvings; ++i)
      grid.push_back(std::ldexp(next, -i));
    for (int i = 1; !std::isnan(last) && i < kNested.grid_steps; ++i)
      grid.push_back(last + (next - last) * i / kNested.grid_steps);
    grid.push_back(last = next);
  }
  sort_unique(grid);
  return grid;
}

Column pole_grid(const ContinuousModel& model, const double theta) {
  Column grid = condition_grid(model, theta);
  for (int k = -kNested.pole_octaves; k <= kNested.pole_octaves; ++k) {
    const double size = std::ldexp(model.resolution_at(theta), k);
    for (const double x : {-size, size}) grid.push_back(model.statistic_range().clamp(x));
  }
  sort_unique(grid);
  return grid;
}

// A formula sees each node rounded, which moves a standard error's worth of detail by this share.
double node_rounding(const ContinuousModel& model, const double theta) {
  return 2 * kEpsilon * std::abs(theta) / model.resolution_at(theta);
}

// The nodes of a panel, as a formula is to see them. Far from 0, the guard node beside a cut would round to
// its other side.
Block clear_of_cuts(const Nodes& x, const Accuracy accuracy, const Column& cuts) {
  const Block values = x.values();
  if (accuracy == Accuracy::rough) return values;
  const auto above = std::upper_bound(cuts.begin(), cuts.end(), values[KronrodRule::kMiddle]);
  Interval inside;
  if (above != cuts.begin()) inside.lower = *(above - 1) + kTie * std::abs(*(above - 1));
  if (above != cuts.end()) inside.upper = *above - kTie * std::abs(*above);
  return each(values, [&](const double value) { return inside.clamp(value); });
}

// The channels are the loss, and the first two moments of the estimate about a typical value.
class NestedIntegral {
 public:
  NestedIntegral(const NestedProblem& problem, const Nested& theta, const double truth)
      : problem_(problem),
        theta_(theta),
        truth_(truth),
        rule_(problem.rule),
        grid_(condition_grid(problem.inner, theta.inner)),
        typical_inner_(problem.inner.typical(theta.inner).value()) {
    const auto split_at = [&](const double error) {
      const Formula::Term value = rule_.last();
      if (std::isfinite(truth + error))
        rule_.add_call("split_at", {value, rule_.add_constant(truth + error)});
    };
    for (const Kink& kink : problem.loss.traits().kinks) split_at(kink.error_at(truth));
    const std::vector<Kink>& kinks = problem.loss.traits().kinks;
    for (const double error : problem.hints) {
      if (std::none_of(kinks.begin(), kinks.end(),
                       [&](const Kink& kink) { return kink.error_at(truth) == error; }))
        split_at(error);
    }
  }

  Moments moments(const bool wanted) {
    const double typical_outer = dispatch(
        problem_.outer, [&](const LatticeModel& model) { return model.mode(theta_.outer); },
        [&](const ContinuousModel& model) { return model.typical(theta_.outer).value(); },
        [](const Model&) -> double {
          throw std::logic_error("An outer statistic is a count or has a density.");
        });
    centre_ = rule_({typical_inner_}, {typical_outer})[0];
    if (!std::isfinite(centre_)) centre_ = 0;
    find_poles(Formula::kX, problem_.inner, theta_.inner, typical_outer);
    dispatch(
        problem_.outer,
        [&](const ContinuousModel& model) {
          if (!problem_.inner_only) find_poles(Formula::kTheta, model, theta_.outer, typical_inner_);
        },
        [](const Model&) {});
    channels_ = !wanted || diverges_[1] ? 1 : diverges_[2] ? 2 : 3;
    const Integrals sums =
        diverges_[0] && channels_ == 1 ? Integrals{}
        : problem_.inner_only
            ? given(problem_.outer.discrete() ? typical_outer : theta_.outer, 0)
            : dispatch(
                  problem_.outer, [&](const LatticeModel& model) { return sum_over(model); },
                  [&](const ContinuousModel& model) { return integrate_over(model); },
                  [](const Model&) { return Integrals{}; });

    Moments found{diverges_[0] ? Approximation{kInf, 0} : sums[0]};
    found.truncated = truncated_;
    if (!wanted) return found;
    const bool spread = channels_ == 3 && std::isfinite(sums[2].value);
    found.variance = spread ? std::max(0.0, sums[2].value - square(sums[1].value)) : kInf;
    const double rounding = sums[1].error + kTie * (std::abs(centre_) + std::abs(truth_));
    if (channels_ > 1) found.bias = beyond_rounding(centre_ - truth_ + sums[1].value, rounding);
    return found;
  }

 private:
  Block losses(const Block& estimate) const {
    const Block error = each(estimate, [&](const double value) { return error_of(truth_, value); });
    return problem_.loss.values({filled(truth_), estimate, error, kTie});
  }

  // A pole makes an integral infinite however little mass lies near it.
  void find_poles(const Formula::Term variable, const ContinuousModel& model, const double theta,
                  const double other) {
    const auto& distances = kNested.pole_distances;
    for (const double root :
         rule_.branch_points(variable, other, pole_grid(model, theta), kNested.most_roots)) {
      if (!model.statistic_range().surrounds(root)) continue;
      const double scale = std::max(std::abs(root), model.resolution_at(root));
      for (const double side : {-scale, scale}) {
        const Column at{root + side * distances[0], root + side * distances[1], root + side * distances[2]};
        const Operand values = variable == Formula::kX ? rule_(at, {other}) : rule_({other}, at);
        if (!(std::abs(values[0]) < std::abs(values[2]) && std::isfinite(values[1] + values[2]))) continue;
        const Block estimate = tabulate([&](const std::size_t i) { return values[i % at.size()]; });
        const std::array<Block, kMaxChannels> sizes{losses(estimate), estimate, each(estimate, square)};
        for (std::size_t k = 0; k < kMaxChannels; ++k) {
          const auto area = [&](const std::size_t i) { return distances[i] * std::abs(sizes[k][i]); };
          diverges_[k] |= area(0) > 0 && area(1) >= kNested.pole_share * area(0) &&
                          area(2) >= kNested.pole_share * area(1);
        }
      }
    }
  }

  // Integrates against a density, between its landmarks and the `cuts`.
  Integrals integrate_against(const ContinuousModel& model, const double theta, Column cuts,
                              Integrand& integrand) const {
    for (const Point& landmark : model.landmarks(theta)) cuts.push_back(landmark.value());
    if (problem_.loss.traits().outgrows_tails && !problem_.loss.traits().black_box)
      append(cuts, {model.statistic_range().lower, kInf});
    sort_unique(cuts);
    std::vector<Point> landmarks;
    for (const double cut : cuts) {
      if (std::isinf(cut)) {
        landmarks.push_back({cut, 0});
      } else if (landmarks.empty() || cut - landmarks.back().value() > kNested.same_root * std::abs(cut)) {
        landmarks.push_back({0, cut});
      }
    }
    integrand.channels = channels_;
    integrand.find_cuts = [&](const Point& from, const Point& to, std::vector<Cut>& found) {
      model.find_cuts(theta, from, to, found);
      // A standard deviation is the square root of the statistic.
      if (model.scale_family()) found.push_back({{0, 0}, Cut::Kind::root});
    };
    return integrate(integrand, landmarks);
  }

  // `log_outer` is the log density of the outer value, per standard error. The result is exp(`log_factor`)
  // times the conditional expectation.
  Integrals given(const double outer, const double log_outer, const double log_factor = 0) {
    const ContinuousModel& model = problem_.inner;
    const double log_least = kNested.log_negligible - log_outer - std::log(model.resolution_at(theta_.inner));
    const Column fixed{outer};
    Column nodes(kBlock);
    const Column cuts =
        rule_.branch_points(Formula::kX, outer, grid_, kNested.most_roots, Formula::Turns::located);
    Integrand integrand;
    integrand.tolerance = kNested.inner_tolerance;
    integrand.sample = [&](const Nodes& x, const Accuracy accuracy, IntegrandSample& sample) {
      std::copy_n(clear_of_cuts(x, accuracy, cuts).begin(), kBlock, nodes.begin());
      const Operand values = rule_(nodes, fixed);
      Block estimate = tabulate([&](const std::size_t i) { return values[i]; });
      sample.log_weight = model.log_density(x, theta_.inner);
      for (std::size_t i = 0; i < kBlock; ++i) {
        if (std::isfinite(estimate[i]) || (std::isinf(estimate[i]) && problem_.names_infinity)) continue;
        if (sample.log_weight[i] < log_least) {
          truncated_ |= sample.log_weight[i] + log_outer > kLogUnderflow && outer != 0;
          sample.log_weight[i] = -kInf;
          estimate[i] = centre_;
        } else if (std::isnan(estimate[i])) {
          throw UndefinedAt({nodes[i], outer});
        }
      }
      if (log_factor != 0)
        sample.log_weight = each(sample.log_weight, [=](const double v) { return v + log_factor; });
      const Block error = each(estimate, [&](const double value) { return error_of(truth_, value); });
      if (diverges_[0]) {
        sample.value[0] = filled(1);
      } else {
        store_loss(problem_.loss, {filled(truth_), estimate, error, kTie}, sample);
      }
      sample.value[1] = each(estimate, [&](const double value) { return value - centre_; });
      sample.value[2] = each(sample.value[1], square);
      sample.rounding = node_rounding(model, theta_.inner);
    };
    return integrate_against(model, theta_.inner, cuts, integrand);
  }

  Integrals integrate_over(const ContinuousModel& model) {
    const Column cuts =
        rule_.branch_points(Formula::kTheta, typical_inner_, condition_grid(model, theta_.outer),
                            kNested.most_roots, Formula::Turns::located);
    Integrand integrand;
    integrand.tolerance = kNested.outer_tolerance;
    integrand.sample = [&](const Nodes& x, const Accuracy accuracy, IntegrandSample& sample) {
      sample.log_weight = model.log_density(x, theta_.outer);
      sample.rounding = node_rounding(model, theta_.outer) + node_rounding(problem_.inner, theta_.inner) +
                        kNested.inner_tolerance;
      sample.noisy = sample.noisy_second = true;
      const Block nodes = clear_of_cuts(x, accuracy, cuts);
      Block log_factor = filled(0);
      Integrals inner;
      for (std::size_t i = 0; i < kBlock; ++i) {
        const double outer = nodes[i];
        const double log_outer = sample.log_weight[i] + std::log(model.resolution_at(outer));
        if (i == 0 || outer != nodes[i - 1] || log_factor[i - 1] != 0) {
          inner = sample.log_weight[i] > -kInf ? given(outer, log_outer) : Integrals{};
          // A loss that overflows may still be outweighed by the density.
          if (inner[0].value == kInf && log_outer < kNested.log_negligible)
            inner = given(outer, log_outer, log_factor[i] = log_outer);
        }
        for (std::size_t k = 0; k < kMaxChannels; ++k) sample.value[k][i] = inner[k].value;
        sample.noise[i] = inner[0].error;
        // A conditional bias that is 0 by symmetry is all noise.
        sample.second_noise[i] = inner[1].error;
      }
      sample.logged = largest(log_factor) > 0;
      if (sample.logged) {
        sample.value[0] =
            tabulate([&](const std::size_t i) { return std::log(sample.value[0][i]) - log_factor[i]; });
        sample.noisy = false;
      }
    };
    return integrate_against(model, theta_.outer, cuts, integrand);
  }

  // Outward from the mode, until the mass is negligible beside the largest loss that any count shows.
  Integrals sum_over(const LatticeModel& model) {
    const Interval window = model.window(theta_.outer);
    Integrals totals;
    double size = 0;
    double most = 0;
    const auto add = [&](const double count) {
      const double log_mass = model.log_mass(count, theta_.outer);
      if (log_mass == -kInf) return;
      const Integrals inner = given(count, 0);
      for (std::size_t k = 0; k < channels_; ++k) {
        const double term = weighted(log_mass, inner[k].value);
        totals[k] += {term, weighted(log_mass, inner[k].error) + kTie * (1 - log_mass) * std::abs(term)};
      }
      size += weighted(log_mass, std::abs(inner[0].value));
      most = std::max(most, std::abs(inner[0].value));
    };
    Column counts(static_cast<std::size_t>(window.width()) + 1);
    std::iota(counts.begin(), counts.end(), window.lower);
    for_each_block(counts, [&](const Block& block, std::size_t, std::size_t) {
      const Operand values = rule_({typical_inner_}, {block.begin(), block.end()});
      const Block estimate =
          tabulate([&](const std::size_t i) { return std::isnan(values[i]) ? centre_ : values[i]; });
      most = std::max(most, largest(losses(estimate)));
    });
    // A rule is most often infinite at the first count or the last.
    const Interval ends = model.statistic_range();
    add(ends.lower);
    if (ends.upper < kInf) add(ends.upper);
    for (const double side : {-1.0, 1.0}) {
      for (double count = model.mode(theta_.outer) + std::max(side, 0.0); window.contains(count);
           count += side) {
        if (ends.surrounds(count)) add(count);
        const double rest = model.chance_within(Interval::between(count, side * kInf), theta_.outer);
        if (size == kInf || (size > 0 && rest * most < kNested.truncation * size)) break;
      }
    }
    totals[0].error = size < kInf ? totals[0].error + 2 * kNested.truncation * size : 0;
    return totals;
  }

  const NestedProblem& problem_;
  Nested theta_;
  double truth_;
  Formula rule_;
  Column grid_;
  double typical_inner_;
  double centre_ = 0;
  std::size_t channels_ = 1;
  std::array<bool, kMaxChannels> diverges_{};
  bool truncated_ = false;
};

class AlongLine final : public Expectation {
 public:
  AlongLine(LineRisks risks, std::vector<double> anchors)
      : risks_(std::move(risks)), anchors_(std::move(anchors)) {}

  void prefetch(const std::vector<double>& places) override {
    known_.clear();
    if (places.empty()) return;
    const std::vector<Approximation> risks = risks_(places);
    for (std::size_t i = 0; i < places.size(); ++i) known_[places[i]] = risks.at(i);
  }
  Moments at(const double place, double, bool) override {
    const auto known = known_.find(place);
    return {known != known_.end() ? known->second : risks_({place}).at(0)};
  }
  bool exact() const override { return false; }
  std::optional<std::vector<RuleAtom>> atoms(const Interval&, const Interval&) override {
    return std::vector<RuleAtom>();
  }
  std::vector<double> anchors() const override { return anchors_; }
  double reach() const override { return kNested.reach; }

 private:
  LineRisks risks_;
  std::map<double, Approximation> known_;
  std::vector<double> anchors_;
};

}  // namespace

Moments nested_moments(const NestedProblem& problem, const Nested& theta, const double truth,
                       const bool with_moments) {
  return NestedIntegral(problem, theta, truth).moments(with_moments);
}

std::unique_ptr<Expectation> risk_along_line(LineRisks risks, std::vector<double> anchors) {
  return std::make_unique<AlongLine>(std::move(risks), std::move(anchors));
}

}  // namespace minimaxr
