// Entry points for mean vectors. Several vectors are the columns of a matrix, and a covariance is a matrix or
// a number.
#include "core/normal_means/coordinates.h"
#include "core/normal_means/ray.h"
#include "nouns_vector.h"

using namespace minimaxr;

namespace {

Rcpp::NumericVector wrap_columns(const Vectors& x, const std::size_t d) {
  return Rcpp::NumericMatrix(static_cast<int>(d), static_cast<int>(x.size() / d), x.begin());
}

Rcpp::NumericVector wrap_matrix(const Matrix& a) {
  if (a.spherical()) return Rcpp::NumericVector::create(a.multiple);
  return wrap_columns(a.entries, std::lround(std::sqrt(a.entries.size())));
}

std::size_t dimension_of(const Rcpp::List& spec) { return static_cast<std::size_t>(number(spec, "d")); }

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List core_ray_average(const Rcpp::List& spec, const Rcpp::List& rule, const double norm,
                            const double sd) {
  const Problem problem = read_problem(spec);
  RiskFunction risk(problem, read_ray_risk(rule));
  return wrap_estimates({average_over_normal(Dimension(number(rule, "d")), risk, norm, sd)});
}

// `offset` is NA for a rule that shrinks towards a line.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_sphere_averages(const Rcpp::List& spec, const Rcpp::List& rule,
                                const std::vector<double>& radii, const double offset) {
  const Problem problem = read_problem(spec);
  RiskFunction risk(problem, read_ray_risk(rule));
  const double d = number(rule, "d") + number(rule, "unshrunk");
  std::vector<Approximation> rows;
  rows.reserve(radii.size());
  for (const double radius : radii)
    rows.push_back(
        average_over_sphere(d, risk, radius, std::isnan(offset) ? std::nullopt : std::optional(offset)));
  return wrap_estimates(rows);
}

// A rule for one mean, applied to these columns of theta. `rules` holds that one rule.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_coordinate_sums(const Rcpp::List& spec, const Rcpp::List& rules,
                                const Rcpp::NumericMatrix& theta, const std::vector<int>& columns) {
  const Problem problem = read_problem(spec);
  std::vector<RiskFunction> risks = read_risks(rules, problem);
  std::vector<Moments> rows;
  rows.reserve(theta.nrow());
  for (int i = 0; i < theta.nrow(); ++i) {
    std::vector<double> point(columns.size());
    std::transform(columns.begin(), columns.end(), point.begin(),
                   [&](const int j) { return theta(i, j - 1); });
    rows.push_back(sum_over_coordinates(risks.at(0), std::move(point)));
  }
  return wrap_moments(rows);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_linear_moments(const Rcpp::List& model, const Rcpp::List& rule, const Rcpp::List& loss,
                               const Rcpp::List& theta, const SEXP spread) {
  const auto moments = linear_moments(read_linear_rule(rule, dimension_of(model)), read_vector_loss(loss),
                                      read_matrix(model["noise"]), read_matrix(spread));
  std::vector<Moments> rows;
  for (const SEXP point : theta) {
    check_interrupt();
    rows.push_back(moments(Rcpp::as<Vectors>(point)));
  }
  return wrap_moments(rows);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_linear_estimates(const Rcpp::List& model, const Rcpp::List& rule,
                                          const std::vector<double>& means) {
  return wrap_columns(read_linear_rule(rule, dimension_of(model)).at(means), dimension_of(model));
}

// Lengths are measured in the model's own metric.
// [[Rcpp::export(rng = false)]]
std::vector<double> core_radial_factors(const Rcpp::List& model, const Rcpp::List& rule,
                                        const std::vector<double>& means) {
  const Matrix root = read_matrix(model["root"]);
  const double root_n = std::sqrt(number(model, "n"));
  return radial_factors(read_radial_rule(rule, Dimension(number(model, "d")), root.multiple / root_n),
                        Matrix{root_n} * lengths_of(whiten(root, means), dimension_of(model)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_nearest_in_ball(const Rcpp::List& model, const double radius,
                                         const std::vector<double>& means) {
  return wrap_columns(nearest_in_ball(read_matrix(model["cov"]), radius, means), dimension_of(model));
}

// [[Rcpp::export(rng = false)]]
std::vector<double> core_vector_losses(const Rcpp::List& loss, const std::vector<double>& errors,
                                       const int d) {
  return read_vector_loss(loss).values(errors, d);
}

// NULL unless the covariance is positive definite.
// [[Rcpp::export(rng = false)]]
SEXP core_cholesky(const SEXP covariance) {
  const std::optional<Matrix> root = cholesky(read_matrix(covariance));
  if (!root) return R_NilValue;
  return wrap_matrix(*root);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_update_normal(const SEXP prior, const SEXP noise) {
  using Rcpp::Named;
  const NormalUpdate update = update_normal(read_matrix(prior), read_matrix(noise));
  return Rcpp::List::create(Named("slope") = wrap_matrix(update.slope),
                            Named("excess") = wrap_matrix(update.excess),
                            Named("cov") = wrap_matrix(update.covariance));
}

// [[Rcpp::export(rng = false)]]
std::vector<double> core_lengths(const std::vector<double>& vectors, const int d) {
  return lengths_of(vectors, d);
}

// The rows of a matrix as a list, many times quicker than asplit().
// [[Rcpp::export(rng = false)]]
Rcpp::List core_rows(const Rcpp::NumericMatrix& points) {
  const R_xlen_t count = points.nrow();
  const R_xlen_t width = points.ncol();
  Rcpp::List rows(count);
  for (R_xlen_t i = 0; i < count; ++i) {
    double* const row = REAL(SET_VECTOR_ELT(rows, i, Rf_allocVector(REALSXP, width)));
    for (R_xlen_t j = 0; j < width; ++j) row[j] = points[i + j * count];
  }
  return rows;
}
