// A call of the host costs as much as hundreds of values, and an estimand or a weight is asked for at the
// same few thetas again and again: a prior's atoms, or the sites of a search for each rule.
#pragma once

#include <map>
#include <memory>

#include "core/numerics/block.h"
#include "core/numerics/host.h"

namespace minimaxr {

// `f`, which is called only if one of the arguments is new to it. It must give each argument a value of its
// own.
inline BatchFunction remembered(BatchFunction f) {
  static constexpr std::size_t kCapacity = 4096;     // keeps a look-up far cheaper than a call
  static constexpr std::size_t kLongestBatch = 256;  // a longer one costs more to store than to ask for again
  return [f = std::move(f),
          known = std::make_shared<std::map<double, Approximation>>()](const std::vector<double>& x) {
    if (x.size() > kLongestBatch) return f(x);
    Values y;
    for (const double at : x) {
      const auto entry = std::isnan(at) || std::signbit(at) != (at < 0) ? known->end() : known->find(at);
      if (entry == known->end()) break;
      y.values.push_back(entry->second.value);
      y.noise = std::max(y.noise, entry->second.error);
    }
    if (y.values.size() == x.size()) return y;
    y = f(x);
    if (known->size() > kCapacity) known->clear();
    for (std::size_t i = 0; i < x.size(); ++i) {
      // The map would confuse NaN with any number, and -0 with 0.
      if (std::isfinite(x[i] + y.values[i]) && std::signbit(x[i]) == (x[i] < 0))
        known->insert({x[i], {y.values[i], y.noise}});
    }
    return y;
  };
}

}  // namespace minimaxr
