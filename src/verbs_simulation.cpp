// Entry points for simulations. Each works on one batch of replicates.
#include <cstdint>

#include "core/simulation/draws.h"
#include "core/simulation/estimates.h"
#include "core/simulation/statistics.h"
#include "core/simulation/tally.h"
#include "nouns_own.h"

using namespace minimaxr;

namespace {

// Tallies travel as bytes, which R can join, store and send to a worker.
std::vector<Tally> read_tallies(const Rcpp::RawVector& bytes) {
  std::vector<Tally> tallies(bytes.size() / sizeof(Tally));
  std::copy(bytes.begin(), bytes.end(), reinterpret_cast<Rbyte*>(tallies.data()));
  return tallies;
}

Rcpp::RawVector wrap_tallies(const std::vector<Tally>& tallies) {
  Rcpp::RawVector bytes(Rcpp::no_init(static_cast<R_xlen_t>(tallies.size() * sizeof(Tally))));
  std::copy_n(reinterpret_cast<const Rbyte*>(tallies.data()), bytes.size(), bytes.begin());
  return bytes;
}

bool is_plain(const SEXP sample, const R_xlen_t size) {
  return Rf_isNumeric(sample) && !Rf_isObject(sample) && !Rf_isArray(sample) && Rf_xlength(sample) == size;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_normals(const int rows, const int columns, const double sd, const double seed) {
  Rcpp::NumericMatrix values(Rcpp::no_init(rows, columns));
  fill_normal(values.begin(), values.size(), sd, static_cast<std::uint64_t>(seed));
  return values;
}

// [[Rcpp::export(rng = false)]]
std::vector<double> core_prior_draws(const Rcpp::List& spec, const Rcpp::List& prior,
                                     const std::vector<double>& uniforms) {
  return invert(proper(read_prior_on_space(prior, spec), "A Bayes risk"), uniforms);
}

// [[Rcpp::export(rng = false)]]
double core_resolution(const Rcpp::List& model) { return read_model(model)->resolution(); }

// A column for each sample; NULL unless they are vectors of one length, with finite numbers only.
// [[Rcpp::export(rng = false)]]
SEXP core_bind_samples(const Rcpp::List& samples) {
  const R_xlen_t size = Rf_xlength(samples[0]);
  const auto plain = [=](const SEXP sample) { return is_plain(sample, size); };
  if (size == 0 || !std::all_of(samples.begin(), samples.end(), plain)) return R_NilValue;
  Rcpp::NumericMatrix bound(Rcpp::no_init(static_cast<int>(size), static_cast<int>(samples.size())));
  double* next = bound.begin();
  for (const SEXP sample : samples) next = std::copy_n(Rcpp::NumericVector(sample).begin(), size, next);
  const bool finite =
      std::all_of(bound.begin(), bound.end(), [](const double x) { return std::isfinite(x); });
  return finite ? SEXP(bound) : R_NilValue;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_split_samples(const Rcpp::NumericMatrix& samples) {
  const R_xlen_t size = samples.nrow();
  Rcpp::List split(samples.ncol());
  for (R_xlen_t j = 0; j < split.size(); ++j) {
    SET_VECTOR_ELT(split, j, Rf_allocVector(REALSXP, size));
    std::copy_n(samples.begin() + j * size, size, REAL(VECTOR_ELT(split, j)));
  }
  return split;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_statistic(const Rcpp::NumericMatrix& samples, const std::string& name,
                                   const double parameter) {
  const Statistic statistic = statistic_named(name);
  Rcpp::NumericVector values(Rcpp::no_init(samples.ncol()));
  std::vector<double> sample(samples.nrow());
  for (R_xlen_t j = 0; j < values.size(); ++j) {
    std::copy_n(samples.begin() + j * sample.size(), sample.size(), sample.begin());
    values[j] = statistic(sample, parameter);
  }
  return values;
}

// [[Rcpp::export(rng = false)]]
std::vector<double> core_rule_values(const Rcpp::List& spec, const Rcpp::List& rule,
                                     const std::vector<double>& statistic) {
  const Problem problem = read_problem(spec);
  return estimates_in_bulk(*problem.model, read_rule(rule, problem), statistic);
}

// For each column of `samples`.
// [[Rcpp::export(rng = false)]]
std::vector<double> core_sample_mles(const Rcpp::List& spec, const Rcpp::List& rule,
                                     const Rcpp::NumericMatrix& samples) {
  return read_own_mle(rule, read_problem(spec))({samples.begin(), samples.end()}, samples.nrow()).values;
}

// A tally for each run of `count` values in each of the `series`.
// [[Rcpp::export(rng = false)]]
Rcpp::RawVector core_tally(const Rcpp::List& series, const int count) {
  std::vector<Tally> tallies;
  for (const SEXP each : series) {
    const Rcpp::NumericVector values(each);
    for (R_xlen_t first = 0; first < values.size(); first += count)
      tallies.push_back(Tally::of(values.begin() + first, count));
  }
  return wrap_tallies(tallies);
}

// [[Rcpp::export(rng = false)]]
Rcpp::RawVector core_pool_tallies(const Rcpp::RawVector& earlier, const Rcpp::RawVector& later) {
  std::vector<Tally> tallies = read_tallies(later);
  const std::vector<Tally> before = read_tallies(earlier);
  for (std::size_t i = 0; i < before.size(); ++i) tallies.at(i) = before[i].pooled(tallies.at(i));
  return wrap_tallies(tallies);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_read_tallies(const Rcpp::RawVector& bytes) {
  using Rcpp::Named;
  const std::vector<Tally> tallies = read_tallies(bytes);
  return Rcpp::List::create(
      Named("mean") = column(tallies, [](const Tally& t) { return t.mean; }),
      Named("variance") = column(tallies, [](const Tally& t) { return t.variance(); }),
      Named("error") = column(tallies, [](const Tally& t) { return t.standard_error(); }),
      Named("lowest") = column(tallies, [](const Tally& t) { return t.lowest; }),
      Named("highest") = column(tallies, [](const Tally& t) { return t.highest; }));
}

// [[Rcpp::export(rng = false)]]
std::vector<double> core_density_draws(const Rcpp::List& model, const std::vector<double>& theta,
                                       const std::vector<double>& uniforms) {
  const auto quantiles = [density = read_density_model(model)](const double at,
                                                               const std::vector<double>& p) {
    return density->quantiles(at, p);
  };
  return invert(quantiles, theta, uniforms, [](double) { check_interrupt(); });
}
