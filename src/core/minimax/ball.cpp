// A normal mean in a ball. By symmetry the prior is a mixture of spheres and the rule keeps the direction of
// the data, so only their length matters.
#include "core/minimax/ascent.h"
#include "core/minimax/game.h"
#include "core/minimax/minimax.h"
#include "core/minimax/smooth_response.h"
#include "core/normal_means/radial.h"
#include "core/numerics/kronrod.h"
#include "core/problem/squared_error.h"

namespace minimaxr {
namespace {

// The outcomes are lengths, in quadrature panels. Given a length, the truth is theta's mean component along
// the data; what is left of theta is lost whatever the estimate.
class BallExperiment final : public Experiment {
 public:
  BallExperiment(const double d, const double radius, Function handicap)
      : handicap_(std::move(handicap)),
        dimension_(d),
        start_(std::max(0.0, typical(0) - kReach)),
        blocks_(panel_of(typical(radius) + kReach) + 1) {}

  std::size_t blocks() const override { return blocks_; }
  const Loss& loss() const override { return loss_; }

  void state(const double norm, State& out) const override {
    const KronrodRule& rule = kronrod_rule();
    out = {panel_of(std::max(start_, typical(norm) - kReach)), {}, {}, handicap_(norm)};
    for (std::size_t b = out.first; b <= std::min(blocks_ - 1, panel_of(typical(norm) + kReach)); ++b) {
      const Block length =
          each(rule.node, [&](const double u) { return start_ + kPanel * (static_cast<double>(b) + u); });
      const Radial radial = radial_at(dimension_, Nodes::at(length), norm);
      const Block density = exponentials(radial.log_density);
      out.mass.push_back(tabulate([&](const std::size_t i) { return kPanel * rule.weight[i] * density[i]; }));
      out.truth.push_back(each(radial.cosine, [=](const double cosine) { return norm * cosine; }));
      out.floor += square(norm) *
                   dot(out.mass.back(), each(radial.versine, [](const double v) { return v * (2 - v); }));
    }
  }

 private:
  static constexpr double kPanel = 3;  // in standard errors, on which one Kronrod rule is exact to rounding
  static constexpr double kReach = 9;  // beyond which the length's density is lost in rounding

  double typical(const double norm) const { return std::sqrt(square(norm) + dimension_.d); }
  std::size_t panel_of(const double length) const {
    return static_cast<std::size_t>((length - start_) / kPanel);
  }

  SquaredError loss_;
  Function handicap_;
  Dimension dimension_;
  double start_;
  std::size_t blocks_;
};

}  // namespace

Solution solve_ball(const Problem& ray, const double d, const double unit,
                    const std::optional<double> tolerance) {
  const double se = ray.model->resolution();
  const double radius = ray.space.range.upper / se;
  if (radius > kGame.widest_domain / 2) {
    throw Failure(
        "The ball is too large to solve on: its radius is " + shown(std::round(radius)) + " standard errors.",
        "The limit is " + shown(kGame.widest_domain / 2) + ". Use a smaller radius, or lower `n`.");
  }
  const BallExperiment experiment(d, radius,
                                  [&](const double norm) { return ray.handicap_at(se * norm) / unit; });
  SmoothResponse response(experiment, {0, radius});
  SupportDomain domain{[=](const double place) { return std::clamp(place, 0.0, radius); }, {0, radius}};
  domain.progress = ray.progress;
  Atoms atoms = first_atoms(domain);
  const double aim = tolerance.value_or(kGame.tolerance);
  Solution solution{ascend(response, domain, atoms, aim), {}, aim};
  for (double& norm : solution.bounds.theta) norm = ray.space.range.clamp(se * norm);
  solution.bounds.lower *= unit;
  solution.bounds.upper *= unit;
  solution.algorithm = "prior ascent";
  return solution;
}

}  // namespace minimaxr
