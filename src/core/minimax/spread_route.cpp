// Where the least favourable prior has a density. The game is solved for a prior that is straight on cells of
// theta and a rule that is straight on panels of the data, and both are refined where they cause the gap. The
// prior is then drawn together into a grid of atoms. See "A prior with a density" in docs/methods.md.

#include "core/minimax/refinement.h"
#include "core/minimax/routes.h"
#include "core/search/sites.h"

namespace minimaxr {
namespace {

struct SpreadSettings {
  double first_spacing = 0.2;  // of the cells, in the domain's unit
  int rounds = 14;
  int idle_rounds = 3;  // without a smaller gap
  // A round aims this far below what the last one's rule left open, and its meshes this far below that aim.
  double gain = 30;
  double mesh_gain = 100;
  // The shares of the aim for the game's own gap, for the ripples of the risk, for the grid's regret, for the
  // mass on one panel, and for the weight of the atoms that are dropped.
  double solver_share = 0.08;
  double ripple_share = 0.35;
  double regret_share = 0.5;
  double panel_share = 0.01;
  double light_share = 0.05;
  // While the rule leaves over this share of the tolerance open, the grid aims at this multiple of that.
  double rule_share = 0.7;
  double coarse_grid = 3;
  int sites = 6;            // in each cell, at which the risk is scanned
  int peak_bits = 10;       // a peak's height is then good to a millionth of a ripple
  double same_edge = 1e-7;  // of two panels, in standard errors
  // The grid's spacing starts as this times a root of the aim, and may shrink to the second.
  double spacing_per_root = 2.1;
  double least_per_root = 0.3;
  // It shrinks once the regret is this many times its share, and by no more than the second factor in a
  // round.
  double over_budget = 1.15;
  double steepest_fall = 0.6;
  // A panel is divided if its regret is over this times its mass's share of the grid's, plus the second times
  // an even share.
  double regret_per_mass = 3;
  double regret_in_all = 0.4;
  // The regret has this many samples, or more while that times the atoms is below the second.
  double samples = 300;
  double sample_work = 1e5;
  double most_samples = 2000;
  // Verbs work through a prior atom by atom, so the default gap is widened until these will do, up to
  // `widest`.
  double default_atoms = 4000;
  double user_share = 0.25;  // of those, for a user's density
  double widest = 1e-4;
  // Where both the density and the loss's slope jump, the prior has spikes at every scale, and `widest` gives
  // way.
  double rough_share = 0.1;
  double most_atoms = 1e5;
  // The aim is also widened before the work would pass these limits, for the default and for a user's
  // tolerance. The unit is a hat at a node in one step, under a linear loss.
  double default_work = 5.5e6;
  double most_work = 5e8;
  double other_steps = 5;  // the rest of a round's work
  double dear_loss = 3;
  double differenced_loss = 9;
  double dear_density = 1.5;
  double suspect_error =
      0.1;  // of the tolerance: the panels' quadrature is then not trusted with the maximum
};
constexpr SpreadSettings kSpread;

struct RiskScan {
  std::vector<double> tops;  // on each cell
  Evaluated top{0, -kInf};   // its x is a theta

  void note(const Evaluated& found) {
    if (!(found.y <= top.y)) top = found;
  }
};

RiskScan scan_risk(const PanelRisk& risk, const SupportDomain& domain, const SpreadPrior& prior) {
  RiskScan scan;
  std::vector<PeakBracket> brackets;
  Evaluated last{kNaN, kNaN};
  for (const Cell& cell : prior.cells) {
    const Interval thetas{domain.theta(cell.places.lower), domain.theta(cell.places.upper)};
    std::vector<Site> sites;
    std::vector<double> values;
    for (int i = 0; i <= kSpread.sites; ++i) {
      const double theta = i < kSpread.sites ? point_in(thetas, 1.0 * i / kSpread.sites) : thetas.upper;
      if (theta != last.x) last = {theta, risk(theta)};
      sites.push_back({theta, theta, i == 0 || i == kSpread.sites});
      values.push_back(last.y);
      scan.note(last);
    }
    scan.tops.push_back(*std::max_element(values.begin(), values.end()));
    for (const PeakBracket& bracket : bracket_peaks(sites, values)) brackets.push_back(bracket);
  }
  for (const PeakBracket& bracket : brackets) {
    if (bracket.ceiling <= scan.top.y) continue;
    const Evaluated low =
        find_minimum([&](const double theta) { return -risk(theta); }, bracket.range, kSpread.peak_bits);
    scan.note({low.x, -low.y});
  }
  return scan;
}

// The least power of 10, from `tolerance` up to the widest default, that is not below the gap.
double decade_reached(double tolerance, const double gap) {
  while (gap > tolerance && tolerance < kGame.widest_tolerance / 2)
    tolerance = std::pow(10, std::round(std::log10(tolerance)) + 1);
  return tolerance;
}

// Each atom's weight is shared between the two `points` beside it, so as to keep its mean.
PriorBounds moved_to(const std::vector<double>& points, const PriorBounds& prior) {
  std::map<double, double> weights;
  for (std::size_t i = 0; i < prior.theta.size(); ++i) {
    const auto above = std::upper_bound(points.begin() + 1, points.end() - 1, prior.theta[i]);
    const double share = (prior.theta[i] - *(above - 1)) / (*above - *(above - 1));
    if (share < 1) weights[*(above - 1)] += (1 - share) * prior.weight[i];
    if (share > 0) weights[*above] += share * prior.weight[i];
  }
  PriorBounds moved;
  for (const auto& [theta, weight] : weights) {
    moved.theta.push_back(theta);
    moved.weight.push_back(weight);
  }
  return moved;
}

class SpreadRoute {
 public:
  explicit SpreadRoute(const Game& game)
      : game_(game),
        problem_(game.problem),
        domain_(game.domain()),
        prior_(domain_, domain_.grid(kSpread.first_spacing * domain_.unit()).corners),
        data_(game, domain_.grid(kSpread.first_spacing * domain_.unit()).corner_thetas()),
        order_(data_.jump_moves() ? 2 : 2 * std::max(1.0, game.kink_power)),
        target_(game.tolerance.value_or(default_tolerance())),
        panels_(
            data_.panels(kSpread.panel_share * std::min(target_, kGame.widest_tolerance / kSpread.gain))) {}

  Solution run() {
    double aim = std::max(target_, kGame.widest_tolerance);
    for (int round = 1, idle = 0; round <= kSpread.rounds && idle < kSpread.idle_rounds; ++round) {
      problem_.progress(digits_reached(best_.gap(), target_));
      const SpreadSolution found = solve(aim);
      const PanelRisk risk(problem_, data_, found.rule);
      RiskScan scan = scan_risk(risk, domain_, prior_);
      const double excess = (scan.top.y - dot(prior_.weight, found.risks)) / std::abs(scan.top.y);
      const double grid_aim =
          excess > kSpread.rule_share * target_ ? std::max(aim, kSpread.coarse_grid * excess) : target_;
      PriorBounds grid =
          prior_.on_grid(domain_, spacing(grid_aim), kSpread.light_share * std::min(aim, grid_aim));
      const Regret regret =
          bound_below(grid, found, risk, scan, grid_aim == target_ ? kSpread.most_samples : kSpread.samples);

      const double before = best_.gap();
      best_.raise_lower(grid);
      if (round == 1 || scan.top.y < best_.upper) {
        best_.upper = scan.top.y;
        best_theta_ = scan.top.x;
        best_found_ = found;
      }
      idle = best_.gap() < before ? 0 : idle + 1;
      if (!(best_.gap() > target_) || !refine(found, scan, regret_parts(found, regret, grid_aim), aim)) break;
      aim = std::max(target_, std::min(excess / kSpread.gain, aim));
    }
    return checked();
  }

  // The best rule, with bounds for the space of these `points` alone.
  Solution on_points(const std::vector<double>& points) const {
    const PanelRisk risk(problem_, data_, best_found_.rule);
    RiskScan scan;
    for (const double theta : points) scan.note({theta, risk(theta)});
    const double spacing = domain_.length() / static_cast<double>(2 * points.size());
    PriorBounds prior = moved_to(points, prior_.on_grid(domain_, spacing, kSpread.light_share * target_));
    bound_below(prior, best_found_, risk, scan, kSpread.most_samples);
    prior.upper = scan.top.y;
    prior.iterations = best_.iterations;
    return {prior, best_found_.rule.segments()};
  }

 private:
  // Drawing a density together into atoms costs the power `order_` of their spacing.
  double spacing(const double aim) const {
    return std::max(per_root_ * std::pow(aim, 1 / order_) * domain_.unit(),
                    domain_.length() / kSpread.most_atoms);
  }

  double default_tolerance() const {
    const bool rough = game_.sharp() && data_.jump_moves();
    const double most = kSpread.default_atoms * (rough ? kSpread.rough_share : 1) *
                        (game_.line->black_box() ? kSpread.user_share : 1);
    const double needed = std::pow(domain_.length() / spacing(1) / most, order_);
    return decade_reached(kGame.grid_tolerance, rough ? needed : std::min(needed, kSpread.widest / 2));
  }

  SpreadSolution solve(const double aim) {
    const Interval range{panels_.front(), panels_.back()};
    for (const double place : prior_.edges) {
      const double theta = domain_.theta(place);
      const double same = kSpread.same_edge * game_.line->resolution_at(theta);
      for (const double x : data_.breaks(theta)) {
        const auto above = std::lower_bound(panels_.begin(), panels_.end(), x - same);
        if (range.surrounds(x) && *above > x + same) panels_.insert(above, x);
      }
    }
    SpreadSolution found = solve_spread_game(game_, data_, prior_, panels_, last_rule_,
                                             kSpread.solver_share * aim, kSpread.ripple_share * aim);
    last_rule_ = found.rule;
    best_.iterations += found.steps;
    work_ += work_of(found);
    // No hat keeps the risk down below the domain, on the way to a scale of 0. There the data are the
    // estimate.
    PanelRule& rule = found.rule;
    for (std::size_t k = 0;
         !game_.line->reaches(problem_.space.range.lower) && rule.edges[k + 1] <= domain_.theta(0); ++k) {
      const std::vector<double> truths = problem_.estimand->at({rule.edges[k], rule.edges[k + 1]});
      rule.ends[k] = {game_.actions.clamp(truths[0]), game_.actions.clamp(truths[1])};
    }
    return found;
  }

  double work_of(const SpreadSolution& found) const {
    const Loss::Traits& traits = problem_.loss->traits();
    return static_cast<double>(found.entries) * (found.steps + kSpread.other_steps) *
           (traits.linear || traits.quadratic > 0     ? 1
            : problem_.loss->surrogate().has_slopes() ? kSpread.dear_loss
                                                      : kSpread.differenced_loss) *
           (game_.line->black_box() ? kSpread.dear_density : 1);
  }

  // Sets the Bayes risk of a discrete prior, rounded down, as the rule's mean risk less its regret.
  Regret bound_below(PriorBounds& prior, const SpreadSolution& found, const PanelRisk& risk, RiskScan& scan,
                     const double most_samples) const {
    const double samples = std::clamp(kSpread.sample_work / static_cast<double>(prior.theta.size()),
                                      kSpread.samples, most_samples);
    Regret regret = find_regret(game_, data_, found.rule, prior, found.masses, samples);
    prior.lower = -regret.total.value - regret.total.error;
    for (std::size_t i = 0; i < prior.theta.size(); ++i) {
      const double value = risk(prior.theta[i]);
      scan.note({prior.theta[i], value});
      prior.lower += prior.weight[i] * value;
    }
    return regret;
  }

  // Regret that is spread like the data is the grid's, and makes that closer. The rest divides its panel.
  std::vector<int> regret_parts(const SpreadSolution& found, const Regret& regret, const double grid_aim) {
    std::vector<std::pair<double, double>> rates;
    for (std::size_t k = 0; k < found.masses.size(); ++k) {
      if (found.masses[k] > 0) rates.emplace_back(regret.panels[k] / found.masses[k], found.masses[k]);
    }
    std::sort(rates.begin(), rates.end());
    double median = 0;
    double below = 0;
    for (const auto& [rate, mass] : rates) {
      if (below < 0.5) median = rate;
      below += mass;
    }
    const double budget = kSpread.regret_share * grid_aim * std::abs(found.level);
    const double usual = per_root_ > kSpread.least_per_root ? std::max(median, budget) : budget;
    std::vector<int> parts;
    double of_grid = regret.total.error;
    for (std::size_t k = 0; k < found.masses.size(); ++k) {
      const double allowed = usual * (kSpread.regret_per_mass * found.masses[k] +
                                      kSpread.regret_in_all / static_cast<double>(found.masses.size()));
      parts.push_back(parts_for(std::sqrt(regret.panels[k] / allowed)));
      of_grid += std::min(regret.panels[k], allowed);
    }
    if (of_grid > kSpread.over_budget * budget) {
      const double fall =
          std::max(kSpread.steepest_fall, std::pow(budget / (kSpread.over_budget * of_grid), 1 / order_));
      per_root_ = std::max(kSpread.least_per_root, fall * per_root_);
    }
    return parts;
  }

  // Returns false if the next round is not worth its work.
  bool refine(const SpreadSolution& found, const RiskScan& scan, const std::vector<int>& panel_parts,
              const double aim) {
    for (;;) {
      const double goal = kSpread.ripple_share * std::max(target_, aim / kSpread.mesh_gain);
      Meshes finer = refined_meshes(game_, data_, prior_, found, scan.tops, goal, panel_parts);
      const double work = work_ + work_of(found) *
                                      static_cast<double>(finer.cells.size() * finer.panels.size()) /
                                      static_cast<double>(prior_.edges.size() * panels_.size());
      const bool may_widen = !game_.tolerance && target_ < kGame.widest_tolerance / 2;
      if (work <= (may_widen ? kSpread.default_work : kSpread.most_work)) {
        prior_ = prior_.refined(domain_, std::move(finer.cells));
        panels_ = std::move(finer.panels);
        return true;
      }
      if (!may_widen) return false;
      target_ = decade_reached(target_, 2 * target_);
      if (best_.gap() <= target_) return false;
    }
  }

  // Holds the panels' quadrature against the general kernel. A user's function of theta may have detail that
  // the cells miss, and the thetas near a scale of 0 have none, so those get the general search too.
  Solution checked() const {
    Solution solution{best_, best_found_.rule.segments()};
    PriorBounds& bounds = solution.bounds;
    const PanelRisk own(problem_, data_, best_found_.rule);
    RiskFunction risk(problem_, straight_rule(problem_, solution.steps));
    const std::size_t third = bounds.theta.size() / 3;
    double error = 0;
    for (const double theta : {best_theta_, bounds.theta[third], bounds.theta[2 * third]})
      error = std::max(error, std::abs(risk(theta).value - own(theta)));
    bounds.lower -= error;
    bounds.upper = std::max(bounds.upper, risk(best_theta_).value);
    const Loss::Traits& traits = problem_.loss->traits();
    if (problem_.weight || problem_.handicap || problem_.estimand->curve().sampled() ||
        (traits.black_box && !traits.of_error) || !game_.line->spans(problem_.space.range) ||
        error > kSpread.suspect_error * target_ * std::abs(bounds.upper))
      bounds.upper = std::max(bounds.upper, largest_risk(problem_, risk, bounds));
    bounds.grid = true;
    solution.peak = best_theta_;
    solution.tolerance = game_.tolerance.value_or(decade_reached(kGame.grid_tolerance, bounds.gap()));
    return solution;
  }

  const Game& game_;
  const Problem& problem_;
  const SupportDomain& domain_;
  SpreadPrior prior_;
  LineData data_;
  double order_;
  double per_root_ = kSpread.spacing_per_root;
  double target_;  // the gap at which to stop
  std::vector<double> panels_;
  PanelRule last_rule_;
  double work_ = 0;
  PriorBounds best_{{}, {}, -kInf};
  SpreadSolution best_found_;  // whose rule has the least maximum risk,
  double best_theta_ = 0;      // at this theta
};

}  // namespace

Solution spread_prior(const Game& game) {
  // A loss may forgive every error of a constant rule. No relative gap could close on the rounding of that 0.
  const Problem& problem = game.problem;
  const auto [lower, upper] = problem.estimand->range(problem.space);
  const double middle = game.actions.middle();
  if (!problem.handicap &&
      largest_magnitude(problem.loss->values_at({lower, middle, upper}, {middle, middle, middle})) == 0) {
    Solution constant =
        certified(problem, {{{game.domain().theta(0)}, {1}}, {Segment::level(-kInf, middle)}, game.aim()});
    if (constant.bounds.gap() == 0) return constant;
  }
  return SpreadRoute(game).run();
}

// The game on the whole interval differs by no more than a grid of that spacing costs.
std::optional<Solution> spread_prior_on_points(const Game& game) {
  const std::vector<double>& places = game.domain().corners;
  double widest = 0;
  for (std::size_t i = 1; i < places.size(); ++i) widest = std::max(widest, places[i] - places[i - 1]);
  const double cost = std::pow(widest / (kSpread.spacing_per_root * game.domain().unit()),
                               2 * std::max(1.0, game.kink_power));
  if (cost > game.tolerance.value_or(kGame.widest_tolerance / 4)) return std::nullopt;
  Problem whole = game.problem;
  whole.space.points.clear();
  const Game interval(whole, std::max(cost / 4, game.tolerance.value_or(kGame.grid_tolerance) / 2));
  SpreadRoute route(interval);
  route.run();
  Solution solution = route.on_points(game.problem.space.points);
  solution.tolerance = game.tolerance.value_or(decade_reached(kGame.grid_tolerance, solution.bounds.gap()));
  return solution;
}

}  // namespace minimaxr
