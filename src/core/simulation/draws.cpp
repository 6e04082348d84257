#include "core/simulation/draws.h"

#include <boost/random/mersenne_twister.hpp>
#include <boost/random/normal_distribution.hpp>

#include "core/bayes/summary.h"

namespace minimaxr {

void fill_normal(double* const values, const std::size_t count, const double sd, const std::uint64_t seed) {
  boost::random::mt19937_64 generator(seed);
  boost::random::normal_distribution<double> normal(0, sd);
  std::generate_n(values, count, [&] { return normal(generator); });
}

std::vector<double> invert(const Distribution& distribution, const std::vector<double>& uniforms) {
  std::vector<double> draws;
  draws.reserve(uniforms.size());
  for (const double u : uniforms) draws.push_back(quantile(distribution, u, 1 - u).lower);
  return draws;
}

}  // namespace minimaxr
