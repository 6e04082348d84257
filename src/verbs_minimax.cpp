// Entry points for games: minimax rules and risk sets.
#include "core/minimax/choice_game.h"
#include "core/minimax/estimation_game.h"
#include "core/minimax/exchange.h"
#include "core/minimax/floor.h"
#include "core/minimax/minimax.h"
#include "core/minimax/risk_set.h"
#include "nouns_counts.h"

using namespace minimaxr;
using Rcpp::Named;

namespace {

Rcpp::List wrap_solution(const Solution& solution) {
  const PriorBounds& prior = solution.bounds;
  std::vector<Branch> branches = solution.branches;
  if (!solution.steps.empty()) branches.push_back({1, solution.steps});
  return Rcpp::List::create(
      Named("points") = prior.theta, Named("weights") = prior.weight, Named("lower") = prior.lower,
      Named("upper") = prior.upper, Named("tol") = solution.tolerance, Named("scale") = solution.scale,
      Named("algorithm") = solution.algorithm, Named("iterations") = prior.iterations,
      Named("grid") = prior.grid, Named("peak") = solution.peak, Named("searched") = solution.searched,
      Named("branches") = wrap_branches(branches));
}

Rcpp::List solve_against(const Rcpp::List& spec, const Rcpp::List& rivals, const GameSolver& solve) {
  Problem problem = read_problem(spec);
  if (spec.containsElementNamed("floor")) {
    const Rcpp::List floor = spec["floor"];
    problem = with_floor(problem, batch_function(floor, "fn"), numbers(floor, "hints"));
  }
  std::vector<RiskFunction> risks = read_risks(rivals, problem);
  return wrap_solution(risks.empty() ? solve(problem) : solve_relative(problem, risks.front(), solve));
}

std::vector<RuleRisks> read_rule_risks(const Rcpp::List& risks, const Rcpp::List& terms) {
  std::vector<RuleRisks> rules;
  for (R_xlen_t k = 0; k < risks.size(); ++k)
    rules.push_back({Rcpp::as<std::vector<double>>(risks[k]), Rcpp::as<std::vector<double>>(terms[k])});
  return rules;
}

// NA asks for the default.
std::optional<double> read_tolerance(const double tolerance) {
  return std::isnan(tolerance) ? std::nullopt : std::optional(tolerance);
}

SupportRegion read_region(const Rcpp::List& sides, const bool simplex) {
  std::vector<SupportRegion::Axis> axes;
  for (const Rcpp::List side : sides) axes.push_back({numbers(side, "values"), number(side, "length")});
  return simplex ? SupportRegion::simplex(axes) : SupportRegion::box(axes);
}

std::vector<double> weighted_masses(const CountOutcomes& outcomes, const Coordinates& theta,
                                    const double weight) {
  std::vector<double> masses(outcomes.size());
  outcomes.for_each_run(theta, 0, [&](const OutcomeRun& run) {
    std::transform(run.mass, run.mass + run.count, masses.data() + run.first,
                   [factor = weight * run.weight](const double mass) { return factor * mass; });
  });
  return masses;
}

}  // namespace

// `rivals` has one rule or none.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_minimax(const Rcpp::List& spec, const Rcpp::List& rivals, const double tolerance) {
  return solve_against(spec, rivals,
                       [&](const Problem& game) { return solve_minimax(game, read_tolerance(tolerance)); });
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_minimax_ball(const Rcpp::List& spec, const Rcpp::List& rivals, const double d,
                             const double unit, const double tolerance) {
  return solve_against(
      spec, rivals, [&](const Problem& ray) { return solve_ball(ray, d, unit, read_tolerance(tolerance)); });
}

// The `game` has the `sides` of its space, and `actions` if they are finitely many. Its `state` gives the
// loss's weight at a theta, followed by the truth. Without that, the weight is 1 and the truth is theta.
// A `rival` is a lottery among the rules in its `tables`, whose risk is taken off its `level` and added to
// all others.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_minimax_counts(const Rcpp::List& spec, const Rcpp::List& outcomes, const Rcpp::List& game,
                               const double tolerance, const double spacing) {
  Problem problem;
  if (const SEXP model = spec["model"]; !Rf_isNull(model)) problem.model = read_model(model);
  const std::shared_ptr<const Loss> loss = read_loss(spec["core_loss"], problem);
  const CountOutcomes read = read_outcomes(outcomes);
  const std::vector<double> actions = numbers(game, "actions");
  const BatchFunction state = game.containsElementNamed("state") ? batch_function(game, "state") : nullptr;
  // Every round scans the same grid.
  std::map<Coordinates, std::vector<double>> known;
  const RowAt row_at = [&](const Coordinates& theta) -> StateRow {
    if (!state) return {weighted_masses(read, theta, 1), theta};
    std::vector<double>& given = known[theta];
    if (given.empty()) given = state(theta).values;
    StateRow row{weighted_masses(read, theta, given[0]), {given.begin() + 1, given.end()}};
    if (actions.empty()) return row;
    row.values = loss->values_at(given[1], actions);
    if (!std::isfinite(std::accumulate(row.values.begin(), row.values.end(), 0.0)))
      throw Failure("The loss of an action is not finite where the estimand is " + shown(given[1]) + ".",
                    "Leave out that action, or narrow the space.");
    return row;
  };
  const Rcpp::List rival = game["rival"];
  const auto tables = Rcpp::as<std::vector<RuleTable>>(rival["tables"]);
  const std::vector<double> chances = numbers(rival, "chances");
  const double level = number(rival, "level");
  const auto solve = [&](const RestrictedGame& restricted) {
    const RowAt handicapped = [&](const Coordinates& theta) {
      StateRow row = row_at(theta);
      double floor = level;
      for (std::size_t k = 0; k < tables.size(); ++k) floor -= chances[k] * restricted.risk(tables[k], row);
      if (actions.empty()) {
        row.floor = floor;
      } else {
        add_floor(floor, row.mass, row.values);
      }
      return row;
    };
    return solve_by_exchange(restricted, read_region(game["sides"], read.is_simplex()), handicapped,
                             tolerance, spacing, read_progress(spec["progress"]));
  };
  const ExchangeSolution found = actions.empty() ? solve(EstimationGame(*loss)) : solve(ChoiceGame());
  return Rcpp::List::create(Named("points") = found.theta, Named("weights") = found.weight,
                            Named("rule") = found.rule, Named("lower") = found.lower,
                            Named("seen") = found.upper, Named("gain") = found.gain,
                            Named("iterations") = found.rounds);
}

// The loss's actions; none unless they are finitely many.
// [[Rcpp::export(rng = false)]]
std::vector<double> core_actions(const Rcpp::List& spec) { return read_problem(spec).loss->finite_actions(); }

// `risks` and `terms` have a vector for each rule, as in `RuleRisks`.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_risk_set(const Rcpp::List& spec, const Rcpp::List& risks, const Rcpp::List& terms) {
  const std::vector<RuleRisks> rules = read_rule_risks(risks, terms);
  const Progress progress = read_progress(spec["progress"]);
  const std::vector<bool> admissible = admissible_points(rules, progress);
  return Rcpp::List::create(Named("admissible") = admissible,
                            Named("chance") = minimax_mixture(rules, admissible, progress));
}

// [[Rcpp::export(rng = false)]]
std::vector<bool> core_unbeaten(const Rcpp::List& spec, const Rcpp::List& own, const Rcpp::List& as_rival,
                                const Rcpp::List& terms) {
  return unbeaten_points(read_rule_risks(own, terms), read_rule_risks(as_rival, terms),
                         read_progress(spec["progress"]));
}
