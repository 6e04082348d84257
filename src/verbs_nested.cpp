// The entry point for rules in two independent statistics.
#include "core/families/models/normal.h"
#include "core/several/nested.h"
#include "glue.h"

using namespace minimaxr;

// The moments at each theta, or else the first `row` that fails and the statistics at which the rule is
// `undefined`, inner first. `points` has the `inner` and `outer` thetas, the inner statistic's standard error
// `se`, and the `truth`.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_nested_moments(const Rcpp::List& spec, const Rcpp::List& points, const bool with_moments) {
  const std::shared_ptr<const Model> outer = read_model(spec["outer"]);
  const std::shared_ptr<const Loss> loss = read_loss(spec["loss"], Problem());
  const std::optional<Formula> rule = read_formula(spec["formula"]);
  if (!rule) throw std::logic_error("A nested rule must be a formula that the core knows.");
  const Progress progress = read_progress(spec["progress"]);
  const bool infinite = flag(spec, "infinite");
  const bool inner_only = flag(spec, "inner_only");
  const std::vector<double> hints = numbers(spec, "hints");
  const std::array<std::vector<double>, 2> theta{numbers(points, "inner"), numbers(points, "outer")};
  const std::vector<double> se = numbers(points, "se");
  const std::vector<double> truth = numbers(points, "truth");
  std::vector<Moments> rows;
  for (std::size_t i = 0; i < truth.size(); ++i) {
    progress(static_cast<double>(i) / static_cast<double>(truth.size()));
    const NormalModel inner(1, se.at(i));
    try {
      rows.push_back(nested_moments({inner, *outer, *rule, infinite, *loss, inner_only, hints},
                                    {theta[0].at(i), theta[1].at(i)}, truth[i], with_moments));
    } catch (const UndefinedAt& failure) {
      return Rcpp::List::create(
          Rcpp::Named("row") = static_cast<double>(i + 1),
          Rcpp::Named("undefined") = std::vector{failure.statistics.inner, failure.statistics.outer});
    }
  }
  Rcpp::List found = wrap_moments(rows);
  found["truncated"] = column<Rcpp::LogicalVector>(rows, [](const Moments& row) { return row.truncated; });
  return found;
}
