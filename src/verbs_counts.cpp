// Entry points for rules on several counts.
#include <numeric>

#include "core/several/action_table.h"
#include "core/several/proved_maximum.h"
#include "nouns_counts.h"

namespace minimaxr {

CountOutcomes read_outcomes(const Rcpp::List& spec) {
  const Rcpp::List models = spec["models"];
  const std::vector<double> sizes = numbers(spec, "sizes");
  const std::vector<double> closed = numbers(spec, "closed");
  const auto axis = [&](const std::size_t i) {
    return CountAxis(read_model(models[static_cast<R_xlen_t>(i)]), static_cast<std::size_t>(sizes[i]),
                     closed[i] != 0);
  };
  return sizes.size() == 1 ? CountOutcomes::simplex(axis(0), static_cast<std::size_t>(number(spec, "cells")))
                           : CountOutcomes::product(axis(0), axis(1));
}

}  // namespace minimaxr

using namespace minimaxr;

// The counts of the outcomes from `first`, which starts at 0, as the rows of a matrix.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_outcome_counts(const Rcpp::List& outcomes, const double first, const int count) {
  const CountOutcomes read = read_outcomes(outcomes);
  Rcpp::NumericMatrix counts(count, static_cast<int>(read.dimension()));
  for (int i = 0; i < count; ++i) {
    const std::vector<std::size_t> row = read.counts(static_cast<std::size_t>(first + i));
    std::copy(row.begin(), row.end(), counts.row(i).begin());
  }
  return counts;
}

// The actions of a `formula` in the first arm's count, as x, and the second's, as theta.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_formula_actions(const std::vector<double>& sizes, const SEXP formula) {
  std::optional<Formula> rule = read_formula(formula);
  if (!rule) throw std::logic_error("The core does not know the formula.");
  Column first(static_cast<std::size_t>(sizes[0]));
  std::iota(first.begin(), first.end(), 0.0);
  Rcpp::NumericVector actions(Rcpp::no_init(static_cast<R_xlen_t>(sizes[0] * sizes[1])));
  double* next = actions.begin();
  for (Column second{0}; second[0] < sizes[1]; ++second[0]) {
    const Operand row = (*rule)(first, second);
    for (std::size_t i = 0; i < first.size(); ++i) *next++ = row[i];
  }
  return actions;
}

// The least and the greatest action, or NaN twice if any is NaN.
// [[Rcpp::export(rng = false)]]
std::vector<double> core_action_range(const Rcpp::NumericVector& actions) {
  Interval range = Interval::none();
  for (const double action : actions) {
    if (range.contains(action)) continue;
    if (std::isnan(action)) return {kNaN, kNaN};
    range.cover(action);
  }
  return {range.lower, range.upper};
}

// The risk of a `table` of actions under the loss in `spec`, for each row of `theta` and its `truth`.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_table_risks(const Rcpp::List& spec, const Rcpp::List& outcomes, const Rcpp::List& table,
                            const Rcpp::NumericMatrix& theta, const std::vector<double>& truth) {
  Problem problem;
  if (const SEXP model = spec["model"]; !Rf_isNull(model)) problem.model = read_model(model);
  const std::shared_ptr<const Loss> loss = read_loss(spec["core_loss"], problem);
  const Progress progress = read_progress(spec["progress"]);
  const CountOutcomes read = read_outcomes(outcomes);
  const Rcpp::NumericVector actions = table["actions"];
  const ActionTable rule(read, actions.begin(), interval(table, "range"));
  std::vector<Moments> rows(truth.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    progress(static_cast<double>(i) / static_cast<double>(rows.size()));
    const auto row = theta.row(static_cast<int>(i));
    const TableRisk found = rule.risk(*loss, std::vector<double>(row.begin(), row.end()), truth[i]);
    rows[i].risk = found.risk;
    rows[i].bias = found.bias;
    rows[i].variance = found.variance;
  }
  return wrap_moments(rows);
}

// The first action that is neither `low` nor `low + 1`, if there is one.
// [[Rcpp::export(rng = false)]]
std::vector<double> core_odd_action(const Rcpp::NumericVector& actions, const double low) {
  const auto* const odd = std::find_if(actions.begin(), actions.end(), [=](const double action) {
    // One test, whose outcome the processor can predict.
    return (action - low) * (action - (low + 1)) != 0;
  });
  return odd == actions.end() ? std::vector<double>() : std::vector<double>{*odd};
}

// `plane` is g: its constant and two slopes. Each of the `pieces` has its `terms` and the `allowed` values of
// g.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_proved_maximum(const Rcpp::List& spec, const Rcpp::List& outcomes, const Rcpp::List& box,
                               const std::vector<double>& plane, const Rcpp::List& pieces) {
  std::vector<RiskPiece> read;
  for (const Rcpp::List piece : pieces) {
    read.push_back({{}, interval(piece, "allowed")});
    for (const Rcpp::List term : Rcpp::List(piece["terms"])) {
      const Rcpp::List table = term["table"];
      read.back().terms.push_back({REAL(table["actions"]), interval(table, "range"), number(term, "offset"),
                                   Rcpp::as<int>(term["power"]), Rcpp::as<int>(term["g_power"]),
                                   number(term, "factor")});
    }
  }
  const std::vector<double> lower = numbers(box, "lower");
  const std::vector<double> upper = numbers(box, "upper");
  const ProvedMaximum found =
      proved_maximum(read_outcomes(outcomes), {{{lower[0], upper[0]}, {lower[1], upper[1]}}},
                     {plane[0], {plane[1], plane[2]}}, read, read_progress(spec["progress"]));
  return Rcpp::List::create(Rcpp::Named("value") = found.value, Rcpp::Named("error") = found.error,
                            Rcpp::Named("theta") = std::vector<double>{found.theta[0], found.theta[1]},
                            Rcpp::Named("piece") = static_cast<double>(found.piece + 1));
}
