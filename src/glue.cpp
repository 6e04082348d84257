#include "glue.h"

#include <chrono>

#include "core/bayes/action_cache.h"
#include "core/inference/credible.h"
#include "core/numerics/interrupt.h"
#include "core/numerics/remembered.h"
#include "core/several/nested.h"
#include "nouns_vector.h"

namespace minimaxr {
namespace {

using Clock = std::chrono::steady_clock;

struct ProgressSettings {
  std::chrono::milliseconds between_checks{100};  // for an interrupt; too short for a user to notice
  std::chrono::seconds silence{2};                // a quicker call shows no progress
};
constexpr ProgressSettings kProgress;

std::optional<Formula::Term> read_term(const SEXP expr, Formula& formula) {
  if (Rf_isSymbol(expr)) return expr == Rf_install("x") ? Formula::kX : Formula::kTheta;
  if (!Rf_isLanguage(expr)) return formula.add_constant(Rf_asReal(expr));
  std::vector<Formula::Term> arguments;
  for (SEXP rest = CDR(expr); !Rf_isNull(rest); rest = CDR(rest)) {
    const std::optional<Formula::Term> argument = read_term(CAR(rest), formula);
    if (!argument || !Rf_isNull(TAG(rest))) return std::nullopt;
    arguments.push_back(*argument);
  }
  return formula.add_call(CHAR(PRINTNAME(CAR(expr))), arguments);
}

std::unique_ptr<Expectation> read_line_risk(const Rcpp::List& spec) {
  // The risks, and then their errors.
  const auto risks = [f = batch_function(spec, "fn")](const std::vector<double>& places) {
    const std::vector<double> found = f(places).values;
    std::vector<Approximation> paired(places.size());
    for (std::size_t i = 0; i < places.size(); ++i) paired[i] = {found.at(i), found.at(places.size() + i)};
    return paired;
  };
  return risk_along_line(risks, numbers(spec, "anchors"));
}

}  // namespace

// Rcpp::checkUserInterrupt() would hide the caller's handlers, and turn a time limit's error into an
// interrupt.
void check_interrupt() {
  Rcpp::unwindProtect([] {
    R_CheckUserInterrupt();
    return R_NilValue;
  });
}

void allow_interrupt(const std::size_t worked) {
  static std::size_t total = 0;
  static Clock::time_point last;
  total += worked;
  if (total < kWorthAnInterrupt) return;
  total = 0;
  const Clock::time_point now = Clock::now();
  if (now - last < kProgress.between_checks) return;
  last = now;
  check_interrupt();
}

Progress read_progress(const Rcpp::Function& report) {
  struct State {
    Clock::time_point start = Clock::now();
    Clock::time_point last = start;
    double share = kNaN;
  };
  return [report, state = std::make_shared<State>()](const double share) {
    if (!std::isnan(share)) state->share = share;
    const Clock::time_point now = Clock::now();
    if (now - state->last < kProgress.between_checks) return;
    state->last = now;
    check_interrupt();
    if (now - state->start > kProgress.silence) report(state->share);
  };
}

std::vector<double> numbers(const Rcpp::List& spec, const char* const name) {
  const SEXP value = spec[name];
  return Rf_isNull(value) ? std::vector<double>() : Rcpp::as<std::vector<double>>(value);
}

Interval interval(const Rcpp::List& spec, const char* const name) {
  const std::vector<double> ends = numbers(spec, name);
  return {ends.at(0), ends.at(1)};
}

BatchFunction batch_function(const Rcpp::List& spec, const char* const name) {
  const Rcpp::Function f = spec[name];
  // Code that calls a solver is marked with that solver's tolerance, which is absolute for small values.
  const double tolerance = f.hasAttribute("tolerance") ? Rcpp::as<double>(f.attr("tolerance")) : 0;
  return [f, tolerance](const std::vector<double>& x) {
    Values y{Rcpp::as<std::vector<double>>(f(x))};
    for (std::size_t i = 0; i < y.values.size() && tolerance > 0; ++i) {
      if (std::isfinite(y.values[i]))
        y.slack = std::max(y.slack, tolerance * std::max(1.0, std::abs(y.values[i])));
    }
    return y;
  };
}

std::optional<Formula> read_formula(const SEXP expr) {
  Formula formula;
  if (Rf_isNull(expr)) return std::nullopt;
  const std::optional<Formula::Term> value = read_term(expr, formula);
  // A bare variable adds no term of its own.
  if (!value || !formula.add_call("+", {*value})) return std::nullopt;
  return formula;
}

Space read_space(const Rcpp::List& spec) { return {interval(spec, "range"), numbers(spec, "points")}; }

// Reads nothing of the problem but its space, so it serves a model that the core does not know.
Measure read_prior_on_space(const Rcpp::List& prior, const Rcpp::List& spec) {
  Problem problem;
  problem.space = read_space(spec["space"]);
  return on_space(read_prior(prior), problem);
}

Estimand read_estimand(const Rcpp::List& spec, Sampling sampling) {
  if (!spec.containsElementNamed("zeros")) {
    sampling.hints = numbers(spec, "hints");
    return {remembered(batch_function(spec, "fn")), sampling};
  }
  const std::vector<double> lower = numbers(spec["zeros"], "lower");
  const std::vector<double> upper = numbers(spec["zeros"], "upper");
  std::vector<Interval> zeros(lower.size());
  for (std::size_t i = 0; i < zeros.size(); ++i) zeros[i] = {lower[i], upper[i]};
  return {remembered(batch_function(spec, "fn")), zeros};
}

Problem read_problem(const Rcpp::List& spec) {
  const Rcpp::List model = spec["model"];
  Problem problem;
  problem.model = read_model(model);
  problem.space = read_space(spec["space"]);
  problem.progress = read_progress(spec["progress"]);
  problem.shortcuts = flag(spec, "shortcuts");
  const Interval natural = problem.model->natural_space();
  const SEXP estimand = spec["estimand"];
  problem.estimand = std::make_shared<Estimand>(
      Rf_isNull(estimand) ? Estimand() : read_estimand(estimand, problem.model->sampling(natural)));
  if (const SEXP code = spec["weight"]; !Rf_isNull(code)) {
    const BatchFunction values = remembered(batch_function(code, "fn"));
    const auto factor = std::make_shared<SampledFactor>(
        batch_function(code, "log_fn"), problem.space.points.empty() ? problem.space.range : natural,
        numbers(code, "hints"));
    problem.weight = {values, factor,
                      std::make_shared<ThetaFailures>("The weight", values, factor->curve().sampling())};
  }
  problem.loss = read_loss(spec["core_loss"], problem);
  return problem;
}

Problem read_own_problem(const Rcpp::List& spec, const Problem& problem) {
  const SEXP own = spec["problem"];
  Problem solved = Rf_isNull(own) ? problem : read_problem(own);
  solved.progress = problem.progress;
  return solved;
}

BayesRule read_bayes_rule(const Rcpp::List& spec, const Problem& problem) {
  const Problem solved = read_own_problem(spec, problem);
  const Measure prior = read_prior(spec["prior"]);
  BayesRule rule =
      spec.containsElementNamed("excluded")
          ? credible_rule(solved, prior,
                          {number(spec, "side"), number(spec, "excluded"), flag(spec, "shortest")})
          : BayesRule(solved, prior);
  // A verb enters the core several times with one rule, and `memory` is an environment that lasts as long.
  if (spec.containsElementNamed("memory") && solved.shortcuts) {
    using Cache = std::shared_ptr<ActionCache>;
    const Rcpp::Environment memory = spec["memory"];
    if (!memory.exists("actions"))
      memory.assign("actions", Rcpp::XPtr<Cache>(
                                   new Cache(std::make_shared<ActionCache>(solved.model->scale_family()))));
    // The pointer of a rule that was sent to another process is null.
    if (const Cache* const cache = Rcpp::XPtr<Cache>(memory.get("actions")).get()) rule.remember_in(*cache);
  }
  return rule;
}

std::vector<RiskFunction> read_risks(const Rcpp::List& rules, const Problem& problem) {
  std::vector<RiskFunction> risks;
  for (const Rcpp::List rule : rules) {
    const auto kind = Rcpp::as<std::string>(rule["kind"]);
    risks.push_back(kind == "ray"    ? RiskFunction(problem, read_ray_risk(rule))
                    : kind == "line" ? RiskFunction(problem, read_line_risk(rule))
                                     : RiskFunction(problem, read_rule(rule, problem)));
  }
  return risks;
}

Rcpp::List wrap_moments(const std::vector<Moments>& rows) {
  using Rcpp::Named;
  return Rcpp::List::create(
      Named("risk") = column(rows, [](const Moments& m) { return m.risk.value; }),
      Named("error") = column(rows, [](const Moments& m) { return m.risk.error; }),
      Named("bias") = column(rows, [](const Moments& m) { return std::isnan(m.bias) ? NA_REAL : m.bias; }),
      Named("variance") =
          column(rows, [](const Moments& m) { return std::isnan(m.variance) ? NA_REAL : m.variance; }));
}

Rcpp::List wrap_branches(const std::vector<Branch>& branches) {
  using Rcpp::Named;
  return column<Rcpp::List>(branches, [](const Branch& branch) {
    return Rcpp::List::create(
        Named("chance") = branch.chance,
        Named("from") = column(branch.steps, [](const Segment& step) { return step.from; }),
        Named("value") = column(branch.steps, [](const Segment& step) { return step.value; }),
        Named("slope") = column(branch.steps, [](const Segment& step) { return step.slope; }));
  });
}

Rcpp::List wrap_estimates(const std::vector<Approximation>& estimates) {
  using Rcpp::Named;
  return Rcpp::List::create(
      Named("value") = column(estimates, [](const Approximation& e) { return e.value; }),
      Named("error") = column(estimates, [](const Approximation& e) { return e.error; }));
}

}  // namespace minimaxr
