#include "core/simulation/draws.h"

#include <boost/random/mersenne_twister.hpp>
#include <boost/random/normal_distribution.hpp>
#include <cstdint>
#include <map>

#include "core/measure/summary.h"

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

std::vector<double> invert(const Quantiles& quantiles, const std::vector<double>& theta,
                           std::vector<double> uniforms, const Progress& progress) {
  if (theta.size() == 1) return quantiles(theta[0], uniforms);
  std::map<double, std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < theta.size(); ++i) groups[theta[i]].push_back(i);
  for (const auto& [at, members] : groups) {
    progress(kNaN);
    std::vector<double> chances;
    for (const std::size_t i : members) chances.push_back(uniforms[i]);
    const std::vector<double> drawn = quantiles(at, chances);
    for (std::size_t k = 0; k < members.size(); ++k) uniforms[members[k]] = drawn[k];
  }
  return uniforms;
}

}  // namespace minimaxr
