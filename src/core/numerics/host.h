// What the core needs from its host: functions to call, and ways to report progress and failure.
#pragma once

#include <functional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace minimaxr {

struct Values {
  std::vector<double> values;
  double noise = 0;  // the absolute error, where the values come from a computation that knows it
};

using BatchFunction = std::function<Values(const std::vector<double>&)>;

// Called often during long work with the share that is done, or NaN where that is unknown. It may throw.
using Progress = std::function<void(double)>;

// A fault in the user's problem: what is wrong, then on a second line what to do.
class Failure : public std::runtime_error {
 public:
  Failure(const std::string& problem, const std::string& advice)
      : std::runtime_error(problem + "\n" + advice) {}
};

inline std::string shown(const double x) {
  std::ostringstream text;
  text.precision(10);
  text << x;
  return text.str();
}

}  // namespace minimaxr
