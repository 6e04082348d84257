#include "core/numerics/special.h"

// Its macros rename common words, so it is included here alone, and last.
#include <Rmath.h>

namespace minimaxr {

double log_normal_density(const double x, const double mean, const double sd) {
  return dnorm(x, mean, sd, 1);
}

double log_beta_density(const double x, const double a, const double b) { return dbeta(x, a, b, 1); }

double log_binomial_mass(const double count, const double n, const double p) {
  // R's routine loses digits for counts next to n, so those are mirrored.
  return p > 0.5 ? dbinom(n - count, n, 1 - p, 1) : dbinom(count, n, p, 1);
}

}  // namespace minimaxr
