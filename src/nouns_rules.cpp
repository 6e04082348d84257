// Each kind of rule that R can name, and how it is built.
#include "core/inference/confidence.h"
#include "core/inference/of_interval.h"
#include "core/problem/lotteries.h"
#include "nouns_own.h"
#include "registry.h"

namespace minimaxr {
namespace {

Rule read_straight_rule(Spec spec, const Problem& problem) {
  const Rcpp::NumericMatrix table = spec["segments"];
  std::vector<Segment> segments;
  segments.reserve(static_cast<std::size_t>(table.nrow()));
  for (int i = 0; i < table.nrow(); ++i)
    segments.push_back({table(i, 0), table(i, 1), table(i, 2), table(i, 3), table(i, 4), table(i, 5) != 0});
  Rule rule = straight_rule(problem, segments);
  if (spec.containsElementNamed("peak")) rule.hints = numbers(spec, "peak");
  return rule;
}

Rule read_mixed_rule(Spec spec, const Problem& problem) {
  std::vector<Rule> parts;
  for (const SEXP part : Rcpp::List(spec["parts"])) parts.push_back(read_rule(part, problem));
  return mixed_rule(parts, numbers(spec, "chances"));
}

SampleCode read_sample_code(Spec spec) {
  const auto total_of = [spec_of = Rcpp::Function(spec["total_of"])](const double size) {
    const std::shared_ptr<const Model> model = read_model(spec_of(size));
    return Lotteries::Counts(model, std::get<const LatticeModel*>(model->sample_space()));
  };
  return {total_of,
          number(spec, "size"),
          static_cast<std::size_t>(number(spec, "read")),
          flag(spec, "reads_total"),
          batch_function(spec, "estimates"),
          number(spec, "most_outcomes"),
          numbers(spec, "hints")};
}

Rule read_confidence_rule(Spec spec, const Problem& problem) {
  using Method = ConfidenceBound::Method;
  static const std::map<std::string, Method> methods{{"wald", Method::wald},
                                                     {"score", Method::score},
                                                     {"likelihood", Method::likelihood},
                                                     {"exact", Method::exact}};
  return confidence_rule(problem, {methods.at(Rcpp::as<std::string>(spec["method"])), number(spec, "side"),
                                   number(spec, "tail"), number(spec, "z")});
}

// The ends are built for the estimand itself, where the problem's loss has another truth.
Rule read_rule_of_interval(Spec spec, const Problem& problem) {
  const Problem own = read_own_problem(spec, problem);
  const Rule lower = read_rule(spec["lower"], own);
  const Rule upper = read_rule(spec["upper"], own);
  return Rf_isNull(spec["null"]) ? length_rule(own, lower, upper)
                                 : rejection_rule(own, lower, upper, interval(spec, "null"));
}

}  // namespace

Rule read_rule(Spec spec, const Problem& problem) {
  using P = const Problem&;
  static const Readers<Rule(Spec, P)> readers{
      {"straight", read_straight_rule},
      {"likeliest", [](Spec, P p) { return likeliest_rule(p); }},
      {"linear", [](Spec s, P p) { return linear_rule(p, number(s, "slope"), number(s, "intercept")); }},
      {"code",
       [](Spec s, P p) {
         return sampled_rule(p, batch_function(s, "fn"), Rule::Source::user, numbers(s, "hints"),
                             flag(s, "infinite") ? Infinities::allowed : Infinities::failures);
       }},
      {"mixed", read_mixed_rule},
      {"confidence", read_confidence_rule},
      {"of_interval", read_rule_of_interval},
      {"sample", [](Spec s, P p) { return sample_rule(p, read_sample_code(s)); }},
      {"rao_blackwell", [](Spec s, P) { return rao_blackwell_rule(read_sample_code(s)); }},
      {"searched_mle", [](Spec s, P p) { return searched_mle_rule(p, read_own_mle(s, p)); }},
      {"bayes", [](Spec s, P p) { return read_bayes_rule(s, p).rule(); }},
  };
  Rule rule = lookup(readers, spec)(spec, problem);
  if (spec.containsElementNamed("scored_by")) rule.loss = read_loss(spec["scored_by"], problem);
  rule.name = Rcpp::as<std::string>(spec["name"]);
  return rule;
}

}  // namespace minimaxr
