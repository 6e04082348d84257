// The routes for continuous data on which the least favourable prior has few atoms.
#include "core/bayes/bayes_risk.h"
#include "core/minimax/ascent.h"
#include "core/minimax/discretise.h"
#include "core/minimax/routes.h"
#include "core/minimax/smooth_response.h"
#include "core/minimax/threshold_response.h"

namespace minimaxr {
namespace {

struct LineRouteSettings {
  // The trapezoid rule's step times the distance between atoms, both in standard errors: where the Bayes rule
  // is a built-in posterior mean, under another smooth loss, and under a kink, where the error falls only as
  // a power.
  double mean_step = 0.5;
  double smooth_step = 0.3;
  double kink_step = 0.05;
  // Under a kink no panel of a user's density holds more than this mass.
  double kink_panel_mass = 0.1;
  // Under a kink the quadrature is rough, so it only finds the atoms: to this gap, with differences wide
  // enough to span its ripples and a scan that sees the dips at the atoms.
  double rough_gap = 1e-5;
  double rough_difference_step = 0.02;
  double rough_scan_spacing = 0.1;
  int rough_steps = 40;  // on an interval; a prior with few atoms is found in fewer
  // A kink of lower power than this is a cusp in the slope. The measured power is good to about 0.05.
  double cusp_power = 1.95;
  double long_tail_resolution = 0.8;  // a scale family with so few data needs many thousands of nodes
  double quick_grid = 1e-4;           // a tolerance that a prior with a density reaches in a round or two
  // More atoms than `few_atoms` plus this many for each standard error show that the risk has dips at them.
  double atom_density = 1.25;
  std::size_t few_atoms = 4;
  // Each round of defect correction costs a general search, so it must cut the gap by this factor to be
  // repeated.
  double correction_gain = 4;
  int correction_rounds = 5;
  int correction_steps = 10;
  // Ties between actions are likely between the breaks of a density, and no number of steps gets past them.
  int steps_with_ties = 10;
};
constexpr LineRouteSettings kLineRoutes;

std::unique_ptr<Experiment> quadrature_for(const Game& game, const double step) {
  const SupportDomain& domain = game.domain();
  const ContinuousModel& model = *game.line;
  if (model.black_box()) {
    return mesh_experiment(game.problem, model, game.smooth_loss(),
                           domain.grid(domain.unit() / 2).corner_thetas(),
                           game.kinked() ? kLineRoutes.kink_panel_mass : 1);
  }
  // The rule turns from one atom to the next over a stretch that is the shorter the further they are apart.
  // On an interval they are less than 2 standard errors apart.
  double widest = 2;
  for (std::size_t i = 1; i < domain.corners.size() && !domain.interval; ++i)
    widest = std::max(widest, domain.corners[i] - domain.corners[i - 1]);
  // On the log scale of a small sample, the integrand has its poles nearer to the axis.
  if (model.scale_family()) widest *= 1 + 2 * model.resolution();
  return trapezoid_experiment(game.problem, model, game.smooth_loss(),
                              {domain.theta(0), domain.theta(domain.length())}, step / widest);
}

// A quadrature's error hardly changes with a small change of the prior. This response measures it for one
// prior, against the general kernels, and takes it off.
class CorrectedResponse final : public BestResponse {
 public:
  CorrectedResponse(const SmoothResponse& response, RiskFunction& exact)
      : moving_(response), fixed_(response), exact_(exact) {}

  std::vector<double> respond(const std::vector<double>& theta, const std::vector<double>& weight) override {
    std::vector<double> risks = moving_.respond(theta, weight);
    for (std::size_t k = 0; k < theta.size(); ++k) risks[k] -= error(theta[k]);
    return risks;
  }
  double risk(const double theta) override { return moving_.risk(theta) - error(theta); }
  double scaled_gradient(const double theta, BandedVector& out) override {
    return moving_.scaled_gradient(theta, out) - error(theta);
  }

 private:
  double error(const double theta) {
    const auto [known, fresh] = errors_.try_emplace(theta);
    if (fresh) known->second = fixed_.risk(theta) - exact_(theta).value;
    return known->second;
  }

  SmoothResponse moving_;
  SmoothResponse fixed_;
  RiskFunction& exact_;
  std::map<double, double> errors_;
};

// Defect correction: takes the bounds from the general kernels, and improves the prior for as long as that
// brings them closer.
PriorBounds corrected(const Game& game, SmoothResponse& response, Atoms atoms, PriorBounds prior,
                      const double aim) {
  SupportDomain domain = game.domain();
  domain.max_steps = kLineRoutes.correction_steps;
  PriorBounds best{{}, {}, -kInf};
  for (int round = 1;; ++round) {
    RiskFunction exact(game.problem, bayes_rule_of(game.problem, prior));
    prior.upper = largest_risk(game.problem, exact, prior);
    prior.lower = bayes_risk(game.problem, exact, Measure::of(prior.theta, prior.weight)).value;
    const bool closing = prior.gap() < best.gap() / kLineRoutes.correction_gain;
    if (round == 1 || prior.gap() < best.gap()) best = prior;
    if (best.gap() <= aim || !closing || round == kLineRoutes.correction_rounds) return best;
    response.respond(prior.theta, prior.weight);
    CorrectedResponse adjusted(response, exact);
    prior = ascend(adjusted, domain, atoms, aim / 2, atoms.size() + kLineRoutes.few_atoms);
  }
}

std::optional<Solution> ascend_under_kink(const Game& game) {
  SupportDomain domain = game.domain();
  domain.difference_step = kLineRoutes.rough_difference_step;
  domain.scan_spacing = kLineRoutes.rough_scan_spacing;
  if (domain.interval) domain.max_steps = kLineRoutes.rough_steps;
  const bool cusped = game.kink_power < kLineRoutes.cusp_power;
  // Where a grid can reach the tolerance, it is quicker than all but the fewest atoms.
  const bool long_tail =
      game.line->scale_family() && game.line->resolution() > kLineRoutes.long_tail_resolution;
  const bool grid_will_do = game.tolerance ? *game.tolerance >= kLineRoutes.quick_grid : cusped;
  if (domain.interval && long_tail && game.tolerance.value_or(1) >= kGame.grid_tolerance) return std::nullopt;
  const std::size_t most =
      !domain.interval ? kGame.most_atoms
      : grid_will_do
          ? kLineRoutes.few_atoms - 1
          : kLineRoutes.few_atoms + static_cast<std::size_t>(kLineRoutes.atom_density * domain.length());
  Atoms atoms = first_atoms(domain);
  const std::unique_ptr<Experiment> line = quadrature_for(game, kLineRoutes.kink_step);
  SmoothResponse response(*line, game.actions);
  const PriorBounds rough = ascend(response, domain, atoms, kLineRoutes.rough_gap, most);
  if (domain.interval && (atoms.size() > most || rough.gap() > kLineRoutes.rough_gap)) return std::nullopt;
  // With few atoms, the default gap costs little more than a wider one.
  const double aim =
      atoms.size() <= kLineRoutes.few_atoms ? std::min(kGame.tolerance, game.aim()) : game.aim();
  const PriorBounds prior = corrected(game, response, atoms, rough, aim);
  const bool dips = domain.interval && (cusped || prior.gap() > kGame.tolerance);
  return Solution{prior, {}, game.tolerance.value_or(dips ? kGame.grid_tolerance : kGame.tolerance)};
}

}  // namespace

std::optional<Solution> ascend_on_line(const Game& game) {
  if (game.kinked()) return ascend_under_kink(game);
  const bool plain = game.problem.loss->traits().bayes_is_mean && !game.problem.black_box();
  Atoms atoms = first_atoms(game.domain());
  const std::unique_ptr<Experiment> line =
      quadrature_for(game, plain ? kLineRoutes.mean_step : kLineRoutes.smooth_step);
  SmoothResponse response(*line, game.actions);
  const PriorBounds prior = ascend(response, game.domain(), atoms, game.aim());
  // For a normal mean the trapezoid rule is already exact to rounding.
  const bool exact = plain && game.line->location_family();
  return Solution{exact ? prior : corrected(game, response, atoms, prior, game.aim()), {}, game.aim()};
}

Solution ascend_on_thresholds(const Game& game) {
  SupportDomain domain = game.domain();
  if (!game.line->breaks(domain.theta(0)).empty()) domain.max_steps = kLineRoutes.steps_with_ties;
  ThresholdResponse response(game.problem, *game.line, game.problem.loss->finite_actions());
  Atoms atoms = first_atoms(domain);
  const PriorBounds prior = ascend(response, domain, atoms, game.aim());
  return certified(game.problem, {prior, response.rule(), game.aim()});
}

}  // namespace minimaxr
