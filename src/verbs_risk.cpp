// Entry points for risks and the searches over them.
#include "core/bayes/bayes_risk.h"
#include "core/bayes/minimise.h"
#include "core/search/comparison.h"
#include "core/search/display.h"
#include "core/search/maximum.h"
#include "glue.h"

using namespace minimaxr;
using Rcpp::Named;

namespace {

Rcpp::LogicalVector exactness(const std::vector<RiskFunction>& risks) {
  return column<Rcpp::LogicalVector>(risks, [](const RiskFunction& risk) { return risk.exact(); });
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List core_risk_curve(const Rcpp::List& spec, const Rcpp::List& rules,
                           const std::vector<double>& theta) {
  const Problem problem = read_problem(spec);
  std::vector<RiskFunction> risks = read_risks(rules, problem);
  std::vector<Moments> rows;
  rows.reserve(risks.size() * theta.size());
  for (RiskFunction& risk : risks) {
    const std::vector<Moments> curve = risk.curve(theta);
    rows.insert(rows.end(), curve.begin(), curve.end());
  }
  Rcpp::List result = wrap_moments(rows);
  result["exact"] = exactness(risks);
  return result;
}

// [[Rcpp::export(rng = false)]]
std::vector<double> core_display_grid(const Rcpp::List& spec, const Rcpp::List& rules,
                                      const std::vector<double>& shown, const bool detailed) {
  const Problem problem = read_problem(spec);
  std::vector<RiskFunction> risks = read_risks(rules, problem);
  if (detailed) return display_grid(problem, risks, shown);
  const Interval range = display_range(problem, display_terrain(risks), shown);
  return {range.lower, range.upper};
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_max_risk(const Rcpp::List& spec, const Rcpp::List& rules) {
  const Problem problem = read_problem(spec);
  std::vector<RiskFunction> risks = read_risks(rules, problem);
  std::vector<Maximum> rows;
  rows.reserve(risks.size());
  for (RiskFunction& risk : risks) rows.push_back(find_maximum(problem, risk));
  return Rcpp::List::create(
      Named("exact") = exactness(risks),
      Named("risk") = column(rows, [](const Maximum& m) { return m.risk.value; }),
      Named("error") = column(rows, [](const Maximum& m) { return m.risk.error; }),
      Named("least") = column(rows, [](const Maximum& m) { return m.least; }),
      Named("theta") = column(rows, [](const Maximum& m) { return m.theta; }),
      Named("attained") = column<Rcpp::LogicalVector>(rows, [](const Maximum& m) { return m.attained; }),
      Named("searched") = column<Rcpp::LogicalVector>(rows, [](const Maximum& m) { return m.searched; }));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_compare_risk(const Rcpp::List& spec, const Rcpp::List& rules) {
  const Problem problem = read_problem(spec);
  std::vector<RiskFunction> risks = read_risks(rules, problem);
  const Comparison result = compare(problem, risks);
  using Stretch = Comparison::Stretch;
  return Rcpp::List::create(
      Named("exact") = exactness(risks), Named("searched") = result.searched,
      Named("from") = column(result.stretches, [](const Stretch& s) { return s.range.lower; }),
      Named("to") = column(result.stretches, [](const Stretch& s) { return s.range.upper; }),
      Named("best") = column<Rcpp::List>(
          result.stretches,
          [](const Stretch& s) { return column(s.best, [](const std::size_t i) { return i + 1; }); }),
      Named("beats") =
          column<Rcpp::List>(result.beats, [](const std::vector<bool>& row) { return Rcpp::wrap(row); }));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_bayes_risk(const Rcpp::List& spec, const Rcpp::List& rules, const Rcpp::List& prior) {
  const Problem problem = read_problem(spec);
  const Measure measure = read_prior(prior);
  std::vector<RiskFunction> risks = read_risks(rules, problem);
  std::vector<Estimate> rows;
  rows.reserve(risks.size());
  for (RiskFunction& risk : risks) rows.push_back(bayes_risk(problem, risk, measure));
  Rcpp::List result = wrap_estimates(rows);
  result["exact"] = measure.parts.empty() ? exactness(risks) : Rcpp::LogicalVector(rules.size());
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_estimates(const Rcpp::List& spec, const Rcpp::List& rule,
                          const std::vector<double>& statistic) {
  const Problem problem = read_problem(spec);
  std::vector<Action> actions;
  actions.reserve(statistic.size());
  if (Rcpp::as<std::string>(rule["kind"]) == "bayes") {
    actions = read_bayes_rule(rule, problem).at(statistic);
  } else {
    const Rule plain = read_rule(rule, problem);
    for (const double value : plain.at(statistic).values) {
      if (std::isnan(value)) throw plain.undefined(statistic[actions.size()]);
      actions.push_back({value});
    }
  }
  return Rcpp::List::create(
      Named("estimate") = column(actions, [](const Action& a) { return a.value; }),
      Named("error") = column(actions, [](const Action& a) { return a.error; }),
      Named("unique") = column<Rcpp::LogicalVector>(actions, [](const Action& a) { return a.unique; }));
}

// Without a model, `spec` holds only the loss.
// [[Rcpp::export(rng = false)]]
std::vector<double> core_loss_value(const Rcpp::List& spec, const std::vector<double>& truth,
                                    const std::vector<double>& estimate) {
  Problem problem;
  if (const SEXP model = spec["model"]; !Rf_isNull(model)) problem.model = read_model(model);
  return read_loss(spec["core_loss"], problem)->values_at(truth, estimate);
}

// The global minimum of `risk` between the ends of `grid`, which has a point in each valley.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_tune(const Rcpp::Function& risk, const std::vector<double>& grid) {
  const Function objective = [&](const double value) { return Rcpp::as<double>(risk(value)); };
  const Minimum best = minimise({objective}, grid, {grid.front(), grid.back()});
  return Rcpp::List::create(Named("value") = best.range.middle(), Named("unique") = best.unique);
}
