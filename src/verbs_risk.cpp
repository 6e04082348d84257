// Entry points for risks and the searches over them.
#include "core/bayes/bayes_risk.h"
#include "core/bayes/least_risk.h"
#include "core/numerics/minimise.h"
#include "core/problem/cramer_rao.h"
#include "core/search/comparison.h"
#include "core/search/display.h"
#include "core/search/maximum.h"
#include "core/search/stopping.h"
#include "glue.h"

using namespace minimaxr;
using Rcpp::Named;

namespace {

Rcpp::LogicalVector exactness(const std::vector<RiskFunction>& risks) {
  return column<Rcpp::LogicalVector>(risks, [](const RiskFunction& risk) { return risk.exact(); });
}

// What the risks have left out, and where a search that was to cover `whole` has stopped instead.
std::vector<std::string> omissions(const std::vector<RiskFunction>& risks, const Interval& whole = {},
                                   const Interval& searched = {}) {
  std::vector<std::string> notes;
  for (const RiskFunction& risk : risks) {
    for (const std::string& failure : risk.omissions())
      notes.push_back(failure + ", as under- or overflow can cause. That is unlikely enough to leave out.");
  }
  for (const double end : {searched.lower, searched.upper}) {
    if (whole.surrounds(end))
      notes.push_back("The search stops at theta = " + shown(end, 4) +
                      ": beyond it, your code underflows or overflows.");
  }
  return notes;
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
  result["omissions"] = omissions(risks);
  return result;
}

// [[Rcpp::export(rng = false)]]
std::vector<double> core_display_grid(const Rcpp::List& spec, const Rcpp::List& rules,
                                      const std::vector<double>& shown, const bool detailed) {
  Problem problem = read_problem(spec);
  std::vector<RiskFunction> risks = read_risks(rules, problem);
  return search_while_finite(problem, risks, [&]() -> std::vector<double> {
    if (detailed) return display_grid(problem, risks, shown);
    const Interval range = display_range(problem, display_features(risks), shown);
    return {range.lower, range.upper};
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_max_risk(const Rcpp::List& spec, const Rcpp::List& rules) {
  Problem problem = read_problem(spec);
  const Interval whole = problem.space.range;
  std::vector<Maximum> rows;
  std::vector<bool> exact;
  std::vector<std::string> notes;
  for (const SEXP rule : rules) {
    problem.space.range = whole;
    std::vector<RiskFunction> risks = read_risks(Rcpp::List::create(rule), problem);
    Maximum& top = rows.emplace_back(
        search_while_finite(problem, risks, [&] { return find_maximum(problem, risks[0]); }));
    for (const double end : {problem.space.range.lower, problem.space.range.upper}) {
      top.searched |= whole.surrounds(end);
      top.attained &= !(whole.surrounds(end) && top.theta == end);
    }
    exact.push_back(risks[0].exact());
    for (const std::string& note : omissions(risks, whole, problem.space.range)) notes.push_back(note);
  }
  return Rcpp::List::create(
      Named("exact") = exact, Named("omissions") = notes,
      Named("risk") = column(rows, [](const Maximum& m) { return m.risk.value; }),
      Named("error") = column(rows, [](const Maximum& m) { return m.risk.error; }),
      Named("least") = column(rows, [](const Maximum& m) { return m.least; }),
      Named("theta") = column(rows, [](const Maximum& m) { return m.theta; }),
      Named("attained") = column<Rcpp::LogicalVector>(rows, [](const Maximum& m) { return m.attained; }),
      Named("searched") = column<Rcpp::LogicalVector>(rows, [](const Maximum& m) { return m.searched; }));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_compare_risk(const Rcpp::List& spec, const Rcpp::List& rules) {
  Problem problem = read_problem(spec);
  const Interval whole = problem.space.range;
  std::vector<RiskFunction> risks = read_risks(rules, problem);
  const Comparison result = search_while_finite(problem, risks, [&] { return compare(problem, risks); });
  const Interval& searched = problem.space.range;
  using Stretch = Comparison::Stretch;
  return Rcpp::List::create(
      Named("exact") = exactness(risks), Named("omissions") = omissions(risks, whole, searched),
      Named("searched") =
          result.searched || whole.surrounds(searched.lower) || whole.surrounds(searched.upper),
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
  std::vector<Approximation> rows;
  rows.reserve(risks.size());
  for (const Rcpp::List rule : rules) {
    RiskFunction& risk = risks[rows.size()];
    // A rule whose steps are all known has a quick risk as it is.
    const bool own = rule.containsElementNamed("least") && risk.rule().source == Rule::Source::computed;
    const std::optional<Approximation> least = own ? integrate_least_risk(problem, measure) : std::nullopt;
    rows.push_back(least ? *least : bayes_risk(problem, risk, measure));
  }
  Rcpp::List result = wrap_estimates(rows);
  result["exact"] = measure.parts.empty() ? exactness(risks) : Rcpp::LogicalVector(rules.size());
  result["omissions"] = omissions(risks);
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

// [[Rcpp::export(rng = false)]]
Rcpp::List core_cramer_rao(const Rcpp::List& spec, const std::vector<double>& theta) {
  const BatchFunction slope = spec.containsElementNamed("slope") ? batch_function(spec, "slope") : nullptr;
  const std::vector<CramerRao> rows = cramer_rao(read_problem(spec), slope, theta);
  return Rcpp::List::create(
      Named("information") = column(rows, [](const CramerRao& r) { return r.information; }),
      Named("bound") = column(rows, [](const CramerRao& r) { return r.bound.value; }),
      Named("error") = column(rows, [](const CramerRao& r) { return r.bound.error; }));
}

// Without a model, `spec` holds only the loss.
// [[Rcpp::export(rng = false)]]
std::vector<double> core_loss_value(const Rcpp::List& spec, const std::vector<double>& truth,
                                    const std::vector<double>& estimate) {
  Problem problem;
  if (const SEXP model = spec["model"]; !Rf_isNull(model)) problem.model = read_model(model);
  const std::shared_ptr<const Loss> loss = read_loss(spec["core_loss"], problem);
  std::vector<double> values = loss->values_at(truth, estimate);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isfinite(values[i]) || std::isinf(estimate[i])) continue;
    if (const auto failure = loss->breakdown(std::abs(estimate[i] - truth[i]), truth[i]))
      throw Breakdown(*failure);
  }
  return values;
}

// The global minimum of `risk` between the ends of `grid`, which has a point in each valley.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_tune(const Rcpp::Function& risk, const std::vector<double>& grid) {
  const Function objective = [&](const double value) { return Rcpp::as<double>(risk(value)); };
  const Minimum best = minimise({objective}, grid, {grid.front(), grid.back()});
  return Rcpp::List::create(Named("value") = best.range.middle(), Named("unique") = best.unique);
}
